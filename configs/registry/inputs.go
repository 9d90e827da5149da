package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/project"
)

// Inputs is one app in one environment, checked against the registry's schema.
// It is safe for concurrent use.
type Inputs struct {
	registry *Registry
	checker  schema.Checker
	project  *project.Project
	// overlays are the app's changes for all its environments.
	overlays            []yamldoc.Pair
	folder              Folder
	environment         environment
	app, constants, env *yamldoc.Node
	// setByApp has the path in app.yaml for each environment variable that the app sets.
	setByApp map[string]string
	taken    map[*schema.Collection][]schema.Item
	items    map[*Entry][]*Item
}

// Inputs checks an app against the schema. After errors in single fields it
// still returns Inputs, so that a walk can find the others in the same run.
// It is nil for an unknown environment, and after too many errors.
func (r *Registry) Inputs(a *App, s Settings) (*Inputs, hcl.Diagnostics) {
	a, renaming := r.withRenames(a, s.Elsewhere)
	chosen, d := r.chooseEnvironment(a, s)
	if d != nil {
		return nil, hcl.Diagnostics{d}
	}
	in := &Inputs{registry: r, project: s.Project, folder: s.Folder, overlays: a.environments, environment: chosen, checker: schema.Checker{KeyNoun: "field"}, items: map[*Entry][]*Item{}}
	in.checkApp(a, s.Elsewhere)
	diags := slices.Concat(renaming, r.checkSettings(a, s.Elsewhere), r.checkAgainstProject(a, s.Project), in.readVariables(s), in.readConstants(s.Constants), in.checkNames(a))
	for _, e := range r.Entries {
		diags = append(diags, in.takeItems(e)...)
	}
	diags = inOrder(a.base.Range.Filename, slices.Concat(in.checker.Diags, diags))
	in.Conceal(diags)
	if in.checker.Stopped() {
		// Lines that were not checked may hold secrets too.
		r.Conceal(diags)
		return nil, diags
	}
	return in, diags
}

// Conceal marks the diagnostics whose line in app.yaml holds a sensitive value,
// which may belong to another field than the one that is wrong.
func (in *Inputs) Conceal(diags hcl.Diagnostics) { in.checker.Conceal(diags) }

// Conceal marks all the diagnostics of ParseApp if app.yaml can hold a
// sensitive value, since in a file that does not parse any line may show one.
func (r *Registry) Conceal(diags hcl.Diagnostics) {
	if r.app.HasSensitive() {
		diag.HideSource(diags...)
	}
}

// ConsentLine is one member of an app's allow_destroy or forget.
type ConsentLine struct {
	Address string
	Range   hcl.Range
}

// Consent returns what the app's allow_destroy and forget name. A preview needs neither, and must leave nothing behind.
func (in *Inputs) Consent() (allowDestroy, forget []ConsentLine) {
	read := func(field string) (lines []ConsentLine) {
		if slices.Contains(in.registry.ownFields, field) && !in.IsPreview() {
			for _, n := range in.app.Get(field).Scalars() {
				lines = append(lines, ConsentLine{n.Text, n.Range})
			}
		}
		return lines
	}
	return read(allowDestroyField), read(forgetField)
}
