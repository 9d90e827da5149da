package partial

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
	"github.com/tfexpand/tfexpand/nodes/internal/memo"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

const providerPrefix = "provider::"

// invocation is a call whose arguments are evaluated.
type invocation struct {
	name string
	f    funcs.Func
	// pure says that the function reads nothing but its arguments.
	pure   bool
	params []function.Parameter
	args   []Value
	expand bool
	at     hcl.Range
}

func (e *Evaluator) call(expr *hclsyntax.FunctionCallExpr) Value {
	c := invocation{name: strings.TrimPrefix(expr.Name, "core::"), expand: expr.ExpandFinal, at: expr.Range()}
	if (c.name == "try" || c.name == "can") && !c.expand && len(expr.Args) > 0 {
		return e.catch(c.name, expr)
	}
	if rest, ok := strings.CutPrefix(c.name, providerPrefix); ok {
		// In OpenTofu an alias may follow the provider's name.
		if end := strings.LastIndex(rest, "::"); end >= 0 {
			c.name = providerPrefix + e.Scope.Provider(rest[:end]) + rest[end:]
		}
	}
	c.args = e.evalAll(expr.Args)
	spread := c.spread()
	c.f, c.pure = funcs.Lookup(c.name)
	found := c.pure
	if !c.pure {
		c.f, found = funcs.LookupFile(c.name, e.Scope.Files(c.at))
	}
	if !found || c.expand {
		return c.unknown().After(spread)
	}
	c.params = c.f.Params()
	return e.invoke(&c).After(spread)
}

// spread puts the members of an expanded last argument in its place, if they are known.
func (c *invocation) spread() *Deps {
	if !c.expand {
		return nil
	}
	last := c.args[len(c.args)-1]
	s := last.contents()
	if s == nil || s.keyed || s.indirect || last.failure != nil {
		return nil
	}
	c.args, c.expand = append(c.args[:len(c.args)-1], last.members(s)...), false
	return s.own
}

// unknown leaves a call to Terraform without knowing what the function does.
func (c *invocation) unknown() Value {
	for i, arg := range c.args {
		c.args[i] = arg.named()
	}
	out := residual(&syntax.Call{Name: c.name, Args: exprsOf(c.args), Expand: c.expand}, c.args...).with(mayFail)
	if out.failure != nil {
		return out.failed(out.failure.Diagnostic)
	}
	if out.has(secrecy) || c.name == "sensitive" {
		out.flags |= secrecy
	}
	if funcs.Impure(c.name) || strings.HasPrefix(c.name, providerPrefix) {
		out.flags |= impure
	}
	if !funcs.Impure(c.name) && allKnown(c.args...) {
		out.flags |= seenByValidate
	}
	if ty := funcs.ReturnType(c.name); ty != cty.DynamicPseudoType {
		return out.typed(cty.UnknownVal(ty))
	}
	return out
}

// residual leaves a call of a known function to Terraform.
func (c *invocation) residual() Value {
	out := c.unknown()
	out.expr = c.written()
	return out
}

func (e *Evaluator) invoke(c *invocation) Value {
	if val, ok := c.peek(); ok {
		return e.result(c, val)
	}
	known := allKnown(c.args...)
	if !known {
		if whole := residual(nil, c.args...); whole.failure != nil {
			return c.residual()
		}
		if out, ok := c.structural(); ok {
			return out
		}
	}
	vals := make([]cty.Value, len(c.args))
	for i, arg := range c.args {
		if vals[i] = arg.val; !known {
			vals[i] = arg.Certain()
		}
		if arg.has(inexactType) {
			vals[i] = cty.DynamicVal
		}
		e.Budget.Spend(arg.size/8, c.at)
	}
	if c.name == "jsonencode" && !known && len(vals) == 1 {
		vals[0] = outline(vals[0])
	}
	val, err := c.applyOnce(vals)
	switch {
	case errors.Is(err, funcs.ErrTooLarge):
		return e.Budget.tooLarge(fmt.Sprintf("The call of %s is refused: %s.", c.name, err), c.at, depsOf(c.args))
	case errors.Is(err, funcs.ErrLate):
		return c.residual().SeenByValidate()
	case err != nil && !known:
		return c.residual()
	case err != nil:
		return c.residual().failed(diag.Error(c.at, "Error in function call", "The call of %s fails: %s.", c.name, strings.TrimSuffix(err.Error(), ".")))
	case known && val.IsWhollyKnown():
		return e.result(c, val)
	default:
		return c.approximate(val)
	}
}

// outline returns an unknown value in place of a tuple or an object that is not wholly known.
// That says as much about its JSON, and spares cty several visits to each member.
func outline(val cty.Value) cty.Value {
	if ty := val.Type(); (ty.IsObjectType() || ty.IsTupleType()) && val.IsKnown() && !val.IsWhollyKnown() {
		return cty.UnknownVal(ty).RefineNotNull()
	}
	return val
}

func (e *Evaluator) result(c *invocation, val cty.Value) Value {
	out := computed(val, c.args...)
	// These three can make a sensitive value of arguments that are not.
	if c.name == "sensitive" || c.name == "templatefile" || c.name == "templatestring" {
		out = Known(val).After(out.deps)
	}
	e.Budget.Spend(out.size, c.at)
	// A document reads better as a structure than as one line of text.
	if c.name == "jsonencode" && !val.IsMarked() && !c.args[0].val.Type().IsPrimitiveType() && c.args[0].size > 1 {
		out.expr = c.written()
	}
	return out
}

