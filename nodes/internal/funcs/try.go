package funcs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Undecided returns the first ErrLate or ErrTooLarge behind the diagnostics of an evaluation that
// used All, or nil if Terraform would report them too.
func Undecided(diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok && undecided(call.FunctionCallError()) {
			return call.FunctionCallError()
		}
	}
	return nil
}

func tryFunc() function.Function { return passingUndecided(tryfunc.TryFunc) }
func canFunc() function.Function { return passingUndecided(tryfunc.CanFunc) }

// passingUndecided stops try or can from catching ErrLate and ErrTooLarge, which Terraform would
// not have met.
func passingUndecided(f function.Function) function.Function {
	return function.New(&function.Spec{
		Params:   f.Params(),
		VarParam: f.VarParam(),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			var met error
			watchedArgs := make([]cty.Value, len(args))
			for i, arg := range args {
				closure := *customdecode.ExpressionClosureFromVal(arg)
				closure.Expression = watched{closure.Expression, &met}
				watchedArgs[i] = customdecode.ExpressionClosureVal(&closure)
			}
			v, err := f.Call(watchedArgs)
			if met != nil {
				return cty.NilVal, met
			}
			return v, err
		},
	})
}

// watched is an expression that records the first undecided call in it.
type watched struct {
	hcl.Expression
	met *error
}

func (w watched) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := w.Expression.Value(ctx)
	if *w.met == nil {
		*w.met = Undecided(diags)
	}
	return v, diags
}
