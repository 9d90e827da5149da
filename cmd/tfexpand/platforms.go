package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/engine"
)

const (
	defaultRoot  = ".platform"
	registryName = "registry.yaml"
)

// platformFlags choose the platform.
type platformFlags struct {
	root, registry string
}

func addPlatformFlags(cmd *cobra.Command) *platformFlags {
	f := &platformFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.root, "platform-root", "", "the `DIR` that module paths start from (default $PLATFORM_ROOT, or .platform)")
	flags.StringVar(&f.registry, "registry", "", "the registry `FILE` (default registry.yaml in the platform root)")
	_ = cmd.MarkFlagDirname("platform-root")
	_ = cmd.MarkFlagFilename("registry", "yaml", "yml")
	return f
}

// location is where a platform is. The zero value is the embedded one.
type location struct {
	root, registry string
}

// locate finds the platform of an app in dir, which is the working directory
// or below it. Unless one is named, the nearest .platform serves.
func (f *platformFlags) locate(dir string) location {
	root := cmp.Or(f.root, os.Getenv("PLATFORM_ROOT"))
	if f.registry != "" {
		dir = "."
	}
	for ; root == ""; dir = filepath.Dir(dir) {
		if candidate := filepath.Join(dir, defaultRoot); exists(candidate) {
			root = candidate
		}
		if dir == "." {
			break
		}
	}
	switch {
	case f.registry != "":
		return location{cmp.Or(root, filepath.Dir(f.registry)), f.registry}
	case root != "":
		return location{root, filepath.Join(root, registryName)}
	}
	return location{}
}

// exists counts a broken link, and a file that cannot be looked at, so that
// they are reported and not taken for absent.
func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// openPlatform reads the registry, and opens the root so that no link leads out of it.
func (c *console) openPlatform(at location) (src engine.PlatformSource, ok bool) {
	root, err := os.OpenRoot(at.root)
	if err != nil {
		c.fail("Cannot open the platform root", "%s. Check --platform-root and PLATFORM_ROOT, and that the platform is checked out.", err)
		return src, false
	}
	if !exists(at.registry) {
		c.fail("No registry", "There is no %s, and the embedded platform never stands in for one that is named or present. "+
			"Name the file with --registry, or convert a registry.py with \"tfexpand import-registry\".", filepath.ToSlash(at.registry))
		return src, false
	}
	text, diags := engine.ReadInput(at.registry)
	return engine.PlatformSource{
		FS: root.FS(), Registry: text,
		Dir: filepath.ToSlash(at.root), RegistryName: filepath.ToSlash(at.registry),
	}, c.ok(diags)
}

// loadPlatform returns the platform even after errors, if it could be read at all.
func (c *console) loadPlatform(at location) (p *engine.Platform, ok bool) {
	load := engine.EmbeddedPlatform
	if at != (location{}) {
		src, ok := c.openPlatform(at)
		if !ok {
			return nil, false
		}
		load = func() (*engine.Platform, hcl.Diagnostics) { return engine.LoadPlatform(src) }
	}
	p, diags := load()
	c.remember(p.Sources())
	return p, c.ok(diags)
}
