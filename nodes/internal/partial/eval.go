package partial

import (
	"fmt"
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
	"github.com/tfexpand/tfexpand/nodes/internal/memo"
)

// Scope gives meaning to the references that an expression does not declare itself.
type Scope interface {
	// Resolve returns the value that a reference starts with, and the steps that are left.
	Resolve(hcl.Traversal) (Value, hcl.Traversal)
	// Files is where file functions read, or nil to leave them late.
	Files(call hcl.Range) funcs.Files
	// Provider returns what the output calls the provider that has a local name.
	Provider(name string) string
}

// Evaluator evaluates expressions in one scope. It is not safe for concurrent use.
type Evaluator struct {
	Scope  Scope
	Budget *Budget
	// Memo may be nil.
	Memo *Memo

	variables []variable
	// caught counts the calls of try and can around the expression at hand.
	caught int
	depth  int
	// outermost is the position of the first variable that the expression at hand has read, or -1 after Varies.
	outermost int
}

// variable is that of a loop or a dynamic block, or a splat's item.
type variable struct {
	name  string
	item  *hclsyntax.AnonSymbolExpr
	value Value
}

// Let gives a name a value while body runs.
func (e *Evaluator) Let(name string, value Value, body func()) {
	e.variables = append(e.variables, variable{name: name, value: value})
	body()
	e.variables = e.variables[:len(e.variables)-1]
}

// Eval evaluates an expression.
func (e *Evaluator) Eval(expr hclsyntax.Expression) Value {
	if e.depth >= maxDepth {
		e.Budget.stop("Expression too deep", fmt.Sprintf("An expression may nest %d levels deep. Move parts of it into locals.", maxDepth), expr.Range(), nil)
	}
	if !e.Budget.step(expr) {
		return e.Budget.exhausted()
	}
	e.depth++
	v := e.remembered(expr)
	e.depth--
	if v.bulk() > maxSize {
		return e.Budget.tooLarge(fmt.Sprintf("A value may hold %d members in all, or %d MiB of text.", maxSize, maxSize*textUnit>>20), expr.Range(), v.deps)
	}
	return v
}

