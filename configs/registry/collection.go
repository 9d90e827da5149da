package registry

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/registry/internal/schema"
	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// collection makes an entry a taker of its list's items.
func (c *compiler) collection(d *draft) {
	n := d.node
	if !d.Collection {
		c.singleton(d)
		return
	}
	d.taker = &schema.Taker{
		Name:        d.Call.Name,
		Description: n.Get("description").Or(""),
		Key:         n.Get("instance_key").Or("name"),
		Item:        &schema.Field{Map: true, Noun: schema.One(d.Call.Name)},
		Shared:      &schema.Field{},
		Lenient:     d.lenient,
	}
	if key := n.Get("instance_key"); key.Is(yamldoc.Scalar) && len(c.fieldPath(key)) > 1 {
		c.fail(key.Range, "Invalid path", "The instance_key is a field of the item itself, so it has no dots.")
	}
	if path := n.Get("yaml_list"); path.Absent() {
		if c.checker.Lack(n, "yaml_list") == nil {
			c.fail(d.Call.Range, "Missing required key", `A collection needs the key "yaml_list": the path of its list in app.yaml.`)
		}
	} else if d.list = c.fieldPath(path); d.list != nil {
		c.demand(c.app, d.list, path.Range, func(list *schema.Field) {
			d.taker.Shared, list.Takers = list.Element(), append(list.Takers, d.taker)
			d.taker.Shared.Map = true
		})
	}
	key := d.taker.Item.Attr(d.taker.Key)
	key.Needed = true
	key.Expect(cty.String, nil)
	c.filters(d)
	if d.taker.Shared.Lookup(schema.RenamedFrom) == nil {
		d.taker.Shared.Attrs = append(d.taker.Shared.Attrs,
			oneOrMany(text(schema.RenamedFrom, "The item's earlier name, or a list of them. Its resources are moved, not replaced.")))
	}
}

// singleton refuses the keys that would be ignored without a list.
func (c *compiler) singleton(d *draft) {
	if c.checker.Fault(d.node.Get("cardinality")) != nil || c.checker.Lack(d.node, "cardinality") != nil {
		// It may have been meant as a collection, so item: bindings are no further mistake.
		d.Collection, d.taker = true, &schema.Taker{Item: &schema.Field{}, Shared: &schema.Field{}}
		return
	}
	for _, pair := range d.node.Pairs {
		if slices.Contains([]string{"yaml_list", "instance_key", "engine_filter", "filter", "import"}, pair.Key.Text) && !pair.Value.Absent() {
			c.fail(pair.Key.Range, "Not a collection", `Only an entry with "cardinality: collection" has the key %q. Add that, or remove this.`, pair.Key.Text)
		}
	}
}

func (c *compiler) filters(d *draft) {
	if engine := d.node.Get("engine_filter"); engine.Is(yamldoc.Scalar) {
		filter := schema.Filter{Path: []string{"engine"}, Equals: []string{strings.ToLower(engine.Text)}, Default: "dynamodb"}
		if filter.Equals[0] == "postgres" || filter.Equals[0] == "postgresql" {
			filter.Equals, filter.Synonyms = []string{"postgres"}, []string{"postgresql"}
		}
		d.taker.Filters = append(d.taker.Filters, filter)
	}
	for _, pair := range d.node.Get("filter").Members() {
		filter, values := schema.Filter{Path: c.fieldPath(pair.Key), Default: pair.Value.Get("default").Or("")}, pair.Value
		if values.Is(yamldoc.Map) {
			values = values.Get("equals")
		}
		filter.Equals = namesOf(values.Scalars(), func(n *yamldoc.Node) string { return n.Text })
		if len(filter.Equals) == 0 && c.checker.Fault(pair.Value) == nil {
			c.fail(pair.Key.Range, "Empty filter", "No item would pass. Give the value that %s must have, or a list of them.", pair.Key.Text)
		}
		if filter.Path != nil && len(filter.Equals) > 0 {
			d.taker.Filters = append(d.taker.Filters, filter)
		}
	}
	for _, filter := range d.taker.Filters {
		f := d.taker.Shared.At(filter.Path)
		f.Expect(cty.String, nil)
		f.Document("Says what kind of item this is, in any letter case.", cty.NilVal)
		if own := d.taker.Item.At(filter.Path); filter.Optional() {
			own.Default = cty.StringVal(filter.Default)
		} else {
			own.Needed = true
		}
	}
}
