package main

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/engine"
)

func newGenerate(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write the app's Terraform files",
		Long: `Expand app.yaml and bring the output folder up to date. After any error nothing
is written and nothing is deleted. Without an app.yaml it says so and succeeds.`,
		Example: `  AWS_ACCOUNT_ID=123456789012 tfexpand generate
  tfexpand generate --env staging
  tfexpand generate --allow-destroy aws_s3_bucket.bucket_uploads
  tfexpand generate --recursive`,
		Args: noArgs,
	}
	apps, batch := addAppFlags(cmd), addBatchFlags(cmd)
	folder := addFolderFlags(cmd)
	addJSON(c, cmd)
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		var run view.Run
		var ok bool
		if batch.recursive {
			run, ok = c.runBatch(cmd.Context(), apps, batch, folder, engine.Batch.Write)
		} else {
			folder.Warn = func(diags hcl.Diagnostics) { c.ok(diags) }
			run, ok = c.runOne(cmd.Context(), apps, folder, (*engine.Expansion).Write)
		}
		if ok {
			c.present(run, c.out.Generated)
		}
	}
	return cmd
}

// runOne plans or writes the one app.
func (c *console) runOne(ctx context.Context, apps *appFlags, folder *folderFlags,
	do func(*engine.Expansion, context.Context, string, engine.Options) (*engine.Plan, hcl.Diagnostics),
) (run view.Run, ok bool) {
	if c.skipAbsent(apps) {
		return run, c.json
	}
	job, ok := c.loadApp(apps)
	if !ok {
		return run, false
	}
	job.Out = folder.dir()
	x, diags := job.Platform.Expand(ctx, job.App)
	if ctx.Err() != nil || !c.ok(diags) {
		return run, false
	}
	plan, diags := do(x, ctx, job.Out, folder.Options)
	if ctx.Err() != nil {
		return run, false
	}
	c.ok(diags)
	return view.Run{Outcomes: []engine.Outcome{{Job: job, Plan: plan, Diags: diags}}}, plan != nil
}

// present writes a run in the form that the flags ask for.
func (c *console) present(run view.Run, asText func(view.Run)) {
	run.Problems, c.documented = c.problems, true
	switch {
	case c.json:
		c.out.RunJSON(run)
	case c.markdown:
		c.out.Markdown(run)
	default:
		asText(run)
	}
}
