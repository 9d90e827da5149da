package configs

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

const (
	maxCallDepth = 64
	// maxCalls counts a module's calls again for each call of that module.
	maxCalls = 10_000
)

// tree follows the calls below one root. Each call gets a Module of its own,
// since what a remote source leads to depends on the calls above it; the
// declarations in it are shared.
type tree struct {
	*diag.List
	loader    *Loader
	root      string
	installed *installed
	calls     int
	// stopped is set once a limit is passed.
	stopped bool
}

// location is where a module is, in the file system and in the tree.
type location struct {
	dir, pkg string
	// key is the names of the calls that lead to it, joined by dots.
	key string
	// downloaded says that pkg was fetched: by get if it is pinned, and otherwise by init.
	downloaded bool
	pinned     *source.Key
	// call is the module block that leads here, and caller the scope of its arguments. Both are nil for the root.
	call   *Call
	caller *earlyScope
}

// load reads a module and all that it calls. Above has the folders of its callers, outermost first.
func (t *tree) load(at location, from *hcl.Range, above []string) *Module {
	decoded := t.folder(at.dir, from)
	if decoded == nil {
		return nil
	}
	m := *decoded
	m.FS, m.Dir, m.Package, m.Pinned = t.loader.fsys, at.dir, at.pkg, at.pinned
	if from != nil {
		applyChildRules(t.List, &m)
	}
	above = append(above, at.dir)
	m.Calls = make([]*Call, len(decoded.Calls))
	scope := &earlyScope{module: &m, call: cmp.Or(at.call, &Call{}), caller: at.caller, values: map[[2]string]cty.Value{}}
	for i, shared := range decoded.Calls {
		call := *shared
		m.Calls[i] = &call
		if child, ok := t.locate(&call, at, scope); ok && t.mayEnter(&call, child.dir, above) {
			child.call, child.caller = &call, scope
			if call.Module = t.load(child, &call.sourceRange, above); call.Module != nil {
				checkCall(t.List, &call, call.Module)
			}
		}
	}
	return &m
}

func (t *tree) folder(dir string, from *hcl.Range) *Module {
	l := t.loader
	if l.folders[dir] == nil {
		blame := *cmp.Or(from, &diag.Nowhere)
		names, err := tffile.List(l.fsys, dir)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			t.Fail(blame, "Module not found", "There is no folder %s.%s", l.name(dir), diag.Suggest(path.Base(dir), subfolders(l.fsys, path.Dir(dir))))
			return nil
		case err != nil:
			t.Fail(blame, "Cannot read module", "Reading the folder %s failed: %s.", l.name(dir), cause(err))
			return nil
		case len(names) == 0:
			t.Fail(blame, "Module not found", "The folder %s has no .tf, .tf.json or .tofu files. Name the folder that holds them.", l.name(dir))
			return nil
		}
		l.folders[dir] = l.readFolder(dir, names)
	}
	t.Add(l.folders[dir].diags...)
	return l.folders[dir].module
}

func subfolders(fsys fs.FS, dir string) []string {
	entries, _ := fs.ReadDir(fsys, dir) // only for a hint
	return lists.Map(lists.Filter(entries, fs.DirEntry.IsDir), fs.DirEntry.Name)
}

func (t *tree) locate(c *Call, parent location, scope *earlyScope) (location, bool) {
	child := parent
	child.key = strings.TrimPrefix(parent.key+"."+c.Name, ".")
	if !t.computeSource(c, scope, child.key) {
		return child, false
	}
	if !c.Local && t.pins(c, parent, child.key) {
		return t.locatePinned(c, child.key)
	}
	if !c.Local {
		return t.locateRemote(c, parent.dir, child.key)
	}
	fsys := t.loader.fsys
	child.dir = followLinks(fsys, path.Join(followLinks(fsys, parent.dir), strings.ReplaceAll(c.Source, `\`, "/")))
	child.pkg = followLinks(fsys, child.pkg)
	switch {
	case !fs.ValidPath(child.dir):
		t.Fail(c.sourceRange, "Module is out of reach", "The source %q leads out of %s, and modules are read only from there. Move the module inside.", c.Source, t.loader.name("."))
		return child, false
	case Within(child.dir, child.pkg):
	case parent.downloaded:
		t.Fail(c.sourceRange, "Module is out of reach", "The source %q leads out of the downloaded package %s. Call the package by its root, with the module's folder after a double slash.", c.Source, t.loader.name(parent.pkg))
		return child, false
	default:
		child.pkg = child.dir
	}
	return child, true
}

// Within reports whether a slash-separated path is a folder or lies in it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

func (t *tree) mayEnter(c *Call, dir string, above []string) bool {
	t.calls++
	switch start := slices.Index(above, dir); {
	case t.stopped:
	case start >= 0:
		loop := lists.Map(slices.Concat(above[start:], []string{dir}), t.loader.name)
		t.Fail(c.sourceRange, "Module calls itself", "These calls never end, whatever their count: %s. Remove one of them.", strings.Join(loop, " calls "))
	case len(above) > maxCallDepth:
		t.stopped = true
		t.Fail(c.sourceRange, "Modules are nested too deeply", "This call is more than %d calls deep. Look for a module that calls itself through a link or a remote source.", maxCallDepth)
	case t.calls > maxCalls:
		t.stopped = true
		t.Fail(c.sourceRange, "Too many module calls", "With those in called modules, there are more than %d module blocks. Split the configuration.", maxCalls)
	default:
		return true
	}
	return false
}

// maxLinks ends a loop of links.
const maxLinks = 64

// followLinks resolves the links in a folder's path, as Terraform does before it resolves a module's
// relative sources. If a link leads out of the file system, the path is returned unchanged.
func followLinks(fsys fs.FS, dir string) string {
	found, rest := ".", strings.Split(dir, "/")
	for links := 0; len(rest) > 0 && links < maxLinks; {
		next := path.Join(found, rest[0])
		rest = rest[1:]
		target, err := fs.ReadLink(fsys, next)
		if err != nil {
			found = next
			continue
		}
		if target = filepath.ToSlash(target[len(filepath.VolumeName(target)):]); path.IsAbs(target) {
			found = "."
		}
		links, rest = links+1, append(strings.Split(target, "/"), rest...)
	}
	if _, err := fs.Stat(fsys, found); err != nil || len(rest) > 0 {
		return dir
	}
	return found
}
