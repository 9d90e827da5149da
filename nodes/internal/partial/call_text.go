package partial

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// written returns the call with as few conversions in its arguments as its result allows.
func (c *invocation) written() syntax.Expr {
	if short := c.shortened(); short != nil {
		return short
	}
	args := exprsOf(c.args)
	call := &syntax.Call{Name: c.name, Args: args, Views: make([]syntax.View, len(args))}
	for i := range args {
		switch param := c.parameter(i); {
		case c.name == "jsonencode" || c.name == "yamlencode":
			call.Views[i] = syntax.Encoded
		case i == 0 && (c.name == "length" || c.name == "element" || c.name == "contains"):
			call.Views[i] = syntax.Members
		case param != nil && !param.Type.HasDynamicTypes() && c.args[i].fits(param.Type):
			call.Views[i] = syntax.Fixed
		}
	}
	switch c.name {
	case "merge":
		return c.withoutEmpties(call, true, syntax.Members)
	case "concat":
		// Lists may be unified to strings.
		return c.withoutEmpties(call, false, syntax.Fixed)
	case "coalesce":
		return c.withoutBlanks(call)
	default:
		return call
	}
}

// withoutEmpties drops the empty arguments of a call that joins containers, for
// readers that do not see what kind of container it makes.
func (c *invocation) withoutEmpties(exact syntax.Expr, keyed bool, hiddenIn syntax.View) syntax.Expr {
	joinable := func(v Value) bool {
		s := v.contents()
		return s != nil && s.keyed == keyed && !s.set
	}
	rest := slices.DeleteFunc(slices.Clone(c.args), func(v Value) bool {
		return v.IsKnown() && !v.has(secret) && joinable(v) && v.val.LengthInt() == 0
	})
	switch {
	case len(rest) == 0:
		return exact
	case len(rest) == 1 && joinable(rest[0]):
		return &syntax.Conversion{Exact: exact, Bare: rest[0].Expr(), HiddenIn: hiddenIn}
	}
	bare := &syntax.Call{Name: c.name, Args: exprsOf(rest), Views: slices.Repeat([]syntax.View{syntax.Members}, len(rest))}
	return &syntax.Conversion{Exact: exact, Bare: bare, HiddenIn: hiddenIn}
}

// withoutBlanks drops the strings that coalesce passes over, but for one that makes a string of its result.
func (c *invocation) withoutBlanks(exact syntax.Expr) syntax.Expr {
	rest := slices.DeleteFunc(slices.Clone(c.args), func(v Value) bool {
		return v.IsNull() && v.is(cty.String) || v.IsKnown() && v.val.RawEquals(cty.StringVal(""))
	})
	if len(rest) == len(c.args) {
		return exact
	}
	if !slices.ContainsFunc(rest, func(v Value) bool { return v.is(cty.String) }) {
		rest = slices.Insert(rest, 0, Known(cty.StringVal("")))
	}
	return syntax.Apply(c.name, exprsOf(rest)...)
}

// fits reports whether the value's type does not rule out a conversion.
func (v Value) fits(ty cty.Type) bool {
	own := v.val.Type()
	return own.Equals(ty) || convert.GetConversionUnsafe(own, ty) != nil
}

// shortened writes a call without the empty collections whose only part is to
// lend a type that is there anyway, or returns nil.
func (c *invocation) shortened() syntax.Expr {
	isEmpty := func(v Value) bool {
		return v.IsKnown() && !v.has(secret) && v.val.Type().IsCollectionType() && !v.val.IsNull() && v.val.LengthInt() == 0
	}
	switch {
	case c.name == "lookup" && len(c.args) == 3 && isEmpty(c.args[0]) && c.args[0].val.Type().IsMapType() && c.args[2].IsKnown():
		fallback := Convert(c.args[2], c.args[0].val.Type().ElementType(), nil)
		if fallback.failure != nil {
			return nil
		}
		call := func(view syntax.View) syntax.Expr {
			return &syntax.Call{Name: c.name, Args: []syntax.Expr{&syntax.Object{}, c.args[1].Expr(), fallback.Expr()}, Views: []syntax.View{syntax.Exact, syntax.Fixed, view}}
		}
		return &syntax.Conversion{Exact: call(syntax.Exact), Bare: call(syntax.Members), HiddenIn: syntax.Members}
	case c.name == "concat" || c.name == "merge" || c.name == "coalesce":
		idle := func(v Value) bool {
			spare := isEmpty(v)
			if c.name == "coalesce" {
				spare = v.IsNull()
			}
			return spare && slices.ContainsFunc(c.args, func(other Value) bool { return !other.IsKnown() && other.is(v.val.Type()) })
		}
		if slices.ContainsFunc(c.args, idle) {
			shorter := *c
			shorter.args = slices.DeleteFunc(slices.Clone(c.args), idle)
			return shorter.written()
		}
	}
	return nil
}
