package partial

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
)

// A number such as 1e99999999 is cheap to read, and takes minutes to print or compare.
var errHugeNumber = errors.New("a number may have about 1,200 digits")

// checked refuses a number that is too large to compute with. Infinity, as from 1 / 0, is not.
func (e *Evaluator) checked(v Value, at hcl.Range) Value {
	val := v.Certain()
	if val.Type() == cty.Number && val.IsKnown() && !val.IsNull() && funcs.CheckNumber(val) != nil && !val.AsBigFloat().IsInf() {
		return e.hugeNumber(v, at)
	}
	return v
}

// asNumber refuses a string that is about to be read as too large a number.
func (e *Evaluator) asNumber(v Value, at hcl.Range) Value {
	if v.val.Type() == cty.String && spellsHugeNumber(v.val) {
		return e.hugeNumber(v, at)
	}
	return v
}

func (e *Evaluator) hugeNumber(v Value, at hcl.Range) Value {
	return e.Budget.tooLarge("Here "+errHugeNumber.Error()+".", at, v.deps)
}

func spellsHugeNumber(val cty.Value) bool {
	val, _ = val.Unmark()
	if !val.IsKnown() || val.IsNull() || val.Type() != cty.String {
		return false
	}
	number, err := cty.ParseNumberVal(val.AsString())
	return err == nil && funcs.CheckNumber(number) != nil
}

// becomesHugeNumber reports whether converting to a type would make too large a number of a string.
func becomesHugeNumber(val cty.Value, ty cty.Type) bool {
	val, _ = val.Unmark()
	if ty == cty.Number {
		return spellsHugeNumber(val)
	}
	if !holdsNumber(ty) || !val.IsKnown() || val.IsNull() || !val.CanIterateElements() {
		return false
	}
	i := 0
	for key, member := range val.Elements() {
		inner := cty.DynamicPseudoType
		switch {
		case ty.IsCollectionType():
			inner = ty.ElementType()
		case ty.IsTupleType() && i < ty.Length():
			inner = ty.TupleElementType(i)
		case ty.IsObjectType() && key.Type() == cty.String && !key.IsNull() && ty.HasAttribute(key.AsString()):
			inner = ty.AttributeType(key.AsString())
		}
		if i++; becomesHugeNumber(member, inner) {
			return true
		}
	}
	return false
}

func holdsNumber(ty cty.Type) bool {
	switch {
	case ty.IsCollectionType():
		return holdsNumber(ty.ElementType())
	case ty.IsTupleType():
		return slices.ContainsFunc(ty.TupleElementTypes(), holdsNumber)
	case ty.IsObjectType():
		return slices.ContainsFunc(slices.Collect(maps.Values(ty.AttributeTypes())), holdsNumber)
	default:
		return ty == cty.Number
	}
}

// convertPlain is cty's conversion, less the many microseconds that it takes to spell a small whole number.
func convertPlain(val cty.Value, ty cty.Type) (cty.Value, error) {
	if ty == cty.String && val.Type() == cty.Number && !val.IsMarked() && val.IsKnown() && !val.IsNull() {
		if i, whole := wholeNumber(val); whole && i != 0 {
			return cty.StringVal(strconv.Itoa(i)), nil
		}
	}
	if ty.IsPrimitiveType() && val.Type() == ty {
		return val, nil
	}
	return convert.Convert(val, ty)
}
