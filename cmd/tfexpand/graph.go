package main

import "github.com/spf13/cobra"

func newGraph(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Print the graph in Graphviz's DOT language",
		Long: `Print the platform's entries, all of its nodes, or the app's generated resources.
A graph with a cycle is still printed, with the cycle marked.`,
		Example: `  tfexpand graph | dot -Tsvg > graph.svg
  tfexpand graph --level resources`,
		Args: noArgs,
	}
	apps := addAppFlags(cmd)
	level := addChoice(cmd, "level", "what to draw", "entries", "nodes", "resources")
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		if level.value != "resources" {
			p, valid := apps.load(c, apps.environment)
			// Why an invalid platform cannot be drawn has been said.
			if dot, diags := p.Draw(level.value == "nodes"); !valid || c.ok(diags) {
				c.out.Document(dot)
			}
			return
		}
		if job, ok := loadApp(cmd.Context(), c, apps); ok {
			job = job.Single()
			dot, diags := job.Platform.DrawApp(cmd.Context(), job.App)
			c.ok(diags)
			c.out.Document(dot)
		}
	}
	return cmd
}
