package unique

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/nodes"
)

// Folder is an output folder of a run.
type Folder struct {
	At      output.Path
	AppFile string
	// Environment is empty for the base app, but not for an environment that has the base app's folder.
	Environment string
	// App is the same number for all the folders of one app.
	App int
	// Gone marks a folder whose app or environment no longer exists.
	Gone bool
	// CompareOnly marks a folder that the run is not for.
	CompareOnly bool

	claims []claim
}

// claim is a value that no other folder may have.
type claim struct {
	claimed
	at hcl.Range
}

type claimed struct {
	label, value string
	// scope, unless empty, is the app among whose folders alone the value must be unique.
	scope string
}

const stateLabel = "state"

// ClaimResult claims the values of a folder that has been expanded.
func (f *Folder) ClaimResult(result *nodes.Result, state backends.State) {
	app := hcl.Range{Filename: f.AppFile}
	f.ClaimState(state)
	f.claims = append(f.claims, claim{claimed{label: "output folder", value: f.At.String()}, app})
	for _, c := range result.Claims {
		at := c.Range
		if at.Filename != app.Filename {
			at = app // The registry's line is the same for both sides of a clash.
		}
		f.claims = append(f.claims, claim{claimed{label: c.Label, value: c.Value}, at})
	}
}

// ClaimRecorded claims the values in a folder's manifest.
func (f *Folder) ClaimRecorded(m *manifest.Manifest) {
	f.ClaimState(backends.State{Place: m.State})
	for _, instance := range m.Instances {
		for _, label := range lists.Keys(instance.CloudNames) {
			for _, name := range instance.CloudNames[label] {
				if instance.IsPresent() {
					f.claims = append(f.claims, claim{claimed{label: label, value: name}, hcl.Range{Filename: f.AppFile}})
				}
			}
		}
	}
}

// ClaimState claims a state. A backend that "terraform init" completes may differ
// between apps, so it clashes only if the registry writes it for two folders of one app.
func (f *Folder) ClaimState(state backends.State) {
	c := claim{claimed{label: stateLabel, value: state.Name(f.At.String())}, hcl.Range{Filename: f.AppFile}}
	switch {
	case state.IsComplete():
	case state.Generated && !state.HasUnknown():
		c.scope = f.AppFile
	default:
		return
	}
	f.claims = append(f.claims, c)
}

// holder is a folder that has a value, and where it gets it from.
type holder struct {
	*Folder
	at hcl.Range
}

// Check returns the errors of each folder. Every side of a clash gets one, unless it is Gone.
func Check(folders []*Folder) []hcl.Diagnostics {
	holders := map[claimed][]holder{}
	for _, f := range folders {
		for _, c := range f.claims {
			if have := holders[c.claimed]; len(have) == 0 || have[len(have)-1].Folder != f {
				holders[c.claimed] = append(have, holder{f, c.at})
			}
		}
	}
	diags := make([]hcl.Diagnostics, len(folders))
	for i, f := range folders {
		for _, c := range f.claims {
			if all := holders[c.claimed]; len(all) > 1 && !f.Gone {
				// Two folders with one state most often share all their names too.
				if diags[i] = append(diags[i], f.clash(c, all)); c.label == stateLabel {
					break
				}
			}
		}
	}
	return diags
}

func (f *Folder) clash(c claim, all []holder) *hcl.Diagnostic {
	rival := all[slices.IndexFunc(all, func(h holder) bool { return h.Folder != f })]
	others, mine := rival.describe(rival.at), f.describe(hcl.Range{Filename: c.at.Filename})
	if len(all) > 2 {
		others += fmt.Sprintf(", and by %d more", len(all)-2)
	}
	fix := "Change one of them: until then neither is written."
	switch environment := cmp.Or(f.At.Environment, rival.At.Environment); {
	case rival.Gone:
		fix = "If the app or the environment has moved, move that folder with it."
	case c.label == stateLabel && rival.App == f.App:
		fix = "Applying one would destroy the other's resources. Give each its own, as with ${env:APP_ENVIRONMENT|default:} in the registry's backend."
	case c.label == stateLabel:
		fix = "Applying one would destroy the other's resources. " + fix
	case rival.App == f.App:
		// Each side would say the same.
		if f.At.Environment == "" && !rival.CompareOnly {
			return rival.clash(claim{c.claimed, rival.at}, all)
		}
		fix = fmt.Sprintf("Give the environment its own under environments.%s. If the base app is never deployed, move the field from the top of the file into the environments.", environment)
	}
	return diag.Error(c.at, "Value is not unique", "The %s %q of %s is also used by %s. %s", c.label, c.value, mine, others, fix)
}

func (f *Folder) describe(at hcl.Range) string {
	if f.Gone {
		return f.At.String()
	}
	text := at.Filename
	if at.Start.Line > 0 {
		text = diag.Position(at)
	}
	if f.Environment != "" {
		text += " in environment " + f.Environment
	}
	return text
}
