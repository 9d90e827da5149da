package registry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// InputValue is a value and the place where the person running the tool can change it.
type InputValue struct {
	Value cty.Value
	// Name is the path in app.yaml with items by name, as in
	// resources.buckets[uploads].versioning, or the name of the environment
	// variable or constant. Key is set only by Pairs.
	Name, Key string
	// Range is that of the nearest enclosing thing if the value is missing.
	// It has no Filename for the environment.
	Range hcl.Range
	// Preset says that app.yaml lacks the field, and that this is its default in the registry.
	Preset bool
	// Fault is the error that Registry.Inputs has already returned for this value, if it
	// is wrong or its key is misspelt. Using the value or its fallback would only add misleading errors.
	Fault *hcl.Diagnostic
}

// place is a path in one of the documents.
type place struct {
	InputValue
	// node is nil if there is nothing at the path. The fields apply to it.
	node   *yamldoc.Node
	fields schema.Set
}

func (in *Inputs) find(from Document, path []string, item *Item) place {
	r := in.registry
	doc, fields, name := in.app, schema.Set{r.app}, strings.Join(path, ".")
	switch from {
	case AppItem, OuterItem:
		item = item.as(from)
		doc, fields, name = item.node, item.collection.Fields(), strings.TrimSuffix(item.name+"."+name, ".")
	case Constants:
		doc, fields = in.constants, schema.Set{r.constants}
	case Environment:
		doc, fields = in.env, schema.Set{r.env}
		if field := in.setByApp[name]; field != "" {
			name = field
		}
	}
	preset := false
	for i, key := range path {
		next := doc.Get(key)
		if next.Absent() && doc.Kind == yamldoc.Map && in.checker.MissingKeyError(doc, key) == nil {
			if instead := presetFor(fields, path[i:]); instead != nil {
				next, preset = instead, true
			}
		}
		if next.Absent() {
			p := place{InputValue: InputValue{Name: name, Range: doc.Range, Fault: in.checker.MissingKeyError(doc, key)}, fields: fields.At(path[i:])}
			if next != nil {
				p.Range = next.Range
			} else if doc.Kind != yamldoc.Map {
				p.Fault = in.checker.ErrorIn(doc)
			}
			return p
		}
		doc, fields = next, fields.Attr(key)
	}
	if from.IsItem() {
		doc = item.collection.Canonical(path, doc)
	}
	return place{InputValue: InputValue{Name: name, Range: doc.Range, Preset: preset, Fault: in.checker.ErrorIn(doc)}, node: doc, fields: fields}
}

// presetFor returns what stands in for the missing start of a path: its default, or an empty map if a default lies further along.
func presetFor(fields schema.Set, path []string) *yamldoc.Node {
	for i, key := range path {
		fields = fields.Attr(key)
		if preset := fields.Preset(); preset != nil && i > 0 {
			return &yamldoc.Node{Kind: yamldoc.Map, Range: preset.Range}
		} else if preset != nil {
			return preset
		}
	}
	return nil
}

// Read returns an Input binding's value, typed for what it feeds. It reports
// false if the value is missing, null or has a Fault. The item is nil outside
// a collection.
func (in *Inputs) Read(b *Binding, item *Item) (InputValue, bool) {
	p := in.find(b.from, b.path, item)
	if p.node == nil || p.Fault != nil {
		return p.InputValue, false
	}
	var ok bool
	if p.Value, ok = b.convert(b, p.node, p.fields); !ok {
		// The schema does not follow every type, such as a tuple's members.
		// Converting for the variable will say what is wrong.
		p.Value, _ = schema.Set{}.Value(p.node, cty.DynamicPseudoType)
	}
	return p.InputValue, true
}

// converter turns what an Input binding has found into its value, and reports whether it fits.
type converter func(b *Binding, n *yamldoc.Node, fields schema.Set) (cty.Value, bool)

func convertInput(b *Binding, n *yamldoc.Node, fields schema.Set) (cty.Value, bool) {
	if b.truth {
		return fields.Truth(n)
	}
	return fields.Value(n, b.ty)
}

// Missing describes the error of a required binding for which Read found
// nothing. It is the same for all the bindings that read the same thing.
func (in *Inputs) Missing(b *Binding, item *Item) *hcl.Diagnostic {
	from, path := b.from, b.path
	if from == Environment && in.setByApp[path[0]] == nameField {
		from, path = AppFile, []string{nameField}
	}
	p := in.find(from, path, item)
	if p.Fault != nil {
		return p.Fault
	}
	switch from {
	case Environment:
		shared := in.environment.shared
		switch v := aws.Lookup(path[0]); {
		case shared != nil && path[0] == environmentVariable:
			return diag.Error(shared.Range, "Platform has no base app", `The platform needs the name of an environment, and the base has none in its state key and cloud names. Delete "base: true".`)
		case shared != nil && v.Field != "":
			return diag.Error(shared.Range, "Missing required key", "The platform needs the environment's %s. Give it the key %q, or set %s.", v.Noun, v.Field, v.Name)
		case path[0] == environmentVariable:
			return diag.Error(diag.Nowhere, environmentNeeded, `The platform generates environments only. Declare one under "environments:" in app.yaml or tfexpand.yaml, and name it with --env wherever a run takes one folder.`)
		}
		return diag.Error(diag.Nowhere, "Missing environment variable",
			"The platform needs %s, which is not set or is empty. Set it for this command, as in: %[1]s=%s tfexpand", p.Name, cmp.Or(aws.Lookup(p.Name).Example, "VALUE"))
	case Constants:
		return diag.Error(p.Range, "Missing constant", "The constant %s has no value. Give it one with --set %s=VALUE, or under \"set:\" in tfexpand.yaml.", p.Name, path[0])
	}
	owner, first, names := "app.yaml", p, []string{strings.Join(path, ".")}
	if from.IsItem() {
		owner = item.as(from).name
	}
	for before := b.before; before != nil && before.Kind == Input && before.from == from; before = before.before {
		if first = in.find(from, before.path, item); first.Fault != nil {
			return first.Fault
		}
		names = slices.Insert(names, 0, strings.Join(before.path, "."))
	}
	detail := strings.TrimSpace(fmt.Sprintf("%s needs the field %s. %s", owner, schema.Either(names), first.fields.Description()))
	return diag.Error(first.Range, "Missing required field", "%s", detail)
}

// Pairs returns the members of the map that a channel's Seed names, as strings.
func (in *Inputs) Pairs(b *Binding) []InputValue {
	p := in.find(b.from, b.path, nil)
	var pairs []InputValue
	for _, pair := range p.node.Members() {
		if key := cty.NormalizeString(pair.Key.Text); pair.Value.Is(yamldoc.Scalar) {
			pairs = append(pairs, InputValue{Value: cty.StringVal(pair.Value.Text), Name: p.Name + "." + key, Key: key, Range: pair.Key.Range})
		}
	}
	return pairs
}

// IsOverridden reports a binding that reads a constant which this run has set.
func (in *Inputs) IsOverridden(b *Binding) bool {
	if b.from != Constants || len(b.path) == 0 {
		return b.from == Constants && in.constants != in.registry.declared
	}
	return in.constants.Get(b.path[0]) != in.registry.declared.Get(b.path[0])
}

// Texts returns the scalars that a binding outside a collection reads, valid or not.
func (in *Inputs) Texts(b *Binding) (texts []string) {
	in.find(b.from, b.path, nil).node.Walk(func(n *yamldoc.Node) {
		if n.Is(yamldoc.Scalar) {
			texts = append(texts, n.Text)
		}
	})
	return texts
}
