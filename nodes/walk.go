package nodes

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/link"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
)

// Options are the inputs of one walk.
type Options struct {
	// Inputs is the app, for the graph of a registry.
	Inputs *registry.Inputs
	// Variables fixes root variables, for the graph of a root module.
	Variables map[string]cty.Value
	// KeepCalls writes the entries as module blocks.
	KeepCalls bool
	// Protect says, by origin without keys, whether a resource gets prevent_destroy.
	// One that it does not list gets that if its entry says that it holds data.
	Protect map[string]bool
	// Explain records Object.Arguments.
	Explain bool
	// AppIgnored, unless nil, tells whether git ignores the app's file.
	AppIgnored func() bool
	// Required are root variables that lose their default.
	Required map[string]bool
}

// walk is the state of one evaluation of a graph.
type walk struct {
	*Graph
	Options
	report.List
	*lessons
	// again says that the walk has learnt something, and must start again.
	again bool
	// inlined is the walk that a walk with KeepCalls builds on.
	inlined *walk
	budget  *partial.Budget

	// scopes has the instances of each module, by its id.
	scopes   [][]*scope
	channels map[*closeChannel]*channel
	locals   block.Locals
	// registryLocals has those that have been read.
	registryLocals map[localFor]localValue
	// loose are the blocks that belong to no module's instance.
	loose []*generated
	// absent stand for what has no instance, in a walk that explains.
	absent   []*generated
	settings settings
	needs    *assets.Needs
	// claimed has the place of each value that must be unique, by its label and itself.
	claimed map[[2]string]hcl.Range
	// imports has the target of each item's import, by the item's prefix.
	imports map[string]addrs.Path
	// storedTypes has what lies behind the values whose types are stored.
	storedTypes map[*partial.Deps]bool
	// reserved is as in link.Input.
	reserved map[string]int

	// blocks are all of them, in the order that they are written. The files have them by name.
	blocks []*generated
	linked *link.Output
	files  map[string]*file
	result Result
}

// lessons are what an earlier attempt at a walk found out too late.
type lessons struct {
	// keyed are the resources that must keep their count or for_each.
	keyed map[*resource]bool
	// passing are those that pass create_before_destroy to a kept call, which they do only as blocks.
	passing map[*resource]bool
	// staying has the calls that must stay, with the reasons.
	staying map[*module]string
}

// stages are those of a walk, in order.
var stages = []func(*walk){
	(*walk).evaluateNodes,
	(*walk).collectBlocks,
	(*walk).gatherDependencies,
	(*walk).linkBlocks,
	(*walk).emitFiles,
	(*walk).describeObjects,
	(*walk).copyAssets,
}

// walk runs the stages, and starts again whenever one learns something that the earlier ones needed.
func (g *Graph) walk(ctx context.Context, opts Options, inlined *walk) *walk {
	learnt := &lessons{map[*resource]bool{}, map[*resource]bool{}, map[*module]string{}}
	for {
		w := &walk{
			Graph: g, Options: opts, lessons: learnt, inlined: inlined, budget: partial.NewBudget(ctx), needs: g.places.NewNeeds(),
			scopes: make([][]*scope, len(g.modules)), channels: map[*closeChannel]*channel{}, registryLocals: map[localFor]localValue{},
			claimed: map[[2]string]hcl.Range{}, imports: map[string]addrs.Path{}, storedTypes: map[*partial.Deps]bool{},
			result: Result{Constructs: map[string]bool{}, Outside: map[string]hcl.Range{}},
		}
		if inlined != nil {
			w.Add(inlined.Diagnostics()...)
		}
		for _, stage := range stages {
			if stage(w); w.budget.Exceeded != nil {
				w.AddFailure(w.budget.Exceeded)
			}
			if w.Failed() || w.again {
				break
			}
		}
		if w.Failed() || !w.again {
			return w
		}
	}
}

// outcome returns the result, which is nil after an error.
func (w *walk) outcome() (*Result, hcl.Diagnostics) {
	if w.Failed() {
		return nil, w.Diagnostics()
	}
	result := w.result // A copy lets go of the walk.
	return &result, w.Diagnostics()
}

func (w *walk) evaluateNodes() {
	w.newScope(w.rootModule(), nil, addrs.Step{})
	for _, n := range w.order {
		if n.evaluate(w); w.budget.Exceeded != nil {
			return
		}
	}
	w.root.close(w)
}

func (w *walk) collectBlocks() {
	w.rootScope().eachBlock(func(b *generated) { w.blocks = append(w.blocks, b) })
	// Templates come in the registry's order, whatever the walk's was.
	w.blocks = append(w.blocks, slices.SortedStableFunc(slices.Values(w.loose), func(a, b *generated) int {
		return cmp.Or(cmp.Compare(a.At.Start.Line, b.At.Start.Line), cmp.Compare(a.At.Start.Column, b.At.Start.Column))
	})...)
	writeRequirements(w)
}

func (w *walk) linkBlocks() {
	linked, diags := link.Blocks(link.Input{
		Blocks: unwrapped(w.blocks), Locals: &w.locals, Budget: w.budget, Reserved: w.reserved,
		NamedOutside: func(address string) bool { _, named := w.result.Outside[address]; return named },
	})
	w.Add(diags...)
	written := lists.Set(linked.Blocks)
	w.linked, w.blocks = linked, slices.DeleteFunc(w.blocks, func(b *generated) bool { return !written[b.Block] })
}

func (w *walk) emitFiles() {
	w.files = sortIntoFiles(w.blocks, w.linked.Locals)
	for _, name := range lists.Keys(w.files) {
		w.emitOf(name).evaluate(w)
	}
}

func (w *walk) copyAssets() {
	var inlined *assets.Needs
	if w.inlined != nil {
		inlined = w.inlined.needs
	}
	texts := lists.Map(w.result.Files, func(f File) []byte { return f.Data })
	copied, diags := assets.Copy(w.needs, inlined, texts)
	w.Add(diags...)
	for _, f := range copied.Copies {
		w.result.Copies = append(w.result.Copies, File{Name: f.Name, Data: f.Data, Executable: f.Executable, Ignored: f.Ignored, Perm: f.Perm})
	}
	w.result.Called, w.result.Downloads = lists.Map(copied.Called, func(m assets.CalledModule) CalledModule { return CalledModule(m) }), copied.Downloads
}

// noteOutside records the first place that names something in the output folder.
func (w *walk) noteOutside(address string, at hcl.Range) {
	if _, noted := w.result.Outside[address]; !noted {
		w.result.Outside[address] = at
	}
}

// keepKeys has the walk start again with a resource not unrolled, so that a late key can pick from it.
func (w *walk) keepKeys(r *resource) { w.keyed[r], w.again = true, true }

// keepCall has the walk start again with a call not inlined.
func (w *walk) keepCall(m *module, reason string) { w.staying[m], w.again = reason, true }

// whyKept is empty for a call that is inlined if its instances are known.
func (w *walk) whyKept(m *module) string { return cmp.Or(m.keep, w.staying[m]) }
