package main

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// runFlags are those of the commands that take whole apps: generate, plan and validate.
type runFlags struct {
	*appFlags
	cmd         *cobra.Command
	recursive   bool
	parallelism uint
	// The rest is only for those that look at the output folder.
	out, base string
	plans.Options
}

func addRunFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{appFlags: addAppFlags(cmd), cmd: cmd}
	cmd.Flags().BoolVarP(&f.recursive, "recursive", "r", false, "take every app.yaml or app.yml below this folder")
	cmd.Flags().UintVar(&f.parallelism, "parallelism", 0, "expand `N` apps at a time (default one for each processor)")
	return f
}

// addFolderFlags adds those that say where the output goes, and what may happen to it.
func (f *runFlags) addFolderFlags(baseUsage string) {
	flags := f.cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the output folder `DIR` (default $TF_ROOT, that of tfexpand.yaml, or terraform)")
	_ = f.cmd.MarkFlagDirname("out")
	flags.StringVar(&f.base, "base", "", baseUsage)
	flags.StringArrayVar(&f.AllowDestroy, "allow-destroy", nil, "let `ADDRESS` be destroyed or replaced although it is guarded; '*' is the whole folder")
	flags.StringArrayVar(&f.Forget, "forget", nil, "let `ADDRESS` leave the state without being destroyed")
	flags.StringArrayVar(&f.AllowReuse, "allow-reuse", nil, "let `ADDRESS` pass to another object")
	flags.BoolVar(&f.Guard, "guard", false, "put back the guards that consent has lifted")
	flags.BoolVar(&f.SwitchPlatform, "switch-platform", false, "accept another platform than the last run's")
	flags.BoolVar(&f.SwitchState, "switch-state", false, "accept another place for the state than the last run's")
	for _, name := range []string{"allow-destroy", "forget", "allow-reuse"} {
		// An address means something else in each app.
		f.cmd.MarkFlagsMutuallyExclusive("recursive", name)
	}
}

// dir is the output folder that a flag or a variable names, if any.
func (f *runFlags) dir() string { return cmp.Or(f.out, os.Getenv("TF_ROOT")) }

// baseOnly reports a run for the base app's folder alone. Consent on the command line is
// for one folder, and a CI matrix names the base app with an empty --env.
func (f *runFlags) baseOnly() bool {
	consents := len(f.AllowDestroy)+len(f.Forget)+len(f.AllowReuse) > 0 || f.SwitchState
	return !f.recursive && f.environment == "" && (consents || f.cmd.Flags().Changed("env"))
}

// runApps does a command's work for the app, or for every app.
func runApps(ctx context.Context, c *console, f *runFlags, base *engine.Base, do func(engine.Batch, context.Context) []engine.Outcome) (run view.Run, ok bool) {
	b := engine.Batch{Options: f.Options, Base: base}
	unloaded, ok := findJobs(ctx, c, f, &b)
	if !ok {
		return run, false
	}
	b.Parallelism = int(min(f.parallelism, math.MaxInt16))
	b.Planned = func(all []engine.Outcome) { c.showAll(all, f.recursive) }
	if f.recursive {
		b.Progress = c.err.Progress
	}
	run = view.Run{Recursive: f.recursive, Outcomes: append(do(b, ctx), unloaded...), Dir: f.cmd.Flag("chdir").Value.String()}
	if base != nil {
		run.Base = base.String()
	}
	if ctx.Err() != nil {
		return run, false
	}
	c.showAll(run.Outcomes, f.recursive)
	switch {
	case len(run.Outcomes) > 0:
		return run, f.recursive || !c.failed || slices.ContainsFunc(run.Outcomes, func(o engine.Outcome) bool { return o.Plan != nil })
	case len(b.Jobs) > 0 && f.environment == "":
		if !c.json {
			c.out.Line("Only previews are deployed, so there is nothing to generate without --env.")
		}
		return run, c.json
	case !f.recursive:
		noteAbsent(c)
		return run, c.json
	case len(b.Jobs) > 0:
		c.fail("Unknown environment", "No app below this folder has an environment %q.", f.environment)
		return run, false
	}
	return run, true
}

// findJobs gives the batch its apps. With --recursive, one that cannot be read,
// or whose platform has errors, comes back among unloaded.
func findJobs(ctx context.Context, c *console, f *runFlags, b *engine.Batch) (unloaded []engine.Outcome, ok bool) {
	if !f.recursive && !f.absent() {
		job, ok := loadApp(ctx, c, f.appFlags)
		job.Out, job.BaseOnly = c.projects.For(filepath.Dir(job.App.Filename)).Out(f.dir()), f.baseOnly()
		b.Jobs = []engine.Job{job}
		return nil, ok
	}
	if _, ok := projectOf(c, "."); !ok || f.recursive && !canRecurse(c, f) {
		return nil, false
	}
	search := &find.Search{Projects: &c.projects, File: f.app, Out: f.dir(), Environment: f.environment, BaseOnly: f.baseOnly(), Recursive: f.recursive}
	files, diags := search.Apps(ctx)
	b.Search = search
	c.ok(diags)
	sources, sound := map[string][]byte{}, map[*project.Project]bool{}
	c.remember(sources)
	for _, file := range files {
		dir := filepath.Dir(filepath.FromSlash(file))
		p, ok := projectOf(c, dir)
		job := engine.Job{App: f.template(), Out: filepath.Join(dir, p.Out(f.dir()))}
		job.App.Filename, job.App.ServiceFromName = file, true
		job.App.Source, diags = find.Read(file)
		sources[file] = job.App.Source
		ok = ok && f.attachPlatforms(c, &job, dir, p)
		if _, checked := sound[p.Settings]; ok && !checked {
			sound[p.Settings] = f.checkConstants(ctx, c, p)
		}
		if !ok || !sound[p.Settings] || diags.HasErrors() {
			unloaded = append(unloaded, engine.Outcome{Job: job, Diags: diags})
		} else {
			b.Jobs = append(b.Jobs, job)
		}
	}
	return unloaded, true
}

func canRecurse(c *console, f *runFlags) bool {
	switch {
	case os.Getenv("APP_SERVICE") != "":
		c.fail("APP_SERVICE is set", "It names one app, so with --recursive all would share one state. Unset it: each app's name is then its service.")
	case f.app != "" && filepath.Base(f.app) != f.app:
		c.fail("Invalid command line", "With --recursive, --app is the name of the files to look for, without a folder.")
	case filepath.IsAbs(f.dir()):
		c.fail("Invalid output folder", "With --recursive the output folder is beside each app, so --out or TF_ROOT must be relative, unlike %s.", f.dir())
	default:
		return true
	}
	return false
}
