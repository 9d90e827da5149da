package configs

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
)

// mountMark starts the name of the folder at which a pinned package appears in a loader's file system. No module_path has it.
const mountMark = ":"

// IsPinned reports whether a path in a loader's file system is in a pinned package.
func IsPinned(name string) bool { return strings.HasPrefix(name, mountMark) }

// mounts is a file system with the pinned packages as further folders at its top, which it does not list.
// So all that reads modules has one file system, in which a path names one file.
type mounts struct {
	base     fs.FS
	opener   source.Opener
	packages sync.Map // from a folder's name to its *source.Package
}

// UsePinned makes the loader take remote modules from an opener, and not from where init puts them. Call it before any other method.
func (l *Loader) UsePinned(opener source.Opener) {
	l.mounts = &mounts{base: l.fsys, opener: opener}
	inBase := l.name
	l.fsys, l.name = l.mounts, func(name string) string {
		if pkg, rest := l.mounts.find(name); pkg != nil {
			return path.Join(filepath.ToSlash(pkg.Path), rest)
		}
		return inBase(name)
	}
}

// LoadPinned is like [Loader.Load], for the module at a remote address.
func (l *Loader) LoadPinned(a source.Address, from hcl.Range) (*Module, hcl.Diagnostics) {
	return l.loadTree(func(t *tree) *Module {
		at, ok := t.mount(a, from)
		if !ok {
			return nil
		}
		t.root = at.dir
		return t.load(at, &from, nil)
	})
}

// pins reports whether a remote call is for the opener. One that get cannot fetch may have been installed by init.
func (t *tree) pins(c *Call, parent location, key string) bool {
	if t.loader.mounts == nil || parent.downloaded && parent.pinned == nil || t.looksLocal(c.Source, parent.dir) && !source.IsRemote(c.Source) {
		return false
	}
	_, err := source.ParseAddress(c.Source)
	return !errors.Is(err, source.ErrUnsupported) || t.installedAs(key).Dir == ""
}

func (t *tree) locatePinned(c *Call, key string) (location, bool) {
	a, diags := source.Parse(c.Source, c.Version, c.sourceRange)
	if !t.Add(diags...) {
		return location{}, false
	}
	at, ok := t.mount(a, c.sourceRange)
	at.key = key
	return at, ok
}

func (t *tree) mount(a source.Address, from hcl.Range) (location, bool) {
	mounts := t.loader.mounts
	if mounts == nil {
		t.Add(diag.Error(from, source.NotFetched, "This platform was loaded without a cache of remote sources, so it can use only the modules in its own folder."))
		return location{}, false
	}
	pkg, diags := mounts.opener.Open(a, from)
	if !t.Add(diags...) {
		return location{}, false
	}
	name := mountMark + filepath.Base(pkg.Path)
	mounts.packages.Store(name, pkg)
	key := a.Key()
	return location{dir: path.Join(name, pkg.Dir), pkg: name, downloaded: true, pinned: &key}, true
}

// find returns the package that a path is in, if any, and the path from there.
func (m *mounts) find(name string) (*source.Package, string) {
	if IsPinned(name) && fs.ValidPath(name) {
		top, rest, _ := strings.Cut(name, "/")
		if pkg, ok := m.packages.Load(top); ok {
			return pkg.(*source.Package), path.Clean(rest)
		}
	}
	return nil, name
}

func (m *mounts) route(name string) (fs.FS, string) {
	if pkg, rest := m.find(name); pkg != nil {
		return pkg.Files, rest
	}
	return m.base, name
}

func (m *mounts) Open(name string) (fs.File, error) {
	fsys, name := m.route(name)
	return fsys.Open(name)
}

func (m *mounts) Stat(name string) (fs.FileInfo, error) { return fs.Stat(m.route(name)) }

func (m *mounts) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(m.route(name)) }

func (m *mounts) ReadLink(name string) (string, error) { return fs.ReadLink(m.route(name)) }

func (m *mounts) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(m.route(name)) }
