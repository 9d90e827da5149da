package binding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// Suspect returns a diagnostic for Text that was probably meant as a binding,
// or nil. Text such as an ARN or a URL has a colon too, so it is an error only
// where the intent is plain, and a warning where it could be either.
func Suspect(text yamldoc.Text) *hcl.Diagnostic {
	const advice = ` If this is the value itself, put "const:" before it.`
	word, rest := leadingWord(text.S)
	if holes, _ := Holes(text); len(holes) > 0 {
		return &hcl.Diagnostic{
			Severity: hcl.DiagError,
			Summary:  "Binding in plain text",
			Detail:   `Without a prefix this is text, and its ${...} would stay as it is. Put "expr:" before it.` + advice,
			Subject:  text.Range().Ptr(),
		}
	}
	if word == "" {
		return nil
	}
	diag := UnknownPrefix(text, advice)
	if Misspelt(text.S) != Text || strings.Contains(rest, "|default:") {
		return diag
	}
	if strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz_.") == "" && word == strings.ToLower(word) {
		diag.Severity = hcl.DiagWarning
		return diag
	}
	return nil
}

// UnknownPrefix describes text that should have started with a prefix.
func UnknownPrefix(text yamldoc.Text, advice string) *hcl.Diagnostic {
	detail := "A binding starts with a prefix and a colon."
	if word, _ := leadingWord(text.S); word != "" {
		detail = fmt.Sprintf("There is no binding %q.", word+":")
	}
	hint := suggestion(text.S)
	if hint == "" {
		names := make([]string, len(prefixes))
		for i, prefix := range prefixes {
			names[i] = string(prefix)
		}
		hint = " The prefixes are " + strings.Join(names, ", ") + "."
	}
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Unknown binding prefix", Detail: detail + hint + advice, Subject: text.Range().Ptr()}
}

func suggestion(text string) string {
	near := Misspelt(text)
	if word, _ := leadingWord(text); near == Text && word != string(Default) && Near(word, string(Default)) {
		near = Default
	}
	if near == Text {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", near+":")
}

// Misspelt returns the prefix that text probably meant to start with, or Text.
func Misspelt(text string) Prefix {
	word, _ := leadingWord(text)
	word = strings.ToLower(word)
	switch word {
	case "":
		return Text
	case "app", "var", "vars", "field", "input":
		return YAML
	case "module", "entry":
		return Ref
	case "environment":
		return Env
	}
	if i := slices.IndexFunc(prefixes[:], func(p Prefix) bool { return Near(word, string(p)) }); i >= 0 {
		return prefixes[i]
	}
	return Text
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

// Near reports whether one slip of the hand, at most, turns a into b: a letter
// added, dropped or changed, or two exchanged.
func Near(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
