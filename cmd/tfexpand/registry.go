package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/scaffold"
)

func newRegistry(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "registry",
		Short:   "Change a platform's registry",
		Example: "  tfexpand registry add .platform/modules/topic --collection",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRegistryAdd(c))
	return cmd
}

func newRegistryAdd(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add MODULE",
		Short: "Add an entry for a module in the platform root, or a remote one",
		Long: `Add an entry to registry.yaml, with the module's required variables bound to
fields of app.yaml and the others as comments. The rest of the file stays as it is.
MODULE is a folder, or a source that "tfexpand get SOURCE" has fetched.`,
		Example: `  tfexpand registry add .platform/modules/topic --collection
  tfexpand registry add --platform-root my-platform my-platform/modules/cache
  tfexpand registry add cloudposse/kms-key/aws --version 0.12.2`,
		Args: oneArg("the module's folder or source"),
	}
	platform := addPlatformFlags(cmd)
	var e scaffold.NewEntry
	version, flags := addVersionFlag(cmd), cmd.Flags()
	flags.StringVar(&e.ID, "id", "", "the entry's `ID` (default from the module's name)")
	flags.BoolVar(&e.Collection, "collection", false, "make an instance for each item of a list, not one for the app")
	flags.StringVar(&e.Field, "field", "", "the `PATH` in app.yaml of its settings (default ID, or resources.ID for a collection)")
	cmd.Run = func(cmd *cobra.Command, args []string) {
		e.Module, e.Version = args[0], *version
		at, ok := platform.locate(c, "")
		if !ok {
			return
		}
		added, diags := scaffold.AddEntry(cmd.Context(), at, e)
		c.remember(added.Sources)
		if c.ok(diags) {
			c.out.Line("Added the entry %q to %s. An app uses it with:\n", added.ID, added.File)
			c.out.Line("%s", strings.TrimSuffix(added.Usage, "\n"))
		}
	}
	return cmd
}
