package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type params = []function.Parameter

// param takes known, non-null values. Marks anywhere in the argument pass to the whole result.
func param(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty}
}

// anything takes null, unknown and marked values too.
func anything(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true}
}

func notNull(b *cty.RefinementBuilder) *cty.RefinementBuilder { return b.NotNull() }

// fixed defines a function whose result always has one type and is never null.
func fixed(returns cty.Type, ps params, impl func(args []cty.Value) (cty.Value, error)) Func {
	return Func{Returns: returns, Function: function.New(&function.Spec{
		Params:       ps,
		Type:         function.StaticReturnType(returns),
		RefineResult: notNull,
		Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})}
}

// varying defines a function whose result's type depends on its arguments.
func varying(spec *function.Spec) Func {
	return Func{Function: function.New(spec), Returns: cty.DynamicPseudoType}
}

// text defines a function from strings to a string.
func text(impl func(args []string) (string, error), names ...string) Func {
	ps := make(params, len(names))
	for i, name := range names {
		ps[i] = param(name, cty.String)
	}
	return fixed(cty.String, ps, func(args []cty.Value) (cty.Value, error) {
		strs := make([]string, len(args))
		for i, arg := range args {
			strs[i] = arg.AsString()
		}
		s, err := impl(strs)
		return cty.StringVal(s), err
	})
}

// guard runs check before a library function whose result is never null. The check sees the
// arguments as the function's own implementation would.
func guard(f function.Function, check func(args []cty.Value) error) function.Function {
	ps := f.Params()
	for i := range ps {
		// Otherwise cty answers a bare null with an unknown, and the check never runs.
		ps[i].AllowDynamicType = ps[i].AllowDynamicType || ps[i].AllowNull
	}
	return function.New(&function.Spec{
		Params:       ps,
		VarParam:     f.VarParam(),
		Type:         f.ReturnTypeForValues,
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if err := check(args); err != nil {
				return cty.NilVal, err
			}
			return f.Call(args)
		},
	})
}

func isSequence(ty cty.Type) bool {
	return ty.IsListType() || ty.IsSetType() || ty.IsTupleType()
}
