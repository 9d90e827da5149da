package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// This file has what the tests of a platform ask of its registry.

// EnvironmentsNamed returns the app's overlays, with those for previews, and what its deploy_to lists.
func (a *App) EnvironmentsNamed() (overlays []yamldoc.Pair, deployTo []*yamldoc.Node) {
	return a.environments, a.base.Get(deployToField).Scalars()
}

// WithoutConsent returns an app less its allow_destroy and forget, in all its environments.
func (r *Registry) WithoutConsent(a *App) *App {
	less := &App{base: a.base, environments: slices.Clone(a.environments)}
	for _, field := range lists.Without(r.ownFields, deployToField) {
		less.base = less.base.Without(field)
		for i, env := range less.environments {
			if env.Value.Is(yamldoc.Map) {
				less.environments[i].Value = env.Value.Without(field)
			}
		}
	}
	return less
}

// Variables returns the names of the environment variables that the registry reads.
func (r *Registry) Variables() []string {
	return lists.Map(r.env.Attrs, func(f *schema.Field) string { return f.Name })
}

// Fields returns the paths of the fields that the registry gives apps.
func (r *Registry) Fields() []string {
	return slices.DeleteFunc(schema.Paths(r.app), func(path string) bool { return slices.Contains(r.ownFields, path) })
}

// Fields returns those of [Registry.Fields] that the app sets in its environment.
func (in *Inputs) Fields() []string { return schema.PathsSet(in.registry.app, in.app) }

// Breaks returns an error for each thing that apps could rely on in an earlier registry, and cannot in this one.
func (r *Registry) Breaks(earlier *Registry) (diags hcl.Diagnostics) {
	hadEntry := func(id string) bool {
		return slices.ContainsFunc(earlier.Entries, func(e *Entry) bool { return e.Call.Name == id })
	}
	report := func(noun string, breaks []schema.Break) {
		for _, b := range breaks {
			diags = append(diags, diag.Error(diag.Nowhere, noun+" "+string(b.Kind), "%s %s.", b.Path, b.Detail))
		}
	}
	report("Field", schema.Compare(earlier.app, r.app, hadEntry))
	// A variable that is no longer read stops no run.
	report("Environment variable", lists.Filter(schema.Compare(earlier.env, r.env, hadEntry), func(b schema.Break) bool {
		return b.Kind != schema.Gone && b.Path != environmentVariable && b.Path != previewVariable && b.Path != serviceVariable
	}))
	for _, name := range earlier.Constants() {
		if !slices.Contains(r.Constants(), name) {
			report("Constant", []schema.Break{{Kind: schema.Gone, Path: name, Detail: "can no longer be set. Keep it under constants until no repository sets it"}})
		}
	}
	return diags
}
