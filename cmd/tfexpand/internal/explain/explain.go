package explain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/nodes"
)

// Explanation is the answer of [Ask].
type Explanation struct {
	// Field is the path that was asked about, or empty if that was an address.
	Field string
	// Keys say who exports under that name, if it is a key of a channel.
	Keys   []*nodes.Cause
	Blocks []Match
}

// Ask expands an app and answers a question about it. Given ADDRESS or
// ADDRESS.argument it traces values back to their inputs. Given a path in
// app.yaml, with items by name, it finds the arguments that the field affects.
func Ask(ctx context.Context, job engine.Job, query string) (*Explanation, hcl.Diagnostics) {
	asked := query
	job.App.Environment, query = inEnvironment(job.App, query)
	job = job.Single()
	objects, diags := job.Platform.Trace(ctx, job.App)
	if diags.HasErrors() {
		return nil, diags
	}
	if slices.Contains(names(objects, isField), asked) {
		query = asked // A setting of the environment itself overlays no field.
	}
	e := &Explanation{}
	matches, argument := byAddress(objects, query)
	if argument != "" {
		block := matches[0].Object
		matches = slices.DeleteFunc(matches, func(m Match) bool { return m.Arguments == nil })
		if len(matches) == 0 {
			return nil, append(diags, noSuchArgument(block, argument)...)
		}
	}
	if matches == nil {
		e.Field, matches = asked, byField(objects, query)
	}
	if matches == nil {
		isKey := func(c *nodes.Cause) bool { return c.Kind == "key" && c.Name == query }
		e.Keys, matches = lists.Filter(allCauses(objects), isKey), madeFrom(objects, isKey)
	}
	if matches == nil {
		return nil, append(diags, nothingToExplain(objects, query)...)
	}
	e.Blocks = matches
	return e, diags
}

// inEnvironment takes a path into an overlay to mean that field, in that environment.
func inEnvironment(app engine.App, query string) (environment, field string) {
	steps := strings.SplitN(query, ".", 3)
	if names, _ := app.Environments(); len(steps) < 3 || steps[0] != "environments" || !slices.Contains(names, steps[1]) {
		return app.Environment, query
	}
	return steps[1], steps[2]
}

func noSuchArgument(o *nodes.Object, argument string) hcl.Diagnostics {
	has := lists.Without(lists.Distinct(lists.Map(o.Arguments, func(arg nodes.Argument) string { return arg.Name })), "")
	hint := cmp.Or(diag.Suggest(argument, has), " It has: "+cmp.Or(strings.Join(has, ", "), "none")+".")
	return diag.Failure("No such argument", "%s is generated without an argument %q.%s", o.Address, argument, hint)
}

func nothingToExplain(objects []*nodes.Object, query string) hcl.Diagnostics {
	choices := append(names(objects, func(c *nodes.Cause) bool { return isField(c) || c.Kind == "key" }), lists.Map(objects, func(o *nodes.Object) string { return o.Address.String() })...)
	hint := diag.Suggest(query, choices)
	if last := strings.LastIndex(query, "."); hint == "" && last > 0 {
		hint = diag.Suggest(query[:last], choices)
	}
	return diag.Failure("Nothing to explain",
		"%q is neither the address of a generated resource, nor a field of app.yaml or a channel's key that a resource of this app depends on.%s", query,
		cmp.Or(hint, ` "tfexpand plan --all" lists the addresses. Items go by name, as in resources.buckets[uploads].versioning. `+
			"The backend, providers and outputs are not traced: they are the templates under files in the registry."))
}
