package output

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/git"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// IgnoredHeader starts the list of the copies whose sources git ignores. Those copies are kept out of the
// plan and the manifest, so that what is committed is the same with and without them. The list is their
// only record. It is a .gitignore in the first folder of their path, and hides them and itself.
const IgnoredHeader = "# Written by tfexpand. Git ignores these files in the platform, so it must ignore their copies."

// Others is the part of a snapshot that is not the root module's configuration.
type Others struct {
	// Files has nil for a file that is missing.
	Files map[string]*folder.File
	// Ignored has the names in each list of ignored copies, by the list's folder. The list's own name comes first.
	Ignored map[string][]string
}

// ReadOthers reads every other file that a run with these copies may write or remove.
// It does not look for lists in the folders of the environments.
func ReadOthers(f *Folder, copies []nodes.File, environments []string) (Others, hcl.Diagnostics) {
	var diags diag.List
	others := Others{Files: map[string]*folder.File{}, Ignored: map[string][]string{}}
	read := func(names ...string) {
		for _, name := range names {
			others.Files[name] = f.Read(name, &diags)
		}
	}
	read(manifest.Name, HashFile, git.IgnoreFile, configs.ProviderLockFile)
	read(lists.Keys(f.Manifest.Copies)...)
	for _, file := range copies {
		read(file.Name, path.Join(path.Dir(file.Name), nodes.OverrideFile))
		if top, _, _ := strings.Cut(file.Name, "/"); file.Ignored {
			others.Ignored[top] = nil
		}
	}
	for _, top := range f.disk.Folders {
		if !slices.Contains(environments, top) {
			others.Ignored[top] = nil
		}
	}
	for _, top := range lists.Keys(others.Ignored) {
		list := path.Join(top, git.IgnoreFile)
		if read(list); others.Files[list] != nil {
			others.Ignored[top] = ignoredCopies(top, others.Files[list].Data)
			read(others.Ignored[top]...)
		}
	}
	return others, diags.Diagnostics()
}

// ignoredCopies reads the names in a .gitignore that tfexpand wrote, its own first.
func ignoredCopies(top string, text []byte) (names []string) {
	_, lines, _ := strings.Cut(string(tffile.Normalize(text)), IgnoredHeader+"\n")
	for line := range strings.SplitSeq(lines, "\n") {
		if name, ok := git.Named(line); ok && folder.ValidName(name) {
			names = append(names, path.Join(top, name))
		}
	}
	return names
}
