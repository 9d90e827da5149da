package nodes

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// target is an address whose keys are expressions, as import.to and provider take.
type target []targetStep

// targetStep is a name, and the key after it or nil.
type targetStep struct {
	name string
	key  hclsyntax.Expression
}

// readTarget returns nil if the expression is no address.
func readTarget(expr hclsyntax.Expression) target {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return target{}.along(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return readTarget(expr.Source).along(expr.Traversal)
	case *hclsyntax.IndexExpr:
		return readTarget(expr.Collection).keyed(expr.Key)
	default:
		return nil
	}
}

func (t target) along(steps hcl.Traversal) target {
	for i, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			t = t.keyed(&hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange})
		} else if t != nil {
			t = append(t, targetStep{name: addrs.NameAt(steps, i)})
		}
	}
	return t
}

func (t target) keyed(key hclsyntax.Expression) target {
	if len(t) == 0 || t[len(t)-1].key != nil {
		return nil
	}
	t[len(t)-1].key = key
	return t
}

func (t target) references() (refs []hcl.Traversal) {
	for _, step := range t {
		refs = append(refs, references(step.key)...)
	}
	return refs
}

// address writes a target with its keys evaluated. First, unless nil, stands for the first name.
func (s *site) address(first syntax.Expr, t target) syntax.Expr {
	out := first
	for i, step := range t {
		switch {
		case i > 0:
			out = &syntax.Attr{Object: out, Name: step.name}
		case first == nil:
			out = &syntax.Name{Text: step.name}
		}
		if step.key != nil {
			key := s.Eval(step.key)
			s.w.succeeds(key)
			out = &syntax.Index{Collection: out, Key: key.Expr()}
		}
	}
	return out
}

// key evaluates a step's key, and reports whether it is known.
func (s *site) key(step targetStep) (key addrs.Key, known bool) {
	if step.key == nil {
		return key, true
	}
	v := s.Eval(step.key)
	if s.w.succeeds(v) && v.IsKnown() {
		key, _ = addrs.KeyOf(v.Cty())
	}
	return key, v.IsKnown()
}
