// Package entry drafts a registry entry from a module's interface, and adds it
// to the text of a registry.yaml without touching the rest.
package entry
