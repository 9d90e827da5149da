package diag

import (
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

func TestSuggest(t *testing.T) {
	choices := []string{"versioning", "name", "id"}
	for given, want := range map[string]string{"versionning": "versioning", "NAME": "name", "nam": "name", "os": "", "colour": ""} {
		if want != "" {
			want = fmt.Sprintf(" Did you mean %q?", want)
		}
		if got := Suggest(given, choices); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestListKeepsEachDiagnosticOnce(t *testing.T) {
	var l List
	here := hcl.Range{Filename: "app.yaml", Start: hcl.Pos{Line: 3}}
	l.Warn(here, "Odd", "It is %d.", 1)
	l.Warn(here, "Odd", "It is %d.", 1)
	if l.Failed() || len(l.Diagnostics()) != 1 {
		t.Errorf("after one warning twice: %v", l.Diagnostics())
	}
	l.Fail(Nowhere, "Odd", "It is %d.", 1)
	if all := l.Diagnostics(); !l.Failed() || len(all) != 2 || all[1].Subject != nil {
		t.Errorf("after an error without a place: %v", all)
	}
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{
		"live/prod":    "live/prod",
		"HEAD~1":       "HEAD~1",
		"":             "''",
		"~x":           "'~x'",
		"my stack":     "'my stack'",
		"it's":         `'it'\''s'`,
		"a|b`c`>d":     "'a|b`c`>d'",
		`a.b["c"]`:     `'a.b["c"]'`,
		"origin/$(id)": "'origin/$(id)'",
	} {
		if got := ShellWord(text); got != want {
			t.Errorf("ShellWord(%q) = %s, want %s", text, got, want)
		}
	}
}
