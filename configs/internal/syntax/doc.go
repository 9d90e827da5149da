// Package syntax parses both syntaxes of HCL into hclsyntax trees, and refuses
// text that would exhaust the stack or the memory of the parser or of what follows it.
package syntax
