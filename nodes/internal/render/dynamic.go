package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/instances"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// dynamic is a dynamic block, taken apart.
type dynamic struct {
	*configs.Item
	forEach, labels, content *configs.Item
	iterator                 string
}

func readDynamic(item *configs.Item) (dynamic, bool) {
	d := dynamic{item, configs.Find(item.Body, "for_each"), configs.Find(item.Body, "labels"), configs.Find(item.Body, "content"), static.Iterator(item)}
	return d, len(item.Labels) == 1 && static.Expr(d.forEach) != nil && d.content != nil && d.content.IsBlock() && d.iterator != ""
}

func (b *Body) appendDynamic(items []*syntax.Item, item *configs.Item, path string) []*syntax.Item {
	d, valid := readDynamic(item)
	if !valid {
		b.Diags.Fail(item.Range, "Invalid dynamic block", "A dynamic block needs one label, a for_each argument and a content block.")
		return items
	}
	path += d.Labels[0] + "."
	over := b.Value(d.forEach.Expr)
	elements, form := over.Blocks()
	if certain := over.Certain(); !b.Unsure && over.Failure() == nil && (certain.IsNull() || certain.Type().IsPrimitiveType()) {
		b.Diags.AddAbout(over, diag.Error(d.forEach.Expr.Range(), "Invalid for_each", "A dynamic block needs a list, a set, a map or an object to go over, and not null."))
	}
	if b.Explain {
		b.explainDynamic(d, over, len(elements), form, path)
	}
	// The number of blocks is something that a provider checks too.
	if form == partial.Undecided || d.labels != nil || len(elements) > 0 && b.mustHide(d.forEach, over) {
		return append(items, b.lateDynamic(d, over, path))
	}
	b.noteHidden(nil, over)
	if len(elements) == 0 {
		b.Uses = append(b.Uses, b.Touch(static.ItemReferences(path, item)))
		if b.Hidden != nil {
			return append(items, b.emptyDynamic(d))
		}
	}
	for _, element := range elements {
		if b.Explain {
			element = report.Keyed(element)
		}
		b.Let(d.iterator, instances.EachRound(element).Value, func() {
			out := b.Block(d.content, path)
			out.Name, out.Gap, out.Comments, out.Closing = d.Labels[0], true, slices.Concat(d.Comments, configs.Directives(static.Comments(static.Without(d.Item, "content").Body...)), out.Comments), slices.Concat(out.Closing, d.Closing)
			items = append(items, out)
		})
	}
	return items
}

// explainDynamic records what decides how many blocks there are, as an argument with the name of their type.
func (b *Body) explainDynamic(d dynamic, over partial.Value, count int, form partial.Form, path string) {
	arg := block.Argument{Name: strings.TrimSuffix(path, "."), Deps: over.KeyDeps(), At: d.forEach.Range}
	switch {
	case form == partial.Undecided:
		arg.Item, arg.Deps, arg.Sensitive = &syntax.Item{Value: syntax.Apply("for_each", over.Expr()), View: syntax.Members}, over.Deps(), over.IsSensitive()
	case count == 1:
		arg.Item = &syntax.Item{Value: &syntax.Name{Text: "(1 block)"}}
	default:
		arg.Item = &syntax.Item{Value: &syntax.Name{Text: fmt.Sprintf("(%d blocks)", count)}}
	}
	b.Target.Arguments = append(b.Target.Arguments, arg)
}

func (b *Body) lateDynamic(d dynamic, over partial.Value, path string) *syntax.Item {
	out, iterator := b.dynamicBlock(d, over.Expr())
	if over.Failure() != nil && b.Hidden != nil || b.mustHide(d.forEach, over) {
		// The iterator sees the members as they are, whatever the block's reader sees.
		loop := *b
		loop.View = syntax.Members
		out.Body[0].Value = loop.hideValue(over)
	}
	element := over.AnyElement(&syntax.Attr{Object: iterator, Name: "key"}, &syntax.Attr{Object: iterator, Name: "value"})
	element.Key, element.Value = element.Key.MaybeSensitiveLike(over), element.Value.MaybeSensitiveLike(over)
	inner := *b
	inner.iterators = append(slices.Clip(b.iterators), iterator.Name)
	if elements, _ := over.Instances(); len(elements) == 0 {
		inner.Unsure, inner.Hidden = true, &syntax.Attr{Object: iterator, Name: "key"}
	}
	b.Let(d.iterator, instances.EachRound(element).Value.WrittenAs(iterator), func() {
		if d.labels != nil {
			out.Body = append(out.Body, &syntax.Item{Name: "labels", Value: inner.Value(d.labels.Expr).Expr()})
		}
		out.Body = append(out.Body, inner.Block(d.content, path))
	})
	b.Uses = inner.Uses
	return out
}

// emptyDynamic keeps a block that has no rounds, in case its type is a required one.
func (b *Body) emptyDynamic(d dynamic) *syntax.Item {
	out, iterator := b.dynamicBlock(d, b.hide(&syntax.Tuple{}))
	out.Body = append(out.Body, outline(d.content, &syntax.Attr{Object: iterator, Name: "value"}))
	return out
}

// outline writes a block with the same value for every argument.
func outline(source *configs.Item, value syntax.Expr) *syntax.Item {
	out := &syntax.Item{Name: source.Name, Labels: source.Labels}
	for _, item := range source.Body {
		switch d, isDynamic := readDynamic(item); {
		case !item.IsBlock():
			out.Body = append(out.Body, &syntax.Item{Name: item.Name, Value: value})
		case item.Name == "dynamic" && isDynamic:
			inner := outline(d.content, value)
			inner.Name = d.Labels[0]
			out.Body = append(out.Body, inner)
		default:
			out.Body = append(out.Body, outline(item, value))
		}
	}
	return out
}

// dynamicBlock starts a dynamic block whose iterator hides nothing that its content could name.
func (b *Body) dynamicBlock(d dynamic, over syntax.Expr) (*syntax.Item, *syntax.Var) {
	name := d.iterator
	for n := 2; slices.Contains(b.iterators, name) || b.Module.IsResourceType(name) || isRootName(name); n++ {
		name = d.iterator + strconv.Itoa(n)
	}
	out := &syntax.Item{Name: "dynamic", Labels: d.Labels, Comments: d.Comments, Closing: d.Closing}
	out.Body = append(out.Body, &syntax.Item{Name: "for_each", Value: over, View: syntax.Members, Comments: d.forEach.Comments})
	if name != d.Labels[0] {
		out.Body = append(out.Body, &syntax.Item{Name: "iterator", Value: &syntax.Name{Text: name}, Static: true})
	}
	return out, &syntax.Var{Name: name}
}

func isRootName(name string) bool {
	return slices.Contains([]string{"var", "local", "module", "data", "ephemeral", "path", "terraform", "tofu", "count", "each", "self"}, name)
}
