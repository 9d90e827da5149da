package registry

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
)

// The environment variables that app.yaml and tfexpand.yaml set, besides those of the aws package.
const (
	serviceVariable     = "APP_SERVICE"
	environmentVariable = "APP_ENVIRONMENT"
	previewVariable     = "APP_PREVIEW"
)

func namesDeployment(variable string) bool {
	return variable == serviceVariable || variable == environmentVariable || variable == previewVariable || aws.Lookup(variable).Name != ""
}

// environment is the one that a run is for. The zero value is the base app.
type environment struct {
	// name stands where the environment is declared.
	name *yamldoc.Node
	// overlays are the app's own changes. A preview may have two, of which the later wins.
	overlays []*yamldoc.Node
	// shared is nil unless tfexpand.yaml declares the environment.
	shared *project.Environment
}

// isBase reports whether it has the state and the cloud names of the base app.
func (e environment) isBase() bool { return e.name == nil || e.shared != nil && e.shared.Base }

// setting returns the environment's account or region, or nil.
func (e environment) setting(field string) *yamldoc.Node {
	n := e.shared.Setting(field)
	for _, overlay := range slices.Backward(e.overlays) {
		n = cmp.Or(n, overlay.Get(field))
	}
	return n
}

// chooseEnvironment finds the environment that the settings name.
func (r *Registry) chooseEnvironment(a *App, s Settings) (environment, *hcl.Diagnostic) {
	if len(s.Project.Declared()) > 0 {
		return r.sharedEnvironment(a, s.Project, s.Environment)
	}
	switch own, names := a.overlay(s.Environment), a.Environments(); {
	case s.Environment == "":
		return environment{}, nil
	case slices.Contains(names, s.Environment):
		return environment{name: own.Key, overlays: own.Value.Maps()}, nil
	case len(names) == 0:
		return environment{}, diag.Error(diag.Nowhere, "Unknown environment",
			"%s has no environments. Add %q under \"environments:\", or leave out --env.", a.base.Range.Filename, s.Environment)
	default:
		return environment{}, diag.Error(a.environments[0].Key.Range, "Unknown environment",
			"The app has no environment %q.%s", s.Environment, diag.SuggestOrList(s.Environment, names, "It has"))
	}
}

func (r *Registry) sharedEnvironment(a *App, p *project.Project, name string) (environment, *hcl.Diagnostic) {
	shared, first := p.Environment(name), p.Declared()[0]
	switch {
	case name == "":
		return environment{}, diag.Error(first.Range, "Which environment?", "This run is for one output folder, and no environment is the base. Name one with --env.")
	case shared == nil:
		return environment{}, p.Unknown(name, first.Range)
	case !r.Deploys(a, p, shared):
		return environment{}, diag.Error(a.base.Get(deployToField).Range, "Unknown environment", "The app is not deployed to %q. Add that to %s, or choose another with --env.", name, deployToField)
	}
	return environment{
		name:     &yamldoc.Node{Kind: yamldoc.Scalar, Text: name, Range: shared.Range},
		overlays: lists.FlatMap(shared.Keys(), func(key string) []*yamldoc.Node { return a.overlay(key).Value.Maps() }),
		shared:   shared,
	}, nil
}

// Deploys reports whether an app's deploy_to lets it into one of the project's environments.
// A list with a mistake leaves none out, so that expanding any of them reports it.
func (r *Registry) Deploys(a *App, p *project.Project, e *project.Environment) bool {
	listed := r.deployTo(a).Scalars()
	return len(listed) == 0 || slices.ContainsFunc(listed, func(n *yamldoc.Node) bool {
		return slices.Contains(e.Keys(), n.Text) || declaredAs(p, n.Text) == nil
	})
}

// deployTo is nil if the app has no such list, or the registry has its own use for the key.
func (r *Registry) deployTo(a *App) *yamldoc.Node {
	if !slices.Contains(r.ownFields, deployToField) {
		return nil
	}
	return a.base.Get(deployToField)
}

func declaredAs(p *project.Project, key string) *project.Environment {
	return lists.Find(p.Declared(), func(e *project.Environment) bool { return e.Key == key })
}

