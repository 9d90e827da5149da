package configs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Repetition holds the meta-arguments that resources and calls share.
type Repetition struct {
	// Count and ForEach are nil when absent. At most one is set.
	Count, ForEach *Item
	DependsOn      []hcl.Traversal
}

func (d *decoder) repetition(block *Item) Repetition {
	r := Repetition{Count: block.argument("count"), ForEach: block.argument("for_each"), DependsOn: d.dependsOn(block)}
	if r.Count != nil && r.ForEach != nil {
		d.fail(r.ForEach.Range, "Both count and for_each", fmt.Sprintf("This block also has count, at %s. Its instances can be numbered or named, but not both: remove one of the two.", place(r.Count.Range)))
		r.ForEach = nil
	}
	return r
}

func (d *decoder) dependsOn(block *Item) []hcl.Traversal {
	arg := block.argument("depends_on")
	if arg == nil {
		return nil
	}
	members, diags := hcl.ExprList(arg.Expr)
	if diags.HasErrors() {
		d.fail(arg.Expr.Range(), "Invalid depends_on", "This must be a list of references in brackets, such as [aws_vpc.main, module.dns].")
	}
	var references []hcl.Traversal
	for _, member := range members {
		reference, diags := hcl.AbsTraversalForExpr(member)
		if diags.HasErrors() || len(reference) < 2 {
			d.fail(member.Range(), "Invalid depends_on", "Each member must be a plain reference, such as aws_vpc.main, with nothing to compute. Name the whole resource or module call.")
			continue
		}
		references = append(references, reference)
	}
	return references
}
