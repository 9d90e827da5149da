package binding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// Prefix is the word before a binding's colon.
type Prefix string

// The prefixes. Text has none, and Default only follows a bar.
const (
	Text     Prefix = ""
	YAML     Prefix = "yaml"
	Item     Prefix = "item"
	Env      Prefix = "env"
	Constant Prefix = "constant"
	Ref      Prefix = "ref"
	Output   Prefix = "output"
	Collect  Prefix = "collect"
	Const    Prefix = "const"
	List     Prefix = "list"
	Expr     Prefix = "expr"
	HCL      Prefix = "hcl"
	Default  Prefix = "default"
)

var prefixes = [...]Prefix{YAML, Item, Env, Constant, Ref, Output, Collect, Const, List, Expr, HCL}

// MaxDepth bounds bindings within bindings, fallbacks included.
const MaxDepth = 32

// Term is a parsed binding.
type Term struct {
	Prefix Prefix
	// Source is the term without its fallbacks, and Arg its part after the colon.
	Source, Arg yamldoc.Text
	// Else is the fallback, if any.
	Else *Term
	// Inner is the member of a List, or nil if Arg is a Terraform reference.
	Inner *Term
	// Holes are the bindings inside the Arg of an Expr or HCL.
	Holes []Hole
}

// Path returns the names in the Arg of a binding that looks something up.
func (t *Term) Path() []string { return strings.Split(t.Arg.S, ".") }

// Parse reads a binding. Anything without a known prefix is Text.
func Parse(text yamldoc.Text) (*Term, hcl.Diagnostics) {
	var p parser
	return p.term(text), p.diags
}

type parser struct {
	depth int
	diags hcl.Diagnostics
}

func (p *parser) fail(at yamldoc.Text, summary, detail string) {
	p.diags = append(p.diags, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: at.Range().Ptr()})
}

// PrefixOf returns the prefix that text starts with.
func PrefixOf(text string) Prefix {
	word, _, found := strings.Cut(text[:min(len(text), len("constant:"))], ":")
	if found && slices.Contains(prefixes[:], Prefix(word)) {
		return Prefix(word)
	}
	return Text
}

func (p *parser) term(text yamldoc.Text) *Term {
	t := &Term{Prefix: PrefixOf(text.S), Source: text, Arg: text}
	if p.depth++; p.depth > MaxDepth {
		p.fail(text, "Binding nested too deeply", fmt.Sprintf("Bindings and their fallbacks may be nested %d deep at most.", MaxDepth))
		t.Prefix = Text
	}
	defer func() { p.depth-- }()
	if t.Prefix != Text {
		t.Arg = text.From(len(t.Prefix) + 1)
	}
	switch t.Prefix {
	case Text, Const:
	case Expr, HCL:
		t.Holes = p.holes(t.Arg, t.Prefix == Expr)
	case List:
		if t.Arg = t.Arg.Trim(); PrefixOf(t.Arg.S) != Text {
			t.Inner = p.term(t.Arg)
		} else if near := Misspelt(t.Arg.S); near != Text {
			p.unknownPrefix(t.Arg, "")
		}
	default:
		p.path(t)
	}
	return t
}

// path reads the name and the fallbacks of a binding that looks something up.
func (p *parser) path(t *Term) {
	bar := strings.IndexByte(t.Source.S, '|')
	if bar >= 0 {
		rest := t.Source.From(bar + 1)
		t.Source = t.Source.Slice(0, bar)
		t.Else = p.fallback(rest.From(len(rest.S) - len(strings.TrimLeft(rest.S, " \t\n"))))
		if t.Prefix == Collect || t.Prefix == Output {
			p.fail(rest, "Invalid fallback", fmt.Sprintf("A %s: binding always has a value, so it takes no fallback.", t.Prefix))
		}
	}
	t.Source = t.Source.Trim()
	t.Arg = t.Source.From(len(t.Prefix) + 1).Trim()
	if slices.Contains(t.Path(), "") || strings.ContainsAny(t.Arg.S, " \t\n[]{}") {
		p.fail(t.Source, "Invalid binding", fmt.Sprintf(
			`After "%s:" comes a name, or names joined by dots. For anything more, use an hcl: binding.`, t.Prefix))
	}
}

func (p *parser) fallback(text yamldoc.Text) *Term {
	if strings.HasPrefix(text.S, "default:") {
		return &Term{Prefix: Default, Source: text, Arg: text.From(len("default:"))}
	}
	if PrefixOf(text.S) == Text {
		p.fail(text, "Invalid fallback", `After "|" comes "default:" and a value, or another binding.`+suggestion(text.S))
		return nil
	}
	return p.term(text)
}

func (p *parser) unknownPrefix(text yamldoc.Text, advice string) {
	p.diags = append(p.diags, UnknownPrefix(text, advice))
}
