package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/entry"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// NewEntry asks for a registry entry for a module that exists.
type NewEntry struct {
	// Module is a folder below the platform root, named from there or from Location.Dir.
	Module string
	// ID defaults to the name of that folder.
	ID string
	// Collection gives an instance for each item of a list, not one for each app.
	Collection bool
	// Field is the path in app.yaml of that list, by default resources.ID, or
	// of a singleton's settings, by default ID.
	Field string
}

// AddedEntry is the result of [AddEntry].
type AddedEntry struct {
	// File is the registry's.
	ID, File string
	// Usage is the YAML with which an app gets an instance.
	Usage string
	// Sources has the files that diagnostics name.
	Sources map[string][]byte
}

// AddEntry adds an entry to a registry on disk, if the result loads. Without a
// platform at the location it takes the one that holds the module. After an
// error, only Sources is set.
func AddEntry(at Location, e NewEntry) (added AddedEntry, diags hcl.Diagnostics) {
	defer catch(&diags)
	src, diags := at.sourceAround(e.Module)
	if diags.HasErrors() {
		return AddedEntry{}, diags
	}
	e.Module = modulePath(at.resolve(src.Dir), at.resolve(e.Module), e.Module)
	p, diags := LoadPlatform(*src)
	if diags.HasErrors() {
		return AddedEntry{Sources: p.Sources()}, diags
	}
	draft, diags := p.draft(e)
	if diags.HasErrors() {
		return AddedEntry{Sources: p.Sources()}, diags
	}
	text, ok := entry.Append(src.Registry, draft.Lines())
	if !ok {
		return AddedEntry{}, failure("Cannot extend the registry",
			`The registry has no "entries:" list with a dash before each entry. Add this entry by hand:`+"\n\n"+strings.Join(draft.Lines(), "\n"))
	}
	src.Registry = text
	if p, diags = LoadPlatform(*src); diags.HasErrors() {
		return AddedEntry{Sources: p.Sources()}, append(diags, failure("Entry not added",
			"With the new entry the registry would have the errors above, so it stays as it was. If a name is taken, choose another with --id or --field.")...)
	}
	if more := replaceFile(at.resolve(src.RegistryName), text); more.HasErrors() {
		return AddedEntry{}, more
	}
	return AddedEntry{ID: draft.ID, File: src.RegistryName, Usage: draft.Usage(), Sources: p.Sources()}, diags
}

func (at Location) sourceAround(module string) (*PlatformSource, hcl.Diagnostics) {
	if src, diags := at.source(); src != nil || diags.HasErrors() {
		return src, diags
	}
	for dir := filepath.Clean(module); dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if exists(at.resolve(filepath.Join(dir, registryFile))) {
			return Location{Dir: at.Dir, Root: dir}.source()
		}
	}
	return nil, failure("No platform to add to",
		`The embedded platform cannot be changed. Copy it out with "tfexpand init --platform .platform", and put the module in the copy.`)
}

// modulePath names a module from the platform root. Unless its folder is found
// inside the root, what was typed is tried as such a name.
func modulePath(root, dir, typed string) string {
	name := typed
	if rel, err := filepath.Rel(realPath(root), realPath(dir)); err == nil && (filepath.IsLocal(rel) || !exists(filepath.Join(root, typed))) {
		name = rel
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// realPath follows the links in a name, if it leads to a file.
func realPath(name string) string {
	abs, _ := filepath.Abs(name)
	resolved, _ := filepath.EvalSymlinks(abs)
	return cmp.Or(resolved, abs)
}

func (p *Platform) draft(e NewEntry) (entry.Draft, hcl.Diagnostics) {
	d := entry.Draft{ModulePath: e.Module, Collection: e.Collection}
	d.ID = cmp.Or(e.ID, entry.DefaultID(e.Module))
	if d.Field = cmp.Or(e.Field, d.ID); e.Collection {
		d.Field = cmp.Or(e.Field, "resources."+d.ID)
	}
	invalid := func(name string) bool { return !hclsyntax.ValidIdentifier(name) }
	switch {
	case !folder.ValidName(e.Module):
		return d, failure("Module outside the platform", fmt.Sprintf(
			"The module must be in a folder below the platform root, and %s is not. Copy it there first.", filepath.FromSlash(e.Module)))
	case invalid(d.ID):
		return d, failure("Invalid entry id", fmt.Sprintf(
			"An id starts with a letter and has only letters, digits, underscores and hyphens, unlike %q. Choose one with --id.", d.ID))
	case slices.ContainsFunc(strings.Split(d.Field, "."), invalid):
		return d, failure("Invalid field", fmt.Sprintf(
			"A field is names joined by dots, as in resources.topics, unlike %q.", d.Field))
	case slices.ContainsFunc(p.registry.Entries, func(old *registry.Entry) bool { return old.Call.Name == d.ID }):
		return d, failure("Entry exists", fmt.Sprintf("The registry has an entry %q already. Choose another id with --id.", d.ID))
	}
	var diags hcl.Diagnostics
	if d.Module, diags = p.loader.Load(e.Module, ".", &hcl.Range{}); diags.HasErrors() {
		return d, diags
	}
	d.Interface, diags = p.loader.Interface(d.Module)
	return d, diags
}

// replaceFile changes the text of a file wholly or not at all. It keeps the
// file's permissions, and any link to it.
func replaceFile(name string, data []byte) hcl.Diagnostics {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return writeFailure(err)
	}
	info, err := os.Stat(name)
	if err != nil {
		return writeFailure(err)
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".tfexpand-*")
	if err != nil {
		return writeFailure(err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(file.Chmod(info.Mode()), fill(file, data)); err != nil {
		return writeFailure(err)
	}
	return writeFailure(os.Rename(file.Name(), name))
}
