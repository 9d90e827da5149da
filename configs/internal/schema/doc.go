// Package schema describes what a YAML document may hold, as a tree of fields.
// It checks, merges and converts documents by that tree, and writes the tree
// as JSON Schema, as a reference page and as a starter file.
package schema
