package schema

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Set is all the fields that apply to one place, such as those of the several
// collections that take one item.
type Set []*Field

// Attr returns the fields that apply under a key.
func (s Set) Attr(name string) Set {
	var attrs Set
	for _, f := range s {
		attr := f.Lookup(name)
		if attr != nil {
			attrs = append(attrs, attr)
		}
		if f.Values != nil && (attr == nil || !f.ValuesExceptAttrs) {
			attrs = append(attrs, f.Values)
		}
	}
	return attrs
}

// At returns the fields that apply at a path of keys.
func (s Set) At(path []string) Set {
	for _, name := range path {
		s = s.Attr(name)
	}
	return s
}

// Element returns the fields that may apply to a list's items.
func (s Set) Element() Set {
	var elements Set
	for _, f := range s {
		if f.Each != nil {
			elements = append(elements, f.Each)
		}
		for _, collection := range f.Collections {
			elements = append(elements, collection.Item)
		}
	}
	return elements
}

// Description returns the first description that a field has.
func (s Set) Description() string {
	return s.first(func(f *Field) bool { return f.Description != "" }).Description
}

// scalarType returns the narrowest primitive type that a binding asks for.
func (s Set) scalarType() cty.Type {
	narrowest := cty.DynamicPseudoType
	for _, f := range s {
		for _, ty := range f.Types {
			if narrowest = ty; ty != cty.String {
				return ty
			}
		}
	}
	return narrowest
}

// unlisted reports a key that no field lists, such as a key in a map of tags.
func (s Set) unlisted(name string) bool {
	return !s.some(func(f *Field) bool { return f.Lookup(name) != nil })
}

// emptyValue says how to write an empty value of the fields' type.
func (s Set) emptyValue() string {
	switch {
	case s.scalarType() == cty.String:
		return `"" for an empty string`
	case s.some(func(f *Field) bool { return f.Map }):
		return "{} for one with the defaults"
	}
	return "its value"
}

func (s Set) some(test func(*Field) bool) bool { return slices.ContainsFunc(s, test) }

func (s Set) allow(kind yamldoc.Kind) bool {
	return !s.some(func(f *Field) bool { return !f.allows(kind) })
}

func (s Set) required() bool {
	return s.Preset() == nil && s.some(func(f *Field) bool { return f.Required || f.RequiredByBinding })
}

// IsWanted reports a field that a document has for another reason than that a binding reads it.
func (s Set) IsWanted() bool {
	return s.some(func(f *Field) bool { return f.Required || f.Ignored || f.HasCollections() })
}

// Preset returns what stands in for a missing value, or nil.
func (s Set) Preset() *yamldoc.Node {
	for _, f := range s {
		if f.Preset != nil {
			return f.Preset
		}
	}
	return nil
}

func (s Set) deprecation() string {
	return s.first(func(f *Field) bool { return f.Deprecated != "" }).Deprecated
}

// first returns the first of the fields that passes a test, or an empty one.
func (s Set) first(test func(*Field) bool) *Field {
	return cmp.Or(lists.Find(s, test), &noField)
}

// noField is empty, and stays so.
var noField Field

func (s Set) fallback() cty.Value {
	return s.first(func(f *Field) bool { return !f.Default.IsNull() }).Default
}

func (s Set) choices() []string {
	if declared := s.first(func(f *Field) bool { return f.Choices != nil }).Choices; declared != nil {
		return declared
	}
	return s.first(func(f *Field) bool { return f.Validated != nil }).Validated
}

func (s Set) requiredFor() string {
	return s.first(func(f *Field) bool { return f.RequiredFor != "" }).RequiredFor
}

// collectedList returns the field whose items are taken by entries, or nil.
func (s Set) collectedList() *Field {
	return lists.Find(s, func(f *Field) bool { return len(f.Collections) > 0 })
}

// values returns the fields that apply under keys that are not listed.
func (s Set) values() Set {
	maps := lists.Filter(s, func(f *Field) bool { return f.Values != nil })
	return lists.Map(maps, func(f *Field) *Field { return f.Values })
}

func (s Set) keys() []string {
	attrs := lists.FlatMap(s, func(f *Field) []*Field { return f.Attrs })
	return lists.Distinct(lists.Map(attrs, func(attr *Field) string { return attr.Name }))
}

// names returns the keys that are worth showing.
func (s Set) names() []string {
	return slices.DeleteFunc(s.keys(), func(key string) bool {
		return !s.Attr(key).some(func(attr *Field) bool { return !attr.hidden() })
	})
}

