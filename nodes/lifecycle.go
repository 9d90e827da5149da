package nodes

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// lifecycle evaluates a lifecycle block, and returns nil if nothing is left of it.
func (b *body) lifecycle(source *configs.Item) *syntax.Item {
	out := &syntax.Item{Name: source.Name, Comments: source.Comments, Closing: source.Closing}
	for _, item := range source.Body {
		var part *syntax.Item
		switch {
		case item.Name == "precondition" || item.Name == "postcondition":
			part = b.condition(item)
		case item.IsBlock():
			part = b.block(item, "lifecycle."+item.Name+".")
		case isStatic(b.top+".lifecycle.", item.Name):
			part = &syntax.Item{Name: item.Name, Value: b.verbatim(item.Expr), Static: true, Comments: item.Comments}
		case item.Name == "replace_triggered_by" && b.target.resource != nil:
			part = b.triggers(item)
		default:
			v := b.eval(item.Expr)
			if enabled, _ := v.Truth(); item.Name != "enabled" || !enabled {
				part = &syntax.Item{Name: item.Name, Value: v.Expr(), View: syntax.Fixed, Comments: item.Comments}
			}
		}
		if part != nil {
			part.Gap = item.Gap
			out.Body = append(out.Body, part)
		}
	}
	if len(out.Body) == 0 {
		return nil
	}
	return out
}

// condition evaluates a precondition, postcondition, assert or validation, and returns nil if it holds.
func (b *body) condition(source *configs.Item) *syntax.Item {
	c := &configs.Condition{Test: exprOf(configs.Find(source.Body, "condition")), Message: exprOf(configs.Find(source.Body, "error_message")), Range: source.Range}
	if c.Test == nil || c.Message == nil {
		b.w.fail(source.Range, "Incomplete "+source.Name, "A %s needs both condition and error_message.", source.Name)
		return nil
	}
	test := b.eval(c.Test)
	holds, decided := test.Truth()
	if holds {
		b.uses = append(b.uses, b.Touch(references(c.Message)))
		return nil
	}
	if decided && !b.unsure && source.Name != "assert" {
		b.refuse(c, test, complaint{summary: "Condition not met", at: c.Range})
	}
	expr, message := test.Expr(), b.eval(c.Message).Expr()
	if decided && b.hidden != nil {
		expr = b.hide(expr)
	}
	return &syntax.Item{Name: source.Name, Comments: source.Comments, Closing: source.Closing, Body: []*syntax.Item{
		{Name: "condition", Value: b.w.referring(expr, addrs.Join(b.prefix, "condition"), b.target.file)},
		{Name: "error_message", Value: message, View: syntax.Fixed},
	}}
}

// triggers rewrites replace_triggered_by, which takes references and no other expression.
func (b *body) triggers(item *configs.Item) *syntax.Item {
	list := &syntax.Tuple{}
	source, isList := item.Expr.(*hclsyntax.TupleConsExpr)
	if !isList {
		b.keepKeysOf(nil, item.Range)
		return nil
	}
	for _, expr := range source.Exprs {
		v := b.eval(expr)
		if v.Failure() != nil || v.IsNull() {
			continue
		}
		refs := []syntax.Expr{v.Expr()}
		switch whole := refs[0].(type) {
		case *syntax.Tuple:
			refs = whole.Items
		case *syntax.Object:
			refs = whole.Values
		}
		for _, ref := range refs {
			if !isReference(ref) {
				b.keepKeysOf(references(expr), expr.Range())
			}
		}
		list.Items = append(list.Items, refs...)
	}
	if len(list.Items) == 0 {
		return nil
	}
	return &syntax.Item{Name: item.Name, Value: list, Static: true, Comments: item.Comments}
}

func (b *body) keepKeysOf(refs []hcl.Traversal, at hcl.Range) {
	for _, t := range refs {
		addr, _, _ := addrs.CutResource(t)
		if r := b.module.resourceAt[addr]; r != nil && !b.w.keyed[r] {
			b.w.keepKeys(r)
		}
	}
	if !b.w.again && !b.w.failed {
		b.w.fail(at, "Invalid trigger", "replace_triggered_by takes references to resources, whose keys are fixed, count.index or each.key.")
	}
}

func isReference(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Symbol:
		return true
	case *syntax.Attr:
		return isReference(e.Object)
	case *syntax.Index:
		return isReference(e.Collection)
	default:
		return false
	}
}
