package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/baseline"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/reconcile"
	"github.com/tfexpand/tfexpand/engine/internal/unique"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// noApp takes the place of a job's index for a folder whose app has gone.
const noApp = -1

// orphans returns a task for each output folder whose app or environment has gone.
// Nothing else would tell the user that its resources are still there.
func orphans(ctx context.Context, b Batch, tasks []*task, deployments map[int][]string) (found []*task) {
	// A run for one folder reports no other, unless its own is new and so may be that other under a new name.
	known, starts := map[string]bool{}, map[int]bool{}
	for _, t := range tasks {
		known[t.folder.At.String()] = true
		if t.planned != nil && t.planned.isNew && !t.App.Project.Environment(t.App.Environment).IsPreview() {
			starts[t.folder.App] = true
		}
	}
	for i, job := range b.Jobs {
		for _, name := range lists.Without(deployments[i], "") {
			known[output.Path{Dir: job.Out, Environment: job.In(name).App.Subfolder()}.String()] = true
		}
	}
	look := func(job Job, app int) {
		for _, at := range output.GeneratedIn(job.Out) {
			if known[at.String()] {
				continue
			}
			known[at.String()] = true
			if m := at.Peek(ctx, nil).Manifest; job.wrote(at, m) && !m.Preview {
				t := newTask(goneJob(job.App.Filename, at), app)
				t.Gone, t.folder.Gone, t.folder.CompareOnly = true, true, !job.takes(at.Environment) && !starts[app]
				t.folder.ClaimState(backends.State{Place: m.State})
				t.Diags, found = leftBehind(t.folder, m, job.App.Project), append(found, t)
			}
		}
	}
	for i, job := range b.Jobs {
		if _, parsed := deployments[i]; parsed {
			look(job, i)
		}
	}
	if b.Search != nil {
		for _, job := range b.Search.WithoutApp() {
			look(job, noApp)
		}
	}
	return found
}

func goneJob(appFile string, at output.Path) Job {
	return Job{App: App{Filename: appFile, Environment: at.Environment}, Out: at.Dir}
}

func leftBehind(f unique.Folder, m *manifest.Manifest, p *project.Project) hcl.Diagnostics {
	why, back, flag := "there is no "+f.AppFile, "put the file back", ""
	keep := "If it was moved or renamed, move the folder with it."
	shared, base := len(p.Declared()) > 0, p.Base()
	switch {
	case f.App == noApp:
	case shared && f.At.Environment == "" && base == nil:
		why, back = p.File+" has environments, and none is the base", "make one the base"
		keep = fmt.Sprintf("To keep it as it is, give the environment that it stands for \"base: true\" in %s.", p.File)
	case shared && base != nil && f.At.Environment == base.Name:
		why, back = fmt.Sprintf("%q is now the base, which has another folder, state and cloud names", base.Name), `delete "base: true"`
		keep = fmt.Sprintf("To keep it as it is, delete \"base: true\" in %s.", p.File)
	case shared && (f.At.Environment == "" || slices.ContainsFunc(p.Declared(), func(e *project.Environment) bool { return e.Name == f.At.Environment })):
		why, back = "the deploy_to of "+f.AppFile+" leaves its environment out", "list the environment again"
	case shared:
		why, back = fmt.Sprintf("%s has no environment %q", p.File, f.At.Environment), "declare the environment again"
	case f.At.Environment == "":
		why, back = "the platform generates environments only", "go back to a platform that has a base app"
	default:
		why, back = fmt.Sprintf("%s has no environment %q", f.AppFile, f.At.Environment), "declare the environment again"
	}
	if m.GivenUp != nil {
		return hcl.Diagnostics{diag.Warning(diag.Nowhere, "Folder was given up", "%s is no longer generated, since %s. Delete it once its resources are destroyed.", f.At, why)}
	}
	if f.At.Environment != "" {
		flag = " --env " + f.At.Environment
	}
	return diag.Failure("Output folder is left behind",
		"%s was generated, but %s, so nothing keeps it up to date, and its resources are still there.\n\n"+
			"%s\n"+
			"To destroy its resources: %s, run \"tfexpand generate%s --allow-destroy '*'\" and then \"terraform destroy\" in the folder, and delete both.\n"+
			"To give it up and manage it by hand, delete its %s.", f.At, why, keep, back, flag, manifest.Name)
}

// finderOf lists the base's output folders that the run is for and the work tree lacks. It returns nil without a Base.
func finderOf(b Batch) *baseline.Finder {
	if b.Base == nil {
		return nil
	}
	finder, jobs := &baseline.Finder{Revision: &b.Base.revision}, b.Jobs
	if b.Search != nil {
		jobs = slices.Concat(jobs, b.Search.Owning(finder.OutputsBelow(".")))
	}
	seen := map[string]bool{}
	for _, job := range jobs {
		for _, name := range finder.OutputsBelow(job.Out) {
			at := output.Path{Dir: job.Out, Environment: strings.TrimPrefix(name, ".")}
			if seen[at.String()] || strings.Contains(name, "/") || !job.takes(at.Environment) || at.Has(manifest.Name) {
				continue
			}
			seen[at.String()] = true
			if was := finder.Deleted(at, job.App.file()); was != nil && job.wrote(at, was.Manifest) {
				finder.Gone = append(finder.Gone, was)
			}
		}
	}
	return finder
}

// deletedSince returns an Outcome for each folder of the base that has neither moved nor has a task.
func deletedSince(base *baseline.Finder, tasks []*task) (all []Outcome) {
	if base == nil {
		return nil
	}
	for _, was := range base.Gone {
		if !slices.ContainsFunc(tasks, func(t *task) bool { return t.folder.At.String() == was.At.String() }) {
			review, diags := reconcile.ReviewDeleted(was.Folder, base.Name)
			all = append(all, Outcome{Job: goneJob(was.AppFile, was.At), Plan: &plans.Plan{Dir: was.Name, Review: review}, Diags: diags, Gone: true})
		}
	}
	return all
}
