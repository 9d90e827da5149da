package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
)

// References lists what expressions name. Any of them may be nil.
func References(exprs ...hclsyntax.Expression) []hcl.Traversal {
	var all []hcl.Traversal
	for _, expr := range exprs {
		if expr != nil {
			all = append(all, slices.DeleteFunc(hclsyntax.Variables(expr), func(t hcl.Traversal) bool { return isTypeIn(expr, t) })...)
		}
	}
	return all
}

// isTypeIn reports a keyword in the type that Terraform's convert function takes. It evaluates to itself.
func isTypeIn(expr hclsyntax.Expression, t hcl.Traversal) bool {
	if len(t) > 1 || !slices.Contains([]string{"string", "number", "bool", "any"}, t.RootName()) {
		return false
	}
	return hasCall(expr, func(name string, args []hclsyntax.Expression) bool {
		return name == "convert" && len(args) == 2 && args[1].Range().Overlaps(t.SourceRange())
	})
}

// hasCall reports whether an expression has a call of a function that matches.
func hasCall(expr hclsyntax.Expression, match func(name string, args []hclsyntax.Expression) bool) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		call, ok := n.(*hclsyntax.FunctionCallExpr)
		found = found || ok && match(strings.TrimPrefix(call.Name, "core::"), call.Args)
		return nil
	})
	return found
}

// maxInputs is more than a condition that is worth remembering names.
const maxInputs = 16

// PureInputs returns a reference to each variable and local that an expression names, and reports whether its value depends on nothing else.
func PureInputs(expr hclsyntax.Expression) (inputs []hcl.Traversal, pure bool) {
	for _, t := range References(expr) {
		root, name := t.RootName(), addrs.NameAt(t, 1)
		if root != "var" && root != "local" || len(inputs) == maxInputs {
			return nil, false
		}
		if !slices.ContainsFunc(inputs, func(other hcl.Traversal) bool { return other.RootName() == root && addrs.NameAt(other, 1) == name }) {
			inputs = append(inputs, t)
		}
	}
	return inputs, !hasCall(expr, func(name string, _ []hclsyntax.Expression) bool {
		_, found := funcs.Lookup(name)
		return !found && name != "try" && name != "can"
	})
}

// ConditionReferences lists what the tests and the messages of conditions name.
func ConditionReferences(conditions []*configs.Condition) []hcl.Traversal {
	return lists.FlatMap(conditions, func(c *configs.Condition) []hcl.Traversal { return References(c.Test, c.Message) })
}

// BlockReferences lists what a top-level block's body names, less the iterators of its dynamic blocks.
func BlockReferences(block *configs.Item) []hcl.Traversal {
	return ItemReferences(block.Name+".", block.Body...)
}

// ItemReferences lists what items name. It takes the path to them, as IsKeywordArgument does.
func ItemReferences(path string, items ...*configs.Item) []hcl.Traversal {
	var all []hcl.Traversal
	for _, item := range items {
		switch {
		case item.Name == "dynamic" && item.IsBlock():
			iterator := Iterator(item)
			for _, part := range item.Body {
				switch inner := ItemReferences("dynamic.", part); part.Name {
				case "for_each":
					all = append(all, inner...)
				case "iterator":
				default:
					all = append(all, slices.DeleteFunc(inner, func(t hcl.Traversal) bool { return t.RootName() == iterator })...)
				}
			}
		case item.IsBlock():
			all = append(all, ItemReferences(path+item.Name+".", item.Body...)...)
		case !IsKeywordArgument(path, item.Name):
			all = append(all, References(item.Expr)...)
		}
	}
	return all
}

// IsKeywordArgument reports an argument that Terraform reads as keywords or addresses, and
// does not evaluate. The path has the type of each block around it from the top
// level down, with a dot after each: a provider's own blocks can have these names too.
func IsKeywordArgument(path, name string) bool {
	switch path {
	case "resource.", "data.", "ephemeral.", "import.", "action.":
		return name == "provider"
	case "resource.lifecycle.":
		return name == "ignore_changes"
	case "resource.lifecycle.action_trigger.":
		return name == "events" || name == "on_failure"
	case "resource.provisioner.", "removed.provisioner.":
		return name == "when" || name == "on_failure"
	case "variable.", "output.":
		return name == "type"
	case "terraform.":
		return name == "experiments" || name == "language"
	case "language.":
		return name == "edition" || name == "experiments"
	case "removed.", "moved.":
		return name == "from" || name == "to"
	case "module.":
		return name == "providers"
	default:
		return false
	}
}

