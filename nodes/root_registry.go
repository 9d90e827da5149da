package nodes

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/graph"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/draw"
	"github.com/tfexpand/tfexpand/nodes/internal/link"
	"github.com/tfexpand/tfexpand/nodes/internal/moves"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/secrets"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// RegistryGraph is the graph of a platform. It serves any number of apps.
type RegistryGraph struct {
	*Graph
	registry *registry.Registry
	channels map[string]*closeChannel
	locals   map[*registry.Local]*registryLocal
	ignored  Ignored
	// conflicts fail an app that has both of their sides.
	conflicts []providers.Conflict
}

// ForRegistry builds a platform's graph. After a cycle the graph can be drawn, but not walked.
func ForRegistry(r *registry.Registry, ignored Ignored) (*RegistryGraph, hcl.Diagnostics) {
	own := slices.Concat(r.Root.Requirements, lists.FlatMap(r.Templates, func(t *registry.Template) []*configs.Requirement { return t.Requirements }))
	g := &RegistryGraph{registry: r, channels: map[string]*closeChannel{}, locals: map[*registry.Local]*registryLocal{}, ignored: ignored, conflicts: providers.Conflicts(r)}
	g.Graph = &Graph{
		root: g, providers: providers.NewNames(r.Root, own),
		secrets: sync.OnceValue(func() *secrets.Findings { return secrets.InRegistry(r) }),
	}
	return g, build(g.Graph, r.Root, func(all []*static.Use) *assets.Places { return assets.ForRegistry(all, assets.Ignored(ignored)) })
}

// Walk evaluates an app. The result is nil after an error, also one that the Inputs came with.
func (g *RegistryGraph) Walk(ctx context.Context, opts Options) (*Result, hcl.Diagnostics) {
	if g.faults != nil {
		return nil, g.faults
	}
	inline := opts
	inline.KeepCalls = false
	w := g.walk(ctx, inline, nil)
	if opts.KeepCalls && !w.Failed() {
		// Only inlining shows what is inside the calls.
		w = g.walk(ctx, opts, w)
	}
	return w.outcome()
}

// Survey returns the Claims and the Backend of an app, as far as its errors leave them known.
func (g *RegistryGraph) Survey(ctx context.Context, inputs *registry.Inputs) (*Result, hcl.Diagnostics) {
	w := g.walk(ctx, Options{Inputs: inputs}, nil)
	return &Result{Claims: w.result.Claims, Backend: w.result.Backend, BackendFile: w.result.BackendFile}, w.Diagnostics()
}

// Conceal takes the secrets of the environment and of --set out of diagnostics.
func (g *RegistryGraph) Conceal(in *registry.Inputs, diags hcl.Diagnostics) {
	if len(diags) > 0 {
		g.secrets().Conceal(in, diags)
	}
}

func (g *RegistryGraph) declareCall(m *module) {
	m.Entry = g.registry.Entries[m.position]
	m.address, m.file = m.Call.Name, m.Entry.File
}

func (g *RegistryGraph) declare(b *builder) {
	for _, entry := range g.registry.Entries {
		for _, extra := range entry.Extra {
			b.extras[static.Address(extra).String()] = true
		}
	}
	for _, c := range g.registry.Channels {
		g.channels[c.Name] = declareChannel(b, g, c)
	}
	for _, l := range g.registry.Locals {
		g.locals[l] = declareRegistryLocal(b, g, l)
	}
	for _, t := range g.registry.Templates {
		declareTemplate(b, t)
	}
	declareRules(b, g.registry)
}

func (g *RegistryGraph) close(w *walk) {
	for _, c := range g.registry.Channels {
		g.channels[c.Name].checkDistinct(w)
	}
	made := func(d providers.Demand) bool {
		if d.Entry == nil {
			return slices.Contains(w.settings.Own, d.Requirement)
		}
		return len(w.rootScope().call(d.Entry.Call.Name).scopes) > 0
	}
	for _, c := range g.conflicts {
		if made(c[0]) && made(c[1]) {
			w.Add(c.Diagnostic())
		}
	}
	if !w.Failed() && !w.again {
		warnOfIdleFields(w)
		started := map[string]bool{}
		eachMove(w, func(s *scope, p moves.Placed) { s.carryBetweenNames(p.Move, started) })
	}
}

