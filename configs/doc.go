// Package configs reads Terraform modules into positioned, immutable values.
// It decodes and merges; it evaluates nothing but variable types and defaults.
package configs
