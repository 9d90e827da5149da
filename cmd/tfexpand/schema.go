package main

import (
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/testfile"
)

func newSchema(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print what app.yaml may hold, as JSON Schema or Markdown",
		Long: `Print the schema of app.yaml. It is derived from the registry's bindings and the
variables of its modules.`,
		Example: `  tfexpand schema > app.schema.json
  tfexpand schema --markdown > FIELDS.md
  tfexpand schema --registry-format > registry.schema.json
  tfexpand schema --project-format > tfexpand.schema.json
  tfexpand schema --test-format > test.schema.json`,
		Args: noArgs,
	}
	platform := addPlatformFlags(cmd)
	markdown := cmd.Flags().Bool("markdown", false, "print a reference page instead")
	ofRegistry := cmd.Flags().Bool("registry-format", false, "print the schema of registry.yaml itself")
	ofProject := cmd.Flags().Bool("project-format", false, "print the schema of tfexpand.yaml")
	ofTest := cmd.Flags().Bool("test-format", false, "print the schema of a platform's tests")
	environment := cmd.Flags().String("env", "", "use the platform of the environment `NAME` in tfexpand.yaml")
	cmd.MarkFlagsMutuallyExclusive("markdown", "registry-format", "project-format", "test-format")
	cmd.Run = func(*cobra.Command, []string) {
		if *ofRegistry {
			c.out.JSON(registry.FormatSchema())
			return
		}
		if *ofProject {
			c.out.JSON(project.JSONSchema())
			return
		}
		if *ofTest {
			c.out.JSON(testfile.JSONSchema())
			return
		}
		switch p, ok := platform.load(c, *environment); {
		case !ok:
		case *markdown:
			c.out.Document(p.Registry().Markdown())
		default:
			c.out.JSON(p.Registry().JSONSchema())
		}
	}
	return cmd
}
