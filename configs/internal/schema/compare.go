package schema

import (
	"fmt"
	"regexp"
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
	c := &comparison{hadEntry: hadEntry, after: Set{after}, earlier: map[*Field]Set{}}
	c.compare(side{Set{before}, false}, side{Set{after}, false}, "")
	for _, p := range c.keys {
		c.checkRequired(p, true)
	}
	return lists.Distinct(c.breaks)
}

type comparison struct {
	hadEntry func(id string) bool
	after    Set
	// earlier has what each renamed field was. Whether a field is newly required depends on that, so the keys wait for it.
	earlier map[*Field]Set
	keys    []mapKey
	breaks  []Break
}

// mapKey is a key of a map that both schemas have.
type mapKey struct {
	was, now Set
	path     string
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
		c.compareBounds(was.Set, now.Set, path, true)
		c.compareLists(was, now, path+"[]")
	}
}

// plainType is typeName without its Markdown.
func (s Set) plainType() string {
	return strings.NewReplacer("`", `"`, `\|`, "|").Replace(s.typeName())
}

func (c *comparison) compareScalars(was, now Set, path string) {
	for _, f := range now {
		if f.RefersTo != nil && !was.some(func(old *Field) bool { return c.isSameList(old.RefersTo, f.RefersTo) }) {
			c.add(Narrower, path, "must now name an item of %s", f.RefersTo)
		}
	}
	choices, ty := was.choices(), now.scalarType()
	if choices == nil && was.scalarType() == cty.Bool {
		choices = []string{"true", "false"}
	}
	switch {
	case choices != nil:
		if lost := lists.Filter(choices, func(choice string) bool { return was.takesText(choice) && !now.takesText(choice) }); len(lost) > 0 {
			c.add(Narrower, path, "no longer takes %s", Either(lost))
		}
	case ty != cty.DynamicPseudoType && ty != cty.String && ty != was.scalarType() || now.choices() != nil:
		c.add(Narrower, path, "was %s, and is now %s", was.plainType(), now.plainType())
	default:
		c.compareBounds(was, now, path, false)
		c.comparePatterns(was, now, path)
	}
}

func (c *comparison) isSameList(was, now Path) bool {
	return was != nil && (was.String() == now.String() ||
		c.after.Follow(was).some(func(f *Field) bool { return f.Former && slices.Contains(c.after.Follow(now), f.Successor) }))
}

func (s Set) takesText(text string) bool {
	return s.takes(&yamldoc.Node{Kind: yamldoc.Scalar, Text: text}, true) && (s.choices() == nil || slices.Contains(s.choices(), text))
}

func (s Set) takes(n *yamldoc.Node, partial bool) bool {
	c := Checker{Partial: partial}
	c.Check(&Field{}, &yamldoc.Node{}, "")
	c.check(s, n, inherited{})
	return !c.Diags.HasErrors()
}

// compareBounds is for numbers, and for the lengths of lists.
func (c *comparison) compareBounds(was, now Set, path string, ofList bool) {
	for _, f := range now {
		if (f.Each != nil) != ofList {
			continue
		}
		low := f.Min.IsNull() || ofList && f.Min.LessThanOrEqualTo(cty.Zero).True() ||
			was.some(func(old *Field) bool { return !old.Min.IsNull() && old.Min.GreaterThanOrEqualTo(f.Min).True() })
		high := f.Max.IsNull() || was.some(func(old *Field) bool { return !old.Max.IsNull() && old.Max.LessThanOrEqualTo(f.Max).True() })
		if ofList && (!low || !high) {
			c.add(Narrower, path, "must now have %s items", f.bounds())
		} else if !low || !high {
			c.add(Narrower, path, "must now be %s", f.bounds())
		}
	}
}

func (s Set) patterns() []*regexp.Regexp {
	return lists.Without(lists.Map(s, func(f *Field) *regexp.Regexp { return f.Pattern }), nil)
}

func (c *comparison) comparePatterns(was, now Set, path string) {
	for _, pattern := range now.patterns() {
		if slices.ContainsFunc(was.patterns(), func(old *regexp.Regexp) bool { return old.String() == pattern.String() }) {
			continue
		}
		switch text, found, decided := lostText(was.patterns(), pattern); {
		case found && len(was.patterns()) > 0:
			c.add(Narrower, path, "must now match %s, which %q does not", pattern, text)
		case found:
			c.add(Narrower, path, "must now match %s", pattern)
		case !decided:
			c.add(Narrower, path, "must now match %s, which is too intricate to compare with the earlier pattern", pattern)
		}
	}
}

func (c *comparison) compareMaps(was, now side, path string) {
	at := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	for _, key := range was.keys() {
		if next := now.Attr(key); len(next) > 0 {
			c.compare(was.below(was.Attr(key)), now.below(next), at(key))
			for _, f := range lists.Filter(next, func(f *Field) bool { return f.Former }) {
				c.earlier[f.Successor] = append(c.earlier[f.Successor], was.Attr(key)...)
			}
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
		c.keys = append(c.keys, mapKey{before, next, at(key)})
	}
}

// checkRequired looks at one field. The flag inForce says that an app which fits the earlier schema would have to have the map that holds it.
func (c *comparison) checkRequired(p mapKey, inForce bool) {
	was := slices.Concat(p.was, lists.FlatMap(p.now, func(f *Field) []*Field { return c.earlier[f] }))
	entry, mandatory := p.now.requiredFor(), inForce && p.now.required() && !was.required()
	holdsRenamed := p.now.some(func(f *Field) bool { return slices.ContainsFunc(f.Attrs, (*Field).hasRenamed) })
	switch {
	case p.now.some(func(f *Field) bool { return f.Former }):
	case mandatory && !holdsRenamed:
		c.add(NewlyRequired, p.path, "must now be set, so an app without it would be refused. Give it a default")
	case entry != "" && c.hadEntry(entry) && p.now.Preset() == nil && !was.required() && (was.requiredFor() == "" || was.Preset() != nil):
		c.add(NewlyRequired, p.path, "must now be set in each app that has the entry %q. Give it a default", entry)
	case mandatory || len(was) == 0:
		// An entry needs its fields whether or not their map is there.
		for _, key := range p.now.keys() {
			c.checkRequired(mapKey{was.Attr(key), p.now.Attr(key), p.path + "." + key}, mandatory)
		}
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
