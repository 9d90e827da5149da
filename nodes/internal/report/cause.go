package report

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/nodes/internal/partial"
)

// Cause is a step that a value passed through. Inputs are always recorded, to
// place errors. The other kinds are recorded only to explain a value.
type Cause struct {
	// Kind is "input", "default", "binding", "variable", "local", "output" or "key".
	Kind, Name string
	At         hcl.Range
}

// IsFact implements partial.Fact.
func (*Cause) IsFact() {}

// Because returns dependencies that have one cause, with others behind it.
func Because(kind, name string, at hcl.Range, behind ...*partial.Deps) *partial.Deps {
	return &partial.Deps{Fact: &Cause{kind, name, at}, Parts: behind}
}

// aside holds edges that say nothing about why a value is what it is.
type aside struct{}

func (aside) IsFact() {}

// WithoutCauses returns dependencies that order a value, and that no explanation of it shows.
func WithoutCauses(deps *partial.Deps) *partial.Deps {
	if deps == nil {
		return nil
	}
	return &partial.Deps{Fact: aside{}, Parts: []*partial.Deps{deps}}
}

// Inputs returns the inputs behind a value.
func Inputs(deps *partial.Deps) (found []*Cause) {
	deps.Visit(map[*partial.Deps]bool{}, func(d *partial.Deps) bool {
		c, ok := d.Fact.(*Cause)
		if ok && c.Kind == "input" {
			found = append(found, c)
		}
		return ok
	})
	return found
}

// Keyed returns an element whose key has the causes that a channel gave it, which are behind its value.
func Keyed(element partial.Element) partial.Element {
	key := element.Key.Certain()
	element.Value.Deps().Visit(map[*partial.Deps]bool{}, func(d *partial.Deps) bool {
		c, ok := d.Fact.(*Cause)
		if ok && c.Kind == "key" && key.RawEquals(cty.StringVal(c.Name)) {
			element.Key = element.Key.After(d)
		}
		return ok
	})
	return element
}

// Blame returns the input behind a value that is most likely at fault: the
// first that is in a file, or else the first. It is nil if there is none.
func Blame(deps *partial.Deps) *Cause {
	inputs := Inputs(deps)
	if len(inputs) == 0 {
		return nil
	}
	return inputs[max(0, slices.IndexFunc(inputs, func(c *Cause) bool { return c.At.Filename != "" }))]
}
