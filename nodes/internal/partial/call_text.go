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
	if c.name != "merge" && c.name != "concat" {
		return call
	}
	// These differ only in the kind of container, and in unifying lists to strings.
	bare := &syntax.Call{Name: c.name}
	hiddenIn := syntax.Members
	if c.name == "concat" {
		hiddenIn = syntax.Fixed
	}
	for i, arg := range c.args {
		if s := arg.contents(); arg.IsKnown() && !arg.has(secret) && s != nil && len(s.members) == 0 && s.keyed == (c.name == "merge") && !s.set {
			continue
		}
		bare.Args, bare.Views = append(bare.Args, args[i]), append(bare.Views, syntax.Members)
	}
	if len(bare.Args) == 0 {
		return call
	}
	return &syntax.Conversion{Exact: call, Bare: bare, HiddenIn: hiddenIn}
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
