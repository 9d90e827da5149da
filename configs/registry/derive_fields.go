package registry

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry/internal/inline"
)

// addDeclared adds the registry's fields key. A rule may name any field, so the types come first.
func (d *deriver) addDeclared(fields []yamldoc.Pair) {
	for _, step := range []func(yamldoc.Pair){d.addType, d.addRules, d.addDefault} {
		for _, declared := range fields {
			step(declared)
		}
	}
	// A map has its old name before the old names of its fields are put in it.
	for _, declared := range slices.SortedStableFunc(slices.Values(fields), func(a, b yamldoc.Pair) int { return strings.Count(a.Key.Text, ".") - strings.Count(b.Key.Text, ".") }) {
		d.addFormerPaths(declared)
	}
	orderRenames(d.renames)
}

func (d *deriver) addType(declared yamldoc.Pair) {
	n, ty := declared.Value, cty.NilType
	if written := n.Get("type"); written.Is(yamldoc.Scalar) {
		if expr, diags := inline.New(written.Located()).Copy(0, len(written.Text)).Expression(nil); d.Add(diags...) {
			ty, diags = typeexpr.TypeConstraint(expr)
			d.Add(diags...)
		}
	}
	d.changeAll(declared.Key, func(f *schema.Field) {
		if ty != cty.NilType {
			f.Expect(ty, nil)
		}
		f.Description = strings.TrimSpace(n.Get("description").Or(f.Description))
		f.Required = f.Required || n.Get("required").Flag(false)
		f.Deprecated = strings.TrimSpace(n.Get("deprecated").Or(""))
	})
}

func (d *deriver) addRules(declared yamldoc.Pair) {
	n := declared.Value
	choices, pattern, list := textsOf(n.Get("choices").Scalars()), d.pattern(n.Get("pattern")), d.list(n.Get("refers_to"))
	least, most := bound(n.Get("min")), bound(n.Get("max"))
	if !least.IsNull() && !most.IsNull() && least.GreaterThan(most).True() {
		d.Fail(n.Get("max").Range, "Invalid rule", "No value could be allowed, as max is less than min.")
	}
	d.changeAll(declared.Key, func(f *schema.Field) {
		f.Min, f.Max = least, most
		switch {
		case least.IsNull() && most.IsNull() || f.Each != nil:
		case n.Get("type").Or("") == "string":
			d.Fail(n.Get("type").Range, "Invalid rule", `min and max are for numbers and lists. To bound the length of text, use a pattern such as "^.{1,20}$".`)
		default:
			f.Expect(cty.Number, nil)
		}
		if len(choices) == 0 && pattern == nil && list == nil {
			return
		}
		// These are about one value, and so about each member of a list or a map of values.
		f = cmp.Or(f.Each, f.Values, f)
		f.Expect(cty.String, nil)
		f.Pattern, f.RefersTo = pattern, list
		if len(choices) > 0 {
			f.Choices = choices
		}
	})
}

// bound is null unless the node is a number.
func bound(n *yamldoc.Node) cty.Value {
	number, _ := yamldoc.ParseNumber(n.Or(""))
	return number
}

func (d *deriver) pattern(n *yamldoc.Node) *regexp.Regexp {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	pattern, err := regexp.Compile(n.Text)
	if err != nil {
		d.Fail(n.Range, "Invalid pattern", "This is not a regular expression as Terraform's regex function reads them: %s.", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return pattern
}

func (d *deriver) list(n *yamldoc.Node) schema.Path {
	path := decodeItemPath(&d.List, n)
	if path != nil && len(schema.Set{d.app}.Follow(path).Element()) == 0 {
		d.Fail(n.Range, "Unknown list", "app.yaml has no list at %s. Name the yaml_list of a collection, or a field whose type is a list.", path)
		return nil
	}
	return path
}

func (d *deriver) addDefault(declared yamldoc.Pair) {
	value, path := declared.Value.Get("default"), decodeItemPath(&d.List, declared.Key)
	if value.Absent() || path == nil {
		return
	}
	if declared.Value.Get("required").Flag(false) {
		d.Fail(value.Range, "Invalid rule", "A field with a default cannot be missing, so it is not required. Remove one of the two.")
	}
	d.changeAll(declared.Key, func(f *schema.Field) {
		if f.HasCollections() {
			d.Fail(value.Range, "Invalid rule", "A list that a collection takes has no default, since an app must name its own resources. For something that every app gets, use a singleton.")
			return
		}
		// Partial, since no app is here for refers_to.
		checker := schema.Checker{KeyNoun: "field", Partial: true}
		checker.Check(schema.Object("", "", f), &yamldoc.Node{Kind: yamldoc.Map, Pairs: []yamldoc.Pair{{Key: &yamldoc.Node{Text: f.Name}, Value: value}}}, "the default of ")
		if d.Add(diag.Errors(checker.Diags)...) {
			f.Preset = value
			f.Default, _ = schema.Set{f}.Value(value, cty.DynamicPseudoType)
		}
	})
	if len(path) == 1 {
		return
	}
	for _, list := range (schema.Set{d.app}).Follow(path[:len(path)-1]) {
		for _, c := range list.Collections {
			for i, filter := range c.Filters {
				if slices.Equal(filter.Path, path.Last()) {
					c.Filters[i].Default = value.Or(filter.Default)
				}
			}
		}
	}
}

func (d *deriver) addFormerPaths(declared yamldoc.Pair) {
	now := decodeItemPath(&d.List, declared.Key)
	for _, n := range declared.Value.Get("renamed_from").Scalars() {
		old := decodeItemPath(&d.List, n)
		if old == nil || now == nil {
			continue
		}
		r := rename{within: now[:len(now)-1], from: old.Last(), to: now.Last()}
		for i := range r.within {
			list := lists.Find((schema.Set{d.app}).Follow(now[:i+1]), func(f *schema.Field) bool { return len(f.Collections) > 0 })
			if list != nil {
				r.keys = append(r.keys, list.Collections[0].Key)
			}
		}
		holders := schema.Set{d.app}
		if len(r.within) > 0 {
			holders = holders.Follow(r.within).Element()
		}
		switch {
		case len(old) != len(now):
			d.Fail(n.Range, "Invalid rename", "A field cannot move into or out of the items of a list. Write its whole old path, with as many [] as %s has.", now)
		case len(holders.At(r.from)) > 0 || len(r.within) == 0 && r.from[0] == environmentsField:
			d.Fail(n.Range, "Invalid rename", "app.yaml still has a field %s, so it cannot stand for %s too. Change the bindings that read the old path.", old, now)
		default:
			d.renames = append(d.renames, r)
			for _, holder := range holders {
				for _, f := range (schema.Set{holder}).At(r.to) {
					former := *f
					former.Attrs = slices.Clone(f.Attrs)
					former.Name, former.Former, former.Deprecated = old.Name(), true, fmt.Sprintf("This is now %s.", now)
					former.Required, former.RequiredByBinding, former.Preset, former.Successor = false, false, nil, f
					*holder.At(r.from), f.Renamed = former, true
				}
			}
		}
	}
}
