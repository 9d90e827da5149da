package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// The fields of an item that hold its earlier names, and a resource to adopt.
const (
	RenamedFrom = "renamed_from"
	Import      = "import"
)

// Collection is an entry that takes the items of a list that pass its filters.
type Collection struct {
	Name, Description string
	// List is the path of the list in app.yaml.
	List Path
	// Outer is a collection of the list whose items each have this one, or nil.
	Outer *Collection
	// Key is the field that names an item.
	Key     string
	Filters []Filter
	// Item has the collection's own fields, and Shared those of all the list's items.
	Item, Shared *Field
	// SharesNames lets an item have the name of an item of another collection, if that sets it too.
	SharesNames bool
	// KeepsSpelling passes a filtered field on as it was typed, not as the filter spells it.
	KeepsSpelling bool
}

// Path leads to a field, as topics[].owner does. Each part has keys, and the next starts in the items of the list that they lead to.
type Path [][]string

// Last returns the keys of the last part.
func (p Path) Last() []string { return p[len(p)-1] }

// Name returns the last key.
func (p Path) Name() string { return p.Last()[len(p.Last())-1] }

func (p Path) String() string {
	return strings.Join(lists.Map(p, func(keys []string) string { return strings.Join(keys, ".") }), "[].")
}

// Filter is a test of one item field, in any letter case.
type Filter struct {
	Path []string
	// Equals are the values that pass. Synonyms do too, but are never suggested.
	Equals, Synonyms []string
	// Default is used for a missing or empty field.
	Default string
}

// Item is a member of a list that a Collection has taken.
type Item struct {
	Key         string
	RenamedFrom []string
	Node        *yamldoc.Node
	Collection  *Collection
	// Outer is the item that has the list, or nil. It is empty if that has no valid name.
	Outer *Item
}

func (f Filter) value(item *yamldoc.Node) string {
	if n, _ := item.Find(f.Path); n.Or("") != "" {
		return n.Text
	}
	return f.Default
}

// Optional reports whether an item passes without the field.
func (f Filter) Optional() bool { return f.passes(f.Default) }

func (f Filter) passes(value string) bool {
	flag, isFlag := yamldoc.ParseBool(value)
	same := func(want string) bool {
		return strings.EqualFold(want, value) || isFlag && want == strconv.FormatBool(flag)
	}
	return slices.ContainsFunc(f.Equals, same) || slices.ContainsFunc(f.Synonyms, same)
}

// Fields returns the fields that apply to the collection's items.
func (c *Collection) Fields() Set { return Set{c.Item, c.Shared} }

// Canonical returns an item's field as a filter spells it, if one tests it.
func (c *Collection) Canonical(path []string, n *yamldoc.Node) *yamldoc.Node {
	for _, f := range c.Filters {
		if c.KeepsSpelling || n.Or("") == "" || !slices.Equal(f.Path, path) {
			continue
		}
		// Only a filter of one value has synonyms.
		i := slices.IndexFunc(f.Equals, func(value string) bool { return Filter{Equals: []string{value}}.passes(n.Text) })
		spelt := *n
		spelt.Text = f.Equals[max(i, 0)]
		return &spelt
	}
	return n
}

func (c *Collection) takes(item *yamldoc.Node) bool {
	return !slices.ContainsFunc(c.Filters, func(f Filter) bool { return !f.passes(f.value(item)) })
}

// condition says in words which items the collection takes.
func (c *Collection) condition() string {
	clauses := lists.Map(c.Filters, func(f Filter) string { return strings.Join(f.Path, ".") + " is " + Either(f.Equals) })
	return strings.Join(clauses, " and ")
}

// claim is a name that an item has, or had.
type claim struct {
	name       *yamldoc.Node
	collection *Collection
	item       int
	former     bool
}

// claims holds the names in one list, by key field and name without hyphens.
type claims map[[2]string][]claim

func (c *Checker) checkItems(list *Field, n *yamldoc.Node, m inherited) {
	if c.Items == nil {
		c.Items = map[*Collection][]Item{}
	}
	outerList, outer := c.list, c.item
	defer func() { c.list, c.item = outerList, outer }()
	c.list = list
	names := make(claims, len(n.Items))
	for i, item := range n.Items {
		step := "[" + item.Get(list.Collections[0].Key).Or(strconv.Itoa(i)) + "]"
		if item.Kind != yamldoc.Map {
			c.fail(item.Range, "Invalid item",
				`Each item of %s must be a map with at least its %s, as in "- %[2]s: example".`, c.where(), list.Collections[0].Key)
			continue
		}
		collections := lists.Filter(list.Collections, func(collection *Collection) bool { return collection.takes(item) })
		fields := lists.Map(collections, func(collection *Collection) *Field { return collection.Item })
		if len(fields) == 0 {
			c.unmatched(list, item)
			c.checkNames(Set{list}.Element(), item, step)
			continue
		}
		c.item = &Item{}
		c.descend(step, append(fields, list.Each), item, m)
		for _, collection := range collections {
			if taken, ok := c.take(collection, item, i, names); ok {
				taken.Outer = outer
				if c.Items[collection] = append(c.Items[collection], taken); c.item.Node == nil {
					*c.item = taken
				}
			}
		}
	}
}

