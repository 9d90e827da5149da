package configs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Condition is a validation or precondition block.
type Condition struct {
	Test, Message hclsyntax.Expression
	Range         hcl.Range
}

var (
	conditionArgs       = []argSchema{{name: "condition", required: true}, {name: "error_message", required: true}}
	preconditionSchema  = &schema{name: "precondition", args: conditionArgs}
	postconditionSchema = &schema{name: "postcondition", args: conditionArgs}
)

func isCondition(item *Item) bool {
	return item.IsBlock() && (item.Name == "validation" || item.Name == "precondition" || item.Name == "postcondition")
}

func conditions(parent *Item, name string) []*Condition {
	var all []*Condition
	for _, block := range parent.blocks(name) {
		if test, message := block.argument("condition"), block.argument("error_message"); test != nil && message != nil {
			all = append(all, &Condition{Test: test.Expr, Message: message.Expr, Range: block.Range})
		}
	}
	return all
}
