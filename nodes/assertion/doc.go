// Package assertion decides a test's assertions over the files that a walk has made.
//
// It reads the printed files, since those are what Terraform plans: with their final names, their
// templates, and their override files merged in. Nothing that it reads gets back into any output.
//
// An assertion is true, false or undecided. What only Terraform or a provider knows is a late value,
// which makes each result that depends on it late. Neither can nor try catches that.
package assertion
