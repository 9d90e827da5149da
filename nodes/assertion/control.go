package assertion

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// truth evaluates a condition. The result is true, false or late, and may be sensitive.
func (e *evaluator) truth(expr hclsyntax.Expression, names *scope) (cty.Value, *failure) {
	v, failed := e.eval(expr, names)
	if failed != nil || !v.IsKnown() && !isBlock(v) {
		return v, failed
	}
	flag, err := convert.Convert(bare(v), cty.Bool)
	if err != nil || flag.IsNull() {
		return cty.NilVal, fail("A condition must be true or false, and this one is %s.", show(v))
	}
	return within(v, flag), nil
}

func is(v cty.Value, want bool) bool { return bare(v).RawEquals(cty.BoolVal(want)) }

func (e *evaluator) binary(expr *hclsyntax.BinaryOpExpr, names *scope) (cty.Value, *failure) {
	if expr.Op == hclsyntax.OpLogicalAnd || expr.Op == hclsyntax.OpLogicalOr {
		return e.logical(expr, names, expr.Op == hclsyntax.OpLogicalOr)
	}
	return e.with(names, func(v []cty.Value) (cty.Value, *failure) {
		if expr.Op != hclsyntax.OpEqual && expr.Op != hclsyntax.OpNotEqual {
			return byHCL(&hclsyntax.BinaryOpExpr{Op: expr.Op, LHS: constant(v[0]), RHS: constant(v[1])}, v...)
		}
		same := e.equal(v[0], v[1])
		if same.IsKnown() && expr.Op == hclsyntax.OpNotEqual {
			same = same.Not()
		}
		return same, nil
	}, expr.LHS, expr.RHS)
}

// logical evaluates && or ||. Either operand decides the result if it has the value given.
func (e *evaluator) logical(expr *hclsyntax.BinaryOpExpr, names *scope, decides bool) (cty.Value, *failure) {
	left, failed := e.truth(expr.LHS, names)
	if failed != nil || is(left, decides) {
		return left, failed
	}
	right, failed := e.truth(expr.RHS, names)
	switch {
	case failed != nil && (failed.fatal || left.IsKnown()):
		return cty.NilVal, failed
	case failed != nil:
		return lateFrom(left), nil
	case is(right, decides) || left.IsKnown() && right.IsKnown():
		return secretLike(right, left), nil
	}
	return lateFrom(left, right), nil
}

func (e *evaluator) conditional(expr *hclsyntax.ConditionalExpr, names *scope) (cty.Value, *failure) {
	condition, failed := e.truth(expr.Condition, names)
	if failed != nil {
		return cty.NilVal, failed
	}
	if !condition.IsKnown() {
		return lateFrom(condition), nil
	}
	taken, other := expr.TrueResult, expr.FalseResult
	if is(condition, false) {
		taken, other = other, taken
	}
	v, failed := e.eval(taken, names)
	if failed != nil {
		return cty.NilVal, failed
	}
	// Terraform converts both results to one type.
	if unused, failed := e.eval(other, names); failed == nil && v.IsWhollyKnown() && unused.IsWhollyKnown() {
		return byHCL(&hclsyntax.ConditionalExpr{Condition: constant(within(condition, cty.True)), TrueResult: constant(v), FalseResult: constant(unused)}, condition, v, unused)
	}
	return within(condition, v), nil
}

func (e *evaluator) splat(expr *hclsyntax.SplatExpr, names *scope) (cty.Value, *failure) {
	source, failed := e.eval(expr.Source, names)
	if failed != nil {
		return cty.NilVal, failed
	}
	members, ok := []member{{value: source}}, source.IsKnown() || isBlock(source)
	switch ty := source.Type(); {
	case source.IsNull():
		members = nil
	case ty.IsTupleType() || ty.IsListType() || ty.IsSetType():
		members, ok = membersOf(source)
	}
	if !ok {
		return lateFrom(source), nil
	}
	results := make([]cty.Value, len(members))
	for i, m := range members {
		if results[i], failed = e.eval(expr.Each, &scope{symbol: expr.Item, value: m.value, outer: names}); failed != nil {
			return cty.NilVal, failed
		}
	}
	return within(source, cty.TupleVal(results)), nil
}

func (e *evaluator) loop(expr *hclsyntax.ForExpr, names *scope) (cty.Value, *failure) {
	collection, failed := e.eval(expr.CollExpr, names)
	if failed != nil {
		return cty.NilVal, failed
	}
	members, ok := membersOf(collection)
	if !ok && collection.IsWhollyKnown() {
		return cty.NilVal, fail("A for expression needs a collection, and this is %s.", show(collection))
	} else if !ok {
		return lateFrom(collection), nil
	}
	// The shape of the result shows its conditions, and the size of its collection.
	shown := []cty.Value{within(collection, cty.True)}
	var results []member
	for _, m := range members {
		inner := names.with(expr.ValVar, m.value)
		if expr.KeyVar != "" {
			inner = inner.with(expr.KeyVar, m.key)
		}
		if expr.CondExpr != nil {
			switch wanted, failed := e.truth(expr.CondExpr, inner); {
			case failed != nil:
				return cty.NilVal, failed
			case !wanted.IsKnown():
				return lateFrom(wanted), nil
			default:
				shown = append(shown, wanted)
				if is(wanted, false) {
					continue
				}
			}
		}
		var result member
		if expr.KeyExpr != nil {
			result.key, failed = e.eval(expr.KeyExpr, inner)
		}
		if failed == nil {
			result.value, failed = e.eval(expr.ValExpr, inner)
		}
		if failed != nil {
			return cty.NilVal, failed
		}
		results = append(results, result)
	}
	v := cty.TupleVal(lists.Map(results, func(m member) cty.Value { return m.value }))
	if expr.KeyExpr != nil {
		if v, failed = byKey(results, expr.Group); failed != nil {
			return cty.NilVal, failed
		}
	}
	return secretLike(v, shown...), nil
}

// byKey makes the object of a for expression.
func byKey(results []member, group bool) (cty.Value, *failure) {
	keys, groups := lists.Map(results, func(m member) cty.Value { return m.key }), map[string][]cty.Value{}
	for _, m := range results {
		if !m.key.IsKnown() {
			return lateFrom(keys...), nil
		}
		key, err := convert.Convert(bare(m.key), cty.String)
		if err != nil || key.IsNull() {
			return cty.NilVal, fail("The key of an object must be a string.")
		}
		if groups[key.AsString()] = append(groups[key.AsString()], m.value); !group && len(groups[key.AsString()]) > 1 {
			return cty.NilVal, fail("The for expression gives the key %s twice.", show(secretLike(key, keys...)))
		}
	}
	members := map[string]cty.Value{}
	for key, values := range groups {
		members[key] = values[0]
		if group {
			members[key] = cty.TupleVal(values)
		}
	}
	return secretLike(cty.ObjectVal(members), keys...), nil
}
