// Package suite runs the tests of a platform, and says whether its next release is safe.
//
// [Run] lists the stages. Like the engine, it reads no environment variable and prints nothing.
package suite
