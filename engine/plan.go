package engine

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Options holds the user's word for what would otherwise be refused.
//
// An address is that of a resource or module call. That of an item's main
// resource stands for the whole item, and so does the item's prefix. One that
// matches nothing is an error.
type Options struct {
	// AllowDestroy names what may be destroyed or replaced (--allow-destroy).
	AllowDestroy []string
	// Forget names what is to leave the state without being destroyed (--forget).
	Forget []string
	// AllowReuse names addresses that may pass to another object (--allow-reuse).
	AllowReuse []string
	// SwitchPlatform accepts another platform (--switch-platform).
	SwitchPlatform bool
	// SwitchState accepts another place for the state (--switch-state).
	SwitchState bool

	// Warn, unless nil, is given the warnings of [Expansion.Write] before any
	// file is touched. They are then not returned.
	Warn func(hcl.Diagnostics)
}

// Action is what happens to a resource or a file.
type Action string

// The actions.
const (
	Unchanged Action = "unchanged"
	Added     Action = "added"
	Changed   Action = "changed"
	Removed   Action = "removed"
	// Moved is a resource with a new address. Its text may have changed too.
	Moved Action = "moved"
	// Forgotten is a resource that leaves the state and is not destroyed.
	Forgotten Action = "forgotten"
	// Skipped is a file that the user took over, or a resource in one.
	Skipped Action = "skipped"
)

// Plan is the difference between an Expansion and an output folder.
type Plan struct {
	// Dir is the folder, with the environment's name if there is one.
	Dir string
	// Resources is in order of file name, then as written, removals last.
	Resources []ResourceChange
	// Files is in order of name.
	Files []FileChange
	// Refusals are the reasons why [Expansion.Write] would write nothing.
	Refusals []Refusal
}

// HasChanges reports whether the folder is out of date.
func (p *Plan) HasChanges() bool {
	return len(p.Refusals) > 0 || slices.ContainsFunc(p.Files, func(f FileChange) bool {
		return f.Action != Unchanged && f.Action != Skipped
	})
}

// ResourceChange is what happens to a resource, a data source, or a module
// call that stays.
type ResourceChange struct {
	Action Action
	// From is the address before a move.
	Address, From string
	File          string
	// Entry is the registry entry's id, and Key the item's name. Either may be empty.
	Entry, Key string
	// Managed is false for data sources and ephemeral resources, whose removal
	// destroys nothing.
	Managed bool
	// HoldsData marks the resources of an entry that holds data, and Guarded
	// those with prevent_destroy or a destroy-time provisioner.
	HoldsData, Guarded bool
	// Replaced says that the item's cloud name changes.
	Replaced bool
}

// FileChange is what happens to a file.
type FileChange struct {
	Action Action
	Name   string
	// Bookkeeping marks the manifest and .app-yaml-hash.
	Bookkeeping bool
	// Edited says that a change made by hand will be lost.
	Edited bool

	before, after []byte
}

// RefusalKind says which of the [Options] lifts a refusal.
type RefusalKind string

// The kinds of refusal.
const (
	// RefuseDestroy is lifted by AllowDestroy or Forget.
	RefuseDestroy RefusalKind = "destroy"
	// RefuseReplace is lifted by AllowDestroy.
	RefuseReplace RefusalKind = "replace"
	// RefuseReuse is lifted by AllowReuse.
	RefuseReuse RefusalKind = "reuse"
	// RefusePlatform is lifted by SwitchPlatform.
	RefusePlatform RefusalKind = "platform"
	// RefuseState is lifted by SwitchState.
	RefuseState RefusalKind = "state"
)

// Refusal is a change that needs the user's word.
type Refusal struct {
	Kind RefusalKind
	// Address is what to name in the option, if that takes addresses.
	Address string
	// Diagnostic is the error that [Expansion.Write] gives.
	Diagnostic *hcl.Diagnostic
}
