package render

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Module is what a Body asks of the walk about the module that it is in.
type Module interface {
	// Undeclared returns the error of an argument that names something undeclared, or nil.
	Undeclared(hclsyntax.Expression) *hcl.Diagnostic
	// IsResourceType reports a name that an iterator would hide.
	IsResourceType(name string) bool
	// PassesVariable reports references that lead, through locals, to a variable or an output that inlining removes.
	PassesVariable([]hcl.Traversal) bool
	// StoresType is told of a value whose type may differ from the module's, in a place that stores the type.
	StoresType(partial.Value)
	// KeepKeys is told of resources that must keep their count or for_each. It reports whether the walk will start again.
	KeepKeys(resources []hcl.Traversal) (again bool)
}

// Body evaluates the content of one generated block.
type Body struct {
	*partial.Evaluator
	Module Module
	Diags  *report.List
	Locals *block.Locals
	Target *block.Block
	// View is how the block's reader sees its arguments.
	View syntax.View
	// Unsure says that what is being written may have no instances, so an error in it may never be reached.
	Unsure bool
	// Hidden is then something that "terraform validate" does not know there, or nil.
	Hidden syntax.Expr
	// Checked says that a provider, or the variable of a call that is kept, validates the arguments.
	Checked bool
	// KeepNull says that a null argument is not the same as none.
	KeepNull bool
	// Passes says that each argument waits by itself, as those of a call do.
	Passes bool
	// Explain records the arguments in the Target.
	Explain bool
	// Uses has what the block has been made from so far.
	Uses []*partial.Deps

	// top is the type of the top-level block.
	top string
	// atApply says that Terraform evaluates it only when it creates or destroys the resource.
	atApply bool
	// iterators are those of the late dynamic blocks around.
	iterators []string
}

// Block evaluates a block. The path names the blocks around its arguments.
func (b *Body) Block(source *configs.Item, path string) *syntax.Item {
	if path == "" {
		b.top = source.Name
	}
	return &syntax.Item{Name: source.Name, Labels: source.Labels, Comments: source.Comments, Closing: source.Closing, Gap: source.Gap, Body: b.content(source, path)}
}

func (b *Body) content(source *configs.Item, path string) []*syntax.Item {
	items, gap := make([]*syntax.Item, 0, len(source.Body)), false
	for _, item := range source.Body {
		b.Target.JSON = b.Target.JSON || item.JSON
		start := len(items)
		items = b.appendItem(items, item, path)
		// The blank line above something that is left out passes to what follows.
		if gap = gap || item.Gap; len(items) > start {
			items[start].Gap, gap = gap || item.Name == "dynamic" && start > 0, false
		}
	}
	return items
}

func (b *Body) appendItem(items []*syntax.Item, item *configs.Item, path string) []*syntax.Item {
	var out *syntax.Item
	managed := b.top == "resource" || b.top == "removed"
	switch {
	case !item.IsBlock() && static.IsKeywordArgument(b.top+"."+path, item.Name):
		out = &syntax.Item{Name: item.Name, Value: b.verbatim(item.Expr), View: syntax.Fixed, Static: true, Comments: item.Comments}
	case !item.IsBlock():
		out = b.Argument(item, path)
	case item.Name == "dynamic":
		return b.appendDynamic(items, item, path)
	case path == "" && item.Name == "lifecycle":
		out = b.lifecycle(item)
	case path == "" && item.Name == conditionBlocks[b.top]:
		out = b.condition(item)
	case managed && path == "" && item.Name == "provisioner", managed && item.Name == "connection" && (path == "" || path == "provisioner."):
		out = b.provisioning(item, path)
	default:
		out = b.Block(item, path+item.Name+".")
	}
	if out == nil {
		return items
	}
	return append(items, out)
}

// conditionBlocks has the type of the conditions that stand directly in a top-level block.
var conditionBlocks = map[string]string{"variable": "validation", "output": "precondition", "check": "assert"}

// provisioning evaluates a provisioner or a connection, whose errors no plan reaches.
func (b *Body) provisioning(item *configs.Item, path string) *syntax.Item {
	inner := *b
	// A null in a provisioner's connection overrides what the resource's has.
	inner.View, inner.Unsure, inner.atApply, inner.KeepNull = syntax.Fixed, true, true, item.Name == "connection"
	out := inner.Block(item, path+item.Name+".")
	b.Uses = inner.Uses
	return out
}

