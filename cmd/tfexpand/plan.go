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
		Long: `List the resources and files that generate would change in the output folder.
This compares files: it reads no state and asks no cloud.`,
		Example: `  tfexpand plan --diff
  tfexpand plan --detailed-exitcode
  tfexpand plan --base main
  tfexpand plan --markdown >> "$GITHUB_STEP_SUMMARY"
  tfexpand plan --recursive --json`,
		Args: noArgs,
	}
	apps := addRunFlags(cmd)
	apps.addFolderFlags("compare with the output at the git revision `REF` (default in a pull request's job: its base)")
	addJSON(c, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.markdown, "markdown", false, "write Markdown that fits a pull-request comment")
	diff := flags.Bool("diff", false, "show the text that would change")
	all := flags.Bool("all", false, "also list the resources and files that stay as they are")
	detailed := flags.Bool("detailed-exitcode", false, "exit with 0 if up to date, 1 after an error, and 2 if there are changes")
	since := flags.String("since", "", "also put into the JSON's matrix each folder that a commit since the git revision `REF` has changed")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		changed := changedSince(cmd.Context(), c, *since)
		if c.failed {
			return
		}
		base, pr := openBase(cmd.Context(), c, apps.base), currentPullRequest()
		if c.failed {
			return
		}
		if base == nil && pr.target != "" {
			base = openTarget(cmd.Context(), c, pr)
		}
		defer base.Close()
		if run, ok := runApps(cmd.Context(), c, apps, base, engine.Batch.Plan); ok {
			run.Diff, run.BaseMissing, c.changes = *diff, base == nil && pr.target != "", *detailed && run.Stale()
			run.Since, run.All = changed, *all
			c.present(run, view.Planned)
		}
	}
	return cmd
}
