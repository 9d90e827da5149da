package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/engine"
)

// batchFlags ask for many apps in one run.
type batchFlags struct {
	recursive   bool
	parallelism uint
}

func addBatchFlags(cmd *cobra.Command) *batchFlags {
	f := &batchFlags{}
	cmd.Flags().BoolVarP(&f.recursive, "recursive", "r", false, "take every app.yaml below this folder, in all its environments")
	cmd.Flags().UintVar(&f.parallelism, "parallelism", 0, "expand `N` apps at a time (default one for each processor)")
	return f
}

// findBatch gathers the apps below the working directory. One that cannot be
// read, or whose platform has errors, is reported and comes back among failed.
func (c *console) findBatch(ctx context.Context, apps *appFlags, f *batchFlags, out string) (b engine.Batch, failed []engine.Outcome, ok bool) {
	name := apps.file()
	switch {
	case os.Getenv("APP_SERVICE") != "":
		c.fail("APP_SERVICE is set", "It names one app, so with --recursive all would share one state. Unset it: each app's name is then its service.")
	case filepath.Base(name) != name:
		c.fail("Invalid command line", "With --recursive, --app is the name of the files to look for, without a folder.")
	case filepath.IsAbs(out):
		c.fail("Invalid output folder", "With --recursive the output folder is beside each app, so --out or TF_ROOT must be relative, unlike %s.", out)
	}
	if c.failed {
		return b, nil, false
	}
	files, diags := engine.FindApps(ctx, os.DirFS("."), name, out)
	c.ok(diags)

	platforms, sources := map[engine.Location]*engine.Platform{}, map[string][]byte{}
	c.remember(sources)
	for _, file := range files {
		dir := filepath.Dir(filepath.FromSlash(file))
		at := apps.locate(dir)
		if _, loaded := platforms[at]; !loaded {
			if platforms[at], ok = c.loadPlatform(at); !ok {
				platforms[at] = nil
			}
		}
		job := engine.Job{Platform: platforms[at], App: apps.template(), Out: filepath.Join(dir, out)}
		job.App.Filename, job.App.ServiceFromName = file, true
		job.App.Source, diags = engine.ReadInput(file)
		sources[file] = job.App.Source
		if diags.HasErrors() || job.Platform == nil {
			failed = append(failed, engine.Outcome{Job: job, Diags: diags})
		} else {
			b.Jobs = append(b.Jobs, job.EachEnvironment()...)
		}
	}
	if len(files) > 0 && len(b.Jobs)+len(failed) == 0 {
		c.fail("Unknown environment", "No app below this folder has an environment %q.", apps.environment)
		return b, nil, false
	}
	b.Parallelism = int(min(f.parallelism, uint(len(b.Jobs))))
	b.Progress = c.err.Progress
	return b, failed, true
}

// showAll reports the outcomes' problems, each with its app.
func (c *console) showAll(outcomes []engine.Outcome) {
	var all []view.Problem
	for _, o := range outcomes {
		for _, p := range view.Problems(o.Diags, c.source) {
			p.App, p.Environment = o.App.Filename, o.App.Environment
			all = append(all, p)
		}
	}
	c.show(all)
}

// runBatch does a command's work for every app.
func (c *console) runBatch(ctx context.Context, apps *appFlags, f *batchFlags, folder *folderFlags,
	do func(engine.Batch, context.Context) []engine.Outcome,
) (run view.Run, ok bool) {
	b, failed, ok := c.findBatch(ctx, apps, f, folder.dir())
	if !ok {
		return run, false
	}
	b.Options, b.Planned = folder.Options, c.showAll
	outcomes := append(do(b, ctx), failed...)
	if ctx.Err() != nil {
		return run, false
	}
	c.showAll(outcomes)
	return view.Run{Recursive: true, Outcomes: outcomes}, true
}
