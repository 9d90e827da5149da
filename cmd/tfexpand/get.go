package main

import (
	"context"
	"embed"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/fetch"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/suite"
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
	base := cmd.Flags().String("base", "", "also fetch what the platform at the git revision `REF` pins, for \"test --base\"")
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
		ctx, reported := cmd.Context(), false
		here, ok := projectOf(c, ".")
		opts := fetch.Options{Dir: here.Dir, Upgrade: *upgrade, Status: c.err.Status}
		switch {
		case !ok:
		case len(args) > 0:
			reported = updateLock(ctx, c, opts, false, func(g *fetch.Getter) { getModule(c, g, args[0], *version) })
		default:
			reported = getProjects(ctx, c, opts, platform, here)
		}
		switch {
		case c.failed:
		case *base != "":
			getBase(ctx, c, platform, *base)
		case !reported && ctx.Err() == nil:
			c.out.Line("Nothing to fetch: no platform or module is remote.")
		}
	}
	return cmd
}

// getProjects brings the lock of each project up to date, and stops at the first error.
func getProjects(ctx context.Context, c *console, opts fetch.Options, f *platformFlags, here find.Project) (reported bool) {
	dirs, platforms := platformsToGet(ctx, c, f, here)
	for _, dir := range dirs {
		if c.failed {
			break
		}
		opts.Dir = dir
		// A platform that the user names hides the one that it stands in for, whose pins must stay.
		reported = updateLock(ctx, c, opts, f.noneNamed(), func(g *fetch.Getter) {
			for _, at := range platforms[dir] {
				getPlatform(c, g, at)
			}
		}) || reported
	}
	return reported
}

// updateLock fetches and pins the sources that load asks for, and reports them if there are any. With whole, it drops the other pins.
func updateLock(ctx context.Context, c *console, opts fetch.Options, whole bool, load func(*fetch.Getter)) (reported bool) {
	g := fetch.New(ctx, opts)
	defer g.Close()
	load(g)
	if c.failed || ctx.Err() != nil {
		return false
	}
	changes, diags := g.Finish(whole)
	if !c.ok(diags) || len(changes) == 0 {
		return false
	}
	view.Got(c.out, lockName(opts.Dir), changes)
	return true
}

// lockName names the lock of a folder. That of the working directory's own project needs no path.
func lockName(dir string) string {
	if !filepath.IsLocal(dir) {
		dir = ""
	}
	return filepath.ToSlash(filepath.Join(dir, source.LockFile))
}

func addVersionFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("version", "", "the version `CONSTRAINT` of a source in a module registry (default the newest release)")
}

// platformsToGet returns the folders whose locks a recursive run would read, with the platforms that share each:
// that of the working directory's project, and those of the projects below it.
func platformsToGet(ctx context.Context, c *console, f *platformFlags, here find.Project) (dirs []string, platforms map[string][]find.Platform) {
	// A run that needs an app or a project below reports what is wrong with it.
	files, _ := (&find.Search{Projects: &c.projects, Recursive: true}).Apps(ctx)
	platforms, seen := map[string][]find.Platform{}, map[string]bool{}
	for _, file := range slices.Insert(files, 0, find.DefaultAppFile) {
		if p := c.projects.For(filepath.Dir(file)); !p.Diags.HasErrors() && !seen[p.Dir] {
			dir := filepath.Clean(p.Dir)
			seen[p.Dir], dirs, platforms[dir] = true, append(dirs, dir), append(platforms[dir], f.ofProject(ctx, c, p)...)
		}
	}
	// This may be the platform's own folder.
	if own, found := find.PlatformHere(); found && f.noneNamed() {
		dir := filepath.Clean(here.Dir)
		platforms[dir] = append(platforms[dir], own)
	}
	return lists.Distinct(dirs), platforms
}

// getPlatform loads a platform's modules through the getter, which fetches what they need.
func getPlatform(c *console, g *fetch.Getter, at find.Platform) {
	if !c.ok(at.CheckNoneAbove()) || at.IsEmbedded() || !c.ok(at.CheckRoot()) {
		return
	}
	if src, diags := at.OpenWith(g); c.ok(diags) {
		loader := src.Loader()
		diags = registry.LoadModules(loader, src.RegistryName, src.Registry)
		c.remember(loader.Sources())
		c.ok(diags)
	}
}

// getBase fetches the modules of an earlier revision of the platform, as that pins them. It leaves the lock as it is.
func getBase(ctx context.Context, c *console, f *platformFlags, ref string) {
	at, today, ok := f.openOwn(c)
	if !ok {
		return
	}
	base, diags := suite.OpenBase(ctx, ref, today, at.LockDir)
	if !c.ok(diags) {
		return
	}
	defer base.Close()
	g := fetch.New(ctx, fetch.Options{Dir: filepath.Clean(at.LockDir), Status: c.err.Status})
	defer g.Close()
	base.Source.Pinned = g
	if !c.ok(g.UsePins(base.Lock)) {
		return
	}
	loader := base.Source.Loader()
	diags = registry.LoadModules(loader, base.Source.RegistryName, base.Source.Registry)
	base.Remember(loader.Sources())
	c.remember(base.Sources)
	if c.ok(base.Rename(diags)) {
		c.out.Line("The cache has what the platform at %s needs.", ref)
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
