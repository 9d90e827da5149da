package registry

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Inputs is one app in one environment, checked against the registry's schema.
type Inputs struct{}

// Item is one member of a list that a collection entry takes.
type Item struct {
	Key         string
	RenamedFrom []string
	// ImportID is the existing resource to adopt, if any.
	ImportID string
	Range    hcl.Range
}

// Reading is a value and the place where the person running the tool can change it.
type Reading struct {
	Value cty.Value
	// Name is the path in app.yaml with items by name, as in
	// resources.buckets[uploads].versioning, or the name of the environment
	// variable or constant. Among Pairs, Key is the member's key.
	Name, Key string
	// Range is that of the nearest enclosing thing if the value is missing.
	// It has no Filename for the environment.
	Range hcl.Range
}

// Read returns an Input binding's value, typed for what it feeds. It reports
// false if the value is missing or null. The item is nil outside a collection.
func (in *Inputs) Read(b *Binding, item *Item) (Reading, bool) { return Reading{}, false }

// Missing describes the error of a required binding for which Read found nothing.
func (in *Inputs) Missing(b *Binding, item *Item) *hcl.Diagnostic { return nil }

// Pairs returns the members of the map that a channel's Seed names, as strings.
func (in *Inputs) Pairs(b *Binding) []Reading { return nil }

// Items returns the items that pass a collection's filters, in app.yaml's order.
func (in *Inputs) Items(e *Entry) []*Item { return nil }

// Object resolves a reference that starts with app, item, const or env, as far
// as it leads to something, and returns the steps that are left.
func (in *Inputs) Object(t hcl.Traversal, item *Item) (Reading, hcl.Traversal) { return Reading{}, nil }
