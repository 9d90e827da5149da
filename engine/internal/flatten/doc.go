// Package flatten is the disk side of flattening a root module: finding it and
// its package, fixing its variables, and filling the output folder.
package flatten
