package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Form is what follows a prefix and its colon.
type Form uint8

// The forms.
const (
	// Literal is any text, as in const:a|b.
	Literal Form = iota
	// Path is names joined by dots, as in collect:tags.
	Path
	// PathWithFallback may go on with a bar and a fallback, as in yaml:a.b|default:1.
	PathWithFallback
	// Nested is another binding or any other text, as in list:yaml:a.
	Nested
	// Template is text in which every ${ starts a binding, as in expr:${yaml:name}-logs.
	Template
	// TemplateWithFallback may go on with a bar and a fallback, as in app_file:${item:policy}|omit.
	TemplateWithFallback
	// Code is HCL, in which a ${ may start a binding, as in hcl:${yaml:cpu} * 2.
	Code
)

// Default is the prefix of a Literal that can only be a fallback. Every Grammar has it.
const Default = "default"

// Omit is a whole fallback, and the Prefix of its Expr. Every Grammar has it.
const Omit = "omit"

// Rule is the syntax of one prefix.
type Rule struct {
	Prefix string
	Form   Form
	// Mistaken are words that people write when they mean this prefix.
	Mistaken []string
	// Idle says that the registry has nothing for the prefix to read. Text such as local:8080 then stays text.
	Idle bool
}

// Grammar is all the prefixes, in the order in which messages list them.
type Grammar []Rule

// IsBinding reports whether text starts with a prefix and a colon.
func (g Grammar) IsBinding(text string) bool {
	rule := g.rule(text)
	head, _, _ := strings.Cut(strings.TrimPrefix(text, rule.Prefix+":"), "|")
	return rule.Prefix != "" && (!rule.Idle || head != "" && isLowerPath(head))
}

func isLowerPath(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_.") == "" }

// rule returns the zero Rule for text that is no binding.
func (g Grammar) rule(text string) Rule {
	word, _, found := strings.Cut(text, ":")
	return lists.Find(g, func(r Rule) bool { return found && r.Prefix == word })
}

// CheckText returns a diagnostic for text that is no binding but was probably
// meant as one, or nil. Text such as an ARN or a URL has a colon too, so it is an
// error only where the intent is plain, and a warning where it could be either.
func (g Grammar) CheckText(text yamldoc.Text) *hcl.Diagnostic {
	const advice = ` If this is the value itself, put "const:" before it.`
	if holes, _ := g.Holes(text); len(holes) > 0 {
		return diag.Error(text.Range(), "Binding in plain text", `Without a prefix this is text, and its ${...} would stay as it is. Put "expr:" before it.`+advice)
	}
	switch word, rest := leadingWord(text.S); {
	case word == "":
	case g.meant(text.S) != "" || strings.Contains(rest, "|default:"):
		return g.unknownPrefix(text, advice)
	case isLowerPath(rest) && word == strings.ToLower(word):
		d := g.unknownPrefix(text, advice)
		d.Severity = hcl.DiagWarning
		return d
	}
	return nil
}

// unknownPrefix describes text that should have started with a prefix.
func (g Grammar) unknownPrefix(text yamldoc.Text, advice string) *hcl.Diagnostic {
	detail := "A binding starts with a prefix and a colon."
	if word, _ := leadingWord(text.S); word != "" {
		detail = fmt.Sprintf("There is no binding %q.", word+":")
	}
	prefixes := lists.Map(g, func(r Rule) string { return r.Prefix })
	hint := cmp.Or(g.suggest(text.S), " The prefixes are "+diag.Names(prefixes)+".")
	return diag.Error(text.Range(), "Unknown binding prefix", "%s%s%s", detail, hint, advice)
}

func (g Grammar) suggest(text string) string {
	prefix := g.meant(text)
	if word, _ := leadingWord(text); prefix == "" && word != Default && near(word, Default) {
		prefix = Default
	}
	switch {
	case prefix == "" && near(strings.ToLower(strings.TrimSpace(text)), Omit):
		return fmt.Sprintf(" Did you mean %q?", Omit)
	case prefix == "":
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", prefix+":")
}

// meant returns the prefix that text was probably meant to start with, or "".
func (g Grammar) meant(text string) string {
	word, _ := leadingWord(text)
	word = strings.ToLower(word)
	return lists.Find(g, func(r Rule) bool {
		return word != "" && !r.Idle && (near(word, r.Prefix) || slices.Contains(r.Mistaken, word))
	}).Prefix
}

// leadingWord splits text of the form word:rest, where rest starts with
// something that a binding's argument could.
func leadingWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, func(r rune) bool { return r != '_' && (r|' ' < 'a' || r|' ' > 'z') })
	if end <= 0 || end+1 == len(text) || text[end] != ':' || strings.IndexByte(" /", text[end+1]) >= 0 {
		return "", ""
	}
	return text[:end], text[end+1:]
}

// near reports whether at most one typo turns a into b: a letter
// added, dropped or changed, or two exchanged.
func near(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
