package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// LateUniques returns an error for each unique value of a registry that no app could know before Terraform runs.
func LateUniques(r *registry.Registry, root *Use) (diags hcl.Diagnostics) {
	s := lateSearch{r, map[hclsyntax.Expression]timing{}}
	for _, u := range append(lists.FlatMap(r.Entries, func(e *registry.Entry) []*registry.Unique { return e.Uniques }), r.Uniques...) {
		members := []hclsyntax.Expression{u.Expr}
		if list, isList := u.Expr.(*hclsyntax.TupleConsExpr); isList {
			members = list.Exprs
		}
		if slices.ContainsFunc(members, func(member hclsyntax.Expression) bool { return s.of(root, member) == late }) {
			diags = append(diags, diag.Error(u.Expr.Range(), "Value not known yet",
				"A unique value must be known before Terraform runs, and %q comes from a resource or a data source in every app. Work it out as the module does, from app.yaml, the constants or the environment.", u.Label))
		}
	}
	return diags
}

// timing is what the text of an expression says of its value. They are in order: of several values that may be chosen, the greatest counts.
type timing uint8

const (
	// empty is null or "".
	empty timing = iota
	// late is an attribute of a resource, unless it is empty.
	late
	perhapsKnown
)

type lateSearch struct {
	registry *registry.Registry
	// seen keeps the search linear. It follows no variable, so an expression is the same in every call of its module.
	seen map[hclsyntax.Expression]timing
}

func (s lateSearch) of(in *Use, expr hclsyntax.Expression) timing {
	if _, begun := s.seen[expr]; !begun {
		s.seen[expr] = perhapsKnown
		s.seen[expr] = s.find(in, expr)
	}
	return s.seen[expr]
}

func (s lateSearch) oneOf(in *Use, choices ...hclsyntax.Expression) (t timing) {
	for _, choice := range choices {
		t = max(t, s.of(in, choice))
	}
	return t
}

func (s lateSearch) find(in *Use, expr hclsyntax.Expression) timing {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if e.Val.IsNull() || e.Val.RawEquals(cty.StringVal("")) {
			return empty
		}
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(in, e.Traversal)
	case *hclsyntax.TemplateExpr:
		if slices.ContainsFunc(e.Parts, func(part hclsyntax.Expression) bool { return s.of(in, part) == late }) {
			return late
		}
		return s.oneOf(in, e.Parts...)
	case *hclsyntax.TemplateWrapExpr:
		return s.of(in, e.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return s.of(in, e.Expression)
	case *hclsyntax.RelativeTraversalExpr:
		return s.of(in, e.Source)
	case *hclsyntax.IndexExpr:
		return s.of(in, e.Collection)
	case *hclsyntax.SplatExpr:
		return s.of(in, e.Source)
	case *hclsyntax.TupleConsExpr:
		return s.oneOf(in, e.Exprs...)
	case *hclsyntax.ConditionalExpr:
		return s.oneOf(in, e.TrueResult, e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains([]string{"try", "coalesce", "concat", "compact", "one", "join", "lower", "upper", "tostring"}, e.Name) {
			return s.oneOf(in, e.Args...)
		}
		if e.Name == "element" && len(e.Args) > 0 {
			return s.of(in, e.Args[0])
		}
	}
	return perhapsKnown
}

func (s lateSearch) reference(in *Use, t hcl.Traversal) timing {
	name := addrs.NameAt(t, 1)
	switch root := t.RootName(); {
	case root == "binding" && in.Caller == nil:
		return s.binding(in, s.registry.Bindings[name])
	case root == "local" && configs.Find(in.Locals, name) != nil:
		return s.of(in, configs.Find(in.Locals, name).Expr)
	case root == "module":
		if call := in.callNamed(name); call != nil {
			output, _, _ := OutputNamed(call, t)
			return s.output(in, call, output)
		}
	case root == "data" || strings.Contains(root, "_"):
		return late
	}
	return perhapsKnown
}

func (s lateSearch) binding(root *Use, b *registry.Binding) (t timing) {
	switch b.Kind {
	case registry.Own, registry.Ref:
		t = s.output(root, root.callNamed(b.Entry), b.Output)
	case registry.Named:
		t = s.of(root, b.Local.Expr)
	default:
		return perhapsKnown
	}
	if b.Else != nil {
		t = max(t, s.of(root, b.Else))
	}
	return t
}

func (s lateSearch) output(in *Use, call *configs.Call, name string) timing {
	if o := call.Module.Output(name); o != nil {
		return s.of(&Use{Module: call.Module, Caller: in, Call: call}, o.Expr)
	}
	return perhapsKnown
}

func (u *Use) callNamed(name string) *configs.Call {
	return lists.Find(u.Calls, func(c *configs.Call) bool { return c.Name == name })
}
