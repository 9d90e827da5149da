// Package graph is a typed directed graph with a stable topological order, a report of its
// cycles, and DOT output. It knows nothing of Terraform.
package graph
