// Package spool holds the files that a run has planned until it writes them. No folder is written
// before all are planned, and the files of thousands of apps would otherwise fill the memory.
package spool
