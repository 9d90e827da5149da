// Package tfscan reads what the engine needs to know of the Terraform files in
// an output folder, without evaluating them.
package tfscan
