package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// claim is a value that no other job may have.
type claim struct {
	claimed
	at hcl.Range
}

type claimed struct{ label, value string }

func claimsOf(job Job, x *Expansion) []claim {
	app := hcl.Range{Filename: cmp.Or(job.App.Filename, "app.yaml")}
	var claims []claim
	if job.Out != "" {
		claims = append(claims, claim{claimed{"output folder", filepath.ToSlash(filepath.Join(job.Out, job.App.Environment))}, app})
	}
	for _, c := range x.result.Claims {
		at := c.Range
		if at.Filename != app.Filename {
			// The registry's line is the same for both sides of a clash.
			at = app
		}
		claims = append(claims, claim{claimed{c.Label, c.Value}, at})
	}
	return claims
}

// markTemplates finds the base apps that only hold what their environments
// share, as when production is an environment that changes nothing.
func markTemplates(outcomes []Outcome) {
	type inApp struct {
		file string
		claimed
	}
	taken := map[inApp]bool{}
	for _, o := range outcomes {
		if o.App.Environment != "" {
			for _, c := range o.claims {
				taken[inApp{o.App.Filename, c.claimed}] = true
			}
		}
	}
	for i := range outcomes {
		o := &outcomes[i]
		inherited := func(c claim) bool { return taken[inApp{o.App.Filename, c.claimed}] }
		if o.App.Environment != "" || !slices.ContainsFunc(o.claims, inherited) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(o.Out, hashFile)); os.IsNotExist(err) {
			*o = Outcome{Job: o.Job, Template: true}
		}
	}
}

// reportClashes gives each side of a clash an error that names another side.
func reportClashes(outcomes []Outcome) {
	type holder struct {
		*Outcome
		at hcl.Range
	}
	holders := map[claimed][]holder{}
	for i := range outcomes {
		o := &outcomes[i]
		for _, c := range o.claims {
			if have := holders[c.claimed]; len(have) == 0 || have[len(have)-1].Outcome != o {
				holders[c.claimed] = append(have, holder{o, c.at})
			}
		}
	}
	for i := range outcomes {
		o := &outcomes[i]
		for _, c := range o.claims {
			all := holders[c.claimed]
			if len(all) < 2 {
				continue
			}
			other := all[0]
			if other.Outcome == o {
				other = all[1]
			}
			others := other.describe(other.at)
			if len(all) > 2 {
				others += fmt.Sprintf(", and by %d more", len(all)-2)
			}
			o.Diags = append(o.Diags, &hcl.Diagnostic{
				Severity: hcl.DiagError, Summary: "Value is not unique", Subject: &c.at,
				Detail: fmt.Sprintf("The %s %q of %s is also used by %s. Change one of them: until then neither is written.",
					c.label, c.value, o.describe(hcl.Range{Filename: c.at.Filename}), others),
			})
		}
		o.claims = nil
	}
}

func (j Job) describe(at hcl.Range) string {
	text := at.Filename
	if at.Start.Line > 0 {
		text += fmt.Sprintf(" line %d", at.Start.Line)
	}
	if j.App.Environment != "" {
		text += " in environment " + j.App.Environment
	}
	return text
}
