package inline

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
)

func (s *Source) rewriteItems(items []*configs.Item, resolve Resolver) {
	for _, item := range items {
		s.move(&item.Range)
		if !item.IsBlock() {
			item.Expr = s.resolved(item.Expr, resolve)
		}
		s.rewriteItems(item.Body, resolve)
		s.restoreComments(item.Comments)
		s.restoreComments(item.Closing)
	}
}

func (s *Source) resolved(expr hclsyntax.Expression, resolve Resolver) hclsyntax.Expression {
	s.free, s.resolve = map[*hcl.Traverser]bool{}, resolve
	for _, reference := range expr.Variables() {
		s.free[&reference[0]] = resolve != nil
	}
	return s.rewrite(expr)
}

// rewrite moves the ranges of an expression and fills its holes.
func (s *Source) rewrite(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return s.rewriteReference(e)
	case *hclsyntax.LiteralValueExpr:
		s.move(&e.SrcRange)
	case *hclsyntax.AnonSymbolExpr:
		s.move(&e.SrcRange)
	case *hclsyntax.ParenthesesExpr:
		s.move(&e.SrcRange)
		s.each(&e.Expression)
	case *hclsyntax.RelativeTraversalExpr:
		s.move(&e.SrcRange)
		s.moveTraversal(e.Traversal)
		s.each(&e.Source)
	case *hclsyntax.FunctionCallExpr:
		s.move(&e.NameRange, &e.OpenParenRange, &e.CloseParenRange)
		s.all(e.Args)
	case *hclsyntax.ConditionalExpr:
		s.move(&e.SrcRange)
		s.each(&e.Condition, &e.TrueResult, &e.FalseResult)
	case *hclsyntax.IndexExpr:
		s.move(&e.SrcRange, &e.OpenRange, &e.BracketRange)
		s.each(&e.Collection, &e.Key)
	case *hclsyntax.TupleConsExpr:
		s.move(&e.SrcRange, &e.OpenRange)
		s.all(e.Exprs)
	case *hclsyntax.ObjectConsExpr:
		s.move(&e.SrcRange, &e.OpenRange)
		for i := range e.Items {
			s.each(&e.Items[i].KeyExpr, &e.Items[i].ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		key := s.rewrite(e.Wrapped)
		e.ForceNonLiteral, e.Wrapped = e.ForceNonLiteral || key != e.Wrapped, key
	case *hclsyntax.ForExpr:
		s.move(&e.SrcRange, &e.OpenRange, &e.CloseRange)
		s.each(&e.CollExpr, &e.KeyExpr, &e.ValExpr, &e.CondExpr)
	case *hclsyntax.SplatExpr:
		s.move(&e.SrcRange, &e.MarkerRange)
		s.each(&e.Source, &e.Each)
	case *hclsyntax.BinaryOpExpr:
		s.move(&e.SrcRange)
		s.each(&e.LHS, &e.RHS)
	case *hclsyntax.UnaryOpExpr:
		s.move(&e.SrcRange, &e.SymbolRange)
		s.each(&e.Val)
	case *hclsyntax.TemplateExpr:
		s.move(&e.SrcRange)
		s.all(e.Parts)
	case *hclsyntax.TemplateJoinExpr:
		s.each(&e.Tuple)
	case *hclsyntax.TemplateWrapExpr:
		s.move(&e.SrcRange)
		s.each(&e.Wrapped)
	}
	return expr
}

func (s *Source) rewriteReference(e *hclsyntax.ScopeTraversalExpr) hclsyntax.Expression {
	s.move(&e.SrcRange)
	s.moveTraversal(e.Traversal)
	var head hclsyntax.Expression
	rest := e.Traversal[1:]
	if h := s.byName[e.Traversal.RootName()]; h != nil {
		head = h.fill(h.quoted)
	} else if s.free[&e.Traversal[0]] {
		head, rest = s.resolve(e.Traversal)
	}
	switch {
	case head == nil:
		return e
	case len(rest) == 0:
		return head
	}
	return &hclsyntax.RelativeTraversalExpr{Source: head, Traversal: rest, SrcRange: e.SrcRange}
}

func (s *Source) each(exprs ...*hclsyntax.Expression) {
	for _, expr := range exprs {
		*expr = s.rewrite(*expr)
	}
}

func (s *Source) all(exprs []hclsyntax.Expression) {
	for i := range exprs {
		s.each(&exprs[i])
	}
}

func (s *Source) move(ranges ...*hcl.Range) {
	for _, r := range ranges {
		*r = s.moved(*r)
	}
}

func (s *Source) moveTraversal(traversal hcl.Traversal) {
	for i, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			s.move(&step.SrcRange)
			traversal[i] = step
		case hcl.TraverseAttr:
			s.move(&step.SrcRange)
			traversal[i] = step
		case hcl.TraverseIndex:
			s.move(&step.SrcRange)
			traversal[i] = step
		}
	}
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
