package main

import (
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/engine"
)

func newPlan(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what generate would change, and write nothing",
		Long: `List every resource that would be generated, compared with the output folder.
This compares files: it reads no state and asks no cloud.`,
		Example: `  tfexpand plan --diff
  tfexpand plan --detailed-exitcode
  tfexpand plan --markdown >> "$GITHUB_STEP_SUMMARY"
  tfexpand plan --recursive --json`,
		Args: noArgs,
	}
	apps, batch := addAppFlags(cmd), addBatchFlags(cmd)
	folder := addFolderFlags(cmd)
	addJSON(c, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.markdown, "markdown", false, "write Markdown that fits a pull-request comment")
	diff := flags.Bool("diff", false, "show the text that would change")
	detailed := flags.Bool("detailed-exitcode", false, "exit with 0 if up to date, 1 after an error, and 2 if there are changes")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		var run view.Run
		var ok bool
		if batch.recursive {
			run, ok = c.runBatch(cmd.Context(), apps, batch, folder, engine.Batch.Plan)
		} else {
			run, ok = c.runOne(cmd.Context(), apps, folder, (*engine.Expansion).Plan)
		}
		if ok {
			run.Diff, c.changes = *diff, *detailed && run.Changed()
			c.present(run, c.out.Planned)
		}
	}
	return cmd
}
