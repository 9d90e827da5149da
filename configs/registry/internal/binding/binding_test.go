package binding

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

func located(s string) yamldoc.Text { return (&yamldoc.Node{Kind: yamldoc.Scalar, Text: s}).Located() }

func show(t *Term) string {
	text := string(t.Prefix) + "(" + t.Arg.S + ")"
	if t.Inner != nil {
		text = string(t.Prefix) + "(" + show(t.Inner) + ")"
	}
	for _, hole := range t.Holes {
		text += "{" + show(hole.Term) + "}"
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
	strings.Repeat("list:", MaxDepth+1):   "Binding nested too deeply",
	strings.Repeat("yaml:a|", MaxDepth+1): "Binding nested too deeply",
}

func TestParse(t *testing.T) {
	for text, want := range parsed {
		if term, diags := Parse(located(text)); len(diags) > 0 || show(term) != want {
			t.Errorf("%q: got %s %v, want %s", text, show(term), diags, want)
		}
	}
	for text, want := range refused {
		if _, diags := Parse(located(text)); len(diags) == 0 || diags[0].Summary != want {
			t.Errorf("%q: got %v, want %s", text, diags, want)
		}
	}
}

func TestSuspect(t *testing.T) {
	for want, texts := range map[hcl.DiagnosticSeverity][]string{
		hcl.DiagError:   {"yml:name", "Item:name", "var:x", "anything:a|default:b", "a-${yaml:b}"},
		hcl.DiagWarning: {"vault:db.password"},
		hcl.DiagInvalid: {"", "a: b", "nginx:1.27", "https://a", "arn:aws:s3:::b", "s3:GetObject", "12:30", "${aws:username}", "C:\\a"},
	} {
		for _, text := range texts {
			got := hcl.DiagInvalid
			if diag := Suspect(located(text)); diag != nil {
				got = diag.Severity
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
		if diag := Suspect(located(text)); diag != nil && diag.Subject == nil {
			t.Errorf("%v has no place", diag)
		}
		term, diags := Parse(located(text))
		if diags.HasErrors() {
			return
		}
		if term.Prefix == Text && term.Arg.S != text {
			t.Errorf("plain text became %q", term.Arg.S)
		}
		checkTerm(t, term)
	})
}

// checkTerm requires names that are not empty, and holes in order within their text.
func checkTerm(t *testing.T, term *Term) {
	if term == nil {
		return
	}
	if (term.Prefix == YAML || term.Prefix == Item) && term.Path()[0] == "" {
		t.Errorf("%q names nothing", term.Source.S)
	}
	end := 0
	for _, hole := range term.Holes {
		if text := term.Arg.S[hole.Start:hole.End]; hole.Start < end || !strings.HasPrefix(text, "${") || !strings.HasSuffix(text, "}") {
			t.Errorf("%q is no hole of %q", text, term.Arg.S)
		}
		end = hole.End
		checkTerm(t, hole.Term)
	}
	checkTerm(t, term.Inner)
	checkTerm(t, term.Else)
}
