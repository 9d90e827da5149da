package assertion

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// equal compares two values. Only a provider knows an argument's type, so an assertion compares
// collections by their members, and leaves open whether 80 is "80".
func (e *evaluator) equal(a, b cty.Value) cty.Value {
	if e.inOutput && !a.IsNull() && !b.IsNull() && !a.Type().IsPrimitiveType() {
		return lateFrom(a, b)
	}
	return secretLike(compare(a, b), a, b)
}

func compare(a, b cty.Value) cty.Value {
	switch {
	case a.IsNull() && isBlock(b) || b.IsNull() && isBlock(a):
		return cty.False
	case isBlock(a) && noteOf(a).block == noteOf(b).block:
		return cty.True
	case !a.IsKnown() || !b.IsKnown():
		return lateFrom(a, b)
	case a.IsNull() || b.IsNull():
		return cty.BoolVal(a.IsNull() == b.IsNull())
	}
	x, y := bare(a), bare(b)
	switch tx, ty := x.Type(), y.Type(); {
	case tx.IsPrimitiveType() && tx == ty:
		return x.Equals(y)
	case tx.IsPrimitiveType() && ty.IsPrimitiveType():
		if sameOnceConverted(x, y) || sameOnceConverted(y, x) {
			return late("%s and %s differ only in type, and a provider converts its arguments; write the value as the output has it", show(secretLike(a, b)), show(secretLike(b, a)))
		}
	case tx.IsPrimitiveType() || ty.IsPrimitiveType() || hasKeys(tx) != hasKeys(ty):
	case tx.IsSetType() || ty.IsSetType():
		return all(containsAll(x, y), containsAll(y, x))
	case x.LengthInt() == y.LengthInt():
		ours, _ := membersOf(a)
		theirs, _ := membersOf(b)
		var each []cty.Value
		for i := range ours {
			each = append(each, bare(ours[i].key).Equals(bare(theirs[i].key)), compare(ours[i].value, theirs[i].value))
		}
		return all(each...)
	}
	return cty.False
}

func hasKeys(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }

func sameOnceConverted(x, y cty.Value) bool {
	converted, err := convert.Convert(x, y.Type())
	return err == nil && converted.Equals(y).True()
}

// all is the conjunction of values that are true, false or late.
func all(values ...cty.Value) cty.Value { return decide(false, values) }

// decide returns the answer if one of the values is that, else late if one is late, and else the opposite.
func decide(answer bool, values []cty.Value) cty.Value {
	result := cty.BoolVal(!answer)
	for _, v := range values {
		if is(v, answer) {
			return cty.BoolVal(answer)
		}
		if !v.IsKnown() && result.IsKnown() {
			result = v
		}
	}
	return result
}

func containsAll(list, wanted cty.Value) cty.Value {
	var each []cty.Value
	for _, v := range wanted.Elements() {
		each = append(each, contains(list, v))
	}
	return all(each...)
}

func contains(list, wanted cty.Value) cty.Value {
	var each []cty.Value
	for _, v := range bare(list).Elements() {
		each = append(each, compare(within(list, v), wanted))
	}
	return decide(true, each)
}
