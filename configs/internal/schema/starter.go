package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Starter returns a document with the fields that must be there, and all the
// others as comments. Given has values for top-level fields, which come first.
// Taking the comment signs away leaves a document that fits the schema.
func Starter(root *Field, given [][2]string) string {
	fields := Set{root}
	var b strings.Builder
	var done []string
	for _, pair := range given {
		b.WriteString(Scalar(pair[0]) + ": " + Scalar(pair[1]) + trailingComment(fields.Attr(pair[0]).Description()) + "\n")
		done = append(done, pair[0])
	}
	for _, name := range fields.shown() {
		if !slices.Contains(done, name) {
			b.WriteByte('\n')
			for _, line := range (place{root: fields, live: true}).field(name, fields.Attr(name)) {
				if !line.live {
					b.WriteString("# ")
				}
				b.WriteString(line.text + "\n")
			}
		}
	}
	return b.String()
}

type starterLine struct {
	text string
	// live is set for a line that is not commented out.
	live bool
}

// place is what the lines of a field inherit from those above it.
type place struct {
	root            Set
	live, sensitive bool
	// fixed are the filters whose paths lead through the field, each with the rest of its path.
	fixed []Filter
}

// shown returns the keys that a new document may want.
func (s Set) shown() []string {
	return lists.Filter(s.names(), func(name string) bool { return s.Attr(name).deprecation() == "" })
}

func (at place) field(name string, fields Set) []starterLine {
	at.live = at.live && fields.required()
	at.sensitive = at.sensitive || fields.some(func(f *Field) bool { return f.Sensitive })
	at.fixed = lists.Map(lists.Filter(at.fixed, func(f Filter) bool { return len(f.Path) > 0 && f.Path[0] == name }),
		func(f Filter) Filter { return Filter{Path: f.Path[1:], Equals: f.Equals} })
	below := at.members(fields)
	value, description := "", fields.Description()
	switch fallback := fields.fallback(); {
	case len(at.fixed) > 0 && len(at.fixed[0].Path) == 0:
		value, description = " "+Scalar(at.fixed[0].Equals[0]), ""
	case slices.ContainsFunc(below, func(line starterLine) bool { return line.live }) || len(below) > 0 && !at.live:
	case !fallback.IsNull() && !at.sensitive && len(below) == 0 && fields.takesYAML(valueYAML(fallback, fields.scalarType() == cty.String)):
		value = " " + valueYAML(fallback, fields.scalarType() == cty.String)
	case fields.required():
		value = " " + at.sample(fields, "example")
	case fields.requiredFor() != "":
		description = "Required for " + fields.requiredFor() + ": " + description
	}
	return append([]starterLine{{Scalar(name) + ":" + value + trailingComment(description), at.live}}, indented(below, "  ")...)
}

// members returns the lines inside a map or a list.
func (at place) members(fields Set) []starterLine {
	switch list, names := fields.collectedList(), fields.shown(); {
	case list != nil:
		return lists.FlatMap(list.Collections, at.item)
	case len(names) > 0:
		return lists.FlatMap(names, func(name string) []starterLine { return at.field(name, fields.Attr(name)) })
	case len(fields.values().shown()) > 0:
		at.live = false
		return at.field("example", fields.values())
	case len(fields.Element().shown()) > 0:
		// The dash goes with a field that is always there.
		item := fields.Element()
		required := lists.Filter(item.shown(), func(name string) bool { return item.Attr(name).required() })
		return indented(lists.FlatMap(lists.Union(required, item.shown()), func(name string) []starterLine { return at.field(name, item.Attr(name)) }), "- ")
	}
	return nil
}

func (at place) item(collection *Collection) []starterLine {
	at.live, at.fixed = false, collection.Filters
	lines := []starterLine{{text: Scalar(collection.Key) + ": " + at.itemName(collection) + trailingComment(collection.Description)}}
	first := lists.Map(collection.Filters, func(f Filter) string { return f.Path[0] })
	last := lists.Filter([]string{Import, RenamedFrom}, func(name string) bool { return len(collection.Fields().Attr(name)) > 0 })
	others := lists.Filter(collection.Fields().shown(), func(name string) bool { return !slices.Contains(last, name) })
	for _, name := range lists.Without(lists.Distinct(slices.Concat(first, others, last)), collection.Key) {
		lines = append(lines, at.field(name, collection.Fields().Attr(name))...)
	}
	return indented(lines, "- ")
}

// indented puts a lead before the first line, and two spaces before the others.
func indented(lines []starterLine, lead string) []starterLine {
	for i := range lines {
		lines[i].text, lead = lead+lines[i].text, "  "
	}
	return lines
}

func (at place) itemName(collection *Collection) string {
	// A name may refer to its own list.
	return place{}.sample(collection.Fields().Attr(collection.Key), "my-"+strings.ReplaceAll(collection.Name, "_", "-"))
}

// sample is a value that fits the fields, in YAML. If that is text, it is the one preferred unless a rule forbids that.
func (at place) sample(s Set, preferred string) string {
	var named *Field
	if list := s.first(func(f *Field) bool { return f.RefersTo != nil }).RefersTo; list != nil {
		named = at.root.Follow(list).collectedList()
	}
	switch choices := s.choices(); {
	case named != nil:
		return at.itemName(named.Collections[0])
	case len(choices) > 0:
		return Scalar(choices[0])
	case s.scalarType() == cty.Number:
		bounded := s.first(func(f *Field) bool { return !f.within(cty.NumberIntVal(1)) })
		return cmp.Or(string(valueJSON(bounded.Min)), string(valueJSON(bounded.Max)), "1")
	case s.scalarType() == cty.Bool:
		return "false"
	case len(s.Element()) > 0:
		var members []string
		for len(members) < maxSampleLength && s.some(func(f *Field) bool { return !f.within(cty.NumberIntVal(int64(len(members)))) }) {
			members = append(members, at.sample(s.Element(), preferred))
		}
		return "[" + strings.Join(members, ", ") + "]"
	case s.some(func(f *Field) bool { return f.Map }):
		return "{}"
	}
	if len(s.patterns()) > 0 && !s.takesText(preferred) {
		if text, found, _ := lostText(s.patterns(), matchesNothing()); found {
			return strconv.Quote(text)
		}
	}
	return Scalar(preferred)
}

const maxSampleLength = 20

var matchesNothing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\B`) })

// takesYAML reports whether a value fits, as in a document that has nothing else. A module's default need not keep the registry's rules.
func (s Set) takesYAML(text string) bool {
	doc, _ := yamldoc.Parse("", []byte("value: "+text))
	return doc != nil && s.takes(doc.Get("value"), false)
}

// trailingComment is a description's first sentence, as a comment for the end of a line.
func trailingComment(description string) string {
	if sentence := strings.TrimRight(diag.FirstSentence(description), ".:"); sentence != "" {
		return "  # " + sentence
	}
	return ""
}
