package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// BreakKind is a way in which a schema refuses what an earlier one took.
type BreakKind string

// The kinds of break.
const (
	Gone          BreakKind = "is gone"
	Narrower      BreakKind = "is narrower"
	NewlyRequired BreakKind = "is newly required"
)

// Break is one such change. Detail is a clause whose subject is the Path.
type Break struct {
	Kind         BreakKind
	Path, Detail string
}

// Compare returns the changes by which a document that fits one schema may not fit the next.
// A field that only a new entry needs is no such change, so hadEntry tells which entries are not new.
func Compare(before, after *Field, hadEntry func(id string) bool) []Break {
	c := &comparison{hadEntry: hadEntry}
	c.compare(side{Set{before}, false}, side{Set{after}, false}, "")
	return lists.Distinct(c.breaks)
}

type comparison struct {
	hadEntry func(id string) bool
	breaks   []Break
}

// side is one place in one of the two schemas.
type side struct {
	Set
	// inOpen says that a field above it allows unknown keys.
	inOpen bool
}

func (s side) open() bool {
	return s.inOpen || s.some(func(f *Field) bool { return f.Open || f.Ignored })
}

// takesAnyKey is as in Checker.checkMap.
func (s side) takesAnyKey() bool {
	return s.open() || len(s.values()) > 0 || !s.some(func(f *Field) bool { return f.Map })
}

func (s side) below(fields Set) side { return side{fields, s.open()} }

func (c *comparison) add(kind BreakKind, path, format string, args ...any) {
	c.breaks = append(c.breaks, Break{kind, path, fmt.Sprintf(format, args...)})
}

func (c *comparison) compare(was, now side, path string) {
	for _, kind := range []yamldoc.Kind{yamldoc.Scalar, yamldoc.Map, yamldoc.List} {
		if was.allow(kind) && !now.allow(kind) {
			c.add(Narrower, path, "was %s, and is now %s", was.plainType(), now.plainType())
			return
		}
	}
	if was.allow(yamldoc.Scalar) {
		c.compareScalars(was.Set, now.Set, path)
	}
	if was.allow(yamldoc.Map) && len(now.Set) > 0 {
		c.compareMaps(was, now, path)
	}
	if was.allow(yamldoc.List) && len(now.Element()) > 0 {
		c.compareLists(was, now, path+"[]")
	}
}

func (s Set) plainType() string { return strings.ReplaceAll(s.typeName(), "`", `"`) }

func (c *comparison) compareScalars(was, now Set, path string) {
	if was.choices() != nil {
		lost := lists.Filter(was.choices(), func(choice string) bool { return was.takesText(choice) && !now.takesText(choice) })
		if len(lost) > 0 {
			c.add(Narrower, path, "no longer takes %s", Either(lost))
		}
		return
	}
	ty := now.scalarType()
	if ty != cty.DynamicPseudoType && ty != cty.String && ty != was.scalarType() || now.choices() != nil {
		c.add(Narrower, path, "was %s, and is now %s", was.plainType(), now.plainType())
	}
}

func (s Set) takesText(text string) bool {
	var c Checker
	c.Check(&Field{}, &yamldoc.Node{}, "")
	c.checkScalar(s, &yamldoc.Node{Kind: yamldoc.Scalar, Text: text}, inherited{})
	return !c.Diags.HasErrors()
}

