package scaffold

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine"
)

// NewEntry asks for a registry entry for a module that exists.
type NewEntry struct {
	// Module is a folder below the platform root, named from there or from the working
	// directory. It may also be a source that is in the cache, with its Version.
	Module, Version string
	// ID defaults to the name of that folder or source.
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

// AddEntry adds an entry to a registry on disk, if the result loads. In place of the
// embedded platform it takes the one that holds the module. After an error, only Sources is set.
func AddEntry(ctx context.Context, at find.Platform, e NewEntry) (AddedEntry, hcl.Diagnostics) {
	if at.IsEmbedded() {
		at.Root = find.PlatformHolding(e.Module).Root
	}
	if at.Source != "" {
		return AddedEntry{}, hcl.Diagnostics{diag.Error(at.At, "No platform to add to",
			"A remote platform cannot be changed from here. Add the module in the platform's own repository, or name a checkout of it with --platform-root.")}
	}
	if at.IsEmbedded() {
		return AddedEntry{}, diag.Failure("No platform to add to",
			`The embedded platform cannot be changed. Copy it out with "tfexpand init --platform .platform", and put the module in the copy.`)
	}
	src, diags := at.Open()
	if diags.HasErrors() {
		return AddedEntry{}, diags
	}
	p, diags := engine.LoadPlatform(src)
	if diags.HasErrors() {
		return AddedEntry{Sources: p.Sources()}, diags
	}
	loader := src.Loader()
	m, diags := findModule(e, at.Root, loader)
	if diags.HasErrors() {
		return AddedEntry{Sources: loader.Sources()}, diags
	}
	d, diags := draftOf(e, m, p.Registry(), loader)
	if diags.HasErrors() {
		return AddedEntry{Sources: loader.Sources()}, diags
	}
	var ok bool
	if src.Registry, ok = appendEntry(src.Registry, d.lines()); !ok {
		return AddedEntry{}, diag.Failure("Cannot extend the registry",
			"The registry has no \"entries:\" list with a dash before each entry. Add this entry by hand:\n\n%s", strings.Join(d.lines(), "\n"))
	}
	if p, diags = engine.LoadPlatform(src); diags.HasErrors() {
		return AddedEntry{Sources: p.Sources()}, append(diags, diag.Failure("Entry not added",
			"With the new entry the registry would have the errors above, so it stays as it was. If a name is taken, choose another with --id or --field.")...)
	}
	if err := replaceFile(ctx, at.RegistryFile(), src.Registry); err != nil {
		return AddedEntry{}, diag.Failure("Cannot write file", "%s.", err)
	}
	return AddedEntry{ID: d.ID, File: src.RegistryName, Usage: d.usage(), Sources: p.Sources()}, diags
}

func draftOf(e NewEntry, m foundModule, reg *registry.Registry, loader *configs.Loader) (draft, hcl.Diagnostics) {
	d := draft{Origin: m.origin, Module: m.Module, Interface: loader.Interface(m.Module), Collection: e.Collection}
	d.Prefixed = slices.ContainsFunc(reg.Locals, func(l *registry.Local) bool { return l.Entry == "" && l.Name == prefixLocal })
	d.ID = cmp.Or(e.ID, defaultID(m.name))
	d.Field = cmp.Or(e.Field, d.ID)
	if e.Collection {
		d.Field = cmp.Or(e.Field, "resources."+d.ID)
	}
	invalid := func(name string) bool { return !hclsyntax.ValidIdentifier(name) }
	switch {
	case invalid(d.ID):
		return d, diag.Failure("Invalid entry id",
			"An id starts with a letter and has only letters, digits, underscores and hyphens, unlike %q. Choose one with --id.", d.ID)
	case slices.ContainsFunc(strings.Split(d.Field, "."), invalid):
		return d, diag.Failure("Invalid field",
			"A field is names joined by dots, as in resources.topics, unlike %q.", d.Field)
	case slices.ContainsFunc(reg.Entries, func(old *registry.Entry) bool { return old.Call.Name == d.ID }):
		return d, diag.Failure("Entry exists", "The registry has an entry %q already. Choose another id with --id.", d.ID)
	}
	return d, nil
}

// replaceFile keeps the file's permissions, and any link to it.
func replaceFile(ctx context.Context, name string, data []byte) error {
	name = find.RealPath(name)
	return engine.WriteFiles(ctx, filepath.Dir(name), func() ([]engine.File, error) {
		info, err := os.Stat(name)
		if err != nil {
			return nil, err
		}
		return []engine.File{{Name: filepath.Base(name), Data: data, Perm: info.Mode().Perm()}}, nil
	})
}
