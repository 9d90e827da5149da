package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
)

// references lists what expressions name. Any of them may be nil.
func references(exprs ...hclsyntax.Expression) []hcl.Traversal {
	var all []hcl.Traversal
	for _, expr := range exprs {
		if expr != nil {
			all = append(all, hclsyntax.Variables(expr)...)
		}
	}
	return all
}

func exprOf(item *configs.Item) hclsyntax.Expression {
	if item == nil {
		return nil
	}
	return item.Expr
}

func conditionReferences(conditions []*configs.Condition) []hcl.Traversal {
	var all []hcl.Traversal
	for _, c := range conditions {
		all = append(all, references(c.Test, c.Message)...)
	}
	return all
}

// bodyReferences lists what a block's body names, less the iterators of its dynamic blocks.
func bodyReferences(block *configs.Item) []hcl.Traversal {
	var all []hcl.Traversal
	for _, item := range block.Body {
		switch {
		case item.Name == "dynamic" && item.IsBlock():
			iterator := iteratorOf(item)
			all = append(all, references(exprOf(configs.Find(item.Body, "for_each")))...)
			for _, part := range item.Body {
				if part.Name == "for_each" || part.Name == "iterator" {
					continue
				}
				inner := bodyReferences(&configs.Item{Body: []*configs.Item{part}})
				all = append(all, slices.DeleteFunc(inner, func(t hcl.Traversal) bool { return t.RootName() == iterator })...)
			}
		case item.IsBlock():
			all = append(all, bodyReferences(item)...)
		case !isStatic(block, item):
			all = append(all, hclsyntax.Variables(item.Expr)...)
		}
	}
	return all
}

func iteratorOf(dynamic *configs.Item) string {
	if arg := configs.Find(dynamic.Body, "iterator"); arg != nil && arg.Expr != nil {
		return hcl.ExprAsKeyword(arg.Expr)
	}
	if len(dynamic.Labels) == 0 {
		return ""
	}
	return dynamic.Labels[0]
}

// isStatic reports an argument that Terraform reads as keywords or addresses, and does not evaluate.
func isStatic(block, arg *configs.Item) bool {
	switch block.Name + "." + arg.Name {
	case "lifecycle.ignore_changes", "provisioner.when", "provisioner.on_failure", "action_trigger.events",
		"variable.type", "output.type", "terraform.experiments", "removed.from", "moved.from", "moved.to",
		"import.provider", "action.provider", "resource.provider", "data.provider", "module.providers":
		return true
	default:
		return false
	}
}