// checkAgainstProject reports what an app says about environments that is for tfexpand.yaml to say.
func (r *Registry) checkAgainstProject(a *App, p *project.Project) hcl.Diagnostics {
	var d diag.List
	listed := r.deployTo(a)
	if len(p.Declared()) == 0 {
		if !listed.Absent() {
			d.Fail(listed.Range, "No environments to choose from", "%s chooses among the environments of %s, and there are none. Declare them there, or delete this key.", deployToField, project.FileName)
		}
		for _, env := range a.environments {
			if project.IsPattern(env.Key.Text) {
				d.Fail(env.Key.Range, "Invalid environment", "A name with * stands for previews. Declare it under \"environments:\" in %s first.", project.FileName)
			}
		}
		return d.Diagnostics()
	}
	// Either could mean no environment, or all.
	if listed.Is(yamldoc.Null) && listed.Text == "" || listed.Is(yamldoc.List) && len(listed.Items) == 0 {
		d.Fail(listed.Range, "No environment is listed", "List the environments that the app is deployed to, or delete %s to deploy it to all.", deployToField)
	}
	for _, n := range listed.Scalars() {
		if declaredAs(p, n.Text) == nil {
			d.Add(p.Unknown(n.Text, n.Range))
		}
	}
	for _, env := range a.environments {
		shared := declaredAs(p, env.Key.Text)
		if shared == nil {
			d.Add(p.Unknown(env.Key.Text, env.Key.Range))
			continue
		}
		for _, v := range r.settings() {
			if own := env.Value.Get(v.Field); own != nil && r.app.Lookup(v.Field) == nil && own.Or("") != shared.Setting(v.Field).Or("") {
				d.Fail(own.Range, "Set for all apps", "The %s of %q is for %s to set, on line %d. Set it there, and delete it here.", v.Noun, shared.Key, p.File, shared.Range.Start.Line)
			}
		}
	}
	return d.Diagnostics()
}

// environmentSchema describes the app with an environment laid over it.
func (r *Registry) environmentSchema() *schema.Field {
	merged := *r.app
	merged.Noun = "An environment"
	merged.Attrs = lists.Filter(r.app.Attrs, func(f *schema.Field) bool { return f.Name != deployToField || !slices.Contains(r.ownFields, f.Name) })
	for _, v := range r.settings() {
		if r.app.Lookup(v.Field) == nil {
			merged.Attrs = append(merged.Attrs, schema.Text(v.Field, "The environment's "+v.Noun+", in place of "+v.Name+"."))
		}
	}
	return &merged
}

// settings returns the variables that an environment can set, as far as the registry reads them.
func (r *Registry) settings() []aws.Variable {
	return lists.Filter(aws.Variables, func(v aws.Variable) bool { return r.env.Lookup(v.Name) != nil })
}

func (r *Registry) unreadSettings() []aws.Variable {
	return lists.Filter(aws.Variables, func(v aws.Variable) bool { return r.env.Lookup(v.Name) == nil && r.app.Lookup(v.Field) == nil })
}

// checkSettings refuses an account or a region that would change nothing, so that nobody believes that the app is deployed there.
func (r *Registry) checkSettings(a *App, elsewhere []string) (diags hcl.Diagnostics) {
	for _, env := range a.environments {
		for _, v := range r.unreadSettings() {
			if n := env.Value.Get(v.Field); !n.Absent() && !slices.Contains(elsewhere, env.Key.Text) {
				diags = append(diags, diag.Error(n.Range, "Setting has no effect",
					"This platform does not read an environment's %s, so %q would be deployed where the others are. Delete the key, or have the registry read yaml:%[1]s.", v.Field, env.Key.Text))
			}
		}
	}
	return diags
}

// Settings returns the keys of an environment, such as its region, that have an effect on this platform.
func (r *Registry) Settings() []string {
	return lists.Map(r.settings(), func(v aws.Variable) string { return v.Field })
}

