package assertion

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
)

// writtenFunction is the one function that Terraform does not have.
const writtenFunction = "written"

// selectors return a member of their argument as it is.
var selectors = []string{"element", "lookup", "one", "nonsensitive", "sensitive"}

func (e *evaluator) call(expr *hclsyntax.FunctionCallExpr, names *scope) (cty.Value, *failure) {
	name := strings.TrimPrefix(expr.Name, "core::")
	switch takesOne := name == "can" || name == writtenFunction; {
	case !takesOne && name != "try":
	case expr.ExpandFinal || len(expr.Args) == 0 || takesOne && len(expr.Args) > 1:
		return cty.NilVal, fatal("The function %s has the wrong number of arguments.", name)
	case name == writtenFunction:
		return e.written(expr.Args[0], names)
	default:
		return e.catch(name == "can", expr.Args, names)
	}
	if _, pure := funcs.Lookup(name); !pure {
		if e.inOutput || funcs.ReturnType(name) != cty.DynamicPseudoType || strings.HasPrefix(name, "provider::") {
			return late("the function %s is left to Terraform", name), nil
		}
		return cty.NilVal, fatal("There is no function %s.%s", name, diag.Suggest(name, append(lists.Keys(funcs.All()), writtenFunction)))
	}
	return e.with(names, func(args []cty.Value) (cty.Value, *failure) {
		if !expr.ExpandFinal {
			if v, ok := e.seeInto(name, args); ok {
				return v, nil
			}
		}
		return apply(name, args, expr.ExpandFinal)
	}, expr.Args...)
}

func apply(name string, args []cty.Value, expand bool) (cty.Value, *failure) {
	call := &hclsyntax.FunctionCallExpr{Name: name, Args: lists.Map(args, constant), ExpandFinal: expand}
	v, diags := call.Value(&hcl.EvalContext{Functions: funcs.All()})
	switch {
	case funcs.Undecided(diags) != nil:
		return secretLike(late("this call of %s is left to Terraform", name), args...), nil
	case diags.HasErrors() && !cty.TupleVal(args).IsWhollyKnown():
		return lateFrom(args...), nil
	case diags.HasErrors():
		return cty.NilVal, failureOf(diags, args...)
	case isBlock(v) && v.Type().Equals(blockType) && slices.Contains(selectors, name):
		return v, nil
	}
	return computed(v, args...), nil
}

// seeInto answers the calls that cty would give up on, or would answer by types that only a provider knows.
func (e *evaluator) seeInto(name string, args []cty.Value) (cty.Value, bool) {
	if len(args) == 0 {
		return cty.NilVal, false
	}
	first := args[0]
	members, iterable := membersOf(first)
	isList := iterable && !hasKeys(first.Type())
	switch format, decodes := strings.CutSuffix(name, "decode"); {
	case len(args) == 1 && (name == "jsonencode" || name == "yamlencode") && !first.IsWhollyKnown():
		v := lateFrom(first)
		noteOf(v).encoded, noteOf(v).encoder = first, name
		return v, true
	case len(args) == 1 && decodes && (noteOf(first).encoder == format+"encode" || name == "yamldecode" && noteOf(first).encoder != ""):
		return within(first, decoded(noteOf(first).encoded)), true
	case len(args) == 2 && name == "contains" && isList && !e.inOutput:
		return secretLike(contains(first, args[1]), args...), true
	case len(args) == 1 && name == "one" && isList && len(members) == 1:
		return members[0].value, true
	case len(args) >= 2 && len(args) <= 3 && name == "lookup" && isBlock(first):
		v, failed := e.index(first, args[1])
		return v, failed == nil
	case len(args) >= 2 && len(args) <= 3 && name == "lookup" && iterable && !isList && args[1].IsKnown() && !first.IsWhollyKnown():
		if v, failed := e.index(first, args[1]); failed == nil {
			return v, true
		} else if len(args) == 3 && args[1].Type() == cty.String && !args[1].IsNull() {
			return within(first, within(args[1], args[2])), true
		}
	}
	return cty.NilVal, false
}

// decoded returns a partly late value as it comes back from JSON or YAML.
func decoded(v cty.Value) cty.Value {
	members, ok := membersOf(v)
	switch {
	case v.IsNull():
		return within(v, cty.NullVal(cty.DynamicPseudoType))
	case isBlock(v) || !ok && v.IsKnown() && !v.Type().IsPrimitiveType():
		return lateFrom(v)
	case !ok:
		return v
	case !hasKeys(v.Type()):
		return within(v, cty.TupleVal(lists.Map(members, func(m member) cty.Value { return decoded(m.value) })))
	}
	attributes := map[string]cty.Value{}
	for _, m := range members {
		attributes[bare(m.key).AsString()] = decoded(m.value)
	}
	return within(v, cty.ObjectVal(attributes))
}

// catch evaluates can or try. Whether a late value fails is as open as the value.
func (e *evaluator) catch(can bool, args []hclsyntax.Expression, names *scope) (v cty.Value, failed *failure) {
	for _, arg := range args {
		switch v, failed = e.eval(arg, names); {
		case failed != nil && failed.fatal:
			return cty.NilVal, failed
		case failed != nil && e.inOutput:
			// The walk has folded every error that is certain.
			return late("a try or can in the output is left to Terraform"), nil
		case failed != nil:
		case !v.IsKnown() && !isBlock(v) && !can && !e.inOutput:
			return v, nil
		case !v.IsKnown() && !isBlock(v), someUnknown(v, func(n *note) bool { return n.block == nil && (n.text == "" || e.inOutput) }):
			return lateFrom(v), nil
		case can:
			return cty.True, nil
		default:
			return v, nil
		}
	}
	if can {
		return cty.False, nil
	}
	return cty.NilVal, failed
}

// written returns a value's expression as the output has it, or null for an attribute that the output does not set.
func (e *evaluator) written(expr hclsyntax.Expression, names *scope) (cty.Value, *failure) {
	v, failed := e.eval(expr, names)
	if failed != nil {
		return cty.NilVal, failed
	}
	text := noteOf(v).text
	if b, name := e.owner(expr, names); b != nil {
		switch arg := b.argument(name); {
		case arg != nil:
			text = e.output.text(arg.Expr.Range())
		case len(b.nested(name)) == 0 || v.IsKnown() && bare(v).LengthInt() == 0:
			return cty.NullVal(cty.String), nil
		case v.IsKnown():
			text = name
		}
	}
	switch {
	case text == "" && v.IsWhollyKnown():
		plain, _ := v.UnmarkDeep()
		text = spell(plain)
	case text == "":
		return lateFrom(v), nil
	}
	if hidesSecret(text) {
		return cty.StringVal(text).Mark(funcs.Sensitive), nil
	}
	return secretLike(cty.StringVal(text), v), nil
}

// owner returns the block whose attribute an expression names, if it names one.
func (e *evaluator) owner(expr hclsyntax.Expression, names *scope) (b *block, attribute string) {
	var v cty.Value
	var last hcl.Traverser
	failed := fail("")
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if n := len(expr.Traversal) - 1; n > 0 {
			last = expr.Traversal[n]
			v, failed = e.reference(expr.Traversal[:n], names)
		}
	case *hclsyntax.RelativeTraversalExpr:
		n := len(expr.Traversal) - 1
		last = expr.Traversal[n]
		v, failed = e.dispatch(&hclsyntax.RelativeTraversalExpr{Source: expr.Source, Traversal: expr.Traversal[:n]}, names)
	}
	if failed != nil {
		return nil, ""
	}
	return noteOf(v).block, stepName(last)
}
