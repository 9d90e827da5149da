package find

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/project"
)

// PlatformFor returns the platform of an app in an environment, which may be nil. Dir is where the app's output
// goes. What the user has named comes first, then what the project names, and then the nearest .platform.
func (p Project) PlatformFor(dir, appFile string, e *project.Environment, named Platform) Platform {
	var shared Platform
	if p.Settings != nil {
		if own := p.Settings.Platform(p.pathOf(appFile), e); own != nil {
			shared = p.place(own)
		}
	}
	named.LockDir = p.Dir
	switch {
	case named.Root != "":
	case !shared.IsEmbedded() || shared.At.Filename != "" && named.Registry == "":
		shared.Registry = named.Registry
		return shared
	case named.Registry != "" && Exists(DefaultRoot):
		named.Root = DefaultRoot
	case named.Registry != "":
		named.Root = filepath.Dir(named.Registry)
	default:
		named.Root = p.nearestRoot(dir)
	}
	return named
}

// nearestRoot looks for a .platform from dir up to the working directory, or to the project's folder if that is further up.
func (p Project) nearestRoot(dir string) string {
	top := "."
	if filepath.Base(p.Dir) == ".." {
		top = p.Dir
	}
	for ; ; dir = filepath.Join(dir, "..") {
		if root := filepath.Join(dir, DefaultRoot); Exists(root) {
			return root
		}
		if dir == top || RealPath(dir) == RealPath(filepath.Join(dir, "..")) {
			return ""
		}
	}
}

// CheckRoot reports, at the project's line, a folder that it names and that holds no platform.
func (p Platform) CheckRoot() hcl.Diagnostics {
	if p.At.Filename == "" || p.Root == "" || p.Registry != "" || Exists(p.RegistryFile()) {
		return nil
	}
	return hcl.Diagnostics{diag.Error(p.At, "No registry",
		"There is no %s. Name the folder that holds the platform, from the folder of this file. For a platform in git, write git::URL?ref=TAG, and for one in a module registry, {source: ADDRESS, version: VERSION}.",
		filepath.ToSlash(p.RegistryFile()))}
}

// PlatformHolding returns the platform whose registry is nearest above a file or a folder.
func PlatformHolding(name string) Platform {
	for dir := filepath.Clean(name); dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); Exists(filepath.Join(dir, registryFile)) {
			return Platform{Root: dir}
		}
	}
	return Platform{}
}

// PlatformHere returns the platform whose root is the working directory, if it is one.
func PlatformHere() (p Platform, found bool) {
	p = PlatformHolding(registryFile)
	return p, !p.IsEmbedded()
}

// CheckNoneAbove refuses the embedded platform, unless it was asked for, if the git repository has another further up.
// A recursive run from there would use that one.
func (p Platform) CheckNoneAbove() hcl.Diagnostics {
	if !p.IsEmbedded() || p.At.Filename != "" {
		return nil
	}
	here := RealPath(".")
	for _, parent := range parentsInRepository(here) {
		if Exists(filepath.Join(here, parent, DefaultRoot, registryFile)) {
			return diag.Failure("Platform is further up",
				"This folder has no %s, but there is one above it. To use that, give --platform-root %s/%[1]s, or run with --recursive from %[2]s. "+
					"To use the embedded platform instead, copy it here: tfexpand init --platform %[1]s", DefaultRoot, parent)
		}
	}
	return nil
}

// parentsInRepository returns "..", "../.." and so on, up to the top of the git repository that dir is in.
func parentsInRepository(dir string) (parents []string) {
	for up := ".."; !Exists(filepath.Join(dir, ".git")); up += "/.." {
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir, parents = filepath.Dir(dir), append(parents, up)
	}
	return parents
}
