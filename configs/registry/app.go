package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
)

// The fields of app.yaml that tfexpand itself knows.
const (
	nameField         = "name"
	teamField         = "team"
	environmentsField = "environments"
	deployToField     = "deploy_to"
	allowDestroyField = "allow_destroy"
	forgetField       = "forget"
)

// App is a parsed app.yaml. It is safe for concurrent use.
type App struct {
	// base is the document less its environments, which are those with valid names.
	base         *yamldoc.Node
	environments []yamldoc.Pair
}

// ParseApp reads an app.yaml. Name is what diagnostics call the file. The App
// is nil if the errors leave nothing worth checking further.
func ParseApp(name string, src []byte) (*App, hcl.Diagnostics) {
	doc, diags := yamldoc.Parse(name, src)
	switch {
	case doc == nil:
		return nil, diags
	case doc.Absent():
		// A file that was cut short must not look like an app that needs nothing.
		return nil, append(diags, diag.Error(doc.Range, "Empty file", `%s has no fields. Start with "name: my-app", or run tfexpand init.`, name))
	case doc.Kind != yamldoc.Map:
		return nil, append(diags, diag.Error(doc.Range, "Invalid app file", `%s must be a map of fields, such as "name: my-app", with a space after each colon.`, name))
	}
	a, more := AppOf(doc)
	return a, append(diags, more...)
}

// AppOf reads an app from a map, which may be a part of another file.
func AppOf(doc *yamldoc.Node) (*App, hcl.Diagnostics) {
	a := &App{base: doc.Without(environmentsField)}
	return a, a.readEnvironments(doc.Get(environmentsField))
}

func (a *App) readEnvironments(n *yamldoc.Node) hcl.Diagnostics {
	const summary = "Invalid environment"
	var d diag.List
	if !n.Absent() && n.Kind != yamldoc.Map {
		d.Fail(n.Range, summary, `The value of environments must be a map from names to what differs, as in "staging: {replicas: 1}".`)
	}
	for _, env := range project.ValidEnvironments(&d, n) {
		if env.Value.Absent() || env.Value.Kind == yamldoc.Map {
			a.environments = append(a.environments, env)
		} else {
			d.Fail(env.Value.Range, summary, "The environment %q must be a map of the fields that differ from the app's own.", env.Key.Text)
		}
	}
	return d.Diagnostics()
}

// Environments returns the names of the environments that the app itself declares, in the file's order.
func (a *App) Environments() []string {
	return slices.DeleteFunc(lists.Map(a.environments, func(env yamldoc.Pair) string { return env.Key.Text }), project.IsPattern)
}

// overlay returns what the app has under the name of an environment. Both parts are nil if it has nothing.
func (a *App) overlay(name string) yamldoc.Pair {
	return lists.Find(a.environments, func(env yamldoc.Pair) bool { return env.Key.Text == name })
}
