package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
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
	apps := addRunFlags(cmd)
	addJSON(c, cmd)
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		if !apps.recursive && apps.absent() {
			validatePlatforms(cmd.Context(), c, apps.platformFlags)
			return
		}
		run, ok := runApps(cmd.Context(), c, apps, nil, engine.Batch.Check)
		if ok = ok && (c.failed || checkLoaded(c, run.Outcomes)); ok && (apps.recursive || !c.json) {
			c.present(run, view.Validated)
		}
	}
	return cmd
}

// checkLoaded reports the errors of the apps' platforms that none of these apps has met.
func checkLoaded(c *console, outcomes []engine.Outcome) bool {
	for _, p := range lists.Without(lists.Distinct(lists.Map(outcomes, func(o engine.Outcome) *engine.Platform { return o.Platform })), nil) {
		c.ok(diag.Errors(p.Check()))
	}
	return !c.failed
}

// validatePlatforms checks the project with all its platforms or, without a project, the platform of this folder.
func validatePlatforms(ctx context.Context, c *console, f *platformFlags) {
	c.advises = true
	at, ok := f.locate(c, "")
	if !ok {
		return
	}
	p, all := c.projects.For("."), []find.Platform{at}
	whole := false
	switch own, found := find.PlatformHere(); {
	case p.Settings != nil && !found && f.named().IsEmbedded():
		all, whole = f.ofProject(ctx, c, p), true
	case found && (at.IsEmbedded() || at.At.Filename != ""):
		// This is the platform's own folder.
		own.LockDir = p.Dir
		all[0] = own
	case at.IsEmbedded():
		c.fail("Nothing to validate", "This folder has neither an app.yaml nor a platform. Point to one with -C, --app or --platform-root, or use --recursive.")
		return
	}
	seen := map[*engine.Platform]bool{nil: true}
	for _, at := range all {
		if loaded := f.loadOnce(c, at); !seen[loaded] && c.ok(loaded.Check()) && !c.json && at.Root != "" {
			seen[loaded] = true
			c.out.Line("%s and its modules are valid.", filepath.ToSlash(at.RegistryFile()))
		}
	}
	if whole && !c.failed && f.checkConstants(ctx, c, p) && !c.json {
		c.out.Line("%s is valid. To check its apps too, use --recursive.", p.Settings.File)
	}
}
