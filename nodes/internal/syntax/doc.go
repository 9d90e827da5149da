// Package syntax holds the trees of what is left for Terraform to evaluate,
// and prints them. References are symbols and not names, so an expression
// means the same wherever it is put.
package syntax
