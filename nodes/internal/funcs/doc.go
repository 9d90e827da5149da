// Package funcs is the table of Terraform's built-in functions, as far as they can be computed
// without Terraform.
//
// A call has one of four outcomes: the value that both Terraform and OpenTofu would give (unknown,
// with its type, if an argument is unknown); ErrLate; ErrTooLarge; or any other error, which means
// that the binaries would fail too and that try and can may catch it.
package funcs
