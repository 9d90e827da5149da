package schema

import "github.com/zclconf/go-cty/cty"

// Text returns a field that holds a string.
func Text(name, description string) *Field {
	return &Field{Name: name, Description: description, Scalar: true, Types: []cty.Type{cty.String}}
}

// Flag returns a field that holds true or false.
func Flag(name, description string) *Field {
	return &Field{Name: name, Description: description, Scalar: true, Types: []cty.Type{cty.Bool}}
}

// Number returns a field that holds a number.
func Number(name, description string) *Field {
	return &Field{Name: name, Description: description, Scalar: true, Types: []cty.Type{cty.Number}}
}

// OneOf returns a field that holds one of a few words.
func OneOf(name, description string, choices ...string) *Field {
	f := Text(name, description)
	f.Choices = choices
	return f
}

// Object returns a field that holds a map with these keys.
func Object(name, description string, attrs ...*Field) *Field {
	return &Field{Name: name, Description: description, Map: true, Attrs: attrs}
}

// MapOf returns a field that holds a map with any keys.
func MapOf(name, description string, values *Field) *Field {
	return &Field{Name: name, Description: description, Map: true, Values: values}
}

// ListOf returns a field that holds a list.
func ListOf(name, description string, each *Field) *Field {
	return &Field{Name: name, Description: description, Each: each}
}

// OneOrMany also allows a list of what f allows.
func OneOrMany(f *Field) *Field {
	each := *f
	each.Description, f.Each, f.OneOrMany = "", &each, true
	return f
}

// Required makes a field required.
func Required(f *Field) *Field {
	f.Required = true
	return f
}

// Noun sets what messages call a field's map.
func Noun(name string, f *Field) *Field {
	f.Noun = name
	return f
}
