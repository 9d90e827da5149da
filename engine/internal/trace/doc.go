// Package trace searches the causes that a walk recorded: back from a generated
// argument to its inputs, or forward from a field of app.yaml to what it affects.
package trace
