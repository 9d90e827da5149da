package partial

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// given is a late value before its conversion to an object type. That takes
// many lines to write, which a reader of one attribute does not need.
type given struct {
	value    Value
	ty       cty.Type
	defaults *typeexpr.Defaults
}

// hasPlain reports an attribute that the value must have, that takes no default,
// and whose own conversion is short enough to repeat.
func (g *given) hasPlain(name string) bool {
	if g == nil || !g.ty.HasAttribute(name) {
		return false
	}
	own, want := g.value.val.Type(), g.ty.AttributeType(name)
	_, hasDefault := defaultOf(g.ty, g.defaults, name)
	present := !g.ty.AttributeOptional(name) || own.IsObjectType() && own.HasAttribute(name)
	return present && !hasDefault && (want.IsPrimitiveType() || want == cty.DynamicPseudoType || ofStrings(want))
}
