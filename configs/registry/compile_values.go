package registry

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

type expression = hclsyntax.Expression

// target is what a value feeds, such as a variable or a condition.
type target struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
	// whole says that a module gets the value, and may use any part of it.
	whole bool
	// truth is set in a condition.
	truth       bool
	sensitive   bool
	description string
	// fallback is the variable's own default, if passing null selects it.
	fallback cty.Value
	// choices are the only values that the variable's validation accepts, or nil.
	choices []string
	// omittable says that it can do without a value, and then takes absent, or null.
	omittable bool
	absent    cty.Value
}

var anything = target{ty: cty.DynamicPseudoType}

func targetOf(v *configs.Variable) target {
	to := target{ty: v.Constraint, defaults: v.Defaults, whole: true, sensitive: v.Sensitive, description: v.Description, choices: v.Choices()}
	to.omittable, to.absent = !v.Required, v.Default
	if !v.Required && !v.Nullable {
		to.fallback = v.Default
	}
	return to
}

// part returns the target of a member. Key finds the defaults of its optional attributes.
func (to target) part(ty cty.Type, key string) target {
	member := target{ty: ty, whole: to.whole, sensitive: to.sensitive, omittable: !to.ty.IsTupleType()}
	if to.ty.IsObjectType() && to.ty.HasAttribute(key) {
		member.omittable = to.ty.AttributeOptional(key)
	}
	if to.defaults != nil {
		member.defaults, member.absent = to.defaults.Children[key], to.defaults.DefaultValues[key]
	}
	return member
}

func (to target) dynamic() bool { return to.ty == cty.DynamicPseudoType }

func (to target) takesList() bool {
	return to.dynamic() || to.ty.IsListType() || to.ty.IsSetType() || to.ty.IsTupleType()
}

func (to target) takesMap() bool { return to.dynamic() || to.ty.IsMapType() || to.ty.IsObjectType() }

// value compiles a binding, or a list or map of them.
func (in scope) value(n *yamldoc.Node, to target) expression {
	switch n.Kind {
	case yamldoc.Null:
		if n.Text == "" {
			in.Fail(n.Range, "Missing binding", `Nothing is written here. Give a binding, or null, or "" for an empty string.`)
		}
		return literal(cty.NullVal(cty.DynamicPseudoType), n.Range)
	case yamldoc.List:
		in.fits(to.takesList(), n.Range, to, "a list")
		tuple := &hclsyntax.TupleConsExpr{SrcRange: n.Range, OpenRange: n.Range}
		for i, item := range n.Items {
			tuple.Exprs = append(tuple.Exprs, in.value(item, to.part(schema.ElementType(to.ty, i), "")))
		}
		return in.sparse(tuple, tuple.Exprs)
	case yamldoc.Map:
		in.fits(to.takesMap(), n.Range, to, "a map")
		return in.object(n, to)
	}
	if !in.grammar.IsBinding(n.Text) {
		if d := in.grammar.CheckText(n.Located()); d != nil && !in.Add(d) {
			return unknown(n.Range)
		}
		return in.scalar(n, to)
	}
	e, diags := in.grammar.Parse(n.Located())
	if !in.Add(diags...) {
		return unknown(n.Range)
	}
	return in.binding(e, to)
}

func (in scope) object(n *yamldoc.Node, to target) expression {
	var attrs []string
	if to.ty.IsObjectType() {
		attrs = lists.Keys(to.ty.AttributeTypes())
	}
	object, complete := &hclsyntax.ObjectConsExpr{SrcRange: n.Range, OpenRange: n.Range}, true
	for _, pair := range n.Pairs {
		key := pair.Key.Text
		ty, known := schema.MemberType(to.ty, key)
		if !known {
			complete = false
			in.Fail(pair.Key.Range, "Unknown attribute", "The variable's type has no attribute %q, so it would be dropped.%s", key, diag.SuggestOrList(key, attrs, "It has"))
		}
		member := to.part(ty, "")
		if to.ty.IsObjectType() {
			member = to.part(ty, key)
		}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{
			KeyExpr:   &hclsyntax.ObjectConsKeyExpr{Wrapped: literal(cty.StringVal(key), pair.Key.Range)},
			ValueExpr: in.value(pair.Value, member),
		})
	}
	for _, attr := range attrs {
		if complete && n.Get(attr) == nil && !to.ty.AttributeOptional(attr) {
			in.Fail(n.Range, "Missing attribute", "The variable's type needs the attribute %q. Give it a binding.", attr)
		}
	}
	return in.sparse(object, lists.Map(object.Items, func(item hclsyntax.ObjectConsItem) expression { return item.ValueExpr }))
}

// scalar compiles text that is the value itself.
func (in scope) scalar(n *yamldoc.Node, to target) expression {
	value, ok := schema.Set{}.Value(n, to.ty)
	if to.truth {
		value, ok = schema.Set{}.Truth(n)
	}
	if !in.fits(ok, n.Range, to, "this text") {
		return unknown(n.Range)
	}
	return literal(value, n.Range)
}

// fits returns ok. If that is false, it reports that the given kind of value cannot feed the target.
func (in scope) fits(ok bool, at hcl.Range, to target, given string) bool {
	if !ok {
		in.Fail(at, "Invalid value", "A value of type %s is needed here, and %s cannot be one.", to.ty.FriendlyNameForConstraint(), given)
	}
	return ok
}

func literal(value cty.Value, at hcl.Range) expression {
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
}

// unknown stands for an expression that has an error.
func unknown(at hcl.Range) expression { return literal(cty.DynamicVal, at) }

func traversal(root, name string, at hcl.Range) hcl.Traversal {
	return hcl.Traversal{hcl.TraverseRoot{Name: root, SrcRange: at}, hcl.TraverseAttr{Name: name, SrcRange: at}}
}
