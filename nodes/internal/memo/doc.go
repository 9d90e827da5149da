// Package memo remembers the results of pure computations on cty values. The apps of a
// run give a platform's functions and validations mostly the same few inputs.
package memo
