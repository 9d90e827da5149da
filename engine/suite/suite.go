package suite

import (
	"context"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/sync/errgroup"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine"
)

// Folder is the one in a platform root that has the tests.
const Folder = "tests"

// Options are those of one run.
type Options struct {
	Platform *engine.Platform
	// Root is the platform's folder on disk, with slashes.
	Root string
	// Env gives the variables that a test does not set. It may be nil, and must not depend on the machine.
	Env func(name string) string
	// Only, unless nil, chooses tests by their names.
	Only *regexp.Regexp
	// Update stores each test's files, in place of comparing them.
	Update bool
	// Base, unless nil, is the release that this platform is to follow.
	Base *Base
}

// Report is the outcome of a run.
type Report struct {
	// Diags belong to no one test.
	Diags   hcl.Diagnostics
	Results []Result
	// Unreached is nil unless all the tests were run.
	Unreached *Reach
	// Release is nil without a base.
	Release *Release
	// Sources has the text of the files that diagnostics name, other than the platform's own.
	Sources map[string][]byte
}

// Result is the outcome of one test. It has failed if Diags has errors.
type Result struct {
	Name, File string
	Diags      hcl.Diagnostics
	// Diff leads from the stored files to the generated ones, without sensitive values.
	Diff string
	// Updated says that the stored files were changed.
	Updated bool
	Took    time.Duration

	reach Reach
}

// Reach has ids of entries and paths of fields.
type Reach struct {
	Entries []string `json:"entries"`
	Fields  []string `json:"fields"`
}

// Run runs the tests of a platform that was loaded without errors.
func Run(ctx context.Context, opts Options) *Report {
	dir := path.Join(opts.Root, Folder)
	all, diags := readTests(dir, nil)
	r := &Report{Diags: diags, Sources: sourcesOf(all)}
	chosen := opts.choose(all)
	switch {
	case diags.HasErrors():
		return r
	case len(all) == 0:
		r.Diags = diag.Failure("No tests", `There is no .yaml file in %s. Write a test there: an "app", and what to "assert" of its output.`, dir)
		return r
	case len(chosen) == 0:
		r.Diags = diag.Failure("No tests", "No test's name matches --run. The tests are %s.", diag.Names(lists.Map(all, func(t *test) string { return t.name })))
		return r
	}
	r.Results = inParallel(chosen, func(t *test) Result { return runTest(ctx, opts, t) })
	if opts.Only == nil {
		r.Diags = append(r.Diags, sweepStored(ctx, dir, all, opts.Update)...)
		r.Unreached = unreached(opts.Platform.Registry(), r.Results)
	}
	if opts.Base != nil {
		r.Release = opts.Base.compare(ctx, opts, chosen)
		maps.Copy(r.Sources, opts.Base.Sources)
	}
	return r
}

func (o Options) choose(all []*test) []*test {
	return lists.Filter(all, func(t *test) bool { return o.Only == nil || o.Only.MatchString(t.name) })
}

func inParallel[T any](tests []*test, do func(*test) T) []T {
	results := make([]T, len(tests))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range tests {
		workers.Go(func() error {
			results[i] = do(t)
			return nil
		})
	}
	_ = workers.Wait() // A test's failure is in its result.
	return results
}

// unreached returns what is in no app that the platform has accepted.
func unreached(r *registry.Registry, results []Result) *Reach {
	fields := lists.Set(lists.FlatMap(results, func(r Result) []string { return r.reach.Fields }))
	return &Reach{
		Entries: entriesBut(r, lists.FlatMap(results, func(r Result) []string { return r.reach.Entries })),
		Fields:  slices.DeleteFunc(append([]string{}, r.Fields()...), func(path string) bool { return fields[path] }),
	}
}

func entriesBut(r *registry.Registry, reached []string) []string {
	ids := lists.Map(r.Entries, func(e *registry.Entry) string { return e.Call.Name })
	return slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(reached, id) })
}
