// Package folder changes the files of an output folder all together or not at
// all, one run at a time, and never outside the folder.
//
// New files, and copies of those that they replace, are first written to a
// staging folder. A journal then lists the changes, and the files are renamed
// into place. Deleting the journal is the commit. While it exists the changes
// are undone: at once after an error, or by the next run after a kill.
//
// Nothing is synced. That would guard only against a power cut, at a cost
// above that of the whole run, for files that can be generated again.
package folder
