// Package nodes turns a module tree into a graph of expand, value, close and
// emit nodes, and walks it to make Terraform files with the calls inlined.
package nodes