// OutputNamed returns the output that a reference to a call picks, if it picks
// one, with the instance's key and the steps that are left.
func OutputNamed(call *configs.Call, t hcl.Traversal) (name string, key addrs.Key, rest hcl.Traversal) {
	rest = t[2:]
	if call.Count != nil || call.ForEach != nil {
		if len(rest) == 0 {
			return "", key, rest
		}
		index, indexed := rest[0].(hcl.TraverseIndex)
		if !indexed {
			return "", key, rest
		}
		key, _ = addrs.KeyOf(index.Key)
		if _, numbered := key.Index(); key == (addrs.Key{}) || numbered != (call.Count != nil) {
			return "", key, t[2:]
		}
		rest = rest[1:]
	}
	if name = addrs.NameAt(rest, 0); name == "" {
		return "", key, t[2:]
	}
	return name, key, rest[1:]
}

// callsFunction reports whether anything in a module's own files calls one of the built-in functions.
func callsFunction(m *configs.Module, names ...string) bool {
	var calls func(*configs.Item) bool
	calls = func(item *configs.Item) bool {
		switch {
		case item == nil:
			return false
		case item.IsBlock():
			return slices.ContainsFunc(item.Body, calls)
		default:
			return hasCall(item.Expr, func(name string, _ []hclsyntax.Expression) bool { return slices.Contains(names, name) })
		}
	}
	items := slices.Concat(m.Locals, m.Checks, m.Imports, m.Opaque)
	for _, v := range m.Variables {
		items = append(items, v.Block)
	}
	for _, o := range m.Outputs {
		items = append(items, o.Block)
	}
	for _, p := range m.Providers {
		items = append(items, p.Block)
	}
	for _, r := range m.Resources {
		items = append(items, r.Block, r.Count, r.ForEach)
	}
	for _, c := range m.Calls {
		items = append(append(items, c.Arguments...), c.Count, c.ForEach)
	}
	return slices.ContainsFunc(items, calls)
}

// DynamicArgumentAt returns the argument that has a reference at a place, if that is in the content of one of a block's dynamic blocks.
func DynamicArgumentAt(at hcl.Range, block *configs.Item) hclsyntax.Expression {
	return dynamicArgumentAt(at, block, false)
}

func dynamicArgumentAt(at hcl.Range, block *configs.Item, inContent bool) hclsyntax.Expression {
	for _, item := range block.Body {
		switch {
		case item.IsBlock():
			if expr := dynamicArgumentAt(at, item, inContent || block.Name == "dynamic"); expr != nil {
				return expr
			}
		case inContent && block.Name != "dynamic":
			if slices.ContainsFunc(References(item.Expr), func(t hcl.Traversal) bool { return t.SourceRange() == at }) {
				return item.Expr
			}
		}
	}
	return nil
}

// Target is an address whose keys are expressions, as import.to and provider take.
type Target []TargetStep

// TargetStep is a name, and the key after it or nil.
type TargetStep struct {
	Name string
	Key  hclsyntax.Expression
}

// ReadTarget returns nil if the expression is no address.
func ReadTarget(expr hclsyntax.Expression) Target {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return Target{}.along(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return ReadTarget(expr.Source).along(expr.Traversal)
	case *hclsyntax.IndexExpr:
		return ReadTarget(expr.Collection).keyed(expr.Key)
	default:
		return nil
	}
}

func (t Target) along(steps hcl.Traversal) Target {
	for i, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			t = t.keyed(&hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange})
		} else if t != nil {
			t = append(t, TargetStep{Name: addrs.NameAt(steps, i)})
		}
	}
	return t
}

func (t Target) keyed(key hclsyntax.Expression) Target {
	if len(t) == 0 || t[len(t)-1].Key != nil {
		return nil
	}
	t[len(t)-1].Key = key
	return t
}

// References lists what the keys name.
func (t Target) References() []hcl.Traversal {
	return lists.FlatMap(t, func(step TargetStep) []hcl.Traversal { return References(step.Key) })
}
