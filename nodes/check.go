package nodes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// declareCheck adds a check block. Its data source is a resource like any other, but is written inside it.
func (b *builder) declareCheck(m *module, check *configs.Item) {
	asserts := without(check, "data")
	var own []*resource
	for _, r := range m.resources {
		if r.Check == check.Labels[0] {
			own = append(own, r)
		}
	}
	n := b.addDeclaration(m, check, bodyReferences(asserts), func(s *scope) {
		block := newBlock(s, s.fileAt(check.Range), check.Range)
		body := &body{site: s.site(), target: block, unsure: true}
		block.item = body.block(asserts, "")
		block.item.Labels = []string{addrs.Join(s.prefix, check.Labels[0])}
		for _, r := range own {
			if len(s.resources[r.position].blocks) == 0 {
				continue
			}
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
