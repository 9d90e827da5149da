package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/engine"
)

func newValidate(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Check the app, or a platform alone, and write nothing",
		Long: `Check app.yaml, in all its environments, against the platform. In a folder
without an app.yaml, check the registry and its modules.`,
		Example: `  tfexpand validate
  tfexpand validate --recursive
  tfexpand validate --platform-root my-platform`,
		Args: noArgs,
	}
	apps, batch := addAppFlags(cmd), addBatchFlags(cmd)
	addJSON(c, cmd)
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		switch {
		case batch.recursive:
			if run, ok := c.runBatch(cmd.Context(), apps, batch, &folderFlags{}, engine.Batch.Check); ok {
				c.present(run, c.out.Validated)
			}
		case apps.absent():
			c.validatePlatform(apps.locate("."))
		default:
			c.validateApp(cmd.Context(), apps)
		}
	}
	return cmd
}

func (c *console) validateApp(ctx context.Context, apps *appFlags) {
	job, ok := c.loadApp(apps)
	if !ok {
		return
	}
	job.Out = (&folderFlags{}).dir()
	batch := engine.Batch{Jobs: []engine.Job{job}}
	if apps.environment == "" {
		batch.Jobs = job.EachEnvironment()
	}
	outcomes := batch.Check(ctx)
	if ctx.Err() != nil {
		return
	}
	c.showAll(outcomes)
	if !c.json {
		c.out.Validated(view.Run{Outcomes: outcomes})
	}
}

func (c *console) validatePlatform(at engine.Location) {
	if at == embedded && exists(registryName) {
		// This is the platform's own repository.
		at = engine.Location{Root: "."}
	}
	if at == embedded {
		c.fail("Nothing to validate", "This folder has neither an app.yaml nor a platform. Point to one with -C, --app or --platform-root, or use --recursive.")
		return
	}
	if _, ok := c.loadPlatform(at); ok && !c.json {
		c.out.Line("%s and its modules are valid.", filepath.ToSlash(cmp.Or(at.Registry, filepath.Join(at.Root, registryName))))
	}
}
