package assertion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// maxSteps bounds the expressions that one assertion may evaluate.
const maxSteps = 1_000_000

// failure is an error that Terraform would meet too.
type failure struct {
	message string
	// fatal marks one that can and try do not catch.
	fatal bool
}

func fail(format string, args ...any) *failure {
	return &failure{message: fmt.Sprintf(format, args...)}
}

func fatal(format string, args ...any) *failure {
	return &failure{message: fmt.Sprintf(format, args...), fatal: true}
}

// scope is a list of the names that loops have declared. The item of a splat has a symbol instead.
type scope struct {
	name   string
	symbol *hclsyntax.AnonSymbolExpr
	value  cty.Value
	outer  *scope
}

func (s *scope) with(name string, value cty.Value) *scope {
	return &scope{name: name, value: value, outer: s}
}

func (s *scope) find(name string, symbol *hclsyntax.AnonSymbolExpr) *scope {
	for s != nil && (s.name != name || s.symbol != symbol) {
		s = s.outer
	}
	return s
}

// evaluator goes through an expression itself, so as to see into blocks and late values, and has HCL compute each step.
type evaluator struct {
	output *Output
	// inOutput says that the expression is the output's, and not an assertion.
	inOutput bool
	// seen has the outcome of each part of an assertion that is in no loop.
	seen map[hclsyntax.Expression]outcome
	// metSecret says that a sensitive value has been read.
	metSecret bool
}

type outcome struct {
	value  cty.Value
	failed *failure
}

func (e *evaluator) eval(expr hclsyntax.Expression, names *scope) (cty.Value, *failure) {
	if e.output.steps++; e.output.steps > maxSteps {
		return cty.NilVal, fatal("The assertion takes more than %d steps. Split it, or use fewer loops.", maxSteps)
	}
	v, failed := e.dispatch(expr, names)
	switch {
	case e.inOutput && failed == nil && !v.IsKnown() && !isBlock(v):
		n := *noteOf(v)
		n.text = e.output.text(expr.Range())
		v = within(v, cty.DynamicVal.Mark(&n))
	case e.inOutput:
	case names == nil:
		e.seen[expr] = outcome{v, failed}
		fallthrough
	default:
		e.metSecret = e.metSecret || failed == nil && isSecret(v)
	}
	return v, failed
}

func (e *evaluator) dispatch(expr hclsyntax.Expression, names *scope) (cty.Value, *failure) {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return expr.Val, nil
	case *hclsyntax.ParenthesesExpr:
		return e.eval(expr.Expression, names)
	case *hclsyntax.TemplateWrapExpr:
		return e.eval(expr.Wrapped, names)
	case *hclsyntax.AnonSymbolExpr:
		return names.find("", expr).value, nil
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(expr.Traversal, names)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return cty.StringVal(name), nil
		}
		return e.eval(expr.Wrapped, names)
	case *hclsyntax.RelativeTraversalExpr:
		return e.with(names, func(v []cty.Value) (cty.Value, *failure) { return e.traverse(v[0], expr.Traversal) }, expr.Source)
	case *hclsyntax.IndexExpr:
		return e.with(names, func(v []cty.Value) (cty.Value, *failure) { return e.index(v[0], v[1]) }, expr.Collection, expr.Key)
	case *hclsyntax.TupleConsExpr:
		return e.with(names, func(v []cty.Value) (cty.Value, *failure) { return cty.TupleVal(v), nil }, expr.Exprs...)
	case *hclsyntax.UnaryOpExpr:
		return e.with(names, func(v []cty.Value) (cty.Value, *failure) {
			return byHCL(&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: constant(v[0])}, v...)
		}, expr.Val)
	case *hclsyntax.TemplateExpr:
		return e.with(names, func(v []cty.Value) (cty.Value, *failure) {
			return byHCL(&hclsyntax.TemplateExpr{Parts: lists.Map(v, constant)}, v...)
		}, expr.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		return e.with(names, func(v []cty.Value) (cty.Value, *failure) {
			return byHCL(&hclsyntax.TemplateJoinExpr{Tuple: constant(v[0])}, v...)
		}, expr.Tuple)
	case *hclsyntax.ObjectConsExpr:
		parts := lists.FlatMap(expr.Items, func(i hclsyntax.ObjectConsItem) []hclsyntax.Expression {
			return []hclsyntax.Expression{i.KeyExpr, i.ValueExpr}
		})
		return e.with(names, object, parts...)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(expr, names)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(expr, names)
	case *hclsyntax.SplatExpr:
		return e.splat(expr, names)
	case *hclsyntax.ForExpr:
		return e.loop(expr, names)
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr, names)
	}
	return cty.NilVal, fatal("This kind of expression cannot be evaluated. Write it another way.")
}

// with evaluates operands, and then an operation on them.
func (e *evaluator) with(names *scope, operation func([]cty.Value) (cty.Value, *failure), operands ...hclsyntax.Expression) (cty.Value, *failure) {
	values := make([]cty.Value, len(operands))
	for i, operand := range operands {
		var failed *failure
		if values[i], failed = e.eval(operand, names); failed != nil {
			return cty.NilVal, failed
		}
	}
	return operation(values)
}

