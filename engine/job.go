package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/guard"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/unique"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// Job is an app, with the output folders of the base app and of each environment.
// If the App names an environment, or BaseOnly is set, it is for that folder alone.
type Job struct {
	Platform *Platform
	// Platforms has the app's platform in each of the project's environments, by its key there. The default is Platform.
	Platforms map[string]*Platform
	App       App
	BaseOnly  bool
	// Out is the app's output folder. An environment's is inside it.
	Out string
}

// In returns the job of one environment. The empty name stands for the project's base, if it has one.
func (j Job) In(environment string) Job {
	p := j.App.Project
	if base := p.Base(); environment == "" && base != nil {
		environment = base.Name
	}
	j.App.Environment, j.App.elsewhere = environment, nil
	if e := p.Environment(environment); e != nil {
		j.Platform = cmp.Or(j.Platforms[e.Key], j.Platform)
	}
	for key, other := range j.Platforms {
		if other != j.Platform {
			j.App.elsewhere = append(j.App.elsewhere, key)
		}
	}
	return j
}

// Single returns the job of a command that shows one folder: that of the environment which the job names, or else of the base, or else of the first.
func (j Job) Single() Job {
	if j.App.Environment != "" {
		return j.In(j.App.Environment)
	}
	names, _ := j.deployments()
	if len(names) == 0 {
		names = j.App.environmentsIn(&registry.App{})
	}
	if base := j.In(""); len(names) == 0 || slices.Contains(names, base.App.Environment) {
		return base
	}
	return j.In(names[0])
}

// deployments returns the environments that the app is generated for. The empty name is the
// base app, which a project with environments lacks. A preview is there only if the job names it.
func (j Job) deployments() ([]string, hcl.Diagnostics) {
	names, diags := j.App.Environments()
	p := j.App.Project
	switch {
	case diags.HasErrors():
		return nil, diags
	case len(p.Declared()) == 0:
		return append([]string{""}, names...), diags
	case p.Environment(j.App.Environment).IsPreview():
		names = append(names, j.App.Environment)
	}
	parsed, _ := j.App.parse()
	return lists.Filter(names, func(name string) bool {
		r := j.In(name).Platform.registry
		return r == nil || r.Deploys(parsed, p, p.Environment(name))
	}), diags
}

// takes reports whether a job is for a folder inside its output folder. The empty name is that folder itself.
func (j Job) takes(subfolder string) bool {
	if j.App.Environment == "" && !j.BaseOnly {
		return true
	}
	return j.App.Subfolder() == subfolder
}

// wrote reports whether a folder's manifest can be this job's, and not that of a run with another --app or --out.
func (j Job) wrote(at output.Path, m *manifest.Manifest) bool {
	return m.Migrated || m.Platform == "" || manifest.AppName(m.App) == manifest.AppName(j.App.file()) && (at.Environment == "") == (m.Environment == "")
}

// Outcome is what became of one output folder.
type Outcome struct {
	// Job names the folder's environment.
	Job
	// Plan is nil if the job was only checked, or failed before it was planned.
	Plan  *plans.Plan
	Diags hcl.Diagnostics
	// Gone marks a folder whose app or environment no longer exists. Its Job has no Platform.
	Gone bool
	// HeldBack says that the folder is out of date and was not written, because of an error in another.
	HeldBack bool
}

// task is one output folder during a run.
type task struct {
	Outcome
	// folder is what the other folders are compared with.
	folder unique.Folder
	// planned is nil unless the folder has a Plan.
	planned *folderPlan
	// hasEnvironments says that the app has other folders.
	hasEnvironments bool
	// unneeded marks the base app on a platform that generates environments only.
	unneeded bool
}

// newTask makes the task of a job's folder. App is the index of the job.
func newTask(job Job, app int) *task {
	return &task{Outcome: Outcome{Job: job}, folder: unique.Folder{
		At: output.Path{Dir: job.Out, Environment: job.App.Subfolder()}, Environment: job.App.Environment, AppFile: job.App.file(), App: app,
	}}
}

// tasksOf returns a task for each folder of the app at an index of the jobs. It also
// returns the app's deployments, and whether it could be parsed to find those.
func tasksOf(b Batch, app int) (tasks []*task, deployments []string, parsed bool) {
	job := b.Jobs[app]
	job.App.parsed = sync.OnceValues(job.App.parse)
	names, diags := job.deployments()
	named := job.In(job.App.Environment)
	switch lacksIt := (job.App.Environment != "" || job.BaseOnly) && !slices.Contains(names, named.App.Environment); {
	case diags.HasErrors():
		tasks = append(tasks, newTask(job.Single(), app)) // Expanding it reports why.
	case lacksIt && b.Search == nil:
		tasks = append(tasks, newTask(named, app))
	case !lacksIt:
		for _, name := range names {
			t := newTask(job.In(name), app)
			t.folder.CompareOnly = !job.takes(t.App.Subfolder())
			tasks = append(tasks, t)
		}
	}
	for _, t := range tasks {
		t.hasEnvironments = len(names) > 1
	}
	return tasks, names, !diags.HasErrors()
}

// prepare expands the folder's app, plans the folder if the run goes that far, and claims its unique values.
func (t *task) prepare(ctx context.Context, p planner, until goal) hcl.Diagnostics {
	defer func() { t.App.parsed = nil }()
	if t.folder.CompareOnly {
		t.claimOnly(ctx)
		return nil
	}
	at := t.folder.At
	x, diags := t.Platform.Expand(ctx, t.App)
	if x == nil {
		t.unneeded = !t.BaseOnly && t.App.Environment == "" && t.hasEnvironments && registry.NeedsEnvironment(diags)
		t.folder.ClaimRecorded(at.Peek(ctx, nil).Manifest)
		return diags
	}
	if until != toCheck {
		planned, more := p.plan(ctx, x, at)
		t.planned, diags = planned, append(diags, more...)
	}
	if t.planned == nil {
		out := at.Peek(ctx, t.Platform.expects)
		if t.folder.ClaimResult(x.result, output.StateOf(ctx, out, x.result)); until == toCheck {
			diags = append(diags, guard.References(x.result, out)...)
		}
		return diags
	}
	t.folder.ClaimResult(x.result, t.planned.state)
	t.Plan = t.planned.plan
	return diags
}

// claimOnly claims the values of a folder that the run is not for. The run's variables may not
// be meant for that folder, so its manifest is believed unless they give the same state.
func (t *task) claimOnly(ctx context.Context) {
	out := t.folder.At.Peek(ctx, t.Platform.expects)
	if _, inputs, _ := t.Platform.read(t.App); inputs != nil {
		result, diags := t.Platform.graph.Survey(ctx, inputs)
		state, recorded := output.StateOf(ctx, out, result), backends.State{Place: out.Manifest.State}
		if !registry.NeedsEnvironment(diags) && (out.NoManifest || recorded.Name(out.Name) == state.Name(out.Name)) {
			t.folder.ClaimResult(result, state)
			return
		}
	}
	t.folder.ClaimRecorded(out.Manifest)
}

func outcomesOf(tasks []*task) []Outcome {
	return lists.Map(tasks, func(t *task) Outcome { return t.Outcome })
}
