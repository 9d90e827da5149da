package schema

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// Overlay returns base with over laid on it. Maps merge, the items of a
// collection merge by name, and anything else is replaced. A null stays in the
// result, so that its key is still checked and its line can be pointed at.
func (c *Checker) Overlay(fields Set, base, over *yamldoc.Node) *yamldoc.Node {
	switch {
	case over.Is(yamldoc.Null) && over.Text == "" && !base.Absent():
		c.report(hcl.DiagWarning, over.Range, "Empty value in an environment",
			"This key has no value, so the environment keeps the app's own. Write null to remove it, or delete the line.")
		return base
	case over.Is(yamldoc.Map) && base.Is(yamldoc.Map):
		return c.overlayMap(fields, base, over)
	case over.Is(yamldoc.Map):
		return c.overlayMap(fields, &yamldoc.Node{}, over)
	case over.Is(yamldoc.List) && fields.collection() != nil:
		return c.overlayItems(fields.collection(), base, over)
	}
	return over
}

func (c *Checker) overlayMap(fields Set, base, over *yamldoc.Node) *yamldoc.Node {
	merged := *over
	merged.Pairs = slices.Clone(base.Pairs)
	index := make(map[string]int, len(base.Pairs))
	for i, pair := range base.Pairs {
		index[pair.Key.Text] = i
	}
	for _, pair := range over.Pairs {
		i, found := index[pair.Key.Text]
		if !found {
			i, merged.Pairs = len(merged.Pairs), append(merged.Pairs, yamldoc.Pair{})
		}
		merged.Pairs[i] = yamldoc.Pair{Key: pair.Key, Value: c.Overlay(fields.Attr(pair.Key.Text), merged.Pairs[i].Value, pair.Value)}
	}
	return &merged
}

func (c *Checker) overlayItems(list *Field, base, over *yamldoc.Node) *yamldoc.Node {
	merged, key := *over, list.Takers[0].Key
	merged.Items = nil
	if base != nil {
		merged.Items = slices.Clone(base.Items)
	}
	// An item leaves the index when it is used, so that naming it twice is a duplicate.
	index, names := make(map[string]int, len(merged.Items)), []string(nil)
	for i, item := range merged.Items {
		if name := item.Get(key).Or(""); name != "" {
			index[name], names = i, append(names, name)
		}
	}
	for _, item := range over.Items {
		name, removal := item.Get(key).Or(""), isRemoval(item, key)
		if removal {
			name = item.Pairs[0].Key.Text
		}
		i, found := index[name]
		delete(index, name)
		switch {
		case removal && found:
			merged.Items[i] = nil
		case c.Stopped():
		case removal:
			c.fail(item.Range, "Nothing to remove", fmt.Sprintf(
				"The app has no item %q in %s for this environment to remove.%s", name, list.Name, Hint(name, names, "It has")))
		case found:
			merged.Items[i] = c.overlayMap(Set{list}.Element(), merged.Items[i], item)
		default:
			merged.Items = append(merged.Items, item)
		}
	}
	merged.Items = slices.DeleteFunc(merged.Items, func(item *yamldoc.Node) bool { return item == nil })
	return &merged
}

// isRemoval recognises "- NAME: null".
func isRemoval(item *yamldoc.Node, key string) bool {
	return len(item.Pairs) == 1 && item.Pairs[0].Key.Text != key && item.Pairs[0].Value.Absent() && item.Pairs[0].Value.Text != ""
}