func constant(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: v} }

// byHCL computes an expression whose operands are constants.
func byHCL(expr hclsyntax.Expression, operands ...cty.Value) (cty.Value, *failure) {
	if slices.ContainsFunc(operands, func(v cty.Value) bool { return !v.IsKnown() }) {
		return lateFrom(operands...), nil
	}
	v, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.NilVal, failureOf(diags, operands...)
	}
	return computed(v, operands...), nil
}

func failureOf(diags hcl.Diagnostics, operands ...cty.Value) *failure {
	if slices.ContainsFunc(operands, isSecret) {
		return fail("%s. The reason is hidden, because a value is sensitive.", diags[0].Summary)
	}
	return fail("%s", diags[0].Detail)
}

func (e *evaluator) reference(t hcl.Traversal, names *scope) (cty.Value, *failure) {
	if declared := names.find(t.RootName(), nil); declared != nil {
		return e.traverse(declared.value, t[1:])
	}
	v, rest, failed := e.output.resolve(t)
	switch {
	case failed == nil:
		return e.traverse(v, rest)
	case e.inOutput || t.RootName() == "path":
		return late("%s is not in the generated files", strings.Join(lists.Map(t[:min(len(t), 2)], stepName), ".")), nil
	}
	return cty.NilVal, failed
}

func (e *evaluator) traverse(v cty.Value, steps hcl.Traversal) (_ cty.Value, failed *failure) {
	for _, step := range steps {
		key := cty.StringVal(stepName(step))
		if index, ok := step.(hcl.TraverseIndex); ok {
			key = index.Key
		} else if ty := v.Type(); v.IsKnown() && (ty.IsTupleType() || ty.IsListType()) {
			return cty.NilVal, fatal("A list has no attribute %q. Nested blocks are lists, so choose one with [0], or all with [*].", stepName(step))
		}
		if v, failed = e.index(v, key); failed != nil {
			return cty.NilVal, failed
		}
	}
	return v, nil
}

func (e *evaluator) index(v, key cty.Value) (cty.Value, *failure) {
	name, named := "", key.IsKnown() && !key.IsNull() && key.Type() == cty.String
	if named {
		name = bare(key).AsString()
	}
	switch b := noteOf(v).block; {
	case b != nil && isSecret(key):
		return secretLike(late("the name of an attribute of %s is sensitive", b.address), key), nil
	case b != nil && named:
		return within(v, e.attribute(b, name)), nil
	case b != nil && key.IsKnown():
		return cty.NilVal, fail("%s is one block, and no list.", b.address)
	case !v.IsKnown() || !key.IsKnown():
		return lateFrom(v, key), nil
	}
	member, diags := hcl.Index(bare(v), bare(key), nil)
	switch ty := v.Type(); {
	case !diags.HasErrors():
		return within(key, within(v, member)), nil
	case v.IsNull() || isSecret(v) || isSecret(key):
	case named && (ty.IsObjectType() || ty.IsMapType()):
		return cty.NilVal, fail("There is no key %q.%s", name, diag.SuggestOrList(name, lists.Keys(bare(v).AsValueMap()), "The keys are"))
	case key.Type() == cty.Number && (ty.IsTupleType() || ty.IsListType()):
		return cty.NilVal, fail("There is no index %s in a list of %d.", show(key), bare(v).LengthInt())
	}
	return cty.NilVal, failureOf(diags, v, key)
}

// attribute reads a block. A provider may turn a list into a set, or add to an object, so the output's own references get only plain values.
func (e *evaluator) attribute(b *block, name string) cty.Value {
	v := b.attribute(name)
	if e.inOutput && (b.item.Name == "module" || b.address == "terraform" || v.IsKnown() && !v.Type().IsPrimitiveType()) {
		return secretLike(late("%s.%s is left to Terraform", b.address, name), v)
	}
	return v
}

// object takes keys and values in turn.
func object(parts []cty.Value) (cty.Value, *failure) {
	members := map[string]cty.Value{}
	var keys []cty.Value
	for pair := range slices.Chunk(parts, 2) {
		if !pair[0].IsKnown() {
			return lateFrom(parts...), nil
		}
		key, err := convert.Convert(bare(pair[0]), cty.String)
		if err != nil || key.IsNull() {
			return cty.NilVal, fail("The key of an object must be a string.")
		}
		members[key.AsString()], keys = pair[1], append(keys, pair[0])
	}
	return secretLike(cty.ObjectVal(members), keys...), nil
}

// suggestion offers a name, in words that can end a clause.
func suggestion(given string, choices []string) string {
	hint := diag.Suggest(given, lists.Without(choices, given))
	if hint == "" {
		return ""
	}
	return " (" + strings.Replace(hint, " Did", "did", 1) + ")"
}
