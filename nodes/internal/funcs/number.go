package funcs

import (
	"math"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

func sum(args []cty.Value) (cty.Value, error) {
	list := args[0]
	if !isSequence(list.Type()) || list.LengthInt() == 0 {
		return cty.NilVal, function.NewArgErrorf(0, "it takes a list, set or tuple of at least one number")
	}
	if !list.IsWhollyKnown() {
		return cty.UnknownVal(cty.Number), nil
	}
	var total cty.Value
	for i, element := range list.AsValueSlice() {
		n, err := convert.Convert(element, cty.Number)
		if err != nil || n.IsNull() {
			return cty.NilVal, function.NewArgErrorf(0, "element %d is not a number", i)
		}
		if err := CheckNumber(n); err != nil {
			return cty.NilVal, err
		}
		// Starting from a zero would change the precision of the result.
		if i == 0 {
			total = n
		} else {
			total = total.Add(n)
		}
	}
	return total, nil
}

// lateIfLogInfinite leaves log(0, 2) as it is written, since infinity has no literal.
func lateIfLogInfinite(args []cty.Value) error {
	if math.IsInf(math.Log(float(args[0]))/math.Log(float(args[1])), 0) {
		return ErrLate
	}
	return nil
}