func warnOfIdleFields(w *walk) {
	var present, absent []registry.Instance
	for _, c := range w.rootScope().calls {
		absent = append(absent, c.leftOut...)
		for _, s := range c.scopes {
			present = append(present, registry.Instance{Entry: c.module.Entry, Item: s.item})
		}
	}
	w.Add(w.Inputs.IdleFields(present, absent)...)
}

// Check finds, without an app, what would keep the output from working. What an app may avoid is a warning.
func (g *RegistryGraph) Check() hcl.Diagnostics {
	diags := append(g.resourceCycles(), static.LateUniques(g.registry, g.rootModule().Use)...)
	for _, c := range g.conflicts {
		d := c.Diagnostic()
		if !c[0].Always && !c[1].Always && (c[0].Entry == nil || c[0].Entry != c[1].Entry) {
			d.Severity, d.Detail = hcl.DiagWarning, d.Detail+" Until then, no app can have both."
		}
		diags = append(diags, d)
	}
	return diags
}

// resourceCycles finds the resources that wait for each other. Only a cycle that every app would have is an error.
func (g *RegistryGraph) resourceCycles() (diags hcl.Diagnostics) {
	fallbacks := map[string]bool{}
	for _, b := range g.registry.Bindings {
		for _, t := range static.References(b.Else) {
			if fallback := g.registry.Bindings[addrs.NameAt(t, 1)]; fallback != nil && b.Kind != registry.Sparse {
				fallbacks[fallback.Text] = true
			}
		}
	}
	possible, certain := graph.New[node, string](), graph.New[node, string]()
	for _, e := range g.dag.Edges() {
		e = asTerraformSees(e)
		if possible.Connect(e.From, e.To, e.Label); isInEveryApp(e.To) && !fallbacks[e.Label] {
			certain.Connect(e.From, e.To, e.Label)
		}
	}
	if _, cycles := certain.Sort(); len(cycles) > 0 {
		return lists.Map(cycles, cycleError)
	}
	_, cycles := possible.Sort()
	for _, cycle := range cycles {
		d := cycleError(cycle)
		d.Severity, d.Detail = hcl.DiagWarning, strings.Replace(d.Detail, "Each of these", "In an app that has them all, each of these", 1)
		diags = append(diags, d)
	}
	return diags
}

func isInEveryApp(n node) bool {
	if r, ok := n.(*resource); ok && (r.Count != nil || r.ForEach != nil || r.enabled != nil) {
		return false
	}
	m := n.describe().module
	for ; m != nil && m.Call != nil; m = m.parent {
		if m.Call.Count != nil || m.Call.ForEach != nil || m.Entry != nil && (m.Entry.Collection || m.Entry.Condition != nil) {
			return false
		}
	}
	return true
}

// DOT draws the graph in Graphviz's language: every node, or else the entries, channels and files with the bindings between them.
func (g *RegistryGraph) DOT(all bool) ([]byte, error) {
	dag := g.dag
	if !all {
		entries := lists.Map(g.rootModule().children, func(m *module) draw.Span[node] { return g.spanOf(m.expand) })
		dag = draw.Overview(dag, entries, g.spanOf)
	}
	return draw.DOT(dag, func(n node) draw.Node {
		v := n.describe()
		if v.module == nil {
			return draw.Node{Kind: v.kind, Name: v.name}
		}
		return draw.Node{Kind: v.kind, Name: v.name, Module: v.module.address, InModule: true}
	}, all)
}

func (g *RegistryGraph) spanOf(n node) draw.Span[node] {
	switch m := n.describe().module; n := n.(type) {
	case *appRules:
		return draw.Span[node]{}
	case *template:
		return draw.Span[node]{First: g.emits[n.File], Last: g.emits[n.File]}
	default:
		if m == nil || m.parent == nil {
			return draw.Span[node]{First: n, Last: n}
		}
		return draw.Span[node]{First: m.top().expand, Last: m.top().close}
	}
}

// ResourcesDOT draws the resources of an app and what each waits for, also if they wait for each other in a cycle. It returns nil for an app with another error.
func (g *RegistryGraph) ResourcesDOT(ctx context.Context, opts Options) ([]byte, error) {
	w := g.walk(ctx, Options{Inputs: opts.Inputs}, nil)
	if w.Failed() && !slices.ContainsFunc(w.Diagnostics(), func(d *hcl.Diagnostic) bool { return d.Summary == link.Cycle }) {
		return nil, nil
	}
	return w.drawObjects(opts.KeepCalls)
}
