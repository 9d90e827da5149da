// Package project reads tfexpand.yaml, the settings that the apps of a repository share:
// their environments, their constants, and the platform of each.
package project