// Value evaluates a part of the block, and reports an error that is sure to be reached.
func (b *Body) Value(expr hclsyntax.Expression) partial.Value {
	v := b.Eval(expr)
	if d := b.Module.Undeclared(expr); d != nil {
		v = partial.Fail(d).After(v.Deps())
	}
	if !b.Unsure {
		b.Diags.Succeeds(v)
	}
	b.Budget.Write(v.Size(), v.Deps(), expr.Range())
	b.Uses = append(b.Uses, v.Deps())
	return v
}

// Argument evaluates an argument, and returns nil if it need not be written.
func (b *Body) Argument(item *configs.Item, path string) *syntax.Item {
	v := b.Value(item.Expr)
	out := &syntax.Item{Name: item.Name, Value: v.Expr(), View: b.View, Comments: item.Comments}
	if b.Passes || b.top == "provider" {
		b.Target.Passed = append(b.Target.Passed, block.PassedArgument{Item: out, References: static.References(item.Expr)})
	}
	if b.View == syntax.Exact && v.MayDifferInType() {
		b.Module.StoresType(v)
	}
	if b.Explain {
		b.Target.Arguments = append(b.Target.Arguments, block.Argument{Name: path + item.Name, Item: out, Deps: v.Deps(), Sensitive: v.IsSensitive(), At: item.Range})
	}
	switch {
	case b.mustHide(item, v):
		out.Value = b.hideValue(v)
	case b.atApply && v.Failure() != nil:
		out.Value = hideBehind(&syntax.Name{Text: "self.id"}, out.Value, b.View)
	case v.IsNull() && !b.KeepNull && len(b.iterators) == 0 && (b.View == syntax.Fixed || v.Cty().Type() == cty.DynamicPseudoType):
		b.noteHidden(nil, v)
		return nil
	}
	b.noteHidden(out, v)
	return out
}

func (b *Body) noteHidden(item *syntax.Item, v partial.Value) {
	if v.Deps().Hides() && !b.atApply {
		b.Target.Hidden = append(b.Target.Hidden, block.HiddenArgument{Item: item, Deps: v.Deps()})
	}
}

// verbatim writes keywords, types and addresses as they stand.
func (b *Body) verbatim(expr hclsyntax.Expression) syntax.Expr {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return written(expr.Traversal)
	case *hclsyntax.TupleConsExpr:
		return &syntax.Tuple{Items: lists.Map(expr.Exprs, b.verbatim)}
	case *hclsyntax.FunctionCallExpr:
		return syntax.Apply(expr.Name, lists.Map(expr.Args, b.verbatim)...)
	case *hclsyntax.ObjectConsExpr:
		object := &syntax.Object{}
		for _, item := range expr.Items {
			object.Keys, object.Values = append(object.Keys, b.Eval(item.KeyExpr).Expr()), append(object.Values, b.verbatim(item.ValueExpr))
		}
		return object
	default:
		return b.Value(expr).Expr()
	}
}

func written(t hcl.Traversal) syntax.Expr {
	text := t.RootName()
	for _, step := range t[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			text += "." + step.Name
		case hcl.TraverseIndex:
			text += "[" + syntax.String(&syntax.Literal{Value: step.Key}, syntax.Fixed) + "]"
		}
	}
	return &syntax.Name{Text: text}
}

// CallArgument evaluates the argument for a variable of a call that is kept.
func (b *Body) CallArgument(arg *configs.Item, v *configs.Variable) *syntax.Item {
	if b.View = syntax.Fixed; v.Constraint.HasDynamicTypes() {
		b.View = syntax.Exact
	}
	b.Checked = len(v.Validations) > 0
	out := b.Argument(arg, "")
	if out.Gap = arg.Gap; v.Sensitive {
		out.Value = &syntax.Call{Name: "sensitive", Args: []syntax.Expr{out.Value}, Views: []syntax.View{b.View}}
		if b.Explain {
			b.Target.Arguments[len(b.Target.Arguments)-1].Sensitive = true
		}
	}
	return out
}
