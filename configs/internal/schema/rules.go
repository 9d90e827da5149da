package schema

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// checkRules applies pattern, min, max and refers_to to a value of the right type.
func (c *Checker) checkRules(fields Set, n *yamldoc.Node, m inherited) {
	for _, f := range fields {
		if f.Pattern != nil && n.Kind == yamldoc.Scalar && !f.Pattern.MatchString(n.Text) {
			c.wrongType(f, n, m, "text that matches "+f.Pattern.String(), "")
		}
		// An environment's own items are known only once it is laid over the app.
		if f.RefersTo != nil && n.Kind == yamldoc.Scalar && !c.Partial {
			if names := c.itemNames(f.RefersTo); !slices.Contains(names, cty.NormalizeString(n.Text)) {
				c.wrongType(f, n, m, "the name of an item in "+f.RefersTo.String(), cmp.Or(diag.SuggestOrList(n.Text, names, "It has"), " That list has none."))
			}
		}
		if f.Min.IsNull() && f.Max.IsNull() {
			continue
		}
		if length := cty.NumberIntVal(int64(len(n.Items))); n.Kind == yamldoc.List && !f.within(length) {
			c.fail(n.Range, "Invalid value", "The number of items in %s must be %s, not %d.", c.where(), f.bounds(), len(n.Items))
		} else if number, err := yamldoc.ParseNumber(n.Text); n.Kind == yamldoc.Scalar && err == nil && !f.within(number) {
			c.wrongType(f, n, m, f.bounds(), "")
		}
	}
}

func (f *Field) within(number cty.Value) bool {
	return (f.Min.IsNull() || number.GreaterThanOrEqualTo(f.Min).True()) && (f.Max.IsNull() || number.LessThanOrEqualTo(f.Max).True())
}

// bounds says in words what Min and Max allow. It is empty if there are none.
func (f *Field) bounds() string {
	switch least, most := valueJSON(f.Min), valueJSON(f.Max); {
	case least != nil && most != nil:
		return fmt.Sprintf("from %s to %s", least, most)
	case least != nil:
		return "at least " + string(least)
	case most != nil:
		return "at most " + string(most)
	}
	return ""
}

// itemNames returns the names in a list of the document. An item that is a scalar is its own name.
func (c *Checker) itemNames(list Path) []string {
	if names, done := c.names[list.String()]; done {
		return names
	}
	items, key := []*yamldoc.Node{c.doc}, "name"
	for _, keys := range list {
		items = lists.FlatMap(items, func(item *yamldoc.Node) []*yamldoc.Node { found, _ := item.Find(keys); return found.Many() })
	}
	if collected := (Set{c.root}).Follow(list).collectedList(); collected != nil {
		key = collected.Collections[0].Key
	}
	if c.names == nil {
		c.names = map[string][]string{}
	}
	names := lists.Map(items, func(item *yamldoc.Node) string { return cty.NormalizeString(item.Or(item.Get(key).Or(""))) })
	c.names[list.String()] = lists.Without(names, "")
	return c.names[list.String()]
}

// Follow returns the fields that apply at a path.
func (s Set) Follow(path Path) Set {
	for i, keys := range path {
		if i > 0 {
			s = s.Element()
		}
		s = s.At(keys)
	}
	return s
}

// rules says in Markdown what the rules of the fields allow, after their type.
func (s Set) rules() (text string) {
	for _, f := range s {
		switch bounds := f.bounds(); {
		case bounds != "" && f.Each != nil:
			text += " (" + bounds + " items)"
		case bounds != "":
			text += ", " + bounds
		}
		if f.Pattern != nil {
			text += ", matching " + Code(f.Pattern.String())
		}
		if f.RefersTo != nil {
			text += ", naming an item of " + Code(f.RefersTo.String())
		}
		if text != "" {
			break // The kinds of item that share a field have the same rules.
		}
	}
	return text
}

// onlyInGo matches what a pattern may have in Go, and not in an editor.
var onlyInGo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?[^:]|\\[AzpPQC]|\[:`) })

// addRules gives a JSON Schema the rules that it can express.
func (r *rule) addRules(fields Set) {
	for _, f := range fields {
		if bounded := f.bounds() != ""; bounded && f.Each != nil {
			r.MinItems, r.MaxItems = valueJSON(f.Min), valueJSON(f.Max)
		} else if bounded {
			r.Minimum, r.Maximum = valueJSON(f.Min), valueJSON(f.Max)
		}
		switch {
		case f.Pattern == nil || onlyInGo().MatchString(f.Pattern.String()):
		case r.Pattern == "":
			r.Pattern = f.Pattern.String()
		case r.Pattern != f.Pattern.String():
			r.AllOf = append(r.AllOf, &rule{Pattern: f.Pattern.String()})
		}
	}
}

// isAmong compares numbers and booleans by their values, however they are spelt.
func (s Set) isAmong(text string, choices []string) bool {
	valueOf := func(text string) cty.Value {
		value, _ := s.Value(&yamldoc.Node{Kind: yamldoc.Scalar, Text: text}, s.scalarType())
		return value
	}
	typed := s.scalarType() == cty.Number || s.scalarType() == cty.Bool
	return slices.Contains(choices, text) || typed && slices.ContainsFunc(choices, func(choice string) bool { return !valueOf(choice).IsNull() && valueOf(choice).RawEquals(valueOf(text)) })
}
