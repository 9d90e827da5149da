package block

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Lifecycle returns a resource's lifecycle block, which it adds if there is none.
func Lifecycle(resource *syntax.Item) *syntax.Item {
	for _, item := range resource.Body {
		if item.Name == "lifecycle" && item.Value == nil {
			return item
		}
	}
	resource.Body = append(resource.Body, &syntax.Item{Name: "lifecycle", Gap: true})
	return resource.Body[len(resource.Body)-1]
}

// Protect gives a resource block prevent_destroy, whatever it says itself.
func Protect(resource *syntax.Item) {
	lifecycleArgument(resource, "prevent_destroy").Value = &syntax.Literal{Value: cty.True}
}

// IgnoreChanges adds an argument to a resource block's ignore_changes. An
// override replaces that list whole, so a new list starts with what the source has.
func IgnoreChanges(resource *syntax.Item, source *configs.Resource, argument string) {
	var own hcl.Expression
	if lifecycle := configs.Find(source.Block.Body, "lifecycle"); lifecycle != nil {
		if item := configs.Find(lifecycle.Body, "ignore_changes"); item != nil {
			own = item.Expr
		}
	}
	if own != nil && hcl.ExprAsKeyword(own) == "all" {
		return
	}
	item := lifecycleArgument(resource, "ignore_changes")
	var names []syntax.Expr
	if list, ok := item.Value.(*syntax.Tuple); ok {
		names = slices.Clip(list.Items)
	} else if own != nil {
		names = lists.Map(own.Variables(), func(t hcl.Traversal) syntax.Expr {
			return &syntax.Name{Text: string(hclwrite.TokensForTraversal(t).Bytes())}
		})
	}
	if !slices.ContainsFunc(names, func(e syntax.Expr) bool { name, ok := e.(*syntax.Name); return ok && name.Text == argument }) {
		names = append(names, &syntax.Name{Text: argument})
	}
	item.Value, item.Static = &syntax.Tuple{Items: names}, true
}

// lifecycleArgument returns an argument of a resource's lifecycle block, which it adds if there is none.
func lifecycleArgument(resource *syntax.Item, name string) *syntax.Item {
	lifecycle := Lifecycle(resource)
	i := slices.IndexFunc(lifecycle.Body, func(item *syntax.Item) bool { return item.Name == name })
	if i < 0 {
		if i = 0; len(lifecycle.Body) > 0 && lifecycle.Body[0].Value == nil {
			lifecycle.Body[0].Gap = true
		}
		lifecycle.Body = slices.Insert(lifecycle.Body, 0, &syntax.Item{Name: name})
	}
	return lifecycle.Body[i]
}

// StandsInside reports a directive that counts anywhere inside its block. The other scanners look at the lines above.
func StandsInside(comment string) bool {
	return slices.ContainsFunc([]string{"checkov:", "bridgecrew:", "cortex:", "ts:skip"}, func(marker string) bool { return strings.Contains(comment, marker) })
}

// Suppress gives a block those of the comments that are directives and that it lacks, each where its scanner looks.
func (b *Block) Suppress(comments []string) {
	for _, directive := range configs.Directives(comments) {
		switch {
		case hasComment(b.Item, directive):
		case StandsInside(directive):
			b.Item.Closing = append(slices.Clip(b.Item.Closing), directive)
		default:
			b.Item.Comments = append(slices.Clip(b.Item.Comments), directive)
		}
	}
}

func hasComment(item *syntax.Item, comment string) bool {
	return slices.Contains(item.Comments, comment) || slices.Contains(item.Closing, comment) ||
		slices.ContainsFunc(item.Body, func(inner *syntax.Item) bool { return hasComment(inner, comment) })
}
