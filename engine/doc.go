// Package engine is tfexpand as a library. [OpenPlatform], [LoadPlatform] or
// [EmbeddedPlatform] gives a [Platform], which expands any number of apps in
// memory. An [Expansion] is compared with an output folder by
// [Expansion.Plan], and written to it by [Expansion.Write].
//
// Nothing here reads the process's environment, prints or panics. Every problem
// is an [hcl.Diagnostic].
package engine
