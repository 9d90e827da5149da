package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Given unknown arguments, a few functions guess at a type that the final result may not have.
// Terraform gets away with that because it calls them again at apply. A result folded into
// generated code has no second chance.

// cautious makes f's result wholly unknown whenever unsure says that its type could still change.
func cautious(f function.Function, unsure func(args []cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		Params:   f.Params(),
		VarParam: f.VarParam(),
		Type: func(args []cty.Value) (cty.Type, error) {
			if unsure(args) {
				return cty.DynamicPseudoType, nil
			}
			return f.ReturnTypeForValues(args)
		},
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if unsure(args) {
				return cty.DynamicVal.WithSameMarks(args...), nil
			}
			return f.Call(args)
		},
	})
}

// untyped reports whether a value has an unknown part whose type is unknown too. Unifying types
// passes over such a part, though it may turn out to be the string that converts all the others.
func untyped(v cty.Value) bool {
	return v.Type().HasDynamicTypes() && !v.IsWhollyKnown()
}

func anyUntyped(args []cty.Value) bool {
	return slices.ContainsFunc(args, untyped)
}

// anyMaybeNullObject is for merge, to which a null object gives none of its type's attributes.
func anyMaybeNullObject(args []cty.Value) bool {
	return slices.ContainsFunc(args, func(v cty.Value) bool {
		v, _ = v.Unmark()
		return !v.IsKnown() && v.Type().IsObjectType() && v.Range().CouldBeNull()
	})
}
