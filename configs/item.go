package configs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Item is an argument or a block, with what is needed to write it out again.
type Item struct {
	// Name is the argument's name or the block's type.
	Name string
	// Expr is the argument's value, and nil for a block.
	Expr   hclsyntax.Expression
	Labels []string
	// Body is the block's content, in source order.
	Body []*Item

	// Comments are the whole comment lines above the item, then any on its
	// own line, each with its comment marker and without a line end.
	Comments []string
	// Closing are the comments between a block's last item and its brace.
	Closing []string
	// Gap reports a blank line above the item.
	Gap bool
	// JSON marks an argument of a JSON body that no schema has decoded, so an
	// object in it may be a block. Objects and arrays are constructor
	// expressions, and strings are templates.
	JSON bool

	// Range is the whole of an argument, or the header of a block.
	Range hcl.Range
}

// Find returns the first item of body with the given name, or nil.
func Find(body []*Item, name string) *Item {
	return lists.Find(body, func(item *Item) bool { return item.Name == name })
}

// IsBlock tells a block from an argument.
func (i *Item) IsBlock() bool { return i.Expr == nil }

// argument returns the block's argument of that name, or nil.
func (i *Item) argument(name string) *Item {
	return lists.Find(i.Body, func(item *Item) bool { return item.Name == name && !item.IsBlock() })
}

// blocks returns the nested blocks of one type.
func (i *Item) blocks(name string) []*Item {
	return lists.Filter(i.Body, func(item *Item) bool { return item.Name == name && item.IsBlock() })
}

// without returns a copy of the block, less the items that drop picks.
func (i *Item) without(drop func(*Item) bool) *Item {
	block := *i
	block.Body = slices.DeleteFunc(slices.Clone(i.Body), drop)
	return &block
}

// Items returns the content of a parsed body in source order, with its
// comments. The body's ranges index src.
func Items(src []byte, body *hclsyntax.Body) []*Item {
	var file Item
	readBody(src, body, &file, 0, len(src), true)
	return file.Body
}

// readBody fills parent from a body that lies between two offsets. The parser
// drops comments, but they are all that can stand between two items.
func readBody(src []byte, body *hclsyntax.Body, parent *Item, from, to int, top bool) {
	nodes := make([]hclsyntax.Node, 0, len(body.Attributes)+len(body.Blocks))
	for _, attr := range body.Attributes {
		nodes = append(nodes, attr)
	}
	for _, block := range body.Blocks {
		nodes = append(nodes, block)
	}
	slices.SortFunc(nodes, func(a, b hclsyntax.Node) int { return a.Range().Start.Byte - b.Range().Start.Byte })

	previous := parent
	for _, node := range nodes {
		before := readGap(between(src, from, node.Range().Start.Byte), !top || previous != parent, top)
		previous.Comments = append(previous.Comments, before.trailing...)
		item := &Item{Comments: before.leading, Gap: before.blank}
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			item.Name, item.Expr, item.Range = node.Name, node.Expr, node.SrcRange
			item.Comments = append(item.Comments, innerDirectives(between(src, node.SrcRange.Start.Byte, node.SrcRange.End.Byte))...)
		case *hclsyntax.Block:
			item.Name, item.Labels, item.Range = node.Type, node.Labels, node.DefRange()
			readBody(src, node.Body, item, node.OpenBraceRange.End.Byte, node.CloseBraceRange.Start.Byte, false)
		}
		parent.Body = append(parent.Body, item)
		previous, from = item, node.Range().End.Byte
	}
	rest := readGap(between(src, from, to), true, false)
	previous.Comments = append(previous.Comments, rest.trailing...)
	parent.Closing = rest.leading
}

func between(src []byte, from, to int) []byte {
	to = min(to, len(src))
	return src[min(from, to):to]
}

// gap is what stands between two items.
type gap struct {
	// trailing are the comments on the first item's last line.
	trailing, leading []string
	blank             bool
}

// readGap finds the comments in text. With afterItem set, text starts on an item's line.
// With banners set, a comment before a blank line is a section heading, and is dropped.
func readGap(text []byte, afterItem, banners bool) gap {
	var g gap
	emptyLine := !afterItem
	for len(text) > 0 {
		size := commentSize(text)
		switch {
		case size > 0 && afterItem:
			g.trailing = append(g.trailing, trimComment(text[:size]))
		case size > 0:
			g.leading, emptyLine = append(g.leading, trimComment(text[:size])), false
		case text[0] == '\n':
			if emptyLine && banners {
				g.leading = Directives(g.leading)
			}
			g.blank, emptyLine, afterItem = g.blank || emptyLine, true, false
		}
		text = text[max(size, 1):]
	}
	return g
}

// commentSize returns the length of the comment that text starts with, if any.
func commentSize(text []byte) int {
	switch {
	case text[0] == '#' || bytes.HasPrefix(text, []byte("//")):
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return len(line)
	case bytes.HasPrefix(text, []byte("/*")):
		if end := bytes.Index(text[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func trimComment(comment []byte) string {
	return strings.ReplaceAll(string(bytes.TrimSpace(comment)), "\r\n", "\n")
}

// innerDirectives finds the scanner directives inside an argument. Only the
// lexer can tell a comment from a string, so it runs where there may be one.
func innerDirectives(text []byte) []string {
	if !bytes.ContainsAny(text, "#/") || !isDirective(string(text)) {
		return nil
	}
	var comments []string
	tokens, _ := hclsyntax.LexConfig(slices.Concat(text, []byte("\n")), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, trimComment(token.Bytes))
		}
	}
	return Directives(comments)
}

// Directives returns the comments that a scanner reads, such as #tfsec:ignore:RULE.
func Directives(comments []string) []string {
	return lists.Filter(comments, isDirective)
}

func isDirective(comment string) bool {
	markers := [...]string{"tfsec:", "trivy:", "checkov:", "bridgecrew:", "cortex:", "tflint-", "nosemgrep", "kics-scan", "ts:skip", "NOSONAR"}
	return slices.ContainsFunc(markers[:], func(marker string) bool { return strings.Contains(comment, marker) })
}
