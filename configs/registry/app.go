package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry/internal/aws"
)

// The fields of app.yaml that tfexpand itself knows.
const (
	nameField         = "name"
	teamField         = "team"
	environmentsField = "environments"
	allowDestroyField = "allow_destroy"
	forgetField       = "forget"
)

// maxEnvironments bounds the work of a run, which checks them all.
const maxEnvironments = 100

var environmentName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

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
	a := &App{base: doc.Without(environmentsField)}
	return a, append(diags, a.readEnvironments(doc.Get(environmentsField))...)
}

// Environments returns the names of the app's environments, in the file's order.
func (a *App) Environments() []string {
	return lists.Map(a.environments, func(env yamldoc.Pair) string { return env.Key.Text })
}

func (a *App) readEnvironments(n *yamldoc.Node) (diags hcl.Diagnostics) {
	const summary = "Invalid environment"
	switch {
	case !n.Absent() && n.Kind != yamldoc.Map:
		return diags.Append(diag.Error(n.Range, summary, `The value of environments must be a map from names to what differs, as in "staging: {region: eu-west-1}".`))
	case len(n.Members()) > maxEnvironments:
		return diags.Append(diag.Error(n.Range, "Too many environments", "An app may have %d environments at most.", maxEnvironments))
	}
	seen := map[string]*yamldoc.Node{}
	for _, env := range n.Members() {
		name := env.Key.Text
		first := seen[strings.ToLower(name)]
		switch {
		case !environmentName.MatchString(name):
			diags = diags.Append(diag.Error(env.Key.Range, summary,
				"An environment's name is also its folder's, so it has up to 64 letters (a to z), digits, hyphens and underscores, and starts with a letter or digit."))
		case first != nil:
			diags = diags.Append(diag.Error(env.Key.Range, summary,
				"On macOS and Windows %q would share a folder with %q, on line %d. Rename one of them.", name, first.Text, first.Range.Start.Line))
		case !env.Value.Absent() && env.Value.Kind != yamldoc.Map:
			diags = diags.Append(diag.Error(env.Value.Range, summary, "The environment %q must be a map of the fields that differ from the app's own.", name))
		default:
			seen[strings.ToLower(name)], a.environments = env.Key, append(a.environments, env)
		}
	}
	return diags
}

// The environment variables that app.yaml can set, besides those of the aws package.
const (
	serviceVariable     = "APP_SERVICE"
	environmentVariable = "APP_ENVIRONMENT"
)

func namesDeployment(variable string) bool {
	return variable == serviceVariable || variable == environmentVariable || aws.Lookup(variable).Name != ""
}

// environmentSchema describes the app with an environment laid over it.
func (r *Registry) environmentSchema() *schema.Field {
	merged := *r.app
	merged.Noun, merged.Attrs = "An environment", slices.Clone(r.app.Attrs)
	for _, v := range aws.Variables {
		if r.app.Lookup(v.Field) == nil {
			merged.Attrs = append(merged.Attrs, schema.Text(v.Field, "The environment's "+v.Noun+", in place of "+v.Name+"."))
		}
	}
	return &merged
}

// checkApp checks the app and all its environments, so that a mistake is found
// by any run, and keeps the chosen one. Only that one has to be complete.
func (in *Inputs) checkApp(a *App, chosen *yamldoc.Pair) {
	c, merged := &in.checker, in.registry.environmentSchema()
	c.Partial = chosen != nil
	c.Check(in.registry.app, a.base, "")
	in.app, in.taken, c.Partial = a.base, c.Items, true
	for _, env := range a.environments {
		if !env.Value.Absent() && (chosen == nil || env != *chosen) {
			c.Check(merged, c.Changes(schema.Set{merged}, a.base, env.Value), "")
		}
	}
	if c.Partial = false; chosen != nil {
		if in.app = in.registry.withoutImports(a.base); !chosen.Value.Absent() {
			in.app = c.Overlay(schema.Set{merged}, in.app, chosen.Value)
		}
		c.Check(merged, in.app, "")
		in.taken = c.Items
	}
}

// environment returns the environment of a name, or nil for the empty name.
func (a *App) environment(name string) (*yamldoc.Pair, *hcl.Diagnostic) {
	names := a.Environments()
	switch i := slices.Index(names, name); {
	case name == "":
		return nil, nil
	case i >= 0:
		return &a.environments[i], nil
	case len(names) == 0:
		return nil, diag.Error(diag.Nowhere, "Unknown environment", "%s has no environments. Add %q under \"environments:\", or leave out --env.", a.base.Range.Filename, name)
	}
	return nil, diag.Error(a.environments[0].Key.Range, "Unknown environment", "The app has no environment %q.%s", name, diag.SuggestOrList(name, names, "It has"))
}

// checkNames warns of an environment that has neither an account nor cloud names of its own.
// The unique rules would find such a clash too, but a registry may have none.
func (r *Registry) checkNames(a *App, env *yamldoc.Pair) hcl.Diagnostics {
	if env == nil || r.env.Lookup(environmentVariable) != nil {
		return nil
	}
	account := env.Value.Get(aws.Account.Field).Or("")
	alone := account != "" && !slices.ContainsFunc(a.environments, func(other yamldoc.Pair) bool {
		return other != *env && other.Value.Get(aws.Account.Field).Or("") == account
	})
	if alone {
		return nil
	}
	return hcl.Diagnostics{diag.Warning(env.Key.Range, "Environment has no names of its own",
		"The registry never reads env:%s, so %q gets the same cloud names as the rest of the app unless its fields change them.", environmentVariable, env.Key.Text)}
}

// withoutImports returns the app as an environment inherits it. An existing
// resource can be adopted by one state only.
func (r *Registry) withoutImports(app *yamldoc.Node) *yamldoc.Node {
	for _, e := range r.Entries {
		if e.Import.Type != "" {
			app = app.WithEach(e.collection.List, func(item *yamldoc.Node) *yamldoc.Node { return item.Without(schema.Import) })
		}
	}
	return app
}

const environmentNeeded = "Environment needed"

// NeedsEnvironment reports the error that the base app gets from a platform which can only generate environments.
func NeedsEnvironment(diags hcl.Diagnostics) bool {
	return slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Summary == environmentNeeded })
}
