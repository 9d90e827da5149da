package nodes

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// cause is a step that a value passed through. Inputs are always recorded, to
// place errors; the rest only for Options.Explain.
type cause struct {
	kind, name string
	at         hcl.Range
}

func (*cause) IsFact() {}

// aside holds edges that say nothing about why a value is what it is.
type aside struct{}

func (aside) IsFact() {}

func withoutCauses(deps *partial.Deps) *partial.Deps {
	if deps == nil {
		return nil
	}
	return &partial.Deps{Fact: aside{}, Parts: []*partial.Deps{deps}}
}

// argument is an argument as it was evaluated. One without an item stands for the block's existence.
type argument struct {
	name      string
	item      *syntax.Item
	deps      *partial.Deps
	sensitive bool
	at        hcl.Range
}

// causes makes each Cause once, as the chains share their links.
type causes map[*partial.Deps]*Cause

func (c causes) arguments(b *block) []Argument {
	var all []Argument
	for _, arg := range b.arguments {
		out := Argument{Name: arg.name, From: c.behind(arg.deps), Range: arg.at}
		if arg.sensitive {
			out.Text = "(sensitive value)"
		} else if arg.item != nil {
			out.Text = syntax.String(arg.item.Value, arg.item.View)
		}
		all = append(all, out)
	}
	return all
}

func (c causes) behind(all ...*partial.Deps) (found []*Cause) {
	seen := map[*partial.Deps]bool{}
	for _, deps := range all {
		deps.Visit(seen, func(d *partial.Deps) bool {
			if step, ok := d.Fact.(*cause); ok {
				if c[d] == nil {
					c[d] = &Cause{Kind: step.kind, Name: step.name, Range: step.at, From: c.behind(d.Parts...)}
				}
				found = append(found, c[d])
			}
			return false
		})
	}
	return found
}