// approximate returns a late call, with what the function made of what is certain.
func (c *invocation) approximate(val cty.Value) Value {
	out := c.residual()
	val, _ = val.UnmarkDeep()
	anyInexact := slices.ContainsFunc(c.args, func(arg Value) bool { return arg.has(inexactType) })
	if !anyInexact && !val.Type().HasDynamicTypes() && c.name != "issensitive" {
		if c.name == "distinct" && !val.IsKnown() && c.args[0].shape != nil && len(c.args[0].shape.members) > 0 {
			val = val.Refine().NotNull().CollectionLengthLowerBound(1).NewValue()
		}
		out = out.typed(val)
	}
	if c.cannotFail() {
		out.flags = out.flags&^mayFail | residual(nil, c.args...).flags&mayFail
	}
	return out.folded()
}

// cannotFail reports a call that succeeds if its arguments do, given that their types were accepted.
func (c *invocation) cannotFail() bool {
	switch c.name {
	case "jsonencode":
		return true
	case "base64encode", "chomp", "compact", "distinct", "endswith", "length", "lower", "md5", "sha1", "sha256", "split",
		"startswith", "strcontains", "title", "trim", "trimprefix", "trimspace", "trimsuffix", "upper", "urlencode":
		return !slices.ContainsFunc(c.args, func(arg Value) bool { return arg.has(inexactType) || !arg.notNull() })
	default:
		return false
	}
}

func (c *invocation) parameter(i int) *function.Parameter {
	if i < len(c.params) {
		return &c.params[i]
	}
	return c.f.VarParam()
}

func (c *invocation) arityError() error {
	switch want := len(c.params); {
	case len(c.args) < want:
		return fmt.Errorf("it needs %d arguments, and has %d", want, len(c.args))
	case len(c.args) > want && c.f.VarParam() == nil:
		return fmt.Errorf("it takes %d arguments, and has %d", want, len(c.args))
	default:
		return nil
	}
}

// returned is the result of a call.
type returned struct {
	val cty.Value
	err error
}

// calls has the results of pure functions, by their names.
var calls memo.Table[string, returned]

// maxShared is the size of the largest value that is remembered for other walks.
const maxShared = 32

// applyOnce is apply, unless the same call has been made before, perhaps for another app.
func (c *invocation) applyOnce(vals []cty.Value) (cty.Value, error) {
	if !c.pure {
		return c.apply(vals)
	}
	key, ok := keyOf(c.args)
	if !ok {
		return c.apply(vals)
	}
	out, found := calls.Get(c.name, key)
	if !found {
		if out.val, out.err = c.apply(vals); out.err != nil || measure(out.val, maxShared) <= maxShared {
			calls.Put(c.name, key, out)
		}
	}
	return out.val, out.err
}

func (c *invocation) apply(vals []cty.Value) (cty.Value, error) {
	if err := c.arityError(); err != nil {
		return cty.NilVal, err
	}
	for i, val := range vals {
		if becomesHugeNumber(val, c.parameter(i).Type) {
			return cty.NilVal, fmt.Errorf("%w: %w", funcs.ErrTooLarge, errHugeNumber)
		}
		var err error
		if vals[i], err = convertPlain(val, c.parameter(i).Type); err != nil {
			return cty.NilVal, fmt.Errorf("argument %d has the wrong type: %w", i+1, err)
		}
	}
	return c.f.Call(vals)
}

// peek answers a call that reads one member of a known collection, or only its size. A call through
// cty visits every member, so one for each item of the collection would cost the square of its size.
func (c *invocation) peek() (cty.Value, bool) {
	if c.arityError() != nil || len(c.args) == 0 {
		return cty.NilVal, false
	}
	for _, arg := range c.args {
		if arg.has(late | inexactType | secrecy) {
			return cty.NilVal, false
		}
	}
	whole := c.args[0].val
	ty := whole.Type()
	keyed, ordered := ty.IsObjectType() || ty.IsMapType(), ty.IsTupleType() || ty.IsListType()
	switch {
	case whole.IsNull():
	case c.name == "length" && (keyed || ordered || ty.IsSetType()):
		return cty.NumberIntVal(int64(whole.LengthInt())), true
	case c.name == "element" && ordered && c.args[1].isSafe(cty.Number) && whole.LengthInt() > 0:
		if i, ok := wholeNumber(c.args[1].val); ok && i >= 0 {
			return whole.Index(cty.NumberIntVal(int64(i % whole.LengthInt()))), true
		}
	case c.name == "lookup" && keyed && c.args[1].isSafe(cty.String):
		// The function itself still checks and converts the default.
		vals := []cty.Value{onlyKey(whole, c.args[1].val)}
		for _, arg := range c.args[1:] {
			vals = append(vals, arg.val)
		}
		val, err := c.apply(vals)
		return val, err == nil
	}
	return cty.NilVal, false
}

// onlyKey returns a map or an object less all its other members.
func onlyKey(whole, key cty.Value) cty.Value {
	switch ty, name := whole.Type(), key.AsString(); {
	case ty.IsObjectType() && ty.HasAttribute(name):
		return cty.ObjectVal(map[string]cty.Value{name: whole.GetAttr(name)})
	case ty.IsObjectType():
		return cty.EmptyObjectVal
	case whole.HasIndex(key).True():
		return cty.MapVal(map[string]cty.Value{name: whole.Index(key)})
	default:
		return cty.MapValEmpty(ty.ElementType())
	}
}