// checkNames reports the unknown fields of an item whose kind is not known.
func (c *Checker) checkNames(fields Set, item *yamldoc.Node, step string) {
	if fields.some((*Field).HasSensitive) {
		c.NoteSecret(item)
	}
	anyKind := &Field{Open: fields.some(func(f *Field) bool { return f.Open })}
	for _, f := range fields {
		for _, attr := range f.Attrs {
			anyKind.Attr(attr.Name).Ignored = attr.Ignored
		}
	}
	c.descend(step, Set{anyKind}, item, inherited{})
}

func (c *Checker) take(collection *Collection, item *yamldoc.Node, index int, names claims) (Item, bool) {
	name := item.Get(collection.Key)
	if name == nil && c.MissingKeyError(item, collection.Key) != nil {
		return Item{}, false
	}
	if name.Absent() || name.Is(yamldoc.Scalar) && name.Text == "" {
		c.fail(item.Range, "Item has no name",
			"Each item of %s needs the field %q, which its resources are named after.", c.where(), collection.Key)
		return Item{}, false
	}
	if !c.claim(claim{name: name, collection: collection, item: index}, names) {
		return Item{}, false
	}
	taken := Item{Key: cty.NormalizeString(name.Text), Node: item, Collection: collection}
	for _, former := range item.Get(RenamedFrom).Many() {
		if c.claim(claim{name: former, collection: collection, item: index, former: true}, names) {
			taken.RenamedFrom = append(taken.RenamedFrom, cty.NormalizeString(former.Text))
		}
	}
	return taken, true
}

// claim records a name, and reports whether it is valid and free.
func (c *Checker) claim(mine claim, names claims) bool {
	if mine.name.Kind != yamldoc.Scalar {
		return false
	}
	text := cty.NormalizeString(mine.name.Text)
	if text == "" || !ValidName("_"+strings.ReplaceAll(text, ".", "_")) {
		c.fail(mine.name.Range, "Invalid item name",
			"The name %s becomes part of Terraform addresses, so it may have only letters, digits, hyphens, underscores and dots.", quoteShort(text))
		return false
	}
	key := [2]string{mine.collection.Key, strings.ReplaceAll(text, "-", "_")}
	for _, other := range names[key] {
		same := cty.NormalizeString(other.name.Text) == text
		switch renamed := mine.former || other.former; {
		case other.item == mine.item && same && other.collection == mine.collection:
			// An item that is renamed back has its current name in renamed_from too.
			return false
		case other.item == mine.item, renamed && !same:
		case other.collection != mine.collection && (renamed || other.collection.SharesNames && mine.collection.SharesNames):
		default:
			c.clash(mine, other, same)
			return false
		}
	}
	names[key] = append(names[key], mine)
	return true
}

func (c *Checker) clash(mine, other claim, same bool) {
	at := diag.Position(other.name.Range)
	detail := fmt.Sprintf("%s already has an item named %q, on %s. Give each item a name of its own.", c.where(), other.name.Text, at)
	switch {
	case mine.former || other.former:
		detail = fmt.Sprintf("Two items of %s claim the resources of %q, by their name or by %s. The other is on %s. To use an old name again, first apply the rename and remove its %[3]s.",
			c.where(), other.name.Text, RenamedFrom, at)
	case !same:
		detail = fmt.Sprintf("The names %q and %q, on %s, differ only in hyphens and underscores, which some generated names do not tell apart. Rename one of them.",
			mine.name.Text, other.name.Text, at)
	}
	c.fail(mine.name.Range, "Duplicate item name", "%s", detail)
}

// unmatched reports an item that passes no collection's filters.
func (c *Checker) unmatched(list *Field, item *yamldoc.Node) {
	const summary = "No entry takes this item"
	for _, collection := range list.Collections {
		for _, filter := range collection.Filters {
			if slices.ContainsFunc(list.filters(filter.Path), func(f Filter) bool { return f.passes(f.value(item)) }) {
				continue
			}
			name, choices := strings.Join(filter.Path, "."), list.filterValues(filter.Path)
			if n, _ := item.Find(filter.Path); n.Is(yamldoc.Scalar) {
				c.fail(n.Range, summary, "In %s, %s must be %s, not %s.%s",
					c.where(), name, Either(choices), quoteShort(n.Text), diag.Suggest(strings.ToLower(n.Text), choices))
			} else {
				c.fail(item.Range, summary, "This item of %s needs the field %q, set to %s.", c.where(), name, Either(choices))
			}
			return
		}
	}
	c.fail(item.Range, summary, "%s can only have items whose %s.", c.where(), strings.Join(lists.Map(list.Collections, (*Collection).condition), ", or whose "))
}

// filters returns the tests of the list's collections that look at a path.
func (f *Field) filters(path []string) []Filter {
	all := lists.FlatMap(f.Collections, func(c *Collection) []Filter { return c.Filters })
	return lists.Filter(all, func(filter Filter) bool { return slices.Equal(filter.Path, path) })
}

// filterValues returns the values that the list's filters allow at a path.
func (f *Field) filterValues(path []string) []string {
	return lists.Distinct(lists.FlatMap(f.filters(path), func(filter Filter) []string { return filter.Equals }))
}

// otherCollection describes another kind of item in the current list that does have this field.
func (c *Checker) otherCollection(name string) string {
	if c.list != nil {
		for _, collection := range c.list.Collections {
			if len(collection.Filters) > 0 && collection.Item.Lookup(name) != nil {
				return "an item whose " + collection.condition()
			}
		}
	}
	return ""
}

// ValidName reports whether text is a Terraform identifier. HCL's own check would skip a byte-order mark.
func ValidName(text string) bool {
	return addrs.IsIdentifier(text) && !strings.HasPrefix(text, "\ufeff")
}
