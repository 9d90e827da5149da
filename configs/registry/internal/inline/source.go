package inline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// scratch is the file name of ranges that have not been moved to the YAML file yet.
const scratch = "\x00inline"

// Source is HCL put together from parts of a scalar and text of our own.
type Source struct {
	text yamldoc.Text
	code []byte
	// origins has, for each byte of code, the bytes of text that it stands for.
	origins []span
	holes   []*hole
	byName  map[string]*hole
}

type span struct{ from, to int }

type hole struct {
	// start and end are offsets in code.
	start, end int
	quoted     bool
	fill       func(quoted bool) hclsyntax.Expression
}

// New returns an empty Source for parts of text.
func New(text yamldoc.Text) *Source { return &Source{text: text, byName: map[string]*hole{}} }

// Copy adds the bytes of the text from i up to j.
func (s *Source) Copy(i, j int) *Source {
	s.code = append(s.code, s.text.S[i:j]...)
	for ; i < j; i++ {
		s.origins = append(s.origins, span{i, i + 1})
	}
	return s
}

// Replace adds code that stands for the bytes of the text from i up to j.
func (s *Source) Replace(i, j int, code string) *Source {
	s.code = append(s.code, code...)
	for range len(code) {
		s.origins = append(s.origins, span{i, j})
	}
	return s
}

// Hole adds a placeholder for the bytes from i up to j. After parsing, fill gives its
// expression, and is told whether it is inside a string. It is not called for a hole in a comment.
func (s *Source) Hole(i, j int, fill func(quoted bool) hclsyntax.Expression) {
	h, name := &hole{start: len(s.code), fill: fill}, fmt.Sprintf("__hole_%d__", len(s.holes))
	s.Replace(i, j, "${"+name+"}")
	h.end, s.holes, s.byName[name] = len(s.code), append(s.holes, h), h
}

// Resolver sees each reference that is neither a hole nor to a for variable. It
// returns an expression to replace the first steps, and the steps that remain. A nil head keeps the reference.
type Resolver func(hcl.Traversal) (head hclsyntax.Expression, rest hcl.Traversal)

// Expression parses the source as one expression, which may span lines. The
// Resolver may be nil.
func (s *Source) Expression(resolve Resolver) (hclsyntax.Expression, hcl.Diagnostics) {
	expr, diags := syntax.Expression(s.finish(), scratch, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, syntax.Rewriter{Move: s.moved}.Diagnostics(diags)
	}
	return s.resolved(expr, resolve), nil
}

// Body parses the source as arguments and blocks.
func (s *Source) Body(resolve Resolver) ([]*configs.Item, hcl.Diagnostics) {
	body, diags := syntax.Config(s.finish(), scratch, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, syntax.Rewriter{Move: s.moved}.Diagnostics(diags)
	}
	items := configs.Items(s.code, body)
	s.rewriteItems(items, resolve)
	return items, nil
}

// finish returns the code. The lexer says which holes are inside strings, and
// the others lose their ${ and }.
func (s *Source) finish() []byte {
	// A heredoc needs a line end after its marker.
	s.Replace(len(s.text.S), len(s.text.S), "\n")
	if len(s.holes) == 0 {
		return s.code
	}
	tokens, _ := hclsyntax.LexConfig(s.code, scratch, hcl.InitialPos) // the parser reports what is wrong with them
	for _, h := range s.holes {
		i, _ := slices.BinarySearchFunc(tokens, h.start, func(t hclsyntax.Token, at int) int { return t.Range.End.Byte - 1 - at })
		if h.quoted = i < len(tokens) && tokens[i].Type == hclsyntax.TokenTemplateInterp; !h.quoted {
			s.code[h.start], s.code[h.start+1], s.code[h.end-1] = ' ', ' ', ' '
		}
	}
	return s.code
}

// moved returns the range in the YAML file of a range in the code.
func (s *Source) moved(r hcl.Range) hcl.Range {
	if r.Filename != scratch {
		return r
	}
	last := len(s.origins) - 1
	// What is at the very end is shown on the last line that has something.
	end := len(strings.TrimRight(s.text.S, " \n"))
	from := min(s.origins[min(r.Start.Byte, last)].from, max(end-1, 0))
	to := min(s.origins[min(max(r.End.Byte-1, 0), last)].to, end)
	return s.text.Slice(from, max(from, to)).Range()
}

func (s *Source) rewriteItems(items []*configs.Item, resolve Resolver) {
	for _, item := range items {
		item.Range = s.moved(item.Range)
		if !item.IsBlock() {
			item.Expr = s.resolved(item.Expr, resolve)
		}
		s.rewriteItems(item.Body, resolve)
		s.restoreComments(item.Comments)
		s.restoreComments(item.Closing)
	}
}

// resolved moves the ranges of an expression to the YAML file, and replaces its holes and references.
func (s *Source) resolved(expr hclsyntax.Expression, resolve Resolver) hclsyntax.Expression {
	// The references that no for expression declares, each by its first step.
	free := map[*hcl.Traverser]bool{}
	for _, reference := range expr.Variables() {
		free[&reference[0]] = true
	}
	return syntax.Rewriter{Move: s.moved, Replace: func(e *hclsyntax.ScopeTraversalExpr) hclsyntax.Expression {
		var head hclsyntax.Expression
		rest := e.Traversal[1:]
		if h := s.byName[e.Traversal.RootName()]; h != nil {
			head = h.fill(h.quoted)
		} else if resolve != nil && free[&e.Traversal[0]] {
			head, rest = resolve(e.Traversal)
		}
		switch {
		case head == nil:
			return e
		case len(rest) == 0:
			return head
		}
		return &hclsyntax.RelativeTraversalExpr{Source: head, Traversal: rest, SrcRange: e.SrcRange}
	}}.Expression(expr)
}

// restoreComments puts back the text of holes that turned out to be in comments.
func (s *Source) restoreComments(comments []string) {
	for i := range comments {
		for _, h := range s.holes {
			origin := s.origins[h.start]
			typed, name := s.text.S[origin.from:origin.to], string(s.code[h.start:h.end])
			comments[i] = strings.Replace(comments[i], name, typed, 1)
			// A comment loses the white space at its end.
			comments[i] = strings.Replace(comments[i], strings.TrimRight(name, " "), typed, 1)
		}
	}
}
