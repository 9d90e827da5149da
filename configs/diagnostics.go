package configs

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
)

// Secret is the Extra of a diagnostic whose source line may hold a sensitive
// value. Such a diagnostic is shown without a snippet.
type Secret struct{}

// Suggest returns a sentence, with a leading space, that offers the choice
// nearest to a mistyped name. It is empty if none is near.
func Suggest(given string, choices []string) string {
	best, nearest := "", min(3, (len(given)+1)/2)+1
	for _, choice := range choices {
		if max(len(given)-len(choice), len(choice)-len(given)) > nearest {
			continue
		}
		distance := levenshtein.Distance(strings.ToLower(given), strings.ToLower(choice), nil)
		if distance < nearest || distance == nearest && choice < best {
			best, nearest = choice, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", best)
}

// decoder collects the diagnostics of one job, which carries on after an error.
type decoder struct {
	diags hcl.Diagnostics
}

func (d *decoder) fail(at hcl.Range, summary, detail string) {
	diag := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail}
	if at != (hcl.Range{}) {
		diag.Subject = &at
	}
	d.diags = append(d.diags, diag)
}

// ok records diags, and reports whether they are free of errors.
func (d *decoder) ok(diags hcl.Diagnostics) bool {
	d.diags = append(d.diags, diags...)
	return !diags.HasErrors()
}

func (d *decoder) duplicate(kind, what string, first, second hcl.Range) {
	d.fail(second, "Duplicate "+kind, fmt.Sprintf("This repeats %s, at %s. Keep one of the two.", what, place(first)))
}

func place(r hcl.Range) string {
	return fmt.Sprintf("%s line %d", r.Filename, r.Start.Line)
}

func hideSource(diags hcl.Diagnostics) {
	for _, diag := range diags {
		diag.Extra = Secret{}
	}
}
