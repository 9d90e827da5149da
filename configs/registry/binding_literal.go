package registry

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
)

// These prefixes compile to plain HCL: a literal, a tuple and a string template.
var (
	constPrefix = prefix{binding.Rule{Prefix: "const", Form: binding.Literal}, compileConst}
	listPrefix  = prefix{binding.Rule{Prefix: "list", Form: binding.Nested}, compileList}
	exprPrefix  = prefix{binding.Rule{Prefix: "expr", Form: binding.Template}, compileExpr}
)

// compileConst compiles the text after const: or default:.
func compileConst(in scope, e *binding.Expr, to target) expression {
	text, trimmed := e.Arg, strings.TrimSpace(e.Arg.S)
	empty := trimmed == "[]" || trimmed == "{}"
	switch {
	case trimmed == "null":
		return literal(cty.NullVal(cty.DynamicPseudoType), text.Range())
	case to.dynamic() && empty, !to.dynamic() && !to.ty.IsPrimitiveType() && strings.IndexAny(trimmed, "[{") == 0:
		return compileHCL(in, e, to)
	}
	// Only lower case counts as unquoted, or True and FALSE would be booleans as in YAML.
	n := &yamldoc.Node{Kind: yamldoc.Scalar, Text: text.S, Plain: text.S == strings.ToLower(text.S), Range: text.Range()}
	if to.ty == cty.Number || to.ty == cty.Bool {
		n.Text = trimmed
	}
	return in.scalar(n, to)
}

func compileList(in scope, e *binding.Expr, to target) expression {
	at := e.Source.Range()
	tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: at}
	in.fits(to.takesList(), at, to, "a list")
	member := to.part(schema.ElementType(to.ty, 0), "")
	member.description = to.description
	switch {
	case e.Inner != nil:
		tuple.Exprs = []expression{in.binding(e.Inner, member)}
	case e.Arg.S != "":
		tuple.Exprs = []expression{compileHCL(in, e, member)}
	}
	return in.sparse(tuple, tuple.Exprs)
}

// compileExpr compiles an expr: binding. As in HCL, a template that is one ${...} and nothing else has that value, of any type.
func compileExpr(in scope, e *binding.Expr, to target) expression {
	in.before = nil
	if len(e.Holes) == 1 && e.Holes[0].End-e.Holes[0].Start == len(e.Arg.S) {
		return in.binding(e.Holes[0].Expr, to)
	}
	template := &hclsyntax.TemplateExpr{SrcRange: e.Source.Range()}
	in.fits(to.dynamic() || to.ty.IsPrimitiveType(), template.SrcRange, to, "text")
	add := func(text yamldoc.Text) {
		if text.S != "" || len(e.Holes) == 0 {
			template.Parts = append(template.Parts, literal(cty.StringVal(strings.ReplaceAll(text.S, "$${", "${")), text.Range()))
		}
	}
	at := 0
	for _, hole := range e.Holes {
		add(e.Arg.Slice(at, hole.Start))
		template.Parts = append(template.Parts, in.binding(hole.Expr, target{ty: cty.String, sensitive: to.sensitive}))
		at = hole.End
	}
	add(e.Arg.From(at))
	return template
}
