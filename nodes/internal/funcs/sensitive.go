package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// remark defines a function that changes only a value's outermost marks.
func remark(change func(cty.Value) cty.Value) Func {
	return varying(&function.Spec{
		Params: params{anything("value", cty.DynamicPseudoType)},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return change(args[0]), nil },
	})
}

func withoutSensitive(v cty.Value) cty.Value {
	v, marks := v.Unmark()
	delete(marks, Sensitive)
	return v.WithMarks(marks)
}

func isSensitive(args []cty.Value) (cty.Value, error) {
	if args[0].HasMark(Sensitive) {
		return cty.True, nil
	}
	if !args[0].IsKnown() {
		return cty.UnknownVal(cty.Bool), nil // a provider may yet call it sensitive
	}
	return cty.False, nil
}
