package schema

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// Overlay returns base with over laid on it. Maps merge, the items of a
// collection merge by name, and anything else is replaced. A null stays in the
// result, so that its key is still checked and its line can be pointed at.
func (c *Checker) Overlay(fields Set, base, over *yamldoc.Node) *yamldoc.Node {
	return merger{Checker: c}.merge(fields, base, over)
}

// Changes is Overlay without the keys and items that over leaves alone, which
// need no second check.
func (c *Checker) Changes(fields Set, base, over *yamldoc.Node) *yamldoc.Node {
	return merger{Checker: c, changesOnly: true}.merge(fields, base, over)
}

type merger struct {
	*Checker
	changesOnly bool
}

func (m merger) merge(fields Set, base, over *yamldoc.Node) *yamldoc.Node {
	switch {
	case over.Is(yamldoc.Null) && over.Text == "" && !base.Absent():
		_ = m.report(diag.Warning(over.Range, "Empty value in an environment",
			"This key has no value, so the environment keeps the app's own. Write null to remove it, or delete the line."))
		if !m.changesOnly {
			return base
		}
	case over.Is(yamldoc.Map):
		return m.mergeMap(fields, base.Members(), over)
	case over.Is(yamldoc.List) && fields.collectedList() != nil:
		return m.mergeItems(fields.collectedList(), base.Maps(), over)
	}
	return over
}

func (m merger) mergeMap(fields Set, base []yamldoc.Pair, over *yamldoc.Node) *yamldoc.Node {
	merged, index := *over, make(map[string]int, len(over.Pairs))
	for i, pair := range over.Pairs {
		index[pair.Key.Text] = i
	}
	merged.Pairs = nil
	add := func(pair yamldoc.Pair, base *yamldoc.Node) {
		delete(index, pair.Key.Text)
		merged.Pairs = append(merged.Pairs, yamldoc.Pair{Key: pair.Key, Value: m.merge(fields.Attr(pair.Key.Text), base, pair.Value)})
	}
	for _, pair := range base {
		if i, changed := index[pair.Key.Text]; changed {
			add(over.Pairs[i], pair.Value)
		} else if !m.changesOnly {
			merged.Pairs = append(merged.Pairs, pair)
		}
	}
	for _, pair := range over.Pairs {
		if _, isNew := index[pair.Key.Text]; isNew {
			add(pair, nil)
		}
	}
	return &merged
}

func (m merger) mergeItems(list *Field, base []*yamldoc.Node, over *yamldoc.Node) *yamldoc.Node {
	merged, key := *over, list.Collections[0].Key
	nameOf := func(item *yamldoc.Node) string {
		if isRemoval(item, key) {
			return item.Pairs[0].Key.Text
		}
		return item.Get(key).Or("")
	}
	// Only a name's first mention changes the app's item, so a second is a duplicate.
	first, used := make(map[string]int, len(over.Items)), make([]bool, len(over.Items))
	for i, item := range slices.Backward(over.Items) {
		first[nameOf(item)] = i
	}
	merged.Items = nil
	names := make([]string, len(base))
	for at, item := range base {
		names[at] = item.Get(key).Or("")
		i, changed := first[names[at]]
		switch changed = changed && names[at] != "" && !used[i]; {
		case changed && !isRemoval(over.Items[i], key):
			// The whole item, since any of its fields may say what kind it is.
			merged.Items = append(merged.Items, merger{Checker: m.Checker}.mergeMap(Set{list}.Element(), item.Pairs, over.Items[i]))
		case !changed && !m.changesOnly:
			merged.Items = append(merged.Items, item)
		}
		if changed {
			used[i] = true
		}
	}
	for i, item := range over.Items {
		switch name := nameOf(item); {
		case used[i] || m.Stopped():
		case isRemoval(item, key):
			m.fail(item.Range, "Nothing to remove",
				"The app has no item %q in %s for this environment to remove.%s", name, list.Name, diag.SuggestOrList(name, names, "It has"))
		default:
			merged.Items = append(merged.Items, item)
		}
	}
	return &merged
}

// isRemoval recognises "- NAME: null".
func isRemoval(item *yamldoc.Node, key string) bool {
	return len(item.Pairs) == 1 && item.Pairs[0].Key.Text != key && item.Pairs[0].Value.Absent() && item.Pairs[0].Value.Text != ""
}
