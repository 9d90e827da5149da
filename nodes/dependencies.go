package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// Terraform orders blocks by what their text names, whatever becomes of the
// values: [a.id, b.id][0] waits for b too. This file follows those names. Only
// between entries does a block that stands for one item go by value, so that it
// does not wait for every other item.

// gatherDependencies works out what each block waited for while its modules were calls.
func (w *walk) gatherDependencies() {
	g := upstream.NewGatherer(len(w.blocks))
	for _, gather := range []func(*generated, *upstream.Gatherer){gatherWants, gatherDeferrers, gatherPassed} {
		for _, b := range w.blocks {
			before := len(b.Wants) + len(b.DependsOn) + len(b.DeferredBy)
			gather(b, g)
			if w.budget.Write(len(b.Wants)+len(b.DependsOn)+len(b.DeferredBy)-before, nil, b.At); w.budget.Exceeded != nil {
				return
			}
		}
	}
	if w.terraformEdges != nil {
		passReplacementOrder(w, g)
	}
}

func gatherWants(b *generated, g *upstream.Gatherer) {
	all := g.BehindAll(b.uses, b.dependsOn, b.scope.dependsOn)
	if b.resource != nil {
		all = upstream.Join(all, g.From(namedValue{b.scope, b.resource.resource}))
	}
	if !isForOneItem(b) {
		all.Blocks = lists.Union(all.Blocks, all.Items)
	}
	if b.Demanded = all.Demanded; b.Kind != block.Plain {
		b.Wants = lists.Without(all.Blocks, b.Block)
	}
	if !b.IsReader() {
		b.DependsOn = g.Listed(b.dependsOn, !b.IsManaged())
	}
	if b.resource != nil && b.IsManaged() {
		b.Rules = lists.Union(all.Rules, all.CallRules)
	}
}

// isForOneItem reports a block that stands for one member of a collection, and so need not wait for the others.
func isForOneItem(b *generated) bool {
	if r := b.resource; r != nil && r.Argument != nil && (!r.IsCounted() || len(r.Keys) > 1) {
		return true
	}
	for s := b.scope; s != nil; s = s.parent {
		if s.item != nil || s.round.Name == "each" {
			return true
		}
	}
	return false
}

// gatherDeferrers finds what deferred a reader in the module. A change to any instance of a managed resource that it names does.
func gatherDeferrers(b *generated, g *upstream.Gatherer) {
	if b.Kind == block.Plain || !b.IsReader() {
		return
	}
	var direct []*block.Block
	if b.resource != nil {
		r := b.resource.resource
		direct = b.scope.blocksNamed(slices.Concat(r.refs, static.References(static.Expr(r.Count), static.Expr(r.ForEach))))
		direct = slices.DeleteFunc(direct, (*block.Block).IsReader)
		b.Listed = b.scope.blocksNamed(r.DependsOn)
	}
	b.DeferredBy = lists.Without(lists.Union(g.DeferredBy(b.dependsOn), g.DeferredBy(b.scope.dependsOn), direct), b.Block)
}

// blocksNamed returns the blocks of the resources that references name.
func (s *scope) blocksNamed(refs []hcl.Traversal) []*block.Block {
	var all lists.Ordered[*block.Block]
	for _, t := range refs {
		if addr, _, _ := addrs.CutResource(t); s.resource(addr) != nil {
			all.Add(unwrapped(s.resource(addr).blocks)...)
		}
	}
	return all.List
}

func gatherPassed(b *generated, g *upstream.Gatherer) {
	caller := b.scope
	if b.call != nil {
		caller = b.scope.parent
	}
	for i, arg := range b.Passed {
		b.Passed[i].Wants = caller.upstreamOf(g, arg.References).Blocks
	}
}

// dependencies returns what a depends_on stands for.
func (s *site) dependencies(refs []hcl.Traversal) *partial.Deps {
	if len(refs) == 0 {
		return nil
	}
	members := make([]*partial.Deps, len(refs))
	for i, t := range refs {
		if child := wholeCall(s.module, t); child != nil {
			members[i] = upstream.Member(s.calls[child.position])
		} else if addr, _, _ := addrs.CutResource(t); s.resource(addr) != nil {
			members[i] = upstream.Member(s.resource(addr))
		} else {
			members[i] = s.Touch(refs[i : i+1])
		}
	}
	return upstream.DependsOn(members)
}

// valueNode is a node that references lead through.
type valueNode interface {
	node
	// upstream returns what its text names in one instance of its module.
	upstream(*upstream.Gatherer, *scope) upstream.Set
}

// namedValue is a valueNode in one instance of its module.
type namedValue struct {
	scope *scope
	node  valueNode
}

func (namedValue) IsFact() {}

func (v namedValue) Upstream(g *upstream.Gatherer) upstream.Set { return v.node.upstream(g, v.scope) }

