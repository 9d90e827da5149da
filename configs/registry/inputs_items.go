package registry

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Item is one member of a list that a collection entry takes.
type Item struct {
	// Key is its name. Inside another item it is OUTER_INNER, and RenamedFrom has each earlier pair of names.
	Key         string
	RenamedFrom []string
	// ImportID is the existing resource to adopt, if any.
	ImportID string
	Range    hcl.Range

	node       *yamldoc.Node
	collection *schema.Collection
	// outer is the item whose list it is in, or nil.
	outer *Item
	// name is its path in app.yaml.
	name string
}

// Items returns the items that pass a collection's filters, in app.yaml's order.
func (in *Inputs) Items(e *Entry) []*Item { return in.items[e] }

// Path is the item's place in app.yaml, as in resources.buckets[uploads].
func (i *Item) Path() string { return i.name }

// as returns the item itself, or the outer one.
func (i *Item) as(doc Document) *Item {
	if doc == OuterItem {
		return i.outer
	}
	return i
}

// newItem returns nil for an item inside one that has no valid name.
func newItem(taken *schema.Item) *Item {
	c := taken.Collection
	if c == nil {
		return nil
	}
	item := &Item{
		Key: taken.Key, RenamedFrom: taken.RenamedFrom, Range: taken.Node.Get(c.Key).Range,
		node: taken.Node, collection: c, name: strings.Join(c.List.Last(), ".") + "[" + taken.Key + "]",
	}
	if taken.Outer == nil {
		return item
	}
	if item.outer = newItem(taken.Outer); item.outer == nil {
		return nil
	}
	var keys []string
	for _, outer := range item.outer.names() {
		keys = append(keys, lists.Map(item.names(), func(inner string) string { return outer + "_" + inner })...)
	}
	keys = lists.Distinct(keys)
	item.Key, item.RenamedFrom, item.name = keys[0], keys[1:], item.outer.name+"."+item.name
	return item
}

// names returns the item's key, and then the earlier ones.
func (i *Item) names() []string { return append([]string{i.Key}, i.RenamedFrom...) }

func (in *Inputs) takeItems(e *Entry) (diags hcl.Diagnostics) {
	// The checker has compared the names within each list. Joined to those of two outer items, they may still be alike.
	claimed := map[string]*Item{}
	for _, taken := range in.taken[e.collection] {
		item := newItem(&taken)
		if item == nil {
			continue
		}
		if e.Imports() {
			item.ImportID = cty.NormalizeString(taken.Node.Get(schema.Import).Or(""))
		}
		if d := item.claim(claimed); d != nil {
			diags = append(diags, d)
			continue
		}
		in.items[e] = append(in.items[e], item)
	}
	return diags
}

func (i *Item) claim(claimed map[string]*Item) *hcl.Diagnostic {
	if i.outer == nil {
		return nil
	}
	for _, name := range i.names() {
		if other := claimed[name]; other != nil {
			return diag.Error(i.Range, "Duplicate item name",
				"The resources of %s and of %s, on %s, would both be named after %q, now or by renamed_from. Rename one of them.", i.name, other.name, diag.Position(other.Range), name)
		}
		claimed[name] = i
	}
	return nil
}
