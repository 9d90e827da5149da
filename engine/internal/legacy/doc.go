// Package legacy converts the registry.py of the script that tfexpand replaces
// into a registry.yaml with the same meaning.
package legacy
