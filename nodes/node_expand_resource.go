package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/instances"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// expandResource decides a resource's instances and their addresses. A
// reference to the resource waits for this alone, and never for its body.
type expandResource struct {
	vertex
	resource *resource
}

// resourceState is a resource in one instance of its module.
type resourceState struct {
	scope    *scope
	resource *resource
	instances.Expansion
	// unrolled says that each instance is a block of its own.
	unrolled bool
	blocks   []*generated
	value    partial.Value
	// absence is what it would have waited for, if it has no block.
	absence *partial.Deps
	// lastMove is, in a root module's walk, the one move that leads to it, between origins.
	lastMove *configs.Move
}

func (n *expandResource) connect(b *builder) {
	r := n.resource
	b.connect(n, n.module, static.References(static.Expr(r.Count), static.Expr(r.ForEach), static.Expr(r.enabled)))
}

func (n *expandResource) evaluate(w *walk) {
	r := n.resource
	for _, s := range w.scopes[n.module.id] {
		state := &resourceState{scope: s, resource: r, Expansion: s.expand(r.Repetition, r.Addr.Name, r.Block.Range)}
		s.resources[r.position] = state
		stays := r.Guarded || w.passing[r]
		state.unrolled = !state.Late && !w.keyed[r] && r.unrolls() && (len(state.Keys) > 0 || !stays)
		switch enabled, decided := state.enabled(); {
		case decided && !enabled && !stays:
			state.value = partial.Known(cty.NullVal(cty.DynamicPseudoType)).After(&partial.Deps{Fact: state})
		case !decided || !enabled:
			state.value = partial.Opaque(state.addBlock(addrs.Key{}).Symbol).After(state.blocks[0].fact)
		case state.IsEmpty() && !stays:
			state.value = state.Gather(nil).After(&partial.Deps{Fact: state})
		case state.unrolled || state.Argument == nil:
			state.unroll()
		default:
			state.keepArgument()
		}
		if len(state.blocks) == 0 {
			s.noteAbsent(addrs.Path{Steps: s.steps, Resource: r.Addr}, s.module.file, r.at, state.Deps)
		}
	}
}

// unrolls reports whether a known count or for_each becomes separate blocks.
func (r *resource) unrolls() bool {
	entry := r.module.Owner()
	switch {
	case r.module.parent == nil || r.Guarded:
		return false
	case entry == nil:
		return true
	}
	inEntry := addrs.Path{Resource: r.Addr}
	for m := r.module; m.Entry == nil; m = m.parent {
		inEntry = inEntry.Under([]addrs.Step{{Call: m.Call.Name}})
	}
	return entry.RuleFor(inEntry).Unroll
}

// enabled evaluates the argument of that name in OpenTofu's lifecycle block.
func (s *resourceState) enabled() (enabled, decided bool) {
	if s.resource.enabled == nil {
		return true, true
	}
	v := s.scope.site().Eval(s.resource.enabled.Expr)
	s.Deps = partial.Join(s.Deps, v.Deps())
	return v.Truth()
}

func (s *resourceState) unroll() {
	values := make([]partial.Value, len(s.Keys))
	for i, key := range s.Keys {
		b := s.addBlock(key)
		values[i] = partial.Instance(b.Symbol, s.resource.facts).After(b.fact)
	}
	s.value = s.Gather(values)
}

func (s *resourceState) keepArgument() {
	b := s.addBlock(addrs.Key{})
	if s.Late {
		s.value = partial.Instance(b.Symbol, &partial.Resource{Instance: s.resource.facts}).After(b.fact)
		return
	}
	values := make([]partial.Value, len(s.Keys))
	for i, key := range s.Keys {
		values[i] = partial.Instance(&syntax.Index{Collection: b.Symbol, Key: &syntax.Literal{Value: instances.KeyValue(key)}}, s.resource.facts)
	}
	s.value = s.Gather(values).After(b.fact)
	if len(values) > 0 {
		s.value = s.value.WrittenAs(b.Symbol)
	}
}

func (s *resourceState) addBlock(key addrs.Key) *generated {
	r := s.resource
	b := s.scope.newBlock(s.scope.fileAt(r.Block.Range), r.Block.Range)
	origin := addrs.Path{Steps: s.scope.steps, Resource: r.Addr, Key: key}
	b.Identify(origin, block.AddressOf(r.module.Owner(), origin, true))
	b.Kind, b.resource, s.blocks = block.Resource, s, append(s.blocks, b)
	return b
}

// The rest of this file is a resource as others see it.

func (*resourceState) IsFact() {}

func (*resourceState) IsCall() bool { return false }

func (s *resourceState) EachBlock(visit func(*block.Block)) {
	for _, b := range s.blocks {
		visit(b.Block)
	}
}

// Upstream returns its blocks or, if it has none, what it would have waited for.
func (s *resourceState) Upstream(g *upstream.Gatherer) upstream.Set {
	if len(s.blocks) == 0 {
		return upstream.Join(g.Behind(s.absence), g.From(namedValue{s.scope, s.resource}))
	}
	if s.blocks[0].Nested {
		return upstream.Set{}
	}
	return upstream.Set{Blocks: block.Grouped(unwrapped(s.blocks))}
}

// picked returns the block that a key in the reference itself names. Terraform then waits for that instance alone.
func (s *resourceState) picked(steps hcl.Traversal) *generated {
	if len(steps) == 0 || !s.unrolled || len(s.blocks) < 2 {
		return nil
	}
	index, indexed := steps[0].(hcl.TraverseIndex)
	if !indexed {
		return nil
	}
	key, _ := addrs.KeyOf(index.Key)
	if i := slices.Index(s.Keys, key); i >= 0 {
		return s.blocks[i]
	}
	return nil
}
