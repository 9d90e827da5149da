package binding

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// maxDepth bounds bindings within bindings, fallbacks included.
const maxDepth = 32

// Expr is a parsed binding.
type Expr struct {
	// Prefix is empty for text that is no binding.
	Prefix string
	// Source is the binding without its fallbacks, and Arg its part after the colon.
	Source, Arg yamldoc.Text
	// Else is the fallback, if any.
	Else *Expr
	// Inner is a Nested Arg, or nil if that is no binding.
	Inner *Expr
	// Holes are the bindings inside a Template or Code.
	Holes []Hole
}

// Path returns the names in an Arg that is a path.
func (e *Expr) Path() []string { return strings.Split(e.Arg.S, ".") }

// Parse reads a binding.
func (g Grammar) Parse(text yamldoc.Text) (*Expr, hcl.Diagnostics) {
	p := parser{Grammar: g}
	e := p.expr(text)
	return e, p.Diagnostics()
}

type parser struct {
	Grammar
	diag.List
	depth int
}

func (p *parser) expr(text yamldoc.Text) *Expr {
	rule, e := p.rule(text.S), &Expr{Source: text, Arg: text}
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.Fail(text.Range(), "Binding nested too deeply", "Bindings and their fallbacks may be nested %d deep at most.", maxDepth)
		return e
	}
	if rule.Prefix != "" {
		e.Prefix, e.Arg = rule.Prefix, text.From(len(rule.Prefix)+1)
	}
	switch rule.Form {
	case Literal:
	case Template, Code:
		e.Holes = p.holes(e.Arg, rule.Form)
	case TemplateWithFallback:
		p.cutFallback(e, barOutsideHoles(e.Source.S))
		e.Holes = p.holes(e.Arg, Template)
	case Nested:
		if e.Arg = e.Arg.Trim(); p.IsBinding(e.Arg.S) {
			e.Inner = p.expr(e.Arg)
		} else if p.meant(e.Arg.S) != "" {
			p.Add(p.unknownPrefix(e.Arg, ""))
		}
	case Path, PathWithFallback:
		p.path(e, rule.Form)
	}
	return e
}

// cutFallback parses what follows the bar at an offset, which is negative if there is none.
func (p *parser) cutFallback(e *Expr, bar int) {
	if bar >= 0 {
		rest := e.Source.From(bar + 1)
		e.Source = e.Source.Slice(0, bar)
		e.Else = p.fallback(rest.From(len(rest.S) - len(strings.TrimLeft(rest.S, " \t\n"))))
	}
	e.Source = e.Source.Trim()
	e.Arg = e.Source.From(len(e.Prefix) + 1).Trim()
}

func barOutsideHoles(text string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '|' {
			return i
		}
		if inner, found := strings.CutPrefix(text[i:], "${"); found {
			i += len("${") + closing(inner, strings.HasPrefix(strings.TrimSpace(inner), "hcl:"))
		}
	}
	return -1
}

func (p *parser) path(e *Expr, form Form) {
	bar, whole := strings.IndexByte(e.Source.S, '|'), e.Source
	if p.cutFallback(e, bar); bar >= 0 && form != PathWithFallback {
		p.Fail(whole.From(bar+1).Range(), "Invalid fallback", "A %s: binding always has a value, so it takes no fallback.", e.Prefix)
	}
	if slices.Contains(e.Path(), "") || strings.ContainsAny(e.Arg.S, " \t\n[]{}") {
		p.Fail(e.Source.Range(), "Invalid binding", `After "%s:" comes a name, or names joined by dots. For anything more, use an hcl: binding.`, e.Prefix)
	}
}

func (p *parser) fallback(text yamldoc.Text) *Expr {
	if strings.HasPrefix(text.S, Default+":") {
		return &Expr{Prefix: Default, Source: text, Arg: text.From(len(Default + ":"))}
	}
	if text.Trim().S == Omit {
		return &Expr{Prefix: Omit, Source: text.Trim()}
	}
	if !p.IsBinding(text.S) {
		p.Fail(text.Range(), "Invalid fallback", `After "|" comes another binding or, at the end, "omit" or "default:" and a value.%s`, p.suggest(text.S))
		return nil
	}
	return p.expr(text)
}

// Hole is a ${binding} in a longer text, from byte Start up to End.
type Hole struct {
	Start, End int
	Expr       *Expr
}

// Holes finds the bindings in HCL text. Other interpolations are HCL's own.
func (g Grammar) Holes(text yamldoc.Text) ([]Hole, hcl.Diagnostics) {
	p := parser{Grammar: g}
	holes := p.holes(text, Code)
	return holes, p.Diagnostics()
}

// holes finds the bindings in a Template or in Code.
func (p *parser) holes(text yamldoc.Text, form Form) []Hole {
	var holes []Hole
	for at := 0; ; {
		next := strings.Index(text.S[at:], "${")
		if next < 0 {
			return holes
		}
		start := at + next
		at = start + len("${")
		inner := text.From(at)
		inner = inner.From(len(inner.S) - len(strings.TrimLeft(inner.S, " ")))
		rule := p.rule(inner.S)
		if start > 0 && text.S[start-1] == '$' || rule.Prefix == "" && form == Code && p.meant(inner.S) == "" {
			continue
		}
		length := closing(inner.S, rule.Form == Code)
		if length < 0 {
			p.Fail(text.Slice(start, at).Range(), "Invalid binding", `This "${" has no closing brace. To write the characters themselves, use "$${".`)
			return holes
		}
		at = len(text.S) - len(inner.S) + length + 1
		if inner = inner.Slice(0, length).Trim(); rule.Prefix == "" {
			p.Add(p.unknownPrefix(inner, ` To write "${" as text, use "$${".`))
			continue
		}
		holes = append(holes, Hole{Start: start, End: at, Expr: p.expr(inner)})
	}
}

// closing returns the offset of the brace that ends a hole, or -1. In code,
// braces between quotes do not count.
func closing(text string, code bool) int {
	open := []byte{'{'}
	for i := 0; i < len(text); i++ {
		switch c, quoted := text[i], open[len(open)-1] == '"'; {
		case quoted && c == '\\', quoted && strings.HasPrefix(text[i:], "$$"):
			i++
		case quoted && strings.HasPrefix(text[i:], "${"):
			open, i = append(open, '{'), i+1
		case quoted && c == '"', !quoted && c == '}':
			if open = open[:len(open)-1]; len(open) == 0 {
				return i
			}
		case !quoted && (c == '{' || code && c == '"'):
			open = append(open, c)
		}
	}
	return -1
}
