package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine"
)

// appFlags choose an app, and all that its expansion depends on.
type appFlags struct {
	*platformFlags
	app, environment string
	constants        assignments
	style            *choice
}

func addAppFlags(cmd *cobra.Command) *appFlags {
	f := &appFlags{platformFlags: addPlatformFlags(cmd), constants: assignments{}}
	flags := cmd.Flags()
	flags.StringVar(&f.app, "app", "", "the app's `FILE` (default app.yaml or app.yml)")
	flags.StringVar(&f.environment, "env", "", "take only the environment `NAME`")
	flags.Var(f.constants, "set", "set one of the registry's constants, as `NAME=VALUE`")
	f.style = addChoice(cmd, "style", "inline the modules, or call them (default as last generated, or flat)", string(engine.StyleFlat), string(engine.StyleModules))
	f.style.value = "" // The output folder remembers.
	flags.Lookup("style").DefValue = ""
	_ = cmd.MarkFlagFilename("app", "yaml", "yml")
	_ = cmd.RegisterFlagCompletionFunc("env", f.completeEnvironment)
	return f
}

func (f *appFlags) completeEnvironment(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	dir := cmd.Flag("chdir").Value.String()
	file, _ := f.file(dir)
	text, _ := find.Read(filepath.Join(dir, file))
	projects := find.Projects{Release: release()}
	names, _ := engine.App{Source: text, Project: projects.For(filepath.Dir(filepath.Join(dir, file))).Settings}.Environments()
	return names, cobra.ShellCompDirectiveNoFileComp
}

// file is the app's, from the folder where the command runs.
func (f *appFlags) file(dir string) (string, hcl.Diagnostics) {
	if f.app != "" {
		return f.app, nil
	}
	return find.AppFile(dir)
}

// absent reports that there is no app here, and that none was asked for by name.
func (f *appFlags) absent() bool {
	file, _ := f.file(".")
	return f.app == "" && !find.Exists(file)
}

// template is the App that the flags describe, less its file.
func (f *appFlags) template() engine.App {
	return engine.App{Env: os.Getenv, Constants: f.constants, Environment: f.environment, Style: engine.Style(f.style.value)}
}

// loadApp reads the app and its platform.
func loadApp(ctx context.Context, c *console, f *appFlags) (job engine.Job, ok bool) {
	if f.absent() {
		c.fail("No app.yaml", `This folder has no app.yaml. Start one with "tfexpand init", or point to one with -C or --app.`)
		return job, false
	}
	file, diags := f.file(".")
	if !c.ok(diags) {
		return job, false
	}
	job.App = f.template()
	job.App.Filename = filepath.ToSlash(file)
	job.App.Source, diags = find.Read(file)
	c.remember(map[string][]byte{job.App.Filename: job.App.Source})
	p, ok := projectOf(c, filepath.Dir(file))
	if at, excluded := p.Excludes(file); excluded {
		return job, c.ok(hcl.Diagnostics{diag.Error(at, "Not an app", "This line excludes %s. If the file is an app of tfexpand, change the line.", job.App.Filename)})
	}
	if ok = ok && f.attachPlatforms(c, &job, ".", p) && f.checkConstants(ctx, c, p); !ok && !diags.HasErrors() {
		// The app's syntax can be checked without a platform.
		_, diags = job.App.Environments()
	}
	return job, c.ok(diags) && ok
}

// noteAbsent lets a pipeline that many repositories share pass in one without an app.
func noteAbsent(c *console) {
	if !c.json {
		c.out.Line("No app.yaml in this folder, so there is nothing to generate.")
	}
}
