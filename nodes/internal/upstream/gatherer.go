package upstream

import (
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
)

// Source is a fact behind a value that stands for blocks, such as a resource with all its instances.
type Source interface {
	partial.Fact
	Upstream(*Gatherer) Set
}

// Gatherer remembers what it has found in one walk.
type Gatherer struct {
	deps    map[*partial.Deps]*Set
	sources map[Source]*Set
	// listed and deferring have the answers of Listed and DeferredBy for each depends_on.
	listed    map[listing][]*block.Block
	deferring map[*partial.Deps][]*block.Block
}

// NewGatherer returns one that has found nothing yet, with room for what lies behind so many blocks.
func NewGatherer(blocks int) *Gatherer {
	const perBlock = 4
	return &Gatherer{
		deps: make(map[*partial.Deps]*Set, perBlock*blocks), sources: make(map[Source]*Set, perBlock*blocks),
		listed: map[listing][]*block.Block{}, deferring: map[*partial.Deps][]*block.Block{},
	}
}

// BehindAll returns what lies behind several values.
func (g *Gatherer) BehindAll(all ...*partial.Deps) Set {
	var union Union
	for _, d := range all {
		union.Add(g.Behind(d))
	}
	return union.Set()
}

// Behind returns what lies behind a value.
func (g *Gatherer) Behind(d *partial.Deps) Set {
	if d == nil {
		return Set{}
	}
	if len(d.Parts) == 0 {
		return g.fact(d.Fact)
	}
	if found := g.deps[d]; found != nil {
		return *found
	}
	s := g.BehindAll(d.Parts...)
	if d.Fact == (dependsOn{}) {
		s = s.demand()
	}
	g.deps[d] = stored(s)
	return s
}

func (g *Gatherer) fact(fact partial.Fact) Set {
	switch fact := fact.(type) {
	case *block.Block:
		return Of(fact)
	case *block.Rules:
		return Set{Rules: []*block.Rules{fact}}
	case Source:
		return g.From(fact)
	default:
		return Set{}
	}
}

// From returns what a source stands for.
func (g *Gatherer) From(source Source) Set {
	if found := g.sources[source]; found != nil {
		return *found
	}
	// Absent resources can name one another in a circle.
	g.sources[source] = &nothing
	s := source.Upstream(g)
	g.sources[source] = stored(s)
	return s
}

// Once is From for a source that keeps the answer itself, in found.
func Once(found **Set, gather func() Set) Set {
	if *found == nil {
		*found = &nothing
		*found = stored(gather())
	}
	return **found
}

// nothing is what lies behind most values.
var nothing Set

func stored(s Set) *Set {
	if s.isEmpty() {
		return &nothing
	}
	kept := s
	return &kept
}

// Set is what lies behind a value. Its lists are shared, so nothing may change them.
type Set struct {
	Blocks []*block.Block
	// Calls are the kept calls that a value comes from. To wait for the whole
	// of one would be to wait for more than the module did.
	Calls []*block.Block
	// Items are what an entry's variables were given, where the text that names them may pick one member.
	Items []*block.Block
	// Demanded are the blocks, kept calls among them, that a depends_on asked for.
	Demanded []*block.Block
	// Rules are those of the value, and CallRules those inside a call that it waits for.
	Rules, CallRules []*block.Rules
}

func (s *Set) isEmpty() bool {
	return len(s.Blocks)+len(s.Calls)+len(s.Items)+len(s.Demanded)+len(s.Rules)+len(s.CallRules) == 0
}

// Of returns what a reference to a block waits for.
func Of(b *block.Block) Set {
	switch {
	case b.Symbol == nil || b.Nested:
		return Set{}
	case b.Kind == block.Call:
		return Set{Calls: []*block.Block{b}}
	default:
		return Set{Blocks: []*block.Block{b}}
	}
}

// Union joins sets one by one. The zero value is empty.
type Union struct {
	blocks, calls, items, demanded lists.Ordered[*block.Block]
	rules, callRules               lists.Ordered[*block.Rules]
}

// Add adds a set.
func (u *Union) Add(s Set) {
	if s.isEmpty() {
		return
	}
	u.blocks.Add(s.Blocks...)
	u.calls.Add(s.Calls...)
	u.items.Add(s.Items...)
	u.demanded.Add(s.Demanded...)
	u.rules.Add(s.Rules...)
	u.callRules.Add(s.CallRules...)
}

// Set returns all that has been added.
func (u *Union) Set() Set {
	return Set{block.Grouped(u.blocks.List), block.Grouped(u.calls.List), block.Grouped(u.items.List), block.Grouped(u.demanded.List), u.rules.List, u.callRules.List}
}

// Join returns the union.
func Join(all ...Set) Set {
	var union Union
	for _, s := range all {
		union.Add(s)
	}
	return union.Set()
}

// WithoutRules returns the edges alone.
func (s Set) WithoutRules() Set {
	s.Rules, s.CallRules = nil, nil
	return s
}

// demand makes all of it something that a depends_on asked for.
func (s Set) demand() Set {
	s.Blocks, s.Calls, s.Items = block.Grouped(lists.Union(s.Blocks, s.Calls, s.Items)), nil, nil
	s.Demanded = s.Blocks
	return s
}

// Ungrouped calls visit once for each block of a list, with a group's members in its place, and a call in place of its output.
func Ungrouped(blocks []*block.Block, seen map[*block.Block]bool, visit func(*block.Block)) {
	for _, b := range blocks {
		if seen[b] {
			continue
		}
		switch seen[b] = true; b.Kind {
		case block.Group:
			Ungrouped(b.Wants, seen, visit)
		case block.Output:
			Ungrouped([]*block.Block{b.Owner}, seen, visit)
		default:
			visit(b)
		}
	}
}
