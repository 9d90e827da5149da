package registry

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// dependentFields are the fields that an entry with a condition reads, and that nothing reads in every app.
type dependentFields struct {
	// deciding are the uses in the condition.
	deciding []use
	fields   []dependentField
}

type dependentField struct {
	use
	// readers are the ids of the entries that read all of it, or a part.
	readers []string
}

func findDependentFields(uses []use) map[string]dependentFields {
	all := map[string]dependentFields{}
	uses = lists.Filter(uses, func(u use) bool { return !u.defines })
	for _, u := range uses {
		if u.entry == nil || u.entry.node.Get("condition") == nil {
			continue
		}
		found := all[u.entry.id]
		if u.decides {
			found.deciding = append(found.deciding, u)
		} else if readers := readersOf(u, uses); readers != nil && (u.from == AppFile || u.from == AppItem) && !u.readsName() {
			found.fields = append(found.fields, dependentField{u, readers})
		}
		all[u.entry.id] = found
	}
	return all
}

// readersOf returns nil if something reads the field of a use whether or not any entry is there.
func readersOf(u use, uses []use) (readers []string) {
	for _, other := range uses {
		shared := min(len(u.path), len(other.path))
		switch {
		case other.from != u.from && (!other.from.IsItem() || !u.from.IsItem()) || !slices.Equal(u.path[:shared], other.path[:shared]):
		case other.decides && len(other.path) < len(u.path) && other.to.truth:
			// It only asks whether the map is there.
		case other.entry == nil || other.decides || other.from == OuterItem:
			return nil
		default:
			readers = lists.Union(readers, []string{other.entry.id})
		}
	}
	return readers
}

// Instance is a singleton entry, or an item of a collection.
type Instance struct {
	Entry *Entry
	Item  *Item
}

// IdleFields warns of the fields that the app gives, and that only instances read which their conditions have left out.
func (in *Inputs) IdleFields(present, absent []Instance) (diags hcl.Diagnostics) {
	type reading struct {
		entry string
		item  *yamldoc.Node
	}
	var reads map[reading]bool
	for _, left := range absent {
		dependent := in.registry.dependent[left.Entry.Call.Name]
		for _, f := range dependent.fields {
			p := in.find(f.from, f.path, left.Item)
			if p.node == nil || p.Preset || p.Fault != nil || p.fields.IsWanted() || slices.Equal(f.path, []string{teamField}) ||
				slices.ContainsFunc(dependent.deciding, func(u use) bool { return in.excuses(u, f.use, left.Item) }) {
				continue
			}
			if reads == nil {
				reads = map[reading]bool{}
				for _, i := range present {
					reads[reading{entry: i.Entry.Call.Name}], reads[reading{i.Entry.Call.Name, cmp.Or(i.Item, &Item{}).node}] = true, true
				}
			}
			var item *yamldoc.Node
			if f.from == AppItem {
				item = left.Item.node
			}
			if !slices.ContainsFunc(f.readers, func(id string) bool { return reads[reading{id, item}] }) {
				// One warning does for all the entries that read it.
				diags = append(diags, diag.Warning(p.Range, "Field has no effect", "Nothing reads %s here: it is for the entry %q, whose condition is not met. Delete the field, or add what that entry needs.",
					p.Name, f.readers[0]))
			}
		}
	}
	return diags
}

// excuses reports a use in a condition that is reason to keep a field: the entry may be there in another environment, or is switched off beside the field.
func (in *Inputs) excuses(deciding, field use, item *Item) bool {
	if len(deciding.path) == 0 || deciding.from == Environment || deciding.from == Constants {
		return true
	}
	top := deciding.path[0]
	if deciding.from.IsItem() {
		top = item.collection.List[0][0]
	}
	if slices.ContainsFunc(in.overlays, func(env yamldoc.Pair) bool { return env.Value.Get(top) != nil }) {
		return true
	}
	parent := deciding.path[:len(deciding.path)-1]
	beside := deciding.from == field.from && len(field.path) > len(parent) && slices.Equal(field.path[:len(parent)], parent) && (len(parent) > 0 || field.from == AppItem)
	return beside && !in.find(deciding.from, deciding.path, item).node.Flag(true)
}
