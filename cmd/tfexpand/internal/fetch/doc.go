// Package fetch fills the cache and writes the lock. It is the only code that uses the network, and only the command get imports it.
//
// A [Getter] stands in for the cache while the platforms are loaded, so it is asked for exactly the
// sources that a later run will ask for. A package is unpacked in a folder of its own, hashed,
// and then renamed into its place, so that it is there whole or not at all.
package fetch
