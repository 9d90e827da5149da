package main

import (
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/explain"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
)

func newExplain(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain ADDRESS[.ARGUMENT] | FIELD",
		Short: "Say where a generated value comes from, or what a field affects",
		Long: `Given a generated address, say why the block is there and trace its arguments
back to app.yaml. Given a path in app.yaml, list the arguments that it affects.
Given the key of a channel, say which entry exports it and where it arrives.`,
		Example: `  tfexpand explain aws_ecs_service.main
  tfexpand explain aws_ecs_task_definition.main.cpu
  tfexpand explain compute.port
  tfexpand explain 'resources.buckets[uploads].versioning'`,
		Args:              oneArg("a generated address, or a field of app.yaml"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	apps := addAppFlags(cmd)
	addJSON(c, cmd)
	cmd.Run = func(cmd *cobra.Command, args []string) {
		job, ok := loadApp(cmd.Context(), c, apps)
		if !ok {
			return
		}
		e, diags := explain.Ask(cmd.Context(), job, args[0])
		switch {
		case !c.ok(diags):
		case c.json:
			view.ExplanationJSON(c.out, e, c.problems)
			c.documented = true
		default:
			view.Explanation(c.out, e)
		}
	}
	return cmd
}
