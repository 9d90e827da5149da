package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// declaration carries over a block that nothing else reads: a check, a removed
// block, or a root module's variable, output, provider, import or settings.
type declaration struct {
	vertex
	write func(*scope)
}

func (n *declaration) walk(w *walk) {
	for _, s := range w.scopes[n.module.id] {
		n.write(s)
	}
}

func (b *builder) addDeclaration(m *module, source *configs.Item, refs []hcl.Traversal, write func(*scope)) *declaration {
	name := source.Name
	for _, label := range source.Labels {
		name += "." + label
	}
	n := &declaration{vertex{"block", name, m, source.Range}, write}
	b.add(n, func() {
		b.connect(n, m, refs)
		if m.parent == nil {
			b.dag.Connect(n, b.emitOf(rootFile(source.Range)), "")
		}
	})
	return n
}

func (b *builder) declareRest(m *module) {
	for _, check := range m.Checks {
		b.declareCheck(m, check)
	}
	for _, removal := range m.Removals {
		b.addDeclaration(m, removal.Block, bodyReferences(removal.Block), func(s *scope) { s.carryRemoval(removal) })
	}
	if m.parent == nil {
		b.declareRoot(m)
	}
}

func (b *builder) declareRoot(m *module) {
	asItStands := func(source *configs.Item) {
		b.addDeclaration(m, source, bodyReferences(source), func(s *scope) { s.keep(s.site().wholeBlock(source, rootFile(source.Range))) })
	}
	for _, v := range m.Variables {
		n := b.addDeclaration(m, v.Block, bodyReferences(v.Block), func(s *scope) {
			if _, fixed := s.w.Variables[v.Name]; !fixed {
				s.keep(s.site().wholeBlock(v.Block, rootFile(v.Block.Range)))
			}
		})
		b.dag.Connect(m.variables[v.Name].node, n, "")
	}
	for _, o := range m.Outputs {
		b.declareRootOutput(m, o)
	}
	for _, p := range m.Providers {
		asItStands(p.Block)
	}
	for _, item := range m.Opaque {
		if !slices.Contains([]string{"resource", "data", "ephemeral", "module", "output"}, item.Name) {
			asItStands(item)
		}
	}
	for _, item := range m.Imports {
		b.declareImport(m, item)
	}
	for _, settings := range m.Settings {
		// Only these references are the module's: the rest belong to state encryption.
		refs := slices.DeleteFunc(bodyReferences(settings), func(t hcl.Traversal) bool { return t.RootName() != "var" && t.RootName() != "local" })
		b.addDeclaration(m, settings, refs, func(s *scope) { s.w.addSettings(s.site(), settings, rootFile(settings.Range), nil) })
	}
}

func (s *scope) keep(b *block) { s.blocks = append(s.blocks, b) }

func (b *builder) declareRootOutput(m *module, o *configs.Output) {
	source := *o.Block
	source.Body = slices.DeleteFunc(slices.Clone(source.Body), func(item *configs.Item) bool { return item.Name == "depends_on" })
	n := b.addDeclaration(m, &source, bodyReferences(&source), func(s *scope) {
		block := s.site().wholeBlock(&source, rootFile(source.Range))
		block.dependsOn = s.site().dependencies(o.DependsOn)
		s.keep(block)
	})
	b.later(m, func() { b.connectDependencies(n, m, o.DependsOn) })
}

func (b *builder) declareCheck(m *module, check *configs.Item) {
	asserts := *check
	asserts.Body = slices.DeleteFunc(slices.Clone(check.Body), func(item *configs.Item) bool { return item.Name == "data" })
	var own []*resource
	for _, r := range m.resources {
		if r.Check == check.Labels[0] {
			own = append(own, r)
		}
	}
	n := b.addDeclaration(m, check, bodyReferences(&asserts), func(s *scope) {
		block := newBlock(s, s.fileAt(check.Range), check.Range)
		body := &body{site: s.site(), target: block, unsure: true}
		block.item = body.block(&asserts, "")
		block.item.Labels = []string{addrs.Join(s.prefix, check.Labels[0])}
		for _, r := range own {
			data := s.resources[r.position].blocks[0]
			if len(block.item.Body) == 0 {
				// It is still read, and still only warns if that fails.
				block.item.Body = append(block.item.Body, passingAssert(s, block.file))
			}
			block.item.Body[0].Gap = true
			block.item.Body, block.json = slices.Insert(block.item.Body, 0, data.item), data.json
		}
		if block.uses = partial.Join(body.uses...); len(block.item.Body) > 0 {
			s.keep(block)
		}
	})
	for _, r := range own {
		b.dag.Connect(r, n, "")
	}
}

func passingAssert(s *scope, file string) *syntax.Item {
	return &syntax.Item{Name: "assert", Body: []*syntax.Item{
		{Name: "condition", Value: s.w.referring(&syntax.Literal{Value: cty.True}, addrs.Join(s.prefix, "condition"), file)},
		{Name: "error_message", Value: syntax.Text("This always holds.")},
	}}
}

// carryRemoval writes a removed block for the object's origin, and for the name that it had once inlined.
func (s *scope) carryRemoval(removal *configs.Removal) {
	origin := removal.From.Under(s.steps)
	places := []addrs.Path{withoutKeys(origin)}
	if !origin.IsCall() && len(origin.Steps) > 0 {
		places = append(places, generatedAddress(s.module.owner(), origin, false))
	}
	if !removal.Destroy {
		s.w.result.Forgotten = append(s.w.result.Forgotten, places[0])
	}
	for _, place := range places {
		at := s.site()
		at.Let("count", countRound(lateName("count.index", cty.Number)).value, func() {
			at.Let("each", partial.Opaque(&syntax.Name{Text: "each"}), func() {
				b := at.wholeBlock(removal.Block, s.fileAt(removal.Block.Range))
				b.removes = place.String()
				b.item.Body[slices.IndexFunc(b.item.Body, func(item *syntax.Item) bool { return item.Name == "from" })].Value = &syntax.Name{Text: b.removes}
				s.keep(b)
			})
		})
	}
}

func withoutKeys(p addrs.Path) addrs.Path {
	p.Steps, p.Key = slices.Clone(p.Steps), addrs.Key{}
	for i := range p.Steps {
		p.Steps[i].Key = addrs.Key{}
	}
	return p
}
