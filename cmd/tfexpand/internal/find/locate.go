package find

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
)

// PlatformFor returns the platform of an app in dir, which is the working directory
// or below it. What the user has named comes first, and then the nearest .platform.
func PlatformFor(dir string, named Platform) Platform {
	switch {
	case named.Root != "":
		return named
	case named.Registry != "" && Exists(DefaultRoot):
		return Platform{Root: DefaultRoot, Registry: named.Registry}
	case named.Registry != "":
		return Platform{Root: filepath.Dir(named.Registry), Registry: named.Registry}
	}
	for ; ; dir = filepath.Dir(dir) {
		if root := filepath.Join(dir, DefaultRoot); Exists(root) {
			return Platform{Root: root}
		}
		if dir == "." {
			return Platform{}
		}
	}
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

// checkNoneAbove refuses the embedded platform if the git repository has another further up.
// A recursive run from there would use that one.
func checkNoneAbove() hcl.Diagnostics {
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
