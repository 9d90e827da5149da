package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Field is what one place in a document may hold. Each binding that reads the place adds
// to it. A field that allows several shapes (scalar, list, map) takes any of them,
// and one that allows none in particular takes anything.
type Field struct {
	Name, Description string
	// Noun is what messages call the field's map, in place of its path.
	Noun string
	// Default is only for documentation. It is null if there is none.
	Default cty.Value
	// Preset, unless nil, stands in for the field where a document lacks it.
	Preset *yamldoc.Node
	// Deprecated is a warning for a document that has the field.
	Deprecated string
	// Former marks a path that the field once had. It is there for JSON Schema alone. Renamed marks the field itself.
	Former, Renamed bool
	// Successor is the field that a Former one stands for.
	Successor *Field
	// Min and Max bound a number, or the length of a list. Either may be null.
	Min, Max cty.Value

	// Scalar allows a scalar, which must convert to all of Types.
	Scalar  bool
	Types   []cty.Type
	Choices []string
	// Validated are the only values that the modules' validations accept. They are shown as choices, and the modules check them.
	Validated []string
	// Pattern must match a part of the scalar, and RefersTo is a list that must have an item of that name. Either may be nil.
	Pattern  *regexp.Regexp
	RefersTo Path
	// PrefersBool makes yes and no booleans, even for a binding that has no type.
	PrefersBool bool

	// Map allows a map with the keys in Attrs, and any others if Values is set.
	Map    bool
	Attrs  []*Field
	Values *Field
	// ValuesExceptAttrs makes Values apply only to the keys that are not in Attrs.
	ValuesExceptAttrs bool

	// Each allows a list. Collections are the entries that are made from its items.
	Each        *Field
	Collections []*Collection

	// OneOrMany says that the field has several shapes on purpose, so they are no Conflict.
	OneOrMany bool

	// TakesWords allows a scalar in place of the map. That gets a warning, unless a binding has ReadWhole.
	TakesWords, ReadWhole bool
	// Open allows unknown keys at any depth. Ignored also hides the field.
	Open, Ignored bool
	Sensitive     bool
	// Required fields must be there whenever their parent is. So must those with
	// RequiredByBinding, but the Checker leaves that error to the binding that reads them.
	Required, RequiredByBinding bool
	// RequiredFor names an entry that needs the field, but is not always there.
	RequiredFor string
}

// Attr returns the field for a key, adding it if it is new.
func (f *Field) Attr(name string) *Field {
	attr := f.Lookup(name)
	if attr == nil {
		attr = &Field{Name: name}
		f.Map, f.Attrs = true, append(f.Attrs, attr)
	}
	return attr
}

// Lookup returns the field for a key, or nil.
func (f *Field) Lookup(name string) *Field {
	return lists.Find(f.Attrs, func(attr *Field) bool { return attr.Name == name })
}

// At returns the field at a path of keys, adding what is new.
func (f *Field) At(path []string) *Field {
	for _, name := range path {
		f = f.Attr(name)
	}
	return f
}

// Element returns the field for a list's items, adding it if it is new.
func (f *Field) Element() *Field {
	if f.Each == nil {
		f.Each = &Field{}
	}
	return f.Each
}

// ItemsWith returns the kinds of item in a list that have a key. If none has,
// it returns the field that all the items share.
func (f *Field) ItemsWith(name string) Set {
	holders := slices.DeleteFunc(Set{f}.Element(), func(item *Field) bool { return item.Lookup(name) == nil })
	if len(holders) == 0 {
		return Set{f.Element()}
	}
	return holders
}

// HasShape reports whether anything has said what the field holds.
func (f *Field) HasShape() bool { return f.Scalar || f.Map || f.Each != nil }

// Expect makes the field require a Terraform type. The defaults may be nil.
func (f *Field) Expect(ty cty.Type, defaults *typeexpr.Defaults) {
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	switch {
	case ty.IsPrimitiveType():
		f.Scalar = true
		if !slices.Contains(f.Types, ty) {
			f.Types = append(f.Types, ty)
		}
	case ty.IsObjectType():
		f.Map = true
		for _, name := range lists.Keys(ty.AttributeTypes()) {
			attr := f.Attr(name)
			attr.Expect(ty.AttributeType(name), defaults.Children[name])
			attr.Required = attr.Required || !ty.AttributeOptional(name)
			attr.Document("", defaults.DefaultValues[name])
		}
	case ty.IsMapType():
		f.Map = true
		if f.Values == nil {
			f.Values = &Field{}
		}
		f.Values.Expect(ty.ElementType(), defaults.Children[""])
	case ty.IsCollectionType():
		f.Element().Expect(ty.ElementType(), defaults.Children[""])
	case ty.IsTupleType():
		f.Element().Open = true
	default:
		f.Open = true
	}
}

// Conflict describes two requirements of a field, or of one below it, that no value
// can meet together. It is empty if there are none.
func (f *Field) Conflict() string {
	switch {
	case f == nil || f.OneOrMany:
		return ""
	case slices.Contains(f.Types, cty.Number) && slices.Contains(f.Types, cty.Bool):
		return "a number, and true or false"
	case f.Scalar && (f.Map || f.Each != nil) || f.Map && f.Each != nil:
		return strings.Join(f.shapes(), " and ")
	}
	for _, below := range append([]*Field{f.Each, f.Values}, f.Attrs...) {
		if conflict := below.Conflict(); conflict != "" {
			return conflict
		}
	}
	return ""
}

// Document gives the field a description and a default, where it has none yet.
func (f *Field) Document(description string, fallback cty.Value) {
	if f.Description == "" {
		f.Description = strings.TrimSpace(description)
	}
	if f.Default.IsNull() {
		f.Default = fallback
	}
}

// ListsLast moves the fields that hold collections after the others, which is
// how people write them.
func (f *Field) ListsLast() {
	others := lists.Filter(f.Attrs, func(attr *Field) bool { return !attr.HasCollections() })
	f.Attrs = slices.Concat(others, lists.Filter(f.Attrs, (*Field).HasCollections))
}

// HasCollections reports a list that collections take, or a map with one.
func (f *Field) HasCollections() bool {
	return f != nil && (len(f.Collections) > 0 || slices.ContainsFunc(f.Attrs, (*Field).HasCollections))
}

// HasSensitive reports whether the field, or any below it, is sensitive.
func (f *Field) HasSensitive() bool {
	return f != nil && (f.Sensitive || f.Values.HasSensitive() || slices.ContainsFunc(f.Attrs, (*Field).HasSensitive) ||
		slices.ContainsFunc(Set{f}.Element(), (*Field).HasSensitive))
}

// hidden reports a field that is only there for other tools, or for apps from before a rename.
func (f *Field) hidden() bool {
	if f.Ignored || f.Former {
		return f.Former || !f.HasShape()
	}
	return !f.Scalar && f.Each == nil && f.Values == nil && len(f.Attrs) > 0 &&
		!slices.ContainsFunc(f.Attrs, func(attr *Field) bool { return !attr.hidden() })
}

// IgnoredPaths returns the fields below this one that are only there for other tools.
func (f *Field) IgnoredPaths() (paths []string) {
	add := func(prefix string, below *Field) {
		for _, path := range below.IgnoredPaths() {
			paths = append(paths, prefix+path)
		}
	}
	for _, attr := range f.Attrs {
		if attr.Ignored && attr.hidden() {
			paths = append(paths, attr.Name)
		}
		add(attr.Name+".", attr)
		for _, item := range (Set{attr}).Element() {
			add(attr.Name+"[].", item)
		}
	}
	return lists.Distinct(paths)
}
