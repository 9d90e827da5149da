package history

import (
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/nodes"
)

type addr = manifest.Addr

// Input is the last run, this one, and what else is in the folder.
type Input struct {
	Last    []*manifest.Instance
	Result  *nodes.Result
	Entries []*registry.Entry
	// KeepsCalls says that the entries are module blocks, in which Terraform
	// itself follows the modules' own moves.
	KeepsCalls bool
	// Inlined are then the objects as the flat style would have them. They are
	// needed only to recognise the blocks in Unrecorded.
	Inlined []*nodes.Object

	// Unrecorded is what is in the generated files that differ from the manifest's
	// record of them. ByHand is what is in the user's own files.
	Unrecorded, ByHand tfscan.File
	// Calls has the module blocks in Unrecorded whose modules could be read.
	Calls map[manifest.Addr]output.Call
	// TakenOver names the files of the Result that will not be written.
	TakenOver map[string]bool

	Consents []Consent
}

// Outcome is what follows from an Input.
type Outcome struct {
	// Instances are those of the next manifest.
	Instances []*manifest.Instance
	// Blocks is the text of the moved and removed blocks.
	Blocks []byte
	// Constructs has "moved" and "removed" if Blocks has such blocks.
	Constructs map[string]bool
	// Previous has the last run's address of each managed object that it had.
	Previous map[*nodes.Object]manifest.Addr
	Items    []*Item
	Reuses   []Reuse
	Merges   []Merge
	// Abandoned are the moves in Unrecorded that are not written again.
	Abandoned []tfscan.Move
	Idle      []Idle

	// These answer [Outcome.Fate].
	groups    []*group
	config    *config
	released  map[addr]bool
	byAddress map[identity]*record
}

// Follow works out the Outcome. The order of the steps matters.
func Follow(in Input) *Outcome {
	entries := map[string]*registry.Entry{}
	for _, entry := range in.Entries {
		entries[entry.Call.Name] = entry
	}
	groups := gather(in.Result, entries)
	cfg := configOf(groups, in.ByHand, in.TakenOver)

	// Give each group the records of its past.
	groups, aliases, merges := pair(groups, manifest.Clone(in.Last))
	groups = adopt(groups, in)
	split(groups)
	for _, g := range groups {
		g.Entry, g.noManifest = entries[g.Next.Entry], len(in.Last) == 0
	}
	unplaced := recoverMoves(groups, in.Unrecorded.Moves, cfg)

	// Give each object its record, with every address that it may have had.
	for _, g := range groups {
		match(g, aliases, cfg)
	}
	addEarlierAddresses(groups, in.ByHand.Moves, cfg)

	// Settle the addresses and the records that are left, as far as the user consents.
	out := &Outcome{Merges: merges, groups: groups, config: cfg, released: releasedByHand(groups, in.ByHand, cfg)}
	given := consentByOption(in.Consents)
	for _, g := range groups {
		out.Reuses = append(out.Reuses, passOnAddresses(g, given.allowReuse, cfg)...)
	}
	for _, g := range groups {
		drop(g, given, out.released, cfg, in)
	}
	out.Idle = idleConsent(groups, given)

	out.Items, out.Instances, out.Previous = finish(groups)
	records := inManifestOrder(groups, out.Instances)
	moves := chainsOf(records, out.released, cfg, in)
	removals := removalsOf(records, moves, cfg, in)
	out.Blocks = blocksText(moves, removals, cfg)
	out.Constructs = map[string]bool{"moved": len(moves.links) > 0, "removed": len(removals) > 0}
	out.Abandoned = abandoned(unplaced, moves, cfg)
	return out
}

// finish copies what the steps have found into each group's Item.
func finish(groups []*group) (items []*Item, instances []*manifest.Instance, previous map[*nodes.Object]addr) {
	previous = map[*nodes.Object]addr{}
	for _, g := range groups {
		for _, o := range g.objects {
			g.Objects = append(g.Objects, o.Object)
			if o.previous != "" {
				g.Existed, previous[o.Object] = true, o.previous
			}
		}
		for _, rec := range g.records {
			g.Next.Objects = append(g.Next.Objects, rec.Object)
			if (rec.present || rec.forgotten) && rec.opened && (rec.keys == nil || len(rec.keys) > 0) {
				g.Opened = append(g.Opened, rec.Object)
			}
		}
		items = append(items, &g.Item)
		if len(g.records) > 0 {
			instances = append(instances, g.Next)
		}
	}
	manifest.Sort(instances)
	return items, instances, previous
}

func inManifestOrder(groups []*group, instances []*manifest.Instance) (sorted []*record) {
	records := map[*manifest.Object]*record{}
	for _, g := range groups {
		for _, rec := range g.records {
			records[rec.Object] = rec
		}
	}
	for _, instance := range instances {
		for _, o := range instance.Objects {
			sorted = append(sorted, records[o])
		}
	}
	return sorted
}

// within reports whether a is in the set, or in something that is.
func within(a addr, set map[addr]bool) bool {
	if len(set) > 0 {
		for upTo := range a.Parts() {
			if set[upTo] {
				return true
			}
		}
	}
	return false
}
