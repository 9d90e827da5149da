package main

import (
	"context"
	"embed"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/fetch"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine"
)

func newGet(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get [SOURCE]",
		Short: "Fetch remote platforms and modules, and pin them in tfexpand.lock",
		Long: `Fetch the remote platforms and modules, and the modules that they call, into
.tfexpand-cache. What tfexpand.lock pins is fetched as it is pinned, and the
rest is added to the lock. With SOURCE, fetch that one module, for "registry add".
No other command uses the network.`,
		Example: `  tfexpand get
  tfexpand get --upgrade
  tfexpand get cloudposse/kms-key/aws --version 0.12.2`,
	}
	platform := addPlatformFlags(cmd)
	upgrade := cmd.Flags().Bool("upgrade", false, "move each pin to the newest version or commit that its source allows")
	version := addVersionFlag(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return oneArg("a module's source, or none")(cmd, args)
		case *version != "":
			return errors.New("--version is that of a SOURCE, and none is given")
		}
		return nil
	}
	cmd.Run = func(cmd *cobra.Command, args []string) {
		platforms, whole := platformsToGet(cmd.Context(), c, platform)
		if c.failed {
			return
		}
		g := fetch.New(cmd.Context(), fetch.Options{Dir: c.projects.For(".").Dir, Upgrade: *upgrade, Status: c.err.Status})
		defer g.Close()
		if len(args) > 0 {
			platforms, whole = nil, false
			getModule(c, g, args[0], *version)
		}
		for _, at := range platforms {
			getPlatform(c, g, at)
		}
		if c.failed || cmd.Context().Err() != nil {
			return
		}
		if changes, diags := g.Finish(whole); c.ok(diags) {
			view.Got(c.out, changes)
		}
	}
	return cmd
}

func addVersionFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("version", "", "the version `CONSTRAINT` of a source in a module registry (default the newest release)")
}

// platformsToGet returns the platforms whose sources are fetched, which share one lock, and whether no other platform uses that lock.
func platformsToGet(ctx context.Context, c *console, f *platformFlags) (platforms []find.Platform, whole bool) {
	platforms, _ = f.all(ctx, c)
	// A platform that the user names hides the one that it stands in for.
	if whole = f.named() == (find.Platform{}); whole {
		// This may be the platform's own folder.
		platforms = append(platforms, find.PlatformHolding("registry.yaml"))
	}
	return platforms, whole
}

// getPlatform loads a platform's modules through the getter, which fetches what they need.
func getPlatform(c *console, g *fetch.Getter, at find.Platform) {
	if at.IsEmbedded() || !c.ok(at.CheckRoot()) {
		return
	}
	if src, diags := at.OpenWith(g); c.ok(diags) {
		loader := src.Loader()
		diags = registry.LoadModules(loader, src.RegistryName, src.Registry)
		c.remember(loader.Sources())
		c.ok(diags)
	}
}

func getModule(c *console, g *fetch.Getter, text, version string) {
	if a, diags := source.Parse(text, version, diag.Nowhere); c.ok(diags) {
		loader := engine.PlatformSource{FS: embed.FS{}, Pinned: g}.Loader()
		_, diags = loader.LoadPinned(a, diag.Nowhere)
		c.remember(loader.Sources())
		c.ok(diags)
	}
}
