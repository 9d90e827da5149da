package scaffold

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
)

// foundModule is the module of a new entry.
type foundModule struct {
	*configs.Module
	// name is the path or the word that the default id is made of.
	name string
	// origin has the entry's lines that say where the module is.
	origin []string
}

// findModule takes what was typed for a source only if it is no folder, since modules/aws/topic could be either.
func findModule(e NewEntry, root string, loader *configs.Loader) (foundModule, hcl.Diagnostics) {
	isFolder := func(name string) bool { _, err := os.Stat(name); return err == nil }
	if e.Version != "" || source.IsRemote(e.Module) && !isFolder(e.Module) && !isFolder(filepath.Join(root, e.Module)) {
		return findRemote(e, loader)
	}
	dir := modulePath(root, e.Module)
	if !filepath.IsLocal(dir) || dir == "." {
		return foundModule{}, diag.Failure("Module outside the platform",
			"The module must be in a folder below the platform root, and %s is not. Copy it there first.", filepath.FromSlash(dir))
	}
	m, diags := loader.Load(dir, ".", &hcl.Range{})
	return foundModule{Module: m, name: dir, origin: []string{"  module_path: " + scalar(dir)}}, diags
}

func findRemote(e NewEntry, loader *configs.Loader) (foundModule, hcl.Diagnostics) {
	a, diags := source.Parse(e.Module, e.Version, diag.Nowhere)
	if diags.HasErrors() {
		return foundModule{}, diags
	}
	if source.Redact(e.Module) != e.Module {
		return foundModule{}, diag.Failure("Credential in a source",
			"This source may hold a credential, and the registry gets committed. Leave it out, and give it to git's credential helper. If it is none, write the entry by hand.")
	}
	found := foundModule{name: a.Key().Name(), origin: []string{"  source: " + scalar(e.Module)}}
	if a.Subdir != "." && !strings.HasSuffix(a.Subdir, "*") {
		found.name = a.Subdir
	}
	get := "tfexpand get " + diag.ShellQuote(e.Module)
	if e.Version != "" {
		found.origin = append(found.origin, "  version: "+scalar(e.Version))
		get += " --version " + diag.ShellQuote(e.Version)
	}
	found.Module, diags = loader.LoadPinned(a, diag.Nowhere)
	if slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Summary == source.NotFetched }) {
		return foundModule{}, diag.Failure(source.NotFetched, "This is no folder, and as a source it has not been fetched. To fetch it, run:\n\n  %s", get)
	}
	return found, diags
}

// modulePath names a module from the platform root. Unless its folder is found
// inside the root, what was typed is tried as such a name.
func modulePath(root, typed string) string {
	name := typed
	if rel, err := filepath.Rel(find.RealPath(root), find.RealPath(typed)); err == nil && (filepath.IsLocal(rel) || !find.Exists(filepath.Join(root, typed))) {
		name = rel
	}
	return filepath.ToSlash(filepath.Clean(name))
}
