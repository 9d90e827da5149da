package flatten

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/nodes"
)

// pathsIn returns every word of the files as a relative path. Only a provider
// knows which strings are paths, so the callers ask the disk.
func pathsIn(files []nodes.File) map[string]bool {
	paths := map[string]bool{}
	for _, file := range files {
		for word := range bytes.FieldsFuncSeq(file.Data, func(r rune) bool { return strings.ContainsRune(" \n\"'${}=\\", r) }) {
			// What follows ${path.root} starts with a slash.
			paths[path.Clean("./"+string(word))] = true
		}
	}
	return paths
}

// strandedPaths warns of the paths that lead out of the source to something
// that they do not lead to from the output.
func (s *Source) strandedPaths(paths map[string]bool) hcl.Diagnostics {
	var diags hcl.Diagnostics
	outside := slices.DeleteFunc(slices.Collect(maps.Keys(paths)), func(name string) bool { return !strings.HasPrefix(name, "../") })
	slices.Sort(outside)
	for _, name := range outside {
		was, err := os.Stat(filepath.Join(s.dir, name))
		if err != nil {
			continue
		}
		if is, err := os.Stat(filepath.Join(s.out, name)); err != nil || !os.SameFile(was, is) {
			diags = append(diags, warning("Path leads elsewhere", fmt.Sprintf(
				"The output names %s, which from %s is not what it is from %s. If Terraform reads it, give --out a folder beside the source.", name, s.givenOut, s.given)))
		}
	}
	return diags
}

// strandedState warns of a local state that the output folder lacks. A copy
// would leave two states for the same objects, so moving it is the user's step.
func (s *Source) strandedState() hcl.Diagnostics {
	entries, _ := fs.ReadDir(s.fsys, s.root.Dir) // it has just been loaded
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(strings.TrimSuffix(name, ".d"), ".tfstate") {
			if _, err := os.Lstat(filepath.Join(s.out, name)); err != nil {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return nil
	}
	return hcl.Diagnostics{warning("State not copied", fmt.Sprintf(
		"%s has local state. To manage the same objects from %s, flatten with --moved and move %s there; otherwise Terraform would create them again.",
		s.given, s.givenOut, strings.Join(names, " and ")))}
}
