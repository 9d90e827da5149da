package nodes

import (
	"cmp"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// local computes a local value.
type local struct {
	vertex
	item *configs.Item
	slot int
	refs []hcl.Traversal
	// read says that something names it. One that nothing names can only be there to fail.
	read bool
	// closed says that it names nothing. Once known, its value then serves every instance in every walk.
	closed   bool
	constant atomic.Pointer[partial.Value]
}

func declareLocal(b *builder, m *module, item *configs.Item) {
	n := &local{vertex: vertex{"local", "local." + item.Name, m, item.Range}, item: item, refs: static.References(item.Expr)}
	n.slot, n.closed = m.name(m.locals, item.Name, n), len(n.refs) == 0
	b.add(n)
}

func (n *local) connect(b *builder) { b.connect(n, n.module, n.refs) }

func (n *local) upstream(g *upstream.Gatherer, s *scope) upstream.Set { return s.upstreamOf(g, n.refs) }

func (n *local) evaluate(w *walk) {
	for _, s := range w.scopes[n.module.id] {
		v := n.value(s)
		before := len(w.locals.Declared)
		s.values[n.slot] = s.bind(v, "local", n.item.Name, n.at)
		for _, l := range w.locals.Declared[before:] {
			// What depends on no resource can stop a plan before anything has changed.
			if l.Fallible && (!n.read || len(l.Symbols()) == 0) {
				w.locals.Checks = append(w.locals.Checks, l)
			}
		}
	}
}

func (n *local) value(s *scope) partial.Value {
	if v := n.constant.Load(); v != nil {
		return *v
	}
	v := s.site().Eval(n.item.Expr)
	if n.closed && v.IsKnown() && s.w.budget.Exceeded == nil {
		constant := v
		n.constant.Store(&constant)
	}
	return v
}

// registryLocal is one of a registry's locals. The graph puts it after all that it reads. Its first
// reader then computes it, since only a reader knows the item, and whether a missing field is an error.
type registryLocal struct {
	vertex
	*registry.Local
	graph *RegistryGraph
	refs  []hcl.Traversal
}

// localFor is a registry's local for one item and instance, or at the top level for none.
type localFor struct {
	local *registryLocal
	item  *registry.Item
	own   *scope
}

type localValue struct {
	partial.Value
	missing, omitted bool
}

// localsFile has the late values of a registry's own locals, where they need a name.
const localsFile = "locals.tf"

func declareRegistryLocal(b *builder, g *RegistryGraph, l *registry.Local) *registryLocal {
	root := b.rootModule()
	n := &registryLocal{vertex{"local", "local:" + l.Name, cmp.Or(root.child[l.Entry], root), l.Range}, l, g, static.References(l.Expr)}
	// An entry's condition may read it, so it does not wait for the entry's expand node.
	b.dag.Add(n)
	b.pending[root] = append(b.pending[root], n)
	return n
}

func (n *registryLocal) connect(b *builder) { b.connect(n, b.rootModule(), n.refs) }

func (n *registryLocal) upstream(g *upstream.Gatherer, root *scope) upstream.Set {
	return root.upstreamOf(g, n.refs)
}

func (*registryLocal) evaluate(*walk) {}

// read evaluates a binding to the local.
func (n *registryLocal) read(s *site, b *registry.Binding) partial.Value {
	key := localFor{local: n}
	if n.Entry != "" {
		s.Varies()
		key.item, key.own = s.item, s.own
	}
	v, done := s.w.registryLocals[key]
	if !done {
		v = n.value(s.w.rootScope(), key)
		s.w.registryLocals[key] = v
	}
	switch {
	case b.Else != nil && (v.missing || v.omitted || v.IsNull()):
		return s.Eval(b.Else).After(v.Deps())
	case v.missing:
		return s.lacks(v.Value)
	default:
		return v.Value
	}
}

func (n *registryLocal) value(root *scope, key localFor) localValue {
	at := root.newSite()
	at.item, at.own = key.item, key.own
	omitted := n.graph.omits(at, n.Expr)
	v := at.Eval(n.Expr)
	if v.Failure() != nil {
		return localValue{Value: v, missing: at.missing}
	}
	file := localsFile
	if n.Entry != "" {
		file = n.module.file
	}
	return localValue{Value: cmp.Or(key.own, root).bindIn(file, v, "", n.Name, n.at), omitted: omitted}
}