func (c *comparison) compareMaps(was, now side, path string) {
	at := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	for _, key := range was.keys() {
		if next := now.Attr(key); len(next) > 0 {
			c.compare(was.below(was.Attr(key)), now.below(next), at(key))
		} else if !now.takesAnyKey() {
			c.add(Gone, at(key), "would be an unknown field in each app that has it. If it has a new path, give that renamed_from in the registry's fields. If it has no use, list it under ignore")
		}
	}
	if was.takesAnyKey() && !now.takesAnyKey() {
		c.add(Narrower, path, "took any keys, and now takes only %s", Either(now.keys()))
	} else if was.takesAnyKey() && len(now.values()) > 0 {
		c.compare(was.below(was.values()), now.below(now.values()), at("*"))
	}
	for _, key := range now.keys() {
		before, next := was.Attr(key), now.Attr(key)
		if was.unlisted(key) && len(was.values()) > 0 {
			c.compare(was.below(before), now.below(next), at(key))
		}
		switch entry := next.requiredFor(); {
		case before.required():
		case next.required():
			c.add(NewlyRequired, at(key), "must now be set, so an app without it would be refused. Give it a default")
		case entry != "" && before.requiredFor() == "" && c.hadEntry(entry):
			c.add(NewlyRequired, at(key), "must now be set in each app that has the entry %q. Give it a default", entry)
		case len(before) == 0 && len(next.keys()) > 0:
			// A new map may hold a field that an entry needs whether or not the map is there.
			c.checkNewMap(next, at(key))
		}
	}
}

func (c *comparison) checkNewMap(fields Set, path string) {
	for _, key := range fields.keys() {
		if entry := fields.Attr(key).requiredFor(); entry != "" && c.hadEntry(entry) {
			c.add(NewlyRequired, path+"."+key, "must now be set in each app that has the entry %q. Give it a default", entry)
		}
		c.checkNewMap(fields.Attr(key), path+"."+key)
	}
}

func (c *comparison) compareLists(was, now side, path string) {
	samples := []*yamldoc.Node{{Kind: yamldoc.Map}}
	if list := was.collectedList(); list != nil {
		samples = lists.FlatMap(list.Collections, (*Collection).samples)
	}
	for _, item := range samples {
		if next := now.itemFields(item); next != nil {
			c.compare(was.below(was.itemFields(item)), now.below(next), path)
		} else {
			c.add(Narrower, path, "no longer takes an item %s", describeSample(item))
		}
	}
}

// itemFields returns the fields that apply to an item of a list, or nil if no entry takes it.
func (s Set) itemFields(item *yamldoc.Node) (fields Set) {
	list := s.collectedList()
	if list == nil {
		return s.Element()
	}
	for _, collection := range list.Collections {
		if collection.takes(item) {
			fields = append(fields, collection.Fields()...)
		}
	}
	return fields
}

// samples returns an item for each way to pass the collection's filters.
func (c *Collection) samples() []*yamldoc.Node {
	items := []*yamldoc.Node{{Kind: yamldoc.Map}}
	for _, filter := range c.Filters {
		items = lists.FlatMap(items, func(item *yamldoc.Node) (next []*yamldoc.Node) {
			if filter.Optional() {
				next = append(next, item)
			}
			for _, value := range slices.Concat(filter.Equals, filter.Synonyms) {
				next = append(next, withValue(item, filter.Path, value))
			}
			return next
		})
	}
	return items
}

func withValue(n *yamldoc.Node, path []string, value string) *yamldoc.Node {
	if len(path) == 0 {
		return &yamldoc.Node{Kind: yamldoc.Scalar, Text: value}
	}
	others := lists.Filter(n.Members(), func(p yamldoc.Pair) bool { return p.Key.Text != path[0] })
	return &yamldoc.Node{Kind: yamldoc.Map, Pairs: append(others, yamldoc.Pair{Key: &yamldoc.Node{Text: path[0]}, Value: withValue(n.Get(path[0]), path[1:], value)})}
}

func describeSample(item *yamldoc.Node) string {
	if len(item.Pairs) == 0 {
		return "that does not say its kind"
	}
	var clauses []string
	var visit func(n *yamldoc.Node, path []string)
	visit = func(n *yamldoc.Node, path []string) {
		if n.Kind == yamldoc.Scalar {
			clauses = append(clauses, fmt.Sprintf("%s is %q", strings.Join(path, "."), n.Text))
		}
		for _, p := range n.Pairs {
			visit(p.Value, append(slices.Clip(path), p.Key.Text))
		}
	}
	visit(item, nil)
	return "whose " + strings.Join(clauses, " and ")
}
