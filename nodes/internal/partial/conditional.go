package partial

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Truth returns what a value is certain to be as a condition, if it succeeds.
func (v Value) Truth() (truth, decided bool) {
	val, err := convertPlain(v.Certain(), cty.Bool)
	if err != nil || v.failure != nil || !val.IsKnown() || val.IsNull() {
		return false, false
	}
	return val.True(), true
}

// conditional evaluates ?:. The branch not taken cannot fail the result, but
// it lends its type and its sensitivity.
func conditional(test, then, otherwise Value, expr *hclsyntax.ConditionalExpr) Value {
	known := allKnown(test, then, otherwise)
	truth, decided := test.Truth()
	if !decided || !truth {
		then = then.failingAs(expr.TrueResult)
	}
	if !decided || truth {
		otherwise = otherwise.failingAs(expr.FalseResult)
	}
	switch {
	case !decided:
		then.deps, otherwise.deps = provided(then.deps, test, true), provided(otherwise.deps, test, false)
	case truth:
		otherwise.deps = unused(otherwise.deps)
	default:
		then.deps = unused(then.deps)
	}
	taken, other := then, otherwise
	if !truth {
		taken, other = otherwise, then
	}
	all := Join(test.deps, other.deps)
	if decided && test.IsKnown() && !test.has(secret) && !other.has(secret) && lendsNoType(other, taken) {
		return taken.After(all)
	}

	op := *expr
	op.Condition = test.standIn(known, expr.Condition.Range())
	op.TrueResult = then.standIn(known, expr.TrueResult.Range())
	op.FalseResult = otherwise.standIn(known, expr.FalseResult.Range())
	var val cty.Value
	var diags hcl.Diagnostics
	// HCL does not give a sensitive null the other branch's type, but the stand-in may have lost its mark.
	misleads := func(v Value) bool { return v.has(inexactType) || !known && v.has(secret) && v.untyped() }
	exact := !misleads(then) && !misleads(otherwise)
	if exact {
		val, diags = op.Value(nil)
	}
	if known && !diags.HasErrors() && val.IsWhollyKnown() {
		return computed(val, test, then, otherwise)
	}

	out := residual(choice(test, then, otherwise), test, then, otherwise)
	out.failure = test.failure
	// A branch that fails has no type, so what it would lend is in doubt.
	exact = exact && !other.mayLoseType() && (decided || !taken.mayLoseType())
	switch {
	case !decided:
		return undecided(out, test, then, otherwise, exact, val, diags)
	case taken.failure != nil:
		out.failure = taken.failure
		if exact && !taken.has(mayFail) && !test.has(mayFail) {
			return out.failedAs(taken.failure.Diagnostic, val)
		}
		return out.with(mayFail)
	case exact && diags.HasErrors():
		return out.with(mayFail).failedUnless(taken.has(mayFail), diags[0])
	}

	result, safe := lent(taken, other, exact, val)
	out.flags = out.flags&^mayFail | (test.flags|taken.flags|result.flags)&mayFail
	if !safe {
		out.flags |= mayFail
	}
	if !safe || result.has(viaParent) || !test.IsKnown() || other.has(secret) && !other.IsKnown() {
		return result.behind(out)
	}
	if test.has(secret) || other.has(secret) {
		result = result.Sensitive()
	}
	return result.After(all)
}

// failingAs makes a branch lend no type when it fails, if it was a call. What
// the call was folded to, such as a tuple, might still have one.
func (v Value) failingAs(source hclsyntax.Expression) Value {
	switch source := source.(type) {
	case *hclsyntax.ParenthesesExpr:
		return v.failingAs(source.Expression)
	case *hclsyntax.FunctionCallExpr:
		if v.has(mayFail) && v.failure == nil && !syntax.FailsUntyped(v.Expr()) {
			return v.behind(residual(syntax.Apply("try", v.Expr()), v))
		}
	}
	return v
}

// failedUnless fails for certain, unless an operand's own failure could change the outcome.
func (v Value) failedUnless(doubt bool, diag *hcl.Diagnostic) Value {
	if doubt {
		return v
	}
	return v.failed(diag)
}

// lendsNoType reports whether a branch leaves the other one's type as it is.
func lendsNoType(other, taken Value) bool {
	if other.untyped() {
		return true
	}
	ty := other.val.Type()
	return !other.has(inexactType) && taken.is(ty) && taken.failure == nil && !ty.HasDynamicTypes()
}

// lent returns the branch taken with the type that both share, and whether
// they are sure to have one.
func lent(taken, other Value, exact bool, val cty.Value) (Value, bool) {
	switch {
	case lendsNoType(other, taken):
		return taken, true
	case exact && taken.IsKnown() && !taken.has(secrecy) && val.IsWhollyKnown():
		return computed(val, taken), true
	case taken.has(inexactType) && taken.shape == nil && other.is(cty.String) && !other.mayLoseType():
		return Convert(taken, cty.String, nil), true
	}
	members, safe := unify([]Value{taken, other.doubted()})
	return members[0], safe
}

// doubted forgets the types that a failure would erase.
func (v Value) doubted() Value {
	if !v.mayLoseType() {
		return v
	}
	if s := v.shape; s != nil && !s.indirect && v.expr == nil {
		return s.rebuild(lists.Map(s.members, Value.doubted))
	}
	return residual(v.Expr(), v)
}

func undecided(out, test, then, otherwise Value, exact bool, val cty.Value, diags hcl.Diagnostics) Value {
	if !test.isSafe(cty.Bool) || then.fallible() || otherwise.fallible() || !exact {
		out.flags |= mayFail
	}
	if then.failure != nil || otherwise.failure != nil {
		out.flags |= guards
	}
	isString := func(v Value) bool { return v.is(cty.String) && !v.mayLoseType() }
	switch {
	case exact && diags.HasErrors() && !test.has(inexactType|mayFail):
		if test.failure == nil && val.Type() == cty.DynamicPseudoType {
			return out.failed(diags[0])
		}
		return out.failedAs(diags[0], val)
	case out.failure != nil || diags.HasErrors():
		return out
	case exact && !val.Type().HasDynamicTypes() && then.failure == nil && otherwise.failure == nil:
		return out.typed(val)
	case lendsNoType(then, otherwise) && !then.untyped():
		return out.typed(cty.UnknownVal(then.val.Type()))
	case isString(then) || isString(otherwise):
		return out.typed(cty.UnknownVal(cty.String))
	default:
		return out
	}
}

// choice writes the conditional. Where conversions to string are hidden, a
// null or an empty collection of strings need not lend its type.
func choice(test, then, otherwise Value) syntax.Expr {
	exact := &syntax.Conditional{Test: test.Expr(), Then: then.Expr(), Else: otherwise.Expr()}
	bare := *exact
	for branch, v := range map[*syntax.Expr]Value{&bare.Then: then, &bare.Else: otherwise} {
		if ty := v.val.Type(); v.IsKnown() && !v.has(secret) && ofStrings(ty) {
			switch {
			case v.val.IsNull():
				*branch = &syntax.Name{Text: "null"}
			case ty.IsListType() && v.val.LengthInt() == 0:
				*branch = &syntax.Tuple{}
			case ty.IsMapType() && v.val.LengthInt() == 0:
				*branch = &syntax.Object{}
			}
		}
	}
	if bare == *exact {
		return exact
	}
	return &syntax.Conversion{Exact: exact, Bare: &bare, HiddenIn: syntax.Fixed}
}
