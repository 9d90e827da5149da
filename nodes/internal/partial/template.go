package partial

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// plainText returns the value of a quoted string that has no interpolation.
func plainText(expr *hclsyntax.TemplateExpr) (cty.Value, bool) {
	if !expr.IsStringLiteral() {
		return cty.NilVal, false
	}
	val := expr.Parts[0].(*hclsyntax.LiteralValueExpr).Val
	return val, val.Type() == cty.String && !val.IsMarked() && val.IsKnown() && !val.IsNull()
}

func template(parts []Value, at hcl.Range) Value {
	whole := residual(nil, parts...)
	if whole.size > maxSize {
		return whole // Eval refuses it, before the text is built.
	}
	var exprs []syntax.Expr
	var open []Value
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			exprs = append(exprs, syntax.Text(text.String()))
			text.Reset()
		}
	}
	for _, part := range parts {
		if s, ok := part.name(); ok && part.IsKnown() && !part.has(secret) {
			text.WriteString(s)
			continue
		}
		flush()
		exprs, open = append(exprs, part.Expr()), append(open, part)
	}
	if len(open) == 0 {
		return derived(cty.StringVal(text.String()), 0).After(whole.deps)
	}
	flush()

	known := allKnown(open...)
	op := hclsyntax.TemplateExpr{SrcRange: at}
	for _, part := range parts {
		op.Parts = append(op.Parts, part.standIn(known, at))
	}
	val, diags := op.Value(nil)
	switch {
	case known && !diags.HasErrors():
		return computed(val, parts...)
	case len(exprs) == 1 && open[0].isSafe(cty.String):
		return open[0].After(whole.deps)
	}
	whole.expr = &syntax.Template{Parts: exprs}
	if diags.HasErrors() {
		return whole.failedAs(diags[0], val)
	}
	for _, part := range open {
		if !part.notNull() || part.has(inexactType) || !part.val.Type().IsPrimitiveType() {
			whole.flags |= mayFail
		}
	}
	if len(exprs) > len(open) {
		whole.flags |= notEmpty
	}
	return whole.typed(val).with(keepsType).folded()
}

// joined finishes a template's for directive, given the text of each round.
func joined(rounds Value, at hcl.Range) Value {
	if s := rounds.shape; s != nil && !s.indirect {
		return template(rounds.members(s), at).After(s.own)
	}
	if s := rounds.contents(); s != nil && rounds.IsKnown() {
		return template(rounds.members(s), at).After(s.own).sensitiveIf(rounds.has(secret))
	}
	out := residual(&syntax.Call{Name: "join", Args: []syntax.Expr{syntax.Text(""), rounds.Expr()}}, rounds)
	if out.has(secretWithin) {
		out.flags |= secret
	}
	return out.typed(cty.UnknownVal(cty.String)).with(mayFail)
}
