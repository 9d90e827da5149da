package history

import (
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/nodes"
)

type addr = manifest.Addr

// Input is the last run, this one, and what else is in the folder.
type Input struct {
	// Last is changed in place.
	Last    []*manifest.Instance
	Result  *nodes.Result
	Entries []*registry.Entry
	// KeepsCalls says that the entries are module blocks, in which Terraform
	// itself follows the modules' own moves.
	KeepsCalls bool
	// Inlined are then the objects as they would be otherwise. They are needed
	// only to recognise what is in Found.
	Inlined []*nodes.Object

	// Found is what the generated files hold where the manifest cannot vouch
	// for them, and Foreign what the user's own files hold.
	Found, Foreign tfscan.File
	// Written has the moved and removed blocks of the result's own files.
	Written tfscan.File
	// TakenOver names the files that will not be written.
	TakenOver map[string]bool

	AllowDestroy, Forget, AllowReuse []string
}

// Outcome is what follows from an Input.
type Outcome struct {
	Instances []*manifest.Instance
	// Blocks is the text of the moved and removed blocks.
	Blocks []byte
	// Previous has the last run's address of each managed object that it had.
	Previous map[*nodes.Object]manifest.Addr
	// Dropped are the objects that leave the configuration in this run.
	Dropped []Dropped
	// Losses are those of them that need the user's word and lack it.
	Losses  []Loss
	Reuses  []Reuse
	Renames []Rename
	// Merges are the items renamed from one that the last run had beside them.
	Merges []Rename
	// Opened are the containers of data-holding entries whose instances have become known.
	Opened []manifest.Addr
	// Abandoned are the moves in Found that are not written again.
	Abandoned []tfscan.Move
	Idle      []Idle
}

// run is one call of Follow.
type run struct {
	Input
	out     *Outcome
	entries map[string]*registry.Entry
	groups  []*group
	// declared holds the user's resources and calls.
	declared map[addr]tfscan.Block
	// released holds what the user's own moved and removed blocks start from.
	released map[addr]bool
	// current holds the objects by their Unindexed addresses, and containers
	// those that are containers by their exact ones.
	current, containers map[addr]*object
	// taken holds the addresses of all the records, once it is needed.
	taken map[addr]bool
	// occupants holds an object for each start of an address, once it is needed.
	occupants map[addr]*object

	allowDestroy, forget, allowReuse *words
}

// group is an instance of an entry: the last run's, this one's, or both.
type group struct {
	next *manifest.Instance
	// now is nil if the app no longer has it, and before if the manifest had none.
	now     *nodes.Instance
	before  *manifest.Instance
	objects []*object
	records []*record
}

// object is a managed object of this run.
type object struct {
	*nodes.Object
	group           *group
	origin, address addr
	main            bool
	// held marks one that a taken-over file does not declare as generated.
	held   bool
	record *record
	inward []inwardMove
}

// record is an object of the manifest.
type record struct {
	*manifest.Object
	group *group
	// present is its status before this run.
	present bool
	// owner is the object that it has become.
	owner *object
	// opened marks a container that has handed its addresses on.
	opened bool
	// container is the object that has absorbed it.
	container *object
	members   []*record
}

func (r *record) isLeft() bool { return r.owner == nil && !r.opened && r.container == nil }

func (r *record) isContainer() bool { return r.Repeated || r.Address().Type() == "module" }

// Follow works out the Outcome. The order of the steps matters.
func Follow(in Input) *Outcome {
	r := &run{
		Input: in, out: &Outcome{Previous: map[*nodes.Object]addr{}},
		entries: map[string]*registry.Entry{}, declared: map[addr]tfscan.Block{}, released: map[addr]bool{},
		current: make(map[addr]*object, len(in.Result.Objects)), containers: map[addr]*object{},
		allowDestroy: newWords(AllowDestroy, in.AllowDestroy), forget: newWords(Forget, in.Forget), allowReuse: newWords(AllowReuse, in.AllowReuse),
	}
	for _, entry := range in.Entries {
		r.entries[entry.Call.Name] = entry
	}
	for _, block := range in.Foreign.Blocks {
		if block.Managed {
			r.declared[addr(block.Name)] = block
		}
	}
	for _, move := range in.Foreign.Moves {
		r.released[manifest.AddrOf(move.From)] = true
	}
	for _, removal := range in.Foreign.Removals {
		r.released[manifest.AddrOf(removal.From)] = true
	}

	r.gather()
	aliases := r.pair()
	r.adopt()
	for _, g := range r.groups {
		r.match(g, aliases)
	}
	r.recall()
	for _, g := range r.groups {
		r.checkReuse(g)
	}
	for _, g := range r.groups {
		r.drop(g)
		r.checkNames(g)
	}
	r.checkWords()
	r.finish()
	return r.out
}

func (r *run) finish() {
	records := map[*manifest.Object]*record{}
	for _, g := range r.groups {
		for _, rec := range g.records {
			g.next.Objects = append(g.next.Objects, rec.Object)
			records[rec.Object] = rec
		}
		if len(g.records) > 0 {
			r.out.Instances = append(r.out.Instances, g.next)
		}
	}
	manifest.Sort(r.out.Instances)
	sorted := make([]*record, 0, len(records))
	for _, instance := range r.out.Instances {
		for _, o := range instance.Objects {
			sorted = append(sorted, records[o])
		}
	}
	r.writeBlocks(sorted)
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