// Value converts a node for the type that it feeds, and reports whether it
// fits. Where that type is dynamic, the fields' own types decide. Maps become
// objects without their null members and lists become tuples, since the
// variable's conversion has yet to add optional attributes.
func (s Set) Value(n *yamldoc.Node, ty cty.Type) (cty.Value, bool) {
	dynamic := ty == cty.DynamicPseudoType
	switch {
	case n.Kind == yamldoc.Null:
		return cty.NullVal(ty.WithoutOptionalAttributesDeep()), true
	case n.Kind == yamldoc.Scalar && dynamic:
		return s.untyped(n)
	case n.Kind == yamldoc.Scalar:
		return n.As(ty)
	case n.Kind == yamldoc.Map && (dynamic || ty.IsMapType() || ty.IsObjectType()):
		return s.object(n, ty)
	case n.Kind == yamldoc.List && (dynamic || ty.IsListType() || ty.IsSetType() || ty.IsTupleType()):
		return s.tuple(n, ty)
	}
	return cty.NilVal, false
}

// Truth converts a node for a condition. Quotes do not make "false" or "0"
// true, and no and off are false unless the field is a string.
func (s Set) Truth(n *yamldoc.Node) (cty.Value, bool) {
	if n.Kind != yamldoc.Scalar {
		return s.Value(n, cty.DynamicPseudoType)
	}
	text := s.scalarType() == cty.String
	if value, ok := n.As(cty.Bool); ok && (!text || n.Text == "false") {
		return value, true
	}
	if value, ok := n.As(cty.Number); ok && (!text || n.Text == "0") {
		return value, true
	}
	return s.untyped(n)
}

func (s Set) untyped(n *yamldoc.Node) (cty.Value, bool) {
	if ty := s.scalarType(); ty != cty.DynamicPseudoType {
		return n.As(ty)
	}
	if slices.ContainsFunc(s, func(f *Field) bool { return f.PrefersBool }) {
		if value, ok := n.As(cty.Bool); ok {
			return value, true
		}
	}
	return n.Untyped(), true
}

func (s Set) object(n *yamldoc.Node, ty cty.Type) (cty.Value, bool) {
	attrs := make(map[string]cty.Value, len(n.Pairs))
	for _, pair := range s.withPresets(n) {
		member, known := MemberType(ty, pair.Key.Text)
		if !known || pair.Value.Absent() {
			continue
		}
		value, ok := s.Attr(pair.Key.Text).Value(pair.Value, member)
		if !ok {
			return cty.NilVal, false
		}
		attrs[pair.Key.Text] = value
	}
	return cty.ObjectVal(attrs), true
}

// withPresets returns the members of a map, and those that stand in for the missing ones.
func (s Set) withPresets(n *yamldoc.Node) []yamldoc.Pair {
	pairs := slices.Clip(n.Pairs)
	for _, f := range s {
		for _, attr := range f.Attrs {
			if attr.Preset != nil && n.Get(attr.Name).Absent() {
				pairs = append(pairs, yamldoc.Pair{Key: &yamldoc.Node{Text: attr.Name}, Value: attr.Preset})
			}
		}
	}
	return pairs
}

func (s Set) tuple(n *yamldoc.Node, ty cty.Type) (cty.Value, bool) {
	fields, values := s.Element(), make([]cty.Value, len(n.Items))
	for i, item := range n.Items {
		var ok bool
		if values[i], ok = fields.Value(item, ElementType(ty, i)); !ok {
			return cty.NilVal, false
		}
	}
	return cty.TupleVal(values), true
}

// MemberType returns the type under a key. It reports false for a key that an
// object type lacks.
func MemberType(ty cty.Type, key string) (cty.Type, bool) {
	switch {
	case ty.IsMapType():
		return ty.ElementType(), true
	case ty.IsObjectType() && ty.HasAttribute(key):
		return ty.AttributeType(key), true
	}
	return cty.DynamicPseudoType, !ty.IsObjectType()
}

// ElementType returns the type at an index of a list, set or tuple.
func ElementType(ty cty.Type, index int) cty.Type {
	switch {
	case ty.IsListType() || ty.IsSetType():
		return ty.ElementType()
	case ty.IsTupleType() && index < ty.Length():
		return ty.TupleElementType(index)
	}
	return cty.DynamicPseudoType
}
