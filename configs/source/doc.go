// Package source reads what pins a remote platform or module: its address, the
// lock, and the cache, which it checks against the lock. It uses no network and writes nothing.
package source
