// Package yamldoc reads one YAML document into a tree that keeps the text and
// the position of every scalar. Aliases and merge keys are resolved, and
// nothing is given a type until the reader of a value asks for one.
package yamldoc
