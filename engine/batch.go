package engine

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/sync/errgroup"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// Batch runs apps in parallel. An app that fails does not stop the others, and the
// outcomes are in the order of the jobs, whatever the parallelism. Folders that share
// a state, or a value which the registry wants unique, all fail.
type Batch struct {
	Jobs []Job
	// Search, unless nil, is how the jobs were found. An app that lacks the environment which its job names is then passed over.
	Search  Search
	Options plans.Options
	// Base, unless nil, gives each Plan its Review. [Batch.Write] merges its history into the manifests instead.
	Base *Base
	// Parallelism is the number of folders at a time: by default, one for each processor.
	Parallelism int
	// Progress, unless nil, is called after each step, by one goroutine at a time.
	Progress func(done, total int)
	// Planned, unless nil, sees the outcomes of [Batch.Write] before any file is touched.
	Planned func([]Outcome)
}

// Search is how the jobs of a [Batch] were found. With it, the batch can report output folders whose app has gone.
type Search interface {
	// WithoutApp returns a job for each place that has no app, but may have an output folder.
	WithoutApp() []Job
	// Owning returns the jobs that would have written these output folders.
	Owning(outputs []string) []Job
}

// goal is how far a run goes.
type goal int

const (
	toCheck goal = iota
	toPlan
	toWrite
)

// Check expands the jobs, and compares their folders with one another.
func (b Batch) Check(ctx context.Context) []Outcome { return b.run(ctx, toCheck) }

// Plan also compares each folder with what is on disk. Refusals are in the plans, and are no errors here.
func (b Batch) Plan(ctx context.Context) []Outcome { return b.run(ctx, toPlan) }

// Write also brings the folders up to date, each wholly or not at all. Refusals
// are errors here, and no folder of an app with an error is written.
func (b Batch) Write(ctx context.Context) []Outcome { return b.run(ctx, toWrite) }

// run is the stages of a run, in order.
func (b Batch) run(ctx context.Context, until goal) []Outcome {
	p := planner{options: b.Options, base: finderOf(b), writing: until == toWrite}

	// Expand and plan each output folder by itself.
	tasks, deployments := tasksOf(b)
	b.each(ctx, tasks, func(t *task) hcl.Diagnostics { return t.prepare(ctx, p, until, len(deployments[t.folder.App]) > 1) })
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return t.unneeded })
	tasks = append(tasks, orphans(ctx, b, tasks, deployments)...)

	// Compare the folders with one another. The last may clash with the first, so none is written before this.
	checkUnique(tasks)
	warnOfIdleConsent(tasks)
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return t.folder.CompareOnly })
	warnOfIgnoredManifests(ctx, tasks)
	if until != toWrite {
		return append(outcomesOf(tasks), deletedSince(p.base, tasks)...)
	}

	// Write.
	holdBack(tasks)
	if b.Planned != nil && ctx.Err() == nil {
		b.Planned(outcomesOf(tasks))
	}
	b.each(ctx, tasks, func(t *task) hcl.Diagnostics { return p.write(ctx, t) })
	return outcomesOf(tasks)
}

// each runs a step for all the tasks in parallel, and gives each task its step's diagnostics.
func (b Batch) each(ctx context.Context, tasks []*task, step func(*task) hcl.Diagnostics) {
	try := func(t *task) (diags hcl.Diagnostics) {
		defer catch(&diags)
		if ctx.Err() != nil {
			return diag.Failure("Interrupted", "The run was stopped before this app was done.")
		}
		return step(t)
	}
	var (
		workers   errgroup.Group
		reporting sync.Mutex
		done      int
	)
	workers.SetLimit(cmp.Or(max(b.Parallelism, 0), runtime.GOMAXPROCS(0)))
	for _, t := range tasks {
		workers.Go(func() error {
			t.Diags = append(t.Diags, try(t)...)
			reporting.Lock()
			defer reporting.Unlock()
			if done++; b.Progress != nil {
				b.Progress(done, len(tasks))
			}
			return nil
		})
	}
	_ = workers.Wait() // An app's failure is in its diagnostics, and must not stop the others.
}