// checkApp checks the app and its environments, so that a mistake is found by any run, and keeps the chosen
// one. Only that one has to be complete. It leaves out the environments whose fields are another platform's.
func (in *Inputs) checkApp(a *App, elsewhere []string) {
	r, c, chosen := in.registry, &in.checker, in.environment
	merged := r.environmentSchema()
	for _, v := range r.unreadSettings() {
		merged.Attr(v.Field).Ignored = true // checkSettings says more than that it is unknown.
	}
	c.Partial = chosen.name != nil
	c.Check(r.app, a.base, "")
	in.app, in.taken, c.Partial = a.base, c.Items, true
	for _, env := range a.environments {
		if !env.Value.Absent() && !slices.Contains(chosen.overlays, env.Value) && !slices.Contains(elsewhere, env.Key.Text) {
			c.Check(merged, c.Changes(schema.Set{merged}, in.beneath(a, merged, env.Key.Text), env.Value), "")
		}
	}
	c.Partial = false
	if chosen.name == nil {
		return
	}
	if r.deployTo(a) != nil {
		in.app = in.app.Without(deployToField)
	}
	if !chosen.isBase() {
		in.app = r.withoutImports(in.app)
	}
	for _, overlay := range chosen.overlays {
		in.app = c.Overlay(schema.Set{merged}, in.app, overlay)
	}
	if in.IsPreview() {
		in.app = r.withoutImports(in.app)
	}
	c.Check(merged, in.app, "")
	in.taken = c.Items
}

// beneath returns what the overlay of an environment is laid on: the base app or, for previews, the environment that they are like.
func (in *Inputs) beneath(a *App, merged *schema.Field, key string) *yamldoc.Node {
	if e := declaredAs(in.project, key); e != nil && e.Like != nil && !a.overlay(e.Like.Key).Value.Absent() {
		return in.checker.Overlay(schema.Set{merged}, a.base, a.overlay(e.Like.Key).Value)
	}
	return a.base
}

// IsPreview reports an environment whose data is disposable.
func (in *Inputs) IsPreview() bool { return in.environment.shared.IsPreview() }

// checkNames warns of an environment that has neither an account, constants nor cloud names of its own.
// The unique rules would find such a clash too, but a registry may have none.
func (in *Inputs) checkNames(a *App) hcl.Diagnostics {
	env := in.environment
	if env.isBase() || in.registry.env.Lookup(environmentVariable) != nil {
		return nil
	}
	accounts := lists.Map(a.environments, func(other yamldoc.Pair) string { return other.Value.Get(aws.Account.Field).Or("") })
	if env.shared != nil {
		lasting := lists.Filter(in.project.Declared(), func(e *project.Environment) bool { return !e.IsPreview() })
		accounts = lists.Map(lasting, func(e *project.Environment) string { return e.Setting(aws.Account.Field).Or("") })
	}
	account := env.setting(aws.Account.Field).Or("")
	alone := account != "" && len(lists.Without(accounts, account)) == len(accounts)-1
	if !in.IsPreview() && (alone || env.shared != nil && (len(accounts) == 1 || env.shared.Setting("set") != nil)) {
		return nil
	}
	return hcl.Diagnostics{diag.Warning(env.name.Range, "Environment has no names of its own",
		"The registry never reads env:%s, so %q gets the same cloud names as the rest of the app unless its fields change them.", environmentVariable, env.name.Text)}
}

// withoutImports returns the app as an environment inherits it. An existing
// resource can be adopted by one state only.
func (r *Registry) withoutImports(app *yamldoc.Node) *yamldoc.Node {
	for _, e := range r.Entries {
		if e.Imports() {
			app = inEachItem(app, e.collection.List, func(item *yamldoc.Node) *yamldoc.Node { return item.Without(schema.Import) })
		}
	}
	return app
}

const environmentNeeded = "Environment needed"

// NeedsEnvironment reports the error that the base app gets from a platform which can only generate environments.
func NeedsEnvironment(diags hcl.Diagnostics) bool {
	return slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Summary == environmentNeeded })
}

// inEachItem returns a copy in which the items of the lists at a path have been changed. With no path, it changes the node itself.
func inEachItem(n *yamldoc.Node, list schema.Path, change func(*yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	if len(list) == 0 {
		return change(n)
	}
	return n.WithEach(list[0], func(item *yamldoc.Node) *yamldoc.Node { return inEachItem(item, list[1:], change) })
}
