package assertion

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/testfile"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
)

// Check returns nil if an assertion is true, and otherwise an error with the values that it compared.
func (o *Output) Check(a testfile.Assertion) *hcl.Diagnostic {
	o.steps = 0
	e := &evaluator{output: o, seen: map[hclsyntax.Expression]outcome{}}
	v, failed := e.eval(a.Expr, nil)
	summary, lead := "Assertion is false", ""
	switch {
	case failed != nil:
		summary, lead = "Assertion has an error", failed.message
	case is(v, true):
		return nil
	case !v.IsKnown() && !isBlock(v):
		summary, lead = "Only Terraform can decide this assertion", fmt.Sprintf("It is open, because %s.", noteOf(lateFrom(v)).why)
		if strings.Contains(lead, "does not set") {
			lead += " To assert what the output itself says, use written(), which gives an argument's text, or null."
		}
	case !is(v, false):
		summary, lead = "Assertion is no condition", fmt.Sprintf("It must be true or false, and it is %s.", show(v))
	}
	var lines []string
	for _, operand := range e.operands(a.Expr) {
		text := oneLine(string(operand.Range().SliceBytes([]byte(a.Text))))
		if seen := e.seen[operand]; e.metSecret && !isReference(operand) {
			// The text of a call may hold the secret that the value is compared with.
			continue
		} else if seen.failed == nil {
			lines = append(lines, text+" is "+show(seen.value))
		} else if seen.failed != failed {
			lines = append(lines, text+" fails: "+seen.failed.message)
		}
	}
	d := diag.Error(a.Range, summary, "%s", strings.TrimSpace(lead+"\n"+strings.Join(lists.Distinct(lines), "\n")))
	if e.metSecret {
		diag.HideSource(d)
	}
	return d
}

func isReference(expr hclsyntax.Expression) bool {
	_, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	return ok
}

// operands returns the parts of a condition whose values explain it.
func (e *evaluator) operands(expr hclsyntax.Expression) []hclsyntax.Expression {
	seen, reached := e.seen[expr]
	if !reached || len(expr.Variables()) == 0 {
		return nil
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.operands(expr.Expression)
	case *hclsyntax.UnaryOpExpr:
		return e.operands(expr.Val)
	case *hclsyntax.BinaryOpExpr:
		return lists.FlatMap([]hclsyntax.Expression{expr.LHS, expr.RHS}, e.operands)
	case *hclsyntax.ConditionalExpr:
		return lists.FlatMap([]hclsyntax.Expression{expr.Condition, expr.TrueResult, expr.FalseResult}, e.operands)
	case *hclsyntax.FunctionCallExpr:
		switch below := lists.FlatMap(expr.Args, e.operands); {
		case expr.Name == writtenFunction:
		case seen.failed != nil || !seen.value.IsKnown() || seen.value.Type() == cty.Bool:
			return below
		default:
			return append([]hclsyntax.Expression{expr}, below...)
		}
	}
	return []hclsyntax.Expression{expr}
}

// maxShown is how many characters of one value a failure shows.
const maxShown = 600

// show writes a value for a message, without its sensitive parts.
func show(v cty.Value) string {
	text := spell(v)
	if runes := []rune(text); len(runes) > maxShown {
		return string(runes[:maxShown]) + "..."
	}
	return text
}

func spell(v cty.Value) string {
	n := noteOf(v)
	members, iterable := membersOf(v)
	switch {
	case v.HasMark(funcs.Sensitive) || hidesSecret(n.text):
		return "(sensitive value)"
	case n.block != nil:
		return "(the block " + n.block.address + ")"
	case n.text != "":
		return "(left to Terraform: " + n.text + ")"
	case !iterable && !v.IsWhollyKnown():
		return "(not known)"
	case !iterable:
		return string(hclwrite.TokensForValue(bare(v)).Bytes())
	case !hasKeys(v.Type()):
		return "[" + strings.Join(lists.Map(members, func(m member) string { return spell(m.value) }), ", ") + "]"
	}
	return "{" + strings.Join(lists.Map(members, func(m member) string { return spellKey(m.key) + " = " + spell(m.value) }), ", ") + "}"
}

func spellKey(key cty.Value) string {
	if name := bare(key).AsString(); addrs.IsIdentifier(name) {
		return name
	}
	return spell(key)
}

// hidesSecret reports an expression of the output with a sensitive value in it, even in a branch that was not evaluated.
func hidesSecret(text string) bool { return strings.Contains(text, "sensitive(") }