func (e *Evaluator) dispatch(expr hclsyntax.Expression) Value {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.checked(derived(expr.Val, 0), expr.SrcRange)
	case *hclsyntax.ParenthesesExpr:
		return e.Eval(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.Eval(expr.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return e.traverse(e.resolve(expr.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.Eval(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return e.index(e.Eval(expr.Collection), e.Eval(expr.Key), expr.Range())
	case *hclsyntax.AnonSymbolExpr:
		return e.variable(slices.IndexFunc(e.variables, func(v variable) bool { return v.item == expr }))
	case *hclsyntax.SplatExpr:
		return e.splat(expr)
	case *hclsyntax.UnaryOpExpr:
		e.Budget.charge(operatorSteps)
		return e.unary(expr)
	case *hclsyntax.BinaryOpExpr:
		e.Budget.charge(operatorSteps)
		return e.binary(expr)
	case *hclsyntax.ConditionalExpr:
		return conditional(e.Eval(expr.Condition), e.Eval(expr.TrueResult), e.Eval(expr.FalseResult), expr)
	case *hclsyntax.TupleConsExpr:
		e.Budget.charge(memberSteps * (1 + len(expr.Exprs)))
		return Tuple(e.evalAll(expr.Exprs))
	case *hclsyntax.ObjectConsExpr:
		e.Budget.charge(objectSteps + memberSteps*len(expr.Items))
		return e.object(expr)
	case *hclsyntax.ObjectConsKeyExpr:
		return e.objectKey(expr)
	case *hclsyntax.ForExpr:
		return e.loop(expr)
	case *hclsyntax.TemplateExpr:
		if text, ok := plainText(expr); ok {
			e.Budget.charge(1)
			return e.text(derived(text, 0))
		}
		return e.text(template(e.evalAll(expr.Parts), expr.Range()))
	case *hclsyntax.TemplateJoinExpr:
		return e.text(joined(e.Eval(expr.Tuple), expr.Range()))
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr)
	default:
		e.Budget.stop("Unsupported expression", "This kind of expression cannot be inlined. Write it another way.", expr.Range(), nil)
		return e.Budget.exhausted()
	}
}

// text charges for a string that was just built.
func (e *Evaluator) text(v Value) Value {
	e.Budget.charge(2 * (v.size - 1))
	return v
}

func (e *Evaluator) evalAll(exprs []hclsyntax.Expression) []Value {
	return lists.Map(exprs, e.Eval)
}

func (e *Evaluator) resolve(t hcl.Traversal) (Value, hcl.Traversal) {
	name := t.RootName()
	for i := len(e.variables) - 1; i >= 0; i-- {
		if e.variables[i].name == name {
			return e.variable(i), t[1:]
		}
	}
	return e.Scope.Resolve(t)
}

// Touch returns what references stand for. Terraform orders by them even
// where they are never evaluated, as in a loop over nothing.
func (e *Evaluator) Touch(references []hcl.Traversal) *Deps {
	all := make([]*Deps, len(references))
	for i, t := range references {
		v, steps := e.resolve(t)
		if v.shape != nil {
			v = e.traverse(v, steps)
		}
		all[i] = v.deps
	}
	return unused(Join(all...))
}

// Memo keeps the costly values that are the same in every round of a count, a
// for_each or a loop, such as a[*].id. It serves all the evaluators of one scope.
type Memo struct {
	// values has nil for an expression that was evaluated once, and may never be again.
	values map[hclsyntax.Expression]*Value
}

// minRemembered is the number of steps from which a value is worth keeping.
const minRemembered = 48

// Varies tells the evaluator that a reference differs between those that share its Memo.
func (e *Evaluator) Varies() { e.outermost = -1 }

func (e *Evaluator) remembered(expr hclsyntax.Expression) Value {
	if e.Memo == nil {
		return e.dispatch(expr)
	}
	known, seen := e.Memo.values[expr]
	if known != nil {
		return *known
	}
	outer, steps := e.outermost, e.Budget.steps
	e.outermost = math.MaxInt
	v := e.dispatch(expr)
	if e.outermost >= len(e.variables) && e.Budget.steps-steps >= minRemembered && v.failure == nil {
		if seen {
			kept := v
			known = &kept
		} else if e.Memo.values == nil {
			e.Memo.values = map[hclsyntax.Expression]*Value{}
		}
		e.Memo.values[expr] = known
	}
	e.outermost = min(outer, e.outermost)
	return v
}

// Passed has the conditions that have held, with the steps that each took. It serves any number of walks at once.
type Passed = memo.Table[hclsyntax.Expression, int]

// Test is Eval for a condition that reads only these inputs, and calls only pure functions.
// If it has held for the same inputs before, the result is a plain true, with nothing behind it.
func (e *Evaluator) Test(condition hclsyntax.Expression, inputs []Value, passed *Passed) Value {
	key, ok := keyOf(inputs)
	if !ok {
		return e.Eval(condition)
	}
	// The limit must not depend on which app came first.
	if steps, found := passed.Get(condition, key); found && e.Budget.steps+steps < maxSteps {
		e.Budget.charge(steps)
		return Value{val: cty.True, size: 1}
	}
	before := e.Budget.steps
	v := e.Eval(condition)
	if holds, _ := v.Truth(); holds && v.IsKnown() && e.Budget.Exceeded == nil {
		passed.Put(condition, key, e.Budget.steps-before)
	}
	return v
}

// keyOf reports false unless the values are all known, small and not sensitive.
func keyOf(values []Value) (key memo.Key, ok bool) {
	for i := range values {
		if values[i].has(late|secrecy|declaredSecret) || values[i].size > maxShared {
			return nil, false
		}
	}
	key = make(memo.Key, 0, 64)
	for i := range values {
		if key, ok = key.With(values[i].val); !ok {
			return nil, false
		}
	}
	return key, true
}

// variable reads the variable at a position, and notes that the expression at hand depends on it.
func (e *Evaluator) variable(i int) Value {
	e.outermost = min(e.outermost, i)
	return e.variables[i].value
}
