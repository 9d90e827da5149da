package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// rule is a JSON Schema of draft 7, which is the one that editors know best.
type rule struct {
	Schema      string            `json:"$schema,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        []string          `json:"type,omitempty"`
	Default     json.RawMessage   `json:"default,omitempty"`
	Examples    []string          `json:"examples,omitempty"`
	Enum        []json.RawMessage `json:"enum,omitempty"`
	Pattern     string            `json:"pattern,omitempty"`
	Items       *rule             `json:"items,omitempty"`
	Minimum     json.RawMessage   `json:"minimum,omitempty"`
	Maximum     json.RawMessage   `json:"maximum,omitempty"`
	MinItems    json.RawMessage   `json:"minItems,omitempty"`
	MaxItems    json.RawMessage   `json:"maxItems,omitempty"`
	// Deprecation is not in the standard. Editors show it as a warning.
	Deprecation string `json:"deprecationMessage,omitempty"`

	Required          []string         `json:"required,omitempty"`
	Properties        map[string]*rule `json:"properties,omitempty"`
	PatternProperties map[string]*rule `json:"patternProperties,omitempty"`
	Others            json.RawMessage  `json:"additionalProperties,omitempty"`
	PropertyNames     *rule            `json:"propertyNames,omitempty"`
	Dependencies      map[string]*rule `json:"dependencies,omitempty"`
	MinProperties     int              `json:"minProperties,omitempty"`
	MaxProperties     int              `json:"maxProperties,omitempty"`

	If    *rule   `json:"if,omitempty"`
	Then  *rule   `json:"then,omitempty"`
	Else  *rule   `json:"else,omitempty"`
	Not   *rule   `json:"not,omitempty"`
	AllOf []*rule `json:"allOf,omitempty"`
	AnyOf []*rule `json:"anyOf,omitempty"`
}

// noOthers, as a rule's Others, allows only the keys that are listed.
var noOthers = json.RawMessage("false")

func (r *rule) json() json.RawMessage {
	text, _ := json.Marshal(r) // Every part has a JSON form.
	return text
}

// A number or a boolean may be in quotes, and yes and no are strings to YAML 1.2.
const (
	numberPattern = `^[-+]?(([0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)([eE][-+]?[0-9]+)?|0x[0-9a-fA-F_]+|0o[0-7_]+)$`
	boolPattern   = `^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy]([Ee][Ss])?|[Nn][Oo]?|[Oo][Nn]|[Oo][Ff][Ff])$`
)

// Overlays describes a top-level map of partial documents.
type Overlays struct {
	Key, Description string
	// Names is the pattern of the map's keys.
	Names string
	Field *Field
	// Own are the top-level keys that the document itself must have if they are required. An overlay may give it any other.
	Own []string
}

// JSON returns the JSON Schema of a document. Overlays may be nil.
func JSON(title string, root *Field, overlays *Overlays) []byte {
	document := func(f *Field, w writer) *rule {
		r := w.rule(Set{f}, !w.partial)
		r.PatternProperties = map[string]*rule{"^x-": {Description: "Not read. A place for anchors."}}
		return r
	}
	r := document(root, writer{incomplete: overlays != nil})
	r.Schema, r.Title = "http://json-schema.org/draft-07/schema#", title
	if overlays != nil {
		for _, name := range lists.Filter(overlays.Own, func(name string) bool { return Set{root}.Attr(name).needed() }) {
			r.Required, r.Properties[name] = append(r.Required, name), writer{}.rule(Set{root}.Attr(name), true)
		}
		if r.Else = completeness(Set{root}, overlays.Own); r.Else != nil {
			r.If = &rule{Required: []string{overlays.Key}, Properties: map[string]*rule{overlays.Key: {Type: []string{"object"}, MinProperties: 1}}}
		}
		r.Properties[overlays.Key] = &rule{
			Description:   overlays.Description,
			Type:          []string{"object", "null"},
			PropertyNames: &rule{Pattern: overlays.Names},
			Others:        document(overlays.Field, writer{partial: true}).json(),
		}
	}
	text, _ := json.MarshalIndent(r, "", "  ") // Every part has a JSON form.
	return append(text, '\n')
}

// writer holds what a rule inherits from the fields above it.
type writer struct {
	open, sensitive bool
	// partial is set in an overlay, and incomplete in the document that overlays may complete.
	partial, incomplete bool
}

// needed reports a field that must be there, under this very path.
func (s Set) needed() bool { return s.required() && !s.some((*Field).hasRenamed) }

func (f *Field) hasRenamed() bool {
	return f.Renamed || slices.ContainsFunc(f.Attrs, (*Field).hasRenamed)
}

// completeness returns a rule that only asks for the required fields, at any depth, or nil if there are none.
func completeness(fields Set, except []string) *rule {
	r := &rule{Properties: map[string]*rule{}}
	for _, name := range lists.Filter(fields.keys(), func(name string) bool { return !slices.Contains(except, name) }) {
		inner := completeness(fields.Attr(name), nil)
		if fields.Attr(name).needed() {
			inner = cmp.Or(inner, &rule{})
			r.Required, inner.Not = append(r.Required, name), &rule{Type: []string{"null"}}
		}
		if inner != nil {
			r.Properties[name] = inner
		}
	}
	if values := fields.values(); len(values) > 0 && len(fields.keys()) == 0 {
		if inner := completeness(values, nil); inner != nil {
			r.Others = inner.json()
		}
	}
	if list := fields.collectedList(); list != nil {
		for _, c := range list.Collections {
			if inner := completeness(c.Fields(), []string{c.Key}); inner != nil {
				r.Items = cmp.Or(r.Items, &rule{})
				r.Items.AllOf = append(r.Items.AllOf, c.only(inner))
			}
		}
	} else if elements := fields.Element(); len(elements) > 0 {
		r.Items = completeness(elements, nil)
	}
	if len(r.Properties) == 0 && r.Others == nil && r.Items == nil {
		return nil
	}
	return r
}

// only returns a rule that applies to the items that the collection takes.
func (c *Collection) only(r *rule) *rule {
	if len(c.Filters) == 0 {
		return r
	}
	return &rule{If: c.test(), Then: r}
}

func (w writer) rule(fields Set, required bool) *rule {
	w.open = w.open || fields.some(func(f *Field) bool { return f.Open || f.Ignored })
	w.sensitive = w.sensitive || fields.some(func(f *Field) bool { return f.Sensitive })
	r := &rule{Description: fields.Description(), Deprecation: fields.deprecation()}
	if !w.sensitive {
		r.Default = valueJSON(fields.fallback())
	}
	if !fields.some((*Field).HasShape) {
		return r
	}
	if fields.allow(yamldoc.Scalar) {
		r.scalar(fields)
	}
	if fields.allow(yamldoc.Map) {
		w.object(r, fields)
	}
	if fields.allow(yamldoc.List) {
		r.Type = append(r.Type, "array")
		if list := fields.collectedList(); list != nil {
			r.Items = w.item(list)
		} else {
			r.Items = w.rule(fields.Element(), true)
		}
	}
	r.addRules(fields)
	if !required {
		r.Type = append(r.Type, "null")
		if len(r.Enum) > 0 {
			r.Enum = append(r.Enum, json.RawMessage("null"))
		}
	}
	return r
}

func (r *rule) scalar(fields Set) {
	switch fields.scalarType() {
	case cty.Number:
		r.Type, r.Pattern = []string{"number", "string"}, numberPattern
	case cty.Bool:
		r.Type, r.Pattern = []string{"boolean", "string"}, boolPattern
	default:
		r.Type = []string{"string", "number", "boolean"}
	}
	r.Enum = spellings(fields.choices())
}

// spellings returns the JSON values that a YAML reader may make of some texts.
func spellings(texts []string) []json.RawMessage {
	var values []string
	for _, text := range texts {
		values = append(values, string(valueJSON(cty.StringVal(text))))
		if text == "true" || text == "false" {
			values = append(values, text)
		} else if number, err := yamldoc.ParseNumber(text); err == nil {
			values = append(values, string(valueJSON(number)))
		}
	}
	// An enum may not have a value twice, and 1.1 is 1.10.
	return lists.Map(lists.Distinct(values), func(value string) json.RawMessage { return json.RawMessage(value) })
}

func (w writer) object(r *rule, fields Set) {
	r.Type, r.Properties = append(r.Type, "object"), map[string]*rule{}
	for _, name := range fields.keys() {
		attrs := fields.Attr(name)
		required := attrs.needed() && !w.partial && !w.incomplete
		r.Properties[name] = w.rule(attrs, required)
		if required {
			r.Required = append(r.Required, name)
		}
	}
	if values := fields.values(); len(values) > 0 {
		r.Others = w.rule(values, false).json()
	} else if !w.open {
		r.Others = noOthers
	}
}

// item describes the items of a list that collections take. Every field that
// any of them has is listed once, for editors to complete, and conditions then
// say which item may have it.
func (w writer) item(list *Field) *rule {
	all := Set{list}.Element()
	r := &rule{Type: []string{"object"}, Properties: map[string]*rule{}, Dependencies: map[string]*rule{}}
	if w.open = w.open || all.some(func(f *Field) bool { return f.Open }); !w.open {
		r.Others = noOthers
	}
	own := make([]*rule, len(list.Collections))
	for i, collection := range list.Collections {
		own[i] = &rule{}
		w.object(own[i], collection.Fields())
	}
	for _, name := range all.keys() {
		var variants, tests []*rule
		for i, collection := range list.Collections {
			if variant := own[i].Properties[name]; variant != nil {
				variants, tests = appendDistinct(variants, variant), append(tests, collection.test())
			}
		}
		r.Properties[name] = anyOf(variants)
		if len(variants) == 1 {
			for i := range own {
				delete(own[i].Properties, name)
			}
		}
		r.Properties[name].Examples = list.filterValues([]string{name})
		if len(tests) < len(list.Collections) && !w.partial {
			r.Dependencies[name] = anyOf(tests)
		}
	}
	if w.partial {
		// What kind an overlay's item is may be said by the item that it changes.
		if key := list.Collections[0].Key; all.Attr(key).needed() {
			r.Required = []string{key}
		}
		removal := &rule{Description: "Removes the item of this name.", Type: []string{"object"}, MinProperties: 1, MaxProperties: 1, Others: (&rule{Type: []string{"null"}}).json()}
		return &rule{AnyOf: []*rule{r, removal}}
	}
	for i, collection := range list.Collections {
		if collection.Fields().Attr(collection.Key).needed() {
			own[i].Required = lists.Union(own[i].Required, []string{collection.Key})
		}
		r.AllOf = append(r.AllOf, collection.only(&rule{Required: own[i].Required, Properties: own[i].Properties}))
	}
	if !slices.ContainsFunc(list.Collections, func(c *Collection) bool { return len(c.Filters) == 0 }) {
		r.AnyOf = lists.Map(list.Collections, (*Collection).test)
	}
	return r
}

// test returns the rule that the items which the collection takes pass.
func (c *Collection) test() *rule {
	all := &rule{}
	for _, filter := range c.Filters {
		words := slices.Concat(filter.Equals, filter.Synonyms)
		optional := filter.Optional()
		values, patterns := spellings(words), lists.Map(words, anyCase)
		if optional {
			values = append(values, json.RawMessage("null"))
			patterns = append(patterns, "")
		}
		r := &rule{AnyOf: []*rule{{Enum: values}, {Type: []string{"string"}, Pattern: "^(" + strings.Join(patterns, "|") + ")$"}}}
		for _, key := range slices.Backward(filter.Path) {
			r = (&rule{Properties: map[string]*rule{key: r}})
			if !optional {
				r.Required = []string{key}
			}
		}
		all.AllOf = append(all.AllOf, r)
	}
	if len(all.AllOf) == 1 {
		return all.AllOf[0]
	}
	return all
}

// anyCase spells out both cases, as JSON Schema's patterns have no flags.
func anyCase(word string) string {
	var pattern strings.Builder
	for _, r := range word {
		if upper, lower := unicode.ToUpper(r), unicode.ToLower(r); upper != lower {
			pattern.WriteString("[" + string(upper) + string(lower) + "]")
		} else {
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return pattern.String()
}

func anyOf(rules []*rule) *rule {
	if len(rules) == 1 {
		return rules[0]
	}
	return &rule{Description: rules[0].Description, AnyOf: rules}
}

// appendDistinct adds a rule unless one that is there differs only in its description.
func appendDistinct(rules []*rule, r *rule) []*rule {
	content := func(r rule) []byte {
		r.Description = ""
		return r.json()
	}
	if slices.ContainsFunc(rules, func(other *rule) bool { return bytes.Equal(content(*other), content(*r)) }) {
		return rules
	}
	return append(rules, r)
}
