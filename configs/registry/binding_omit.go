package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
)

// compileOmit compiles the fallback that gives no value at all, as in item:zone|omit.
func compileOmit(in scope, e *binding.Expr, to target) expression {
	return in.omit(e.Source.Range(), to)
}

func (in scope) omit(at hcl.Range, to target) expression {
	if !to.omittable {
		in.Fail(at, "Value cannot be omitted",
			`"omit" leaves out a variable that has a default, an optional attribute, or a member of a list or a map. A value is needed here, so give a fallback such as "|default:null", or none.`)
	}
	b := &Binding{Kind: Omitted, Text: binding.Omit, Range: at, Default: to.absent, MayOmit: true}
	if to.absent == cty.NilVal {
		b.Default = cty.NullVal(cty.DynamicPseudoType)
	}
	return in.bind(b)
}

// sparse returns a list or a map that lacks those of its members which turn out to be omitted.
func (in scope) sparse(whole expression, members []expression) expression {
	if !slices.ContainsFunc(members, func(member expression) bool { return in.bindingIn(member).MayOmit }) {
		return whole
	}
	return in.bind(&Binding{Kind: Sparse, Else: whole, Range: whole.Range()})
}
