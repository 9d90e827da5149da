package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

type collectionSpec struct {
	*schema.Collection
	// at is where the registry names the list.
	at hcl.Range
}

// decodeCollection returns nil for a singleton.
func decodeCollection(d *diag.List, checked *schema.Checker, e *entrySpec) *schema.Collection {
	n := e.node
	if checked.ErrorIn(n.Get("cardinality")) != nil || checked.MissingKeyError(n, "cardinality") != nil {
		// It may have been meant as a collection, so its item: bindings must not give more errors.
		return &schema.Collection{}
	}
	if n.Get("cardinality").Or("") != "collection" {
		for _, pair := range n.Pairs {
			if slices.Contains([]string{"yaml_list", "instance_key", "engine_filter", "filter", "import"}, pair.Key.Text) && !pair.Value.Absent() {
				d.Fail(pair.Key.Range, "Not a collection", `Only an entry with "cardinality: collection" has the key %q. Add that line, or remove this key.`, pair.Key.Text)
			}
		}
		return nil
	}
	if key := n.Get("instance_key"); len(decodeFieldPath(d, key)) > 1 {
		d.Fail(key.Range, "Invalid path", "The instance_key is a field of the item itself, so it has no dots.")
	}
	if n.Get("yaml_list").Absent() && checked.MissingKeyError(n, "yaml_list") == nil {
		d.Fail(e.at, "Missing required key", `A collection needs the key "yaml_list": the path of its list in app.yaml.`)
	}
	return &schema.Collection{
		Name:        e.id,
		Description: n.Get("description").Or(""),
		List:        decodeItemPath(d, n.Get("yaml_list")),
		Key:         n.Get("instance_key").Or("name"),
		Filters:     decodeFilters(d, checked, n.Get("filter")),
	}
}

func decodeFilters(d *diag.List, checked *schema.Checker, n *yamldoc.Node) (filters []schema.Filter) {
	for _, pair := range n.Members() {
		values := pair.Value
		if values.Is(yamldoc.Map) {
			values = values.Get("equals")
		}
		filter := schema.Filter{Path: decodeFieldPath(d, pair.Key), Equals: textsOf(values.Scalars()), Default: pair.Value.Get("default").Or("")}
		if len(filter.Equals) == 0 && checked.ErrorIn(pair.Value) == nil {
			d.Fail(pair.Key.Range, "Empty filter", "No item would pass. Give the value that %s must have, or a list of them.", pair.Key.Text)
		}
		if filter.Path != nil && len(filter.Equals) > 0 {
			filters = append(filters, filter)
		}
	}
	return filters
}

// nestCollections gives each collection inside another its Outer.
func (s *spec) nestCollections() {
	var add func(c collectionSpec)
	add = func(c collectionSpec) {
		if outer := c.List[:max(len(c.List)-1, 0)]; len(outer) > 0 {
			takes := func(other collectionSpec) bool { return slices.EqualFunc(other.List, outer, slices.Equal) }
			if !slices.ContainsFunc(s.collections, takes) {
				add(collectionSpec{&schema.Collection{Name: outer.Name(), List: outer, Key: nameField}, c.at})
			}
			c.Outer = lists.Find(s.collections, takes).Collection
		}
		s.collections = append(s.collections, c)
	}
	entries := lists.Filter(s.entries, func(e *entrySpec) bool { return e.collection != nil })
	slices.SortStableFunc(entries, func(a, b *entrySpec) int { return len(a.collection.List) - len(b.collection.List) })
	for _, e := range entries {
		add(collectionSpec{e.collection, cmp.Or(e.node.Get("yaml_list"), e.node).Range})
	}
}

func (s *spec) hasNestedCollection() bool {
	return slices.ContainsFunc(s.collections, func(c collectionSpec) bool { return c.Outer != nil })
}

// decodeItemPath reads a path such as topics[].owner. It is nil if there is no scalar, and after an error.
func decodeItemPath(d *diag.List, n *yamldoc.Node) (path schema.Path) {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	for segment := range strings.SplitSeq(n.Text, "[].") {
		keys := decodeFieldPath(d, &yamldoc.Node{Kind: yamldoc.Scalar, Text: segment, Range: n.Range})
		path = append(path, keys)
		if keys == nil {
			return nil
		}
	}
	return path
}

// decodeFieldPath splits names joined by dots. It is nil if there is no scalar, and after an error.
func decodeFieldPath(d *diag.List, n *yamldoc.Node) []string {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	names := strings.Split(n.Text, ".")
	if slices.Contains(names, "") || strings.ContainsAny(n.Text, " \t\n[]{}|:") {
		d.Fail(n.Range, "Invalid path", "Write the names of fields joined by dots, as in resources.buckets, without a prefix.")
		return nil
	}
	return names
}
