package partial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

func (e *Evaluator) objectKey(expr *hclsyntax.ObjectConsKeyExpr) Value {
	if expr.ForceNonLiteral {
		return e.Eval(expr.Wrapped)
	}
	if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" {
		return Value{val: cty.StringVal(name), size: 1}
	}
	if _, dotted := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); dotted {
		return Fail(diag.Error(expr.Range(), "Ambiguous key", "Put this key in parentheses if it is a reference, or in quotes if it is a name with dots."))
	}
	return e.Eval(expr.Wrapped)
}

func (e *Evaluator) object(expr *hclsyntax.ObjectConsExpr) Value {
	// Most objects are small enough for these two to stay on the stack.
	keys, values := make([]Value, 0, 8), make([]Value, 0, 8)
	b := objectBuilder{keys: make([]string, 0, len(expr.Items)), members: make([]Value, 0, len(expr.Items))}
	var invalid *hcl.Diagnostic
	decided := true
	for i, item := range expr.Items {
		keys, values = append(keys, e.Eval(item.KeyExpr)), append(values, e.Eval(item.ValueExpr))
		if name, ok := keys[i].name(); ok {
			b.set(name, values[i])
			continue
		}
		decided = false
		if keys[i].IsKnown() {
			invalid = invalidKey(item.KeyExpr.Range())
		}
	}
	all := residual(nil, keys...)
	if decided && allKnown(keys...) && !b.lostFailure {
		return b.object().After(all.deps).sensitiveIf(all.has(secret))
	}
	out := residual(&syntax.Object{Keys: exprsOf(keys), Values: exprsOf(values)}, all, Tuple(slices.Clone(values)))
	switch {
	case invalid != nil:
		return out.failed(invalid)
	case decided:
		return b.object().behind(out)
	default:
		return out.with(mayFail)
	}
}

func invalidKey(at hcl.Range) *hcl.Diagnostic {
	return diag.Error(at, "Invalid key", "A key must be a string, a number or a bool, and not null.")
}

// name returns what the value is certain to be as an object's key.
func (v Value) name() (string, bool) {
	val, err := convertPlain(v.Certain(), cty.String)
	if err != nil || v.failure != nil || !val.IsKnown() || val.IsNull() {
		return "", false
	}
	return val.AsString(), true
}

func (v Value) sensitiveIf(marked bool) Value {
	if marked {
		return v.Sensitive()
	}
	return v
}

// objectBuilder collects members, of which the last with a key wins.
type objectBuilder struct {
	keys    []string
	members []Value
	// positions is nil while the keys are few.
	positions map[string]int
	lost      *Deps
	// lostFailure records that a member which lost might have failed.
	lostFailure bool
}

func (b *objectBuilder) set(key string, member Value) {
	if i := positionOf(key, b.keys, b.positions); i >= 0 {
		b.lostFailure = b.lostFailure || b.members[i].fallible()
		b.lost = Join(b.lost, unused(b.members[i].deps))
		b.members[i] = member
		return
	}
	if b.keys, b.members = append(b.keys, key), append(b.members, member); b.positions == nil {
		b.positions = positionsOf(b.keys)
	} else {
		b.positions[key] = len(b.keys) - 1
	}
}

func (b *objectBuilder) object() Value {
	v := Object(b.keys, b.members)
	v.deps = Join(v.deps, b.lost)
	return v
}
