package engine

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine/internal/spool"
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
	// The total counts one step for each app that has not been parsed yet, so it may change.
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

// heldInMemory is how many bytes of the files to write a run keeps in memory: those of some 250 large apps.
var heldInMemory = 8 << 20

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
// are errors here, and no folder of an app with an error is written. The plans have no texts of files.
func (b Batch) Write(ctx context.Context) []Outcome { return b.run(ctx, toWrite) }

// run is the stages of a run, in order.
func (b Batch) run(ctx context.Context, until goal) []Outcome {
	p := planner{options: b.Options, base: finderOf(b), writing: until == toWrite, spool: spool.New(heldInMemory)}
	defer p.spool.Close()

	// Expand and plan each output folder by itself. An app is parsed only when its turn comes, as that takes memory.
	deployments := map[int][]string{}
	tasks := b.each(ctx, len(b.Jobs), func(app int) []*task {
		found, names, parsed := tasksOf(b, app)
		if parsed {
			deployments[app] = names
		}
		return found
	}, func(t *task) hcl.Diagnostics { return t.prepare(ctx, p, until) })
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
	b.each(ctx, len(tasks), func(i int) []*task { return tasks[i : i+1] }, func(t *task) hcl.Diagnostics { return p.write(ctx, t) })
	return outcomesOf(tasks)
}

// each runs a step for groups of tasks, all in parallel, and gives each task its step's diagnostics.
// It asks for one group after the other as the workers get to them, and returns the tasks in that order.
func (b Batch) each(ctx context.Context, groups int, group func(i int) []*task, step func(*task) hcl.Diagnostics) []*task {
	try := func(t *task) (diags hcl.Diagnostics) {
		defer catch(&diags)
		if ctx.Err() != nil {
			return diag.Failure("Interrupted", "The run was stopped before this app was done.")
		}
		return step(t)
	}
	q := queue{groups: groups, group: group, progress: b.Progress}
	// A worker takes many tasks, since a new goroutine would have to grow its stack for each.
	var workers sync.WaitGroup
	for range cmp.Or(max(b.Parallelism, 0), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for t := q.next(false); t != nil; t = q.next(true) {
				t.Diags = append(t.Diags, try(t)...)
			}
		})
	}
	workers.Wait()
	return q.tasks
}

// queue hands out tasks to the workers of [Batch.each].
type queue struct {
	groups   int
	group    func(i int) []*task
	progress func(done, total int)

	lock sync.Mutex
	// tasks are those of the groups that have been asked for.
	tasks              []*task
	asked, taken, done int
}

// next returns nil if no task is left. Finished says that the caller has done one.
func (q *queue) next(finished bool) *task {
	q.lock.Lock()
	defer q.lock.Unlock()
	for ; q.taken == len(q.tasks) && q.asked < q.groups; q.asked++ {
		q.tasks = append(q.tasks, q.group(q.asked)...)
	}
	if finished && q.progress != nil {
		q.done++
		q.progress(q.done, len(q.tasks)+q.groups-q.asked)
	}
	if q.taken == len(q.tasks) {
		return nil
	}
	q.taken++
	return q.tasks[q.taken-1]
}
