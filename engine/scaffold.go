package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/entry"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// CopyEmbeddedPlatform writes the embedded platform to dir, which must be new or empty.
func CopyEmbeddedPlatform(dir string) hcl.Diagnostics {
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 {
		return failure("Folder is not empty", fmt.Sprintf(
			"%s has files in it, and nothing is ever overwritten. Choose a new or empty folder.", dir))
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = os.CopyFS(dir, platform.FS())
	}
	if err != nil {
		return failure("Cannot copy the platform", err.Error()+".")
	}
	return nil
}

// NewEntry asks for a registry entry for a module that exists.
type NewEntry struct {
	// ModulePath is the module's folder in the platform root, with slashes.
	ModulePath string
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
	ID string
	// Registry is the new text of the registry.
	Registry []byte
	// Usage is the YAML with which an app gets an instance.
	Usage string
	// Sources has the files that diagnostics name.
	Sources map[string][]byte
}

// AddEntry adds an entry to the text of a registry, and checks that the result
// loads. It writes nothing. After an error, only Sources is set.
func AddEntry(src PlatformSource, e NewEntry) (added AddedEntry, diags hcl.Diagnostics) {
	defer catch(&diags)
	p, diags := LoadPlatform(src)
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
	if p, diags = LoadPlatform(src); diags.HasErrors() {
		return AddedEntry{Sources: p.Sources()}, append(diags, failure("Entry not added",
			"With the new entry the registry would have the errors above, so it stays as it was. If a name is taken, choose another with --id or --field.")...)
	}
	return AddedEntry{ID: draft.ID, Registry: text, Usage: draft.Usage(), Sources: p.Sources()}, diags
}

func (p *Platform) draft(e NewEntry) (entry.Draft, hcl.Diagnostics) {
	d := entry.Draft{ModulePath: e.ModulePath, Collection: e.Collection}
	d.ID = cmp.Or(e.ID, strings.ReplaceAll(strings.TrimPrefix(path.Base(e.ModulePath), "terraform-"), "-", "_"))
	if d.Field = cmp.Or(e.Field, d.ID); e.Collection {
		d.Field = cmp.Or(e.Field, "resources."+d.ID)
	}
	invalid := func(name string) bool { return !hclsyntax.ValidIdentifier(name) }
	switch {
	case !folder.ValidName(e.ModulePath):
		return d, failure("Module outside the platform", fmt.Sprintf(
			"The module must be in a folder below the platform root, and %s is not. Copy it there first.", filepath.FromSlash(e.ModulePath)))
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
	if d.Module, diags = p.loader.Load(e.ModulePath, ".", &hcl.Range{}); diags.HasErrors() {
		return d, diags
	}
	d.Interface, diags = p.loader.Interface(d.Module)
	return d, diags
}
