package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
)

// Job is one app in one environment.
type Job struct {
	Platform *Platform
	App      App
	// Out is the app's output folder. An environment's is inside it.
	Out string
}

// Outcome is what became of a Job.
type Outcome struct {
	Job
	// Plan is nil if the job was only checked, or failed before it was planned.
	Plan  *Plan
	Diags hcl.Diagnostics

	claims  []claim
	pending *pending
}

// Batch runs many jobs in parallel. A job that fails does not stop the others,
// and the outcomes are in the order of the jobs, whatever the parallelism.
// Apps that share a value which the registry wants unique all fail, and so do
// jobs that share an output folder or a state.
type Batch struct {
	Jobs    []Job
	Options Options
	// Parallelism is the number of jobs at a time: by default, one for each processor.
	Parallelism int
	// Progress, unless nil, is called after each step, by one goroutine at a time.
	Progress func(done, total int)
	// Planned, unless nil, sees the outcomes of [Batch.Write] before any file is touched.
	Planned func([]Outcome)
}

// Check expands the jobs.
func (b Batch) Check(ctx context.Context) []Outcome {
	return b.expand(ctx, func(*Expansion, *Outcome) hcl.Diagnostics { return nil })
}

// Plan compares the jobs with their folders, as [Expansion.Plan] does.
func (b Batch) Plan(ctx context.Context) []Outcome {
	return b.expand(ctx, func(x *Expansion, o *Outcome) (diags hcl.Diagnostics) {
		o.Plan, diags = x.Plan(ctx, o.Out, b.Options)
		return diags
	})
}

// Write brings the folder of each job without errors up to date. It plans them
// all first, since the last may clash with the first.
func (b Batch) Write(ctx context.Context) []Outcome {
	opts := b.Options
	opts.Warn = nil
	outcomes := b.expand(ctx, func(x *Expansion, o *Outcome) (diags hcl.Diagnostics) {
		o.Plan, o.pending, diags = x.prepare(ctx, o.Out, opts)
		return diags
	})
	if b.Planned != nil && ctx.Err() == nil {
		b.Planned(outcomes)
	}
	b.each(ctx, outcomes, func(o *Outcome) hcl.Diagnostics {
		if o.Diags.HasErrors() {
			return nil
		}
		return o.pending.write(ctx)
	})
	return outcomes
}

// expand keeps no Expansion beyond its call of then, so that memory grows only
// with the bytes to write.
func (b Batch) expand(ctx context.Context, then func(*Expansion, *Outcome) hcl.Diagnostics) []Outcome {
	outcomes := make([]Outcome, len(b.Jobs))
	for i, job := range b.Jobs {
		outcomes[i].Job = job
	}
	b.each(ctx, outcomes, func(o *Outcome) hcl.Diagnostics {
		x, diags := o.Platform.Expand(ctx, o.App)
		if diags.HasErrors() {
			return diags
		}
		o.claims = claimsOf(o.Job, x)
		return append(diags, then(x, o)...)
	})
	reportClashes(outcomes)
	return outcomes
}

func (b Batch) each(ctx context.Context, outcomes []Outcome, step func(*Outcome) hcl.Diagnostics) {
	guarded := func(o *Outcome) (diags hcl.Diagnostics) {
		defer catch(&diags)
		if ctx.Err() != nil {
			return failure("Interrupted", "The run was stopped before this app was done.")
		}
		return step(o)
	}
	workers := b.Parallelism
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var (
		group     sync.WaitGroup
		next      atomic.Int64
		reporting sync.Mutex
		done      int
	)
	for range min(workers, len(outcomes)) {
		group.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(outcomes)); i = next.Add(1) - 1 {
				o := &outcomes[i]
				o.Diags = append(o.Diags, guarded(o)...)
				if b.Progress != nil {
					reporting.Lock()
					done++
					b.Progress(done, len(outcomes))
					reporting.Unlock()
				}
			}
		})
	}
	group.Wait()
}

// EachEnvironment returns a job for the base app and one for each of its
// environments. A job that names an environment is returned alone, and only if
// the app has it.
func (j Job) EachEnvironment() []Job {
	names, diags := j.App.Environments()
	if diags.HasErrors() {
		return []Job{j} // Expanding it reports them.
	}
	var jobs []Job
	wanted := j.App.Environment
	for _, name := range append([]string{""}, names...) {
		if wanted == "" || name == wanted {
			j.App.Environment = name
			jobs = append(jobs, j)
		}
	}
	return jobs
}
