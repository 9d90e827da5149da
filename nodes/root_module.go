package nodes

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/secrets"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// Layout says where the output of a root module will be, and so what its paths lead to.
type Layout assets.Layout

// ModuleGraph is the graph of an ordinary root module.
type ModuleGraph struct {
	*Graph
	files block.CallFiles
	// keep names the calls that must stay.
	keep []string
}

// ForRoot builds the graph of an ordinary root module.
func ForRoot(config *configs.Module, ignored Ignored, layout Layout) (*ModuleGraph, hcl.Diagnostics) {
	g := &ModuleGraph{keep: layout.Keep}
	g.files = block.NewCallFiles(config, func(name string) bool { return assets.Ignored(ignored).Has(config.Dir, name) })
	g.Graph = &Graph{
		root: g, providers: providers.NewNames(config, config.Requirements),
		secrets: sync.OnceValue(func() *secrets.Findings { return secrets.InRoot(config) }),
	}
	return g, build(g.Graph, config, func(all []*static.Use) *assets.Places {
		return assets.ForRoot(all, assets.Ignored(ignored), assets.Layout(layout))
	})
}

// Walk inlines the calls. The result is nil after an error.
func (g *ModuleGraph) Walk(ctx context.Context, opts Options) (*Result, hcl.Diagnostics) {
	if g.faults != nil {
		return nil, g.faults
	}
	w := g.walk(ctx, opts, nil)
	if !w.Failed() {
		w.result.Moves = movesToInlined(w)
	}
	return w.outcome()
}

// WhySecret says why a value of a root variable must not be written, as a
// clause that starts with "it". It is empty for a value that may be.
func (g *ModuleGraph) WhySecret(variable *configs.Variable, v cty.Value) string {
	return g.secrets().WhySecret(variable, v)
}

func (g *ModuleGraph) declareCall(m *module) {
	if m.file = g.files.For(m.Call.Name); slices.Contains(g.keep, m.Call.Name) {
		m.keep = "Terraform needs its files where init puts them, and init fetches them only for a call"
	}
}

// declare adds the blocks that only a root module keeps.
func (g *ModuleGraph) declare(b *builder) {
	m := g.rootModule()
	for _, d := range m.Disputes {
		// A root module that adds a file for OpenTofu is run with it.
		if !d.Adds {
			b.Fail(d.Range, "OpenTofu and Terraform differ", "%s, and the output can say only one of the two. Keep what the binary that you use reads, in an ordinary .tf file, and delete the other.", d.What)
		}
	}
	carry := func(s *scope, source *configs.Item) *generated {
		carried := wholeBlock(s.site(), source, block.RootFile(source.Range))
		s.write(carried)
		return carried
	}
	asItStands := func(source *configs.Item) *declaration {
		return declareBlock(b, m, source, static.BlockReferences(source), func(s *scope) { carry(s, source) })
	}
	for _, v := range m.Variables {
		declareBlock(b, m, v.Block, static.BlockReferences(v.Block), func(s *scope) {
			if s.w.Required[v.Name] {
				carry(s, static.Without(v.Block, "default"))
			} else if _, fixed := s.w.Variables[v.Name]; !fixed {
				carry(s, v.Block)
			}
		}, m.variables[v.Name].node)
	}
	for _, o := range m.Outputs {
		source := static.Without(o.Block, "depends_on")
		n := declareBlock(b, m, source, static.BlockReferences(source), func(s *scope) { carry(s, source).dependsOn = s.site().dependencies(o.DependsOn) })
		n.dependsOn = o.DependsOn
	}
	for _, p := range m.Providers {
		b.configured[p.String()] = asItStands(p.Block)
	}
	for _, item := range m.Opaque {
		if !slices.Contains([]string{"resource", "data", "ephemeral", "module", "output"}, item.Name) {
			asItStands(item)
		}
	}
	for _, item := range m.Imports {
		declareImport(b, m, item)
	}
	for _, settings := range m.Settings {
		// Only these references are the module's: the rest belong to state encryption.
		refs := slices.DeleteFunc(static.BlockReferences(settings), func(t hcl.Traversal) bool { return t.RootName() != "var" && t.RootName() != "local" })
		declareBlock(b, m, settings, refs, func(s *scope) { addSettings(s.w, s.site(), settings, block.RootFile(settings.Range), nil) })
	}
}

func (g *ModuleGraph) connect(b *builder, n node, t hcl.Traversal) {
	b.connectReference(n, g.rootModule(), t)
}

func (*ModuleGraph) resolve(s *site, t hcl.Traversal) (partial.Value, hcl.Traversal) {
	return s.resolveInModule(t)
}

func (*ModuleGraph) upstream(gatherer *upstream.Gatherer, s *scope, t hcl.Traversal) upstream.Set {
	return s.upstreamInModule(gatherer, t)
}

func (*ModuleGraph) omits(*site, hclsyntax.Expression) bool { return false }

func (g *ModuleGraph) close(w *walk) {
	if w.Failed() || w.again {
		return
	}
	carryBetweenOrigins(w)

	// The root's own blocks keep their order, and come before any that are inlined.
	place := func(b *generated) {
		if b.position = math.MaxInt; b.scope.isRoot() || b.call != nil && b.call.parent.isRoot() {
			b.position = b.At.Start.Byte
		}
	}
	w.rootScope().eachBlock(place)
	for _, b := range w.loose {
		place(b)
	}

	// The state may still have something at a call that is inlined, and at what the root has moved or removed.
	root := g.rootModule()
	w.reserved = map[string]int{}
	for _, call := range root.Calls {
		w.reserved["module."+call.Name]++
	}
	for _, move := range root.Moves {
		w.reserved[move.From.Outermost()]++
	}
	for _, removal := range root.Removals {
		w.reserved[removal.From.Outermost()]++
	}
}
