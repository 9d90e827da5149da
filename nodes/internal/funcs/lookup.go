package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// lookupFunc differs from go-cty's in that the default may be null or left out.
func lookupFunc() Func {
	fallback := anything("default", cty.DynamicPseudoType)
	ps := params{anything("inputMap", cty.DynamicPseudoType), anything("key", cty.String)}
	ps[0].AllowNull, ps[1].AllowNull = false, false
	return varying(&function.Spec{Params: ps, VarParam: &fallback, Type: lookupType, Impl: lookup})
}

func lookupType(args []cty.Value) (cty.Type, error) {
	if len(args) > 3 {
		return cty.NilType, errors.New("it takes a map, a key and at most one default")
	}
	ty := args[0].Type()
	key, _ := args[1].Unmark()
	switch {
	case ty.IsMapType():
		if len(args) == 3 {
			if _, err := convert.Convert(args[2], ty.ElementType()); err != nil {
				return cty.NilType, function.NewArgErrorf(2, "the default does not convert to the map's element type, %s", ty.ElementType().FriendlyName())
			}
		}
		return ty.ElementType(), nil
	case ty == cty.DynamicPseudoType, ty.IsObjectType() && !key.IsKnown():
		return cty.DynamicPseudoType, nil
	case !ty.IsObjectType():
		return cty.NilType, function.NewArgErrorf(0, "only a map or an object has keys, not a %s", ty.FriendlyName())
	case ty.HasAttribute(key.AsString()):
		return ty.AttributeType(key.AsString()), nil
	case len(args) == 3:
		return args[2].Type(), nil
	}
	return cty.NilType, noSuchKey(key)
}

func lookup(args []cty.Value, ty cty.Type) (cty.Value, error) {
	from, fromMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	var v cty.Value
	var err error
	switch {
	case !from.IsKnown() || !key.IsKnown():
		v = cty.UnknownVal(ty)
	case from.Type().IsObjectType() && from.Type().HasAttribute(key.AsString()):
		v = from.GetAttr(key.AsString())
	case from.Type().IsMapType() && from.HasIndex(key).True():
		v = from.Index(key)
	case len(args) == 3:
		v, err = convert.Convert(args[2], ty)
	default:
		err = noSuchKey(key)
	}
	if err != nil {
		return cty.NilVal, err
	}
	return v.WithMarks(fromMarks, keyMarks), nil
}

func noSuchKey(key cty.Value) error {
	return function.NewArgErrorf(1, "there is no key %q, and no default is given", key.AsString())
}
