package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// claim is a value that no other job may have.
type claim struct {
	claimed
	at hcl.Range
}

type claimed struct {
	label, value string
	// own marks a value of tfexpand's, not the registry's. Not even the
	// environments of one app can share it.
	own bool
}

func claimsOf(job Job, x *Expansion) []claim {
	app := hcl.Range{Filename: cmp.Or(job.App.Filename, "app.yaml")}
	var claims []claim
	if job.Out != "" {
		claims = append(claims, claim{claimed{"output folder", filepath.ToSlash(filepath.Join(job.Out, job.App.Environment)), true}, app})
	}
	for _, c := range x.result.Claims {
		at := c.Range
		if at.Filename != app.Filename {
			// The registry's line is the same for both sides of a clash.
			at = app
		}
		claims = append(claims, claim{claimed{c.Label, c.Value, false}, at})
	}
	if state := stateName(stateLocation(x.result.Backend)); state != "" {
		claims = append(claims, claim{claimed{"state key", state, true}, app})
	}
	return claims
}

// holder is a job that has a value, and where it gets it from.
type holder struct {
	*Outcome
	at hcl.Range
}

// reportClashes tells each side of a clash of another side.
func reportClashes(outcomes []Outcome) {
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
			if diag := o.clash(c, holders[c.claimed]); diag != nil {
				o.Diags = append(o.Diags, diag)
			}
		}
		o.claims = nil
	}
}

// clash is an error between apps. Between the environments of one app it is a
// warning, since they need not all be deployed, or deployed side by side.
func (o *Outcome) clash(c claim, all []holder) *hcl.Diagnostic {
	rival := slices.IndexFunc(all, func(h holder) bool { return h.Outcome != o && (c.own || h.App.Filename != o.App.Filename) })
	if rival < 0 && all[0].Outcome == o {
		return nil
	}
	mine := o.describe(hcl.Range{Filename: c.at.Filename})
	if rival >= 0 {
		others := all[rival].describe(all[rival].at)
		if len(all) > 2 {
			others += fmt.Sprintf(", and by %d more", len(all)-2)
		}
		return &hcl.Diagnostic{
			Severity: hcl.DiagError, Summary: "Value is not unique", Subject: &c.at,
			Detail: fmt.Sprintf("The %s %q of %s is also used by %s. Change one of them: until then neither is written.", c.label, c.value, mine, others),
		}
	}
	return &hcl.Diagnostic{
		Severity: hcl.DiagWarning, Summary: "Environment has no value of its own", Subject: &c.at,
		Detail: fmt.Sprintf("The %s %q of %s is also used by %s. If both are to be applied, give the environment its own under environments.%s.",
			c.label, c.value, mine, all[0].describe(all[0].at), o.App.Environment),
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
