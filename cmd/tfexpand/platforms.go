package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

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

// locate finds the platform of an app in dir, which is the working directory
// or below it. Unless one is named, the nearest .platform serves.
func (f *platformFlags) locate(dir string) engine.Location {
	at := engine.Location{Root: cmp.Or(f.root, os.Getenv("PLATFORM_ROOT")), Registry: f.registry}
	for ; at == embedded; dir = filepath.Dir(dir) {
		if candidate := filepath.Join(dir, defaultRoot); exists(candidate) {
			at.Root = candidate
		}
		if dir == "." {
			break
		}
	}
	return at
}

// embedded is what locate returns when no platform is named or present.
var embedded engine.Location

// exists counts a broken link, and a file that cannot be looked at, so that
// they are reported and not taken for absent.
func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// loadPlatform returns a platform even after errors.
func (c *console) loadPlatform(at engine.Location) (p *engine.Platform, ok bool) {
	p, diags := engine.OpenPlatform(at)
	c.remember(p.Sources())
	return p, c.ok(diags)
}
