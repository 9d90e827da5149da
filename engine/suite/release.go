package suite

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// Release is what today's platform would do to the apps of the base. It is safe if no Diags, here or in an Upgrade, has errors.
type Release struct {
	Ref string
	// Diags are about the platform as a whole, such as its fields.
	Diags hcl.Diagnostics
	// Upgrades has one member for each app that the base accepts.
	Upgrades []Upgrade
	// Skipped names the tests whose app the base refuses, other than those that expect an error.
	Skipped []string
	// Unreached has the ids of the base's entries that are in none of the Upgrades.
	Unreached []string
}

// Upgrade is one app that was generated with the base, and then with today's platform.
type Upgrade struct {
	Name, File string
	Diags      hcl.Diagnostics
	// Changes has the resources that would move, be destroyed or replaced, or leave the state, and the guarded ones whose arguments change.
	Changes []Change

	accepted bool
	entries  []string
}

func (b *Base) compare(ctx context.Context, opts Options, tests []*test) *Release {
	r := &Release{Ref: b.Ref}
	earlier, diags := engine.LoadPlatform(b.Source)
	if b.Remember(earlier.Sources()); diags.HasErrors() {
		r.Diags = b.Rename(diag.Errors(diags))
		return r
	}
	r.Diags = opts.Platform.Registry().Breaks(earlier.Registry())

	former, diags := readTests(path.Join(b.Source.Dir, Folder), b.extractApp)
	b.Remember(sourcesOf(former))
	r.Diags = append(r.Diags, b.Rename(diags)...)
	all := slices.Clone(tests)
	for _, t := range opts.choose(former) {
		if !slices.ContainsFunc(tests, t.isSame) {
			t.name += "@" + b.Ref
			all = append(all, t)
		}
	}
	for i, u := range inParallel(all, func(t *test) Upgrade { return b.upgrade(ctx, opts, earlier, t) }) {
		if u.accepted || u.Diags.HasErrors() {
			r.Upgrades = append(r.Upgrades, u)
		} else if all[i].Test == nil || len(all[i].Errors) == 0 {
			r.Skipped = append(r.Skipped, u.Name)
		}
	}
	r.Unreached = entriesBut(earlier.Registry(), lists.FlatMap(r.Upgrades, func(u Upgrade) []string { return u.entries }))
	if len(r.Upgrades) == 0 {
		r.Diags = append(r.Diags, diag.Failure("Nothing was compared",
			"The platform at %s accepts the app of no test, so a loss would go unseen. Add a test whose app that release accepts.", b.Ref)...)
	}
	return r
}

// isSame reports a test of today that has not changed since this one of the base.
func (t *test) isSame(today *test) bool {
	return t.name == today.name && tffile.SameText(t.text, today.text) && tffile.SameText(t.appText, today.appText)
}

// upgrade follows a test's app through the release: in the test's own environment, and then in the app's others.
func (b *Base) upgrade(ctx context.Context, opts Options, earlier *engine.Platform, t *test) (u Upgrade) {
	u = Upgrade{Name: t.name, File: b.shown(t.file)}
	if t.Test == nil {
		return u
	}
	app, mistakes, refusals := t.app(opts.Env)
	if mistakes.HasErrors() || refusals.HasErrors() {
		return u
	}
	// What the test's app allows, other apps do not.
	app.Parsed = earlier.Registry().WithoutConsent(app.Parsed)
	if u.add(b.upgradeIn(ctx, opts, earlier, t, app), ""); u.accepted {
		for _, name := range lists.Without(app.Parsed.Environments(), app.Environment) {
			if other := app; !project.IsPattern(name) {
				other.Environment = name
				u.add(b.upgradeIn(ctx, opts, earlier, t, other), "In the environment "+name+": ")
			}
		}
	}
	t.Conceal(opts.Platform.Registry(), u.Diags)
	u.Diags = b.Rename(u.Diags)
	return u
}

