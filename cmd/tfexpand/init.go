package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/clouds"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/scaffold"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/platform"
)

func newInit(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Start an app.yaml, or a platform of your own",
		Long: `Write a commented app.yaml for the platform in use or, with --platform, a copy of
the embedded platform. With --empty too, start a platform for any cloud. Nothing
is ever overwritten.`,
		Example: `  tfexpand init --name shop --team core
  tfexpand init --platform .platform
  tfexpand init --platform .platform --empty`,
	}
	platform := addPlatformFlags(cmd)
	flags := cmd.Flags()
	file := flags.String("app", find.DefaultAppFile, "the `FILE` to write")
	name := flags.String("name", "", "the app's `NAME` (default from the folder's)")
	team := flags.String("team", "team", "the `NAME` of the team that owns it")
	copyTo := flags.String("platform", "", "copy the embedded platform to `DIR` instead")
	empty := flags.Bool("empty", false, "with --platform, start one that has no entries")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *empty && *copyTo == "" {
			return errors.New("--empty starts a platform, so name its folder with --platform")
		}
		return noArgs(cmd, args)
	}
	for _, other := range []string{"app", "name", "team", "platform-root", "registry"} {
		cmd.MarkFlagsMutuallyExclusive("platform", other)
	}
	cmd.Run = func(cmd *cobra.Command, _ []string) {
		if *copyTo != "" {
			initPlatform(cmd.Context(), c, *copyTo, *empty)
			return
		}
		p, ok := platform.load(c, "")
		if !ok {
			return
		}
		if !cmd.Flags().Changed("app") {
			// An app.yml is then in the way, as an app.yaml is.
			*file, _ = find.AppFile(".")
		}
		app := scaffold.NewApp{File: *file, Name: *name, Team: *team, Project: c.projects.For(filepath.Dir(*file))}
		if written, diags := scaffold.CreateApp(cmd.Context(), p, app); c.ok(diags) {
			c.out.Line(`Wrote %s. Edit it, then run "tfexpand plan".`, filepath.ToSlash(*file))
			for _, schema := range written[1:] {
				c.out.Line("Wrote %s, from which an editor completes and checks it.", filepath.ToSlash(schema))
			}
			at, _ := platform.locate(c, "")
			if hint := clouds.AccountHint(os.Getenv); hint != "" && at.IsEmbedded() && c.projects.For(".").Settings.Declared() == nil {
				c.out.Line("%s", hint)
			}
		}
	}
	return cmd
}

func initPlatform(ctx context.Context, c *console, dir string, empty bool) {
	from, done := platform.FS(), "Copied the embedded platform to %s."
	if empty {
		from, done = scaffold.EmptyPlatform(), "Started a platform in %s. Fill in the places marked TODO in its registry.yaml."
	}
	if !c.ok(scaffold.CopyPlatform(ctx, from, dir)) {
		return
	}
	c.out.Line(done, filepath.ToSlash(dir))
	if filepath.Clean(dir) == find.DefaultRoot {
		c.out.Line("An app in this folder now uses it.")
	} else {
		c.out.Line("To use it, give --platform-root %s, or set PLATFORM_ROOT.", diag.ShellWord(filepath.ToSlash(dir)))
	}
	c.out.Line("An app that has been generated already needs --switch-platform, once.")
}
