package registry

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
	"github.com/tfexpand/tfexpand/configs/registry/internal/schema"
	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

type expression = hclsyntax.Expression

// want is what a value is for.
type want struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
	// whole says that a module gets the value, and may use any part of it.
	whole bool
	// truth is set in a condition.
	truth       bool
	sensitive   bool
	description string
	// fallback is the variable's own default, if null gives that.
	fallback cty.Value
}

var anything = want{ty: cty.DynamicPseudoType}

func wantOf(v *configs.Variable) want {
	w := want{ty: v.Constraint, defaults: v.Defaults, whole: true, sensitive: v.Sensitive, description: v.Description}
	if !v.Required && !v.Nullable {
		w.fallback = v.Default
	}
	return w
}

// part returns the want of a member, whose defaults are under key.
func (w want) part(ty cty.Type, key string) want {
	member := want{ty: ty, whole: w.whole, sensitive: w.sensitive}
	if w.defaults != nil {
		member.defaults = w.defaults.Children[key]
	}
	return member
}

func (w want) dynamic() bool { return w.ty == cty.DynamicPseudoType }

func (w want) takesList() bool {
	return w.dynamic() || w.ty.IsListType() || w.ty.IsSetType() || w.ty.IsTupleType()
}

func (w want) takesMap() bool { return w.dynamic() || w.ty.IsMapType() || w.ty.IsObjectType() }

// value compiles a binding, or a list or map of them.
func (c *compiler) value(n *yamldoc.Node, w want, in scope) expression {
	switch n.Kind {
	case yamldoc.Null:
		if n.Text == "" {
			c.fail(n.Range, "Missing binding", `Nothing is written here. Give a binding, or null, or "" for an empty string.`)
		}
		return literal(cty.NullVal(cty.DynamicPseudoType), n.Range)
	case yamldoc.List:
		c.fits(w.takesList(), n.Range, w, "a list")
		tuple := &hclsyntax.TupleConsExpr{SrcRange: n.Range, OpenRange: n.Range}
		for i, item := range n.Items {
			tuple.Exprs = append(tuple.Exprs, c.value(item, w.part(schema.ElementType(w.ty, i), ""), in))
		}
		return tuple
	case yamldoc.Map:
		c.fits(w.takesMap(), n.Range, w, "a map")
		return c.object(n, w, in)
	}
	if binding.PrefixOf(n.Text) == binding.Text {
		if diag := binding.Suspect(n.Located()); diag != nil {
			if c.diags = append(c.diags, diag); diag.Severity == hcl.DiagError {
				return unknown(n.Range)
			}
		}
		return c.scalar(n, w)
	}
	t, diags := binding.Parse(n.Located())
	if c.diags = append(c.diags, diags...); diags.HasErrors() {
		return unknown(n.Range)
	}
	return c.term(t, w, in)
}

func (c *compiler) object(n *yamldoc.Node, w want, in scope) expression {
	var attrs []string
	if w.ty.IsObjectType() {
		attrs = slices.Sorted(maps.Keys(w.ty.AttributeTypes()))
	}
	object, complete := &hclsyntax.ObjectConsExpr{SrcRange: n.Range, OpenRange: n.Range}, true
	for _, pair := range n.Pairs {
		key := pair.Key.Text
		ty, known := schema.MemberType(w.ty, key)
		if !known {
			complete = false
			c.fail(pair.Key.Range, "Unknown attribute", "The variable's type has no attribute %q, so it would be dropped.%s", key, schema.Hint(key, attrs, "It has"))
		}
		member := w.part(ty, "")
		if w.ty.IsObjectType() {
			member = w.part(ty, key)
		}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{
			KeyExpr:   &hclsyntax.ObjectConsKeyExpr{Wrapped: literal(cty.StringVal(key), pair.Key.Range)},
			ValueExpr: c.value(pair.Value, member, in),
		})
	}
	for _, attr := range attrs {
		if complete && n.Get(attr) == nil && !w.ty.AttributeOptional(attr) {
			c.fail(n.Range, "Missing attribute", "The variable's type needs the attribute %q. Give it a binding.", attr)
		}
	}
	return object
}

// scalar compiles text that is the value itself.
func (c *compiler) scalar(n *yamldoc.Node, w want) expression {
	value, ok := schema.Set{}.Value(n, w.ty)
	if w.truth {
		value, ok = schema.Set{}.Truth(n)
	}
	if !c.fits(ok, n.Range, w, "this text") {
		return unknown(n.Range)
	}
	return literal(value, n.Range)
}

// fits reports a value of the wrong kind, unless ok is set.
func (c *compiler) fits(ok bool, at hcl.Range, w want, given string) bool {
	if !ok {
		c.fail(at, "Invalid value", "A value of type %s is needed here, and %s cannot be one.", w.ty.FriendlyNameForConstraint(), given)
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
