package assets

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// Needs records what one walk's output needs of the modules' folders.
type Needs struct {
	*Places
	pathsRead, kept map[*static.Use]bool
	// filesRead has, for each module, the paths beside its folder that file functions were given.
	filesRead map[*static.Use][]string
	// sources are the copies that module blocks call.
	sources []callee
}

// NewNeeds returns the record for a new walk.
func (p *Places) NewNeeds() *Needs {
	return &Needs{Places: p, pathsRead: map[*static.Use]bool{}, kept: map[*static.Use]bool{}, filesRead: map[*static.Use][]string{}}
}

// PathModule returns a module's path.module.
func (n *Needs) PathModule(m *static.Use) string {
	n.pathsRead[m] = true
	return n.places[m.Module]
}

// Keep records a call that stays a module block.
func (n *Needs) Keep(m *static.Use) { n.kept[m] = true }

// IsInKeptCall reports a call that stays a module block, or one inside such a call.
func (n *Needs) IsInKeptCall(m *static.Use) bool {
	return m != nil && (n.kept[m] || n.IsInKeptCall(m.Caller))
}

// Source returns the source and version of a call that is kept. A remote module is called where
// it is, unless it takes a copy: to edit resources in it, or to give Terraform the very files that are pinned.
func (n *Needs) Source(m *static.Use, edits []Edit) (path, version string) {
	copied := called{m.Module, edits}
	if copied.staysRemote(m.Call) {
		return m.Call.Source, m.Call.Version
	}
	n.sources = append(n.sources, callee{copied, m})
	return localSource(n.placeOfCopy(copied)), ""
}

// Files returns the files that a module's file functions may read.
func (n *Needs) Files(reader *static.Use) funcs.Files { return moduleFiles{n, reader} }

type moduleFiles struct {
	*Needs
	reader *static.Use
}

// Resolve implements funcs.Files.
func (f moduleFiles) Resolve(name string) (fs.FS, string, bool) {
	base, full := f.locate(name)
	if base == nil {
		return nil, "", false
	}
	if rest, _ := strings.CutPrefix(name, f.places[base.Module]); strings.Contains(rest, "..") && !slices.Contains(f.filesRead[base], rest) {
		f.filesRead[base] = append(f.filesRead[base], rest)
	}
	// Downloads go with their call, and the root's own folder and configuration are about to change.
	left := f.changing[base] || f.layout.LeaveFiles && !f.downloaded[base.Module]
	if left && full != f.root.Dir && !tffile.IsConfig(path.Base(full)) {
		return nil, "", false
	}
	_, allowed := within(full, f.reader.Package)
	return base.FS, full, allowed && f.reader.FS != nil
}

// Ignored implements funcs.Files.
func (f moduleFiles) Ignored(name string) bool {
	base, full := f.locate(name)
	return base != nil && f.ignored.Has(base.Dir, full)
}

// locate returns the module that a path starts from, or nil, and the path in its file system.
func (f moduleFiles) locate(name string) (*static.Use, string) {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") || strings.ContainsAny(name, `\:`) {
		return nil, ""
	}
	// The path was made from some module's path.module, or is relative to a root module.
	var base *static.Use
	rest := name
	for _, m := range f.modules[1:] {
		if after, ok := within(name, f.places[m.Module]); ok && (base == nil || len(f.places[m.Module]) > len(f.places[base.Module])) {
			base, rest = m, after
		}
	}
	if base == nil {
		if base = f.modules[0]; f.forApp {
			return nil, ""
		}
	}
	return base, path.Join(base.Dir, rest)
}
