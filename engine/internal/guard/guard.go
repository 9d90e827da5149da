package guard

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/nodes"
)

// guards are all that a change must pass, in the order of their reports. Each is in a guard_*.go file of its own.
var guards = []func(*Change) []Finding{
	platformSwitch,
	stateSwitch,
	previewSwitch,
	removals,
	cloudNames,
	droppedNameFields,
	beforeDestroy,
	reusedAddresses,
	mergedItems,
	abandonedMoves,
	idleConsent,
	handovers,
	previousCalls,
	undeclaredAddresses,
	requiredVersion,
}

// Change is what one run would do to one output folder.
type Change struct {
	Folder *output.Folder
	// Environment is empty for the base app.
	Environment string
	// Last is the history that the run starts from. [Check] completes Next.
	Last, Next *manifest.Manifest
	Result     *nodes.Result
	Entries    []*registry.Entry
	History    *history.Outcome
	// State is where the state will be.
	State backends.State
	// Lines is all the consent in app.yaml, used or not.
	Lines   []history.Consent
	Options plans.Options

	items []*item
}

// Kind says what lifts a refusal.
type Kind string

// The kinds of refusal.
const (
	Destroy       Kind = "destroy"
	Replace       Kind = "replace"
	BeforeDestroy Kind = "before_destroy"
	Reuse         Kind = "reuse"
	Platform      Kind = "platform"
	StatePlace    Kind = "state"
)

// Finding is a refusal or, without a Kind, a plain error or warning.
type Finding struct {
	Kind Kind
	// Address is what to name in the consent, if that takes addresses.
	Address manifest.Addr
	*hcl.Diagnostic
}

// Verdict is the answer of [Check].
type Verdict struct {
	Findings []Finding
	// Protect says, by origin without keys, whether a resource gets prevent_destroy. It has only those that differ from the registry.
	Protect map[string]bool
	Lifted  []Lifted
	// Renamed has the instances whose cloud names change.
	Renamed map[*nodes.Instance]bool
}

// Lifted is a resource that holds data and has no prevent_destroy.
type Lifted struct {
	Address string
	// Item and Resource are its place in the manifest.
	Item     *manifest.Instance
	Resource manifest.Addr
	// New says that this run lifts it.
	New bool
}

// Check writes the guards and the consent into the next manifest, and then asks each guard.
func Check(c *Change) Verdict {
	v := Verdict{Protect: map[string]bool{}, Renamed: map[*nodes.Instance]bool{}}
	resources := map[*registry.Entry][]addrs.Path{}
	for _, past := range c.History.Items {
		if entry := past.Entry; entry != nil && resources[entry] == nil {
			resources[entry] = entry.Call.Module.ManagedResources()
		}
		it := &item{Item: past, change: c, resources: resources[past.Entry]}
		c.items = append(c.items, it)
		rememberNames(it)
		it.protect(&v)
		if it.renamed != nil {
			v.Renamed[it.Now] = true
		}
	}
	rememberConsent(c)
	rememberState(c)
	for _, guard := range guards {
		v.Findings = append(v.Findings, guard(c)...)
	}
	return v
}
