package syntax

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfexpand/tfexpand/configs/addrs"
)

// Item is an argument or a block of a generated file.
type Item struct {
	Name string
	// Value is nil for a block. View is how the argument's reader sees it.
	Value  Expr
	View   View
	Labels []string
	Body   []*Item

	Comments, Closing []string
	// Gap asks for a blank line above.
	Gap bool
	// Static marks an argument that Terraform reads as keywords or references
	// and does not evaluate. Only JSON writes it differently.
	Static bool
	// MayName, if set on a top-level block, says which managed resources the
	// block may name directly. It reaches the others through locals.
	MayName func(*Symbol) bool
}

// EachExpr visits the values of the item and of everything in it.
func (it *Item) EachExpr(visit func(Expr, View)) {
	if it.Value != nil {
		visit(it.Value, it.View)
	}
	for _, child := range it.Body {
		child.EachExpr(visit)
	}
}

// AppendBlock appends a top-level block in native syntax, as "terraform fmt"
// would leave it. Settle must have run.
//
// The common constructs are laid out here, because formatting costs more than
// all the rest of a run. A block with anything else goes through hclwrite.
func AppendBlock(out []byte, block *Item) []byte {
	var p printer
	start := len(out)
	out = p.block(out, block, "")
	if p.irregular {
		return append(out[:start], hclwrite.Format(out[start:])...)
	}
	return out
}

// AppendSeparated is AppendBlock with a blank line after what is there already.
func AppendSeparated(out []byte, block *Item) []byte {
	if len(out) > 0 {
		out = append(out, '\n')
	}
	return AppendBlock(out, block)
}

func (p *printer) block(out []byte, block *Item, indent string) []byte {
	out = p.comments(out, block.Comments, indent)
	out = append(append(out, indent...), block.Name...)
	for _, label := range block.Labels {
		out = append(append(append(out, ` "`...), addrs.Escape(label)...), '"')
	}
	if len(block.Body) == 0 && len(block.Closing) == 0 {
		return append(out, " {}\n"...)
	}
	out = append(out, " {\n"...)
	out = p.body(out, block.Body, indent+"  ")
	out = p.comments(out, block.Closing, indent+"  ")
	return append(append(out, indent...), "}\n"...)
}

func (p *printer) body(out []byte, items []*Item, indent string) []byte {
	lines := make([]assignment, len(items))
	for i, item := range items {
		// To the alignment, a block is one more value of several lines.
		lines[i] = assignment{name: item.Name, value: "\n", apart: item.Gap || len(item.Comments) > 0}
		if item.Value != nil {
			lines[i].value = p.argument(item.Value, item.View)
			p.irregular = p.irregular || !isBareKey(item.Name)
		}
	}
	align(lines)
	for i, item := range items {
		if item.Gap && i > 0 {
			out = append(out, '\n')
		}
		if item.Value == nil {
			out = p.block(out, item, indent)
			continue
		}
		out = append(p.comments(out, item.Comments, indent), indent...)
		out = append(lines[i].appendTo(out, indent), '\n')
	}
	return out
}

func (p *printer) comments(out []byte, comments []string, indent string) []byte {
	for _, comment := range comments {
		p.irregular = p.irregular || strings.HasPrefix(comment, "/*")
		out = append(append(append(out, indent...), comment...), '\n')
	}
	return out
}