// upstreamOfCalls returns what the count and for_each of the calls around an instance name.
func (s *scope) upstreamOfCalls(g *upstream.Gatherer) upstream.Set {
	if s.isRoot() || s.module.Entry != nil {
		return upstream.Set{}
	}
	return g.From(namedValue{s.parent, s.module.expand})
}

// upstreamOf returns what references in an instance name.
func (s *scope) upstreamOf(g *upstream.Gatherer, refs []hcl.Traversal) upstream.Set {
	var all upstream.Union
	for _, t := range refs {
		if s.isRoot() {
			all.Add(s.w.root.upstream(g, s, t).WithoutRules())
		} else {
			all.Add(s.upstreamInModule(g, t).WithoutRules())
		}
	}
	return all.Set()
}

// upstreamOfValue returns what a variable or a local names. Most references are to those, so the scope has a list of its own for the answers.
func (s *scope) upstreamOfValue(g *upstream.Gatherer, n *named) upstream.Set {
	if s.behind == nil {
		s.behind = make([]*upstream.Set, len(s.values))
	}
	return upstream.Once(&s.behind[n.slot], func() upstream.Set { return n.node.upstream(g, s) })
}

func (s *scope) upstreamInModule(g *upstream.Gatherer, t hcl.Traversal) upstream.Set {
	if n := s.module.value(t); n != nil {
		return s.upstreamOfValue(g, n)
	}
	if name := addrs.NameAt(t, 1); t.RootName() == "module" && s.module.child[name] != nil {
		c := s.call(name)
		if output, _, _ := static.OutputNamed(c.module.Call, t); output != "" {
			return g.From(callOutput{c, output})
		}
		whole := g.From(c)
		return upstream.Set{Blocks: block.Grouped(lists.Union(whole.Blocks, whole.Calls)), Items: whole.Items, Demanded: whole.Demanded}
	}
	addr, rest, _ := addrs.CutResource(t)
	state := s.resource(addr)
	if state == nil {
		return upstream.Set{}
	}
	if b := state.picked(rest); b != nil {
		return upstream.Of(b.Block)
	}
	return g.From(state)
}

// Terraform gives create_before_destroy to all that a resource with it depends
// on. It goes by the configuration, so even a resource with no instances passes
// it on, to every instance of what it names. Inlining drops such paths.

// placed is a node as Terraform would see it: once in a root module, and once
// for each instance of an entry, since each of those is a call of its own.
type placed struct {
	top  *scope
	node node
}

func placeOfBlock(b *generated) placed {
	top := b.scope
	for top.module.Entry == nil && top.parent != nil {
		top = top.parent
	}
	return placed{top, b.resource.resource}
}

// passReplacementOrder tells each block from which resource it inherits create_before_destroy.
func passReplacementOrder(w *walk, g *upstream.Gatherer) {
	heirs, made := map[placed]*resource{}, map[*block.Block]*generated{}
	for _, b := range w.blocks {
		made[b.Block] = b
	}
	// Only a block can pass the setting into a kept call, so the source must be written even if it has no instances.
	intoKeptCall := func(source *resource) {
		if !w.passing[source] && !w.needs.IsInKeptCall(source.module.Use) {
			w.passing[source], w.again = true, true
		}
	}
	var pass func(to placed, source *resource)
	pass = func(to placed, source *resource) {
		if heirs[to] != nil {
			return
		}
		heirs[to] = source
		if m := to.node.describe().module; m != nil && w.needs.IsInKeptCall(m.Use) {
			intoKeptCall(source)
		}
		given := g.Behind(givenByApp(to))
		upstream.Ungrouped(lists.Union(given.Blocks, given.Calls), map[*block.Block]bool{}, func(b *block.Block) {
			if b.Kind == block.Resource {
				pass(placeOfBlock(made[b]), source)
			} else {
				intoKeptCall(source)
			}
		})
		for _, n := range w.terraformEdges[to.node] {
			if m := n.describe().module; m != nil && m.Owner() == to.top.module.Entry {
				pass(placed{to.top, n}, source)
			}
		}
	}
	for _, m := range w.modules {
		for _, r := range m.resources {
			if r.CreatesFirst {
				for _, s := range w.scopes[m.top().id] {
					pass(placed{s, r}, r)
				}
			}
		}
	}
	for _, b := range w.blocks {
		if b.resource != nil && b.IsManaged() && heirs[placeOfBlock(b)] != nil {
			b.InheritsFrom = heirs[placeOfBlock(b)].String()
		}
	}
}

// givenByApp returns what a node of an entry gets from other entries. That depends on the app, so only the values show it.
func givenByApp(p placed) *partial.Deps {
	if v, ok := p.node.(*variable); ok && v.module.Entry != nil {
		return p.top.values[v.slot].Deps()
	}
	if p.node == node(p.top.module.expand) {
		return p.top.dependsOn
	}
	return nil
}
