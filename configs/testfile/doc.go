// Package testfile reads the tests of a platform: an app, its settings, and what must be true of its output.
package testfile
