package binding

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

var grammar = Grammar{
	{Prefix: "yaml", Form: PathWithFallback, Mistaken: []string{"var"}},
	{Prefix: "item", Form: PathWithFallback},
	{Prefix: "env", Form: PathWithFallback},
	{Prefix: "constant", Form: PathWithFallback},
	{Prefix: "ref", Form: PathWithFallback},
	{Prefix: "output", Form: Path},
	{Prefix: "const", Form: Literal},
	{Prefix: "list", Form: Nested},
	{Prefix: "expr", Form: Template},
	{Prefix: "hcl", Form: Code},
}

func located(s string) yamldoc.Text {
	return (&yamldoc.Node{Kind: yamldoc.Scalar, Text: s, Range: hcl.Range{Filename: "f"}}).Located()
}

func show(t *Expr) string {
	text := t.Prefix + "(" + t.Arg.S + ")"
	if t.Inner != nil {
		text = t.Prefix + "(" + show(t.Inner) + ")"
	}
	for _, hole := range t.Holes {
		text += "{" + show(hole.Expr) + "}"
	}
	if t.Else != nil {
		text += " else " + show(t.Else)
	}
	return text
}

var parsed = map[string]string{
	"text":                       "(text)",
	"arn:aws:iam::1:root":        "(arn:aws:iam::1:root)",
	"yaml:a.b":                   "yaml(a.b)",
	"yaml: a |\n item:b":         "yaml(a) else item(b)",
	"ref:a.b|default:x|y":        "ref(a.b) else default(x|y)",
	"const:a|default:b":          "const(a|default:b)",
	"constant:a":                 "constant(a)",
	"list:data.a.b.arn":          "list(data.a.b.arn)",
	"list:yaml:a|default:b":      "list(yaml(a) else default(b))",
	"expr:${env:A}/$${b}":        "expr(${env:A}/$${b}){env(A)}",
	"expr:${ yaml:a|default:{}}": "expr(${ yaml:a|default:{}}){yaml(a) else default({})}",
	`hcl:"${a}${yaml:b}" || c`:   `hcl("${a}${yaml:b}" || c){yaml(b)}`,
	`expr:${hcl:"}${yaml:a}"}`:   `expr(${hcl:"}${yaml:a}"}){hcl("}${yaml:a}"){yaml(a)}}`,
}

var refused = map[string]string{
	"yaml:":                               "Invalid binding",
	"yaml:a[0]":                           "Invalid binding",
	"yaml:a|b":                            "Invalid fallback",
	"yaml:a|":                             "Invalid fallback",
	"output:a|default:b":                  "Invalid fallback",
	"expr:${":                             "Invalid binding",
	"expr:${}":                            "Unknown binding prefix",
	"list:yml:a":                          "Unknown binding prefix",
	`hcl:"${itme:a}"`:                     "Unknown binding prefix",
	strings.Repeat("list:", maxDepth+1):   "Binding nested too deeply",
	strings.Repeat("yaml:a|", maxDepth+1): "Binding nested too deeply",
}

func TestParse(t *testing.T) {
	for text, want := range parsed {
		if e, diags := grammar.Parse(located(text)); len(diags) > 0 || show(e) != want {
			t.Errorf("%q: got %s %v, want %s", text, show(e), diags, want)
		}
	}
	for text, want := range refused {
		if _, diags := grammar.Parse(located(text)); len(diags) == 0 || diags[0].Summary != want {
			t.Errorf("%q: got %v, want %s", text, diags, want)
		}
	}
}

func TestCheckText(t *testing.T) {
	for want, texts := range map[hcl.DiagnosticSeverity][]string{
		hcl.DiagError:   {"yml:name", "Item:name", "var:x", "anything:a|default:b", "a-${yaml:b}"},
		hcl.DiagWarning: {"vault:db.password"},
		hcl.DiagInvalid: {"", "a: b", "nginx:1.27", "https://a", "arn:aws:s3:::b", "s3:GetObject", "12:30", "${aws:username}", "C:\\a"},
	} {
		for _, text := range texts {
			got := hcl.DiagInvalid
			if d := grammar.CheckText(located(text)); d != nil {
				got = d.Severity
			}
			if got != want {
				t.Errorf("%q: got severity %v, want %v", text, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, texts := range []map[string]string{parsed, refused} {
		for text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d := grammar.CheckText(located(text)); d != nil && d.Subject == nil {
			t.Errorf("%v has no place", d)
		}
		e, diags := grammar.Parse(located(text))
		if diags.HasErrors() {
			return
		}
		if e.Prefix == "" && e.Arg.S != text {
			t.Errorf("plain text became %q", e.Arg.S)
		}
		checkExpr(t, e)
	})
}

// checkExpr requires names that are not empty, and holes in order within their text.
func checkExpr(t *testing.T, e *Expr) {
	if e == nil {
		return
	}
	if (e.Prefix == "yaml" || e.Prefix == "item") && e.Path()[0] == "" {
		t.Errorf("%q names nothing", e.Source.S)
	}
	end := 0
	for _, hole := range e.Holes {
		if text := e.Arg.S[hole.Start:hole.End]; hole.Start < end || !strings.HasPrefix(text, "${") || !strings.HasSuffix(text, "}") {
			t.Errorf("%q is no hole of %q", text, e.Arg.S)
		}
		end = hole.End
		checkExpr(t, hole.Expr)
	}
	checkExpr(t, e.Inner)
	checkExpr(t, e.Else)
}