// add takes what is new in the upgrade of one environment, with a lead for its messages.
func (u *Upgrade) add(one Upgrade, lead string) {
	u.accepted, u.entries = u.accepted || one.accepted, append(u.entries, one.entries...)
	u.Changes = append(u.Changes, lists.Filter(one.Changes, func(c Change) bool {
		return !slices.ContainsFunc(u.Changes, func(seen Change) bool {
			return seen.ResourceChange == c.ResourceChange && slices.Equal(seen.Arguments, c.Arguments)
		})
	})...)
	u.Diags = append(u.Diags, lists.FlatMap(one.Diags, func(d *hcl.Diagnostic) []*hcl.Diagnostic {
		if slices.ContainsFunc(u.Diags, func(seen *hcl.Diagnostic) bool { return strings.HasSuffix(seen.Detail, d.Detail) }) {
			return nil
		}
		d.Detail = lead + d.Detail
		return hcl.Diagnostics{d}
	})...)
}

// upgradeIn writes one output folder with the earlier platform, and plans that folder with today's, as an app's team would.
func (b *Base) upgradeIn(ctx context.Context, opts Options, earlier *engine.Platform, t *test, app engine.App) (u Upgrade) {
	x, _ := earlier.Expand(ctx, app)
	if x == nil {
		return u
	}
	out, err := os.MkdirTemp(b.scratch, "output-")
	if err != nil {
		u.Diags = diag.Failure("Cannot write the output folder", "%s.", err)
		return u
	}
	run := func(p *engine.Platform, do func(engine.Batch, context.Context) []engine.Outcome) engine.Outcome {
		job := engine.Job{Platform: p, App: app, BaseOnly: app.Environment == "", Out: out}
		outcomes := do(engine.Batch{Jobs: []engine.Job{job}, Parallelism: 1}, ctx)
		if len(outcomes) == 0 {
			return engine.Outcome{Diags: diag.Failure("Nothing was generated", "The app has no output folder in this environment.")}
		}
		return outcomes[0]
	}
	before := run(earlier, engine.Batch.Write)
	if u.accepted = !before.Diags.HasErrors(); !u.accepted {
		return u
	}
	// A preview has no guards, so it shows no loss.
	if len(t.Errors) == 0 && !app.Project.Environment(app.Environment).IsPreview() {
		u.entries, _ = x.Reach()
	}
	after := run(opts.Platform, engine.Batch.Plan)
	u.Diags = t.refusedNow(b.Ref, diag.Errors(after.Diags))
	if after.Plan != nil {
		u.Changes, u.Diags = changesIn(after.Plan), append(u.Diags, t.losses(after.Plan)...)
	}
	for _, d := range u.Diags {
		// The usual name says more than that of the temporary folder.
		d.Detail = strings.NewReplacer(out, "terraform", filepath.ToSlash(out), "terraform").Replace(d.Detail)
	}
	return u
}

// refusedNow reports an app that the base accepted. A test that expects the refusal shows that it is meant.
func (t *test) refusedNow(ref string, refusals hcl.Diagnostics) (diags hcl.Diagnostics) {
	if len(refusals) > 0 && len(t.Errors) > 0 {
		return diags.Append(diag.Warning(t.Errors[0].Range, "App is newly refused", "The platform at %s accepts this app, so a team may have one like it.", ref))
	}
	for _, d := range refusals {
		refusal := *t.placed(d)
		refusal.Detail = "The platform at " + ref + " accepts this app, and today's does not. " + d.Detail
		diags = diags.Append(&refusal)
	}
	return diags
}

// losses reports what the guards refuse.
func (t *test) losses(plan *plans.Plan) (diags hcl.Diagnostics) {
	for _, refusal := range plan.Refusals {
		// The rest tells an app's team how to consent.
		what, _, _ := strings.Cut(refusal.Diagnostic.Detail, "\n")
		diags = diags.Append(diag.Error(t.AppRange, refusal.Diagnostic.Summary, "%s", what))
	}
	return diags
}
