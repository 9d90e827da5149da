package assets

import (
	"bytes"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// pinnedFolder holds the copies of the packages that get has fetched.
const pinnedFolder = CopiesFolder + "/_pinned"

// pinned is what is known of a platform's pinned packages.
type pinned struct {
	// roots has the place of each pinned module's package.
	roots map[*configs.Module]string
	// taken has the package in each of those places, by the place in lower case.
	taken map[string]string
	// secret has the sources with a credential in them, each with a text to stand for it.
	secret map[string]string
}

func newPinned() pinned {
	return pinned{roots: map[*configs.Module]string{}, taken: map[string]string{}, secret: map[string]string{}}
}

// placePinned names a package's place after the call that fetches it, as Terraform does. So path.module
// stays as it is when the pin, the source or the cache's place changes, or another entry uses the package too.
func (p *Places) placePinned(caller *configs.Module, call *configs.Call) string {
	root := p.pinned.roots[caller]
	if !call.Local {
		name := call.Name
		if caller != p.root {
			from := strings.TrimPrefix(strings.TrimPrefix(p.places[caller], pinnedFolder+"/"), CopiesFolder+"/")
			name = strings.NewReplacer("/", "-", ".", "_").Replace(from) + "--" + name
		}
		root = p.pinned.claim(path.Join(pinnedFolder, name), call.Module.Package)
		if shown := source.Redact(call.Source); shown != call.Source {
			p.pinned.secret[call.Source] = shown
		}
	}
	p.pinned.roots[call.Module] = root
	rel, _ := within(call.Module.Dir, call.Module.Package)
	return path.Join(root, rel)
}

// claim returns the place that is wanted, or one with a number if another package has that.
func (p pinned) claim(wanted, pkg string) string {
	for place, n := wanted, 2; ; place, n = wanted+"_"+strconv.Itoa(n), n+1 {
		if other := p.taken[strings.ToLower(place)]; other == "" || other == place+pkg {
			p.taken[strings.ToLower(place)] = place + pkg
			return place
		}
	}
}

// chosenPins returns the places of the pinned modules, at any depth, whose source or version an argument may have chosen.
func (p *Places) chosenPins(m *configs.Module) (places []string) {
	static.AnyModule(m, func(inner *configs.Module) bool {
		for _, call := range inner.Calls {
			if call.Module.Pinned != nil && (call.ComputedSource != nil || call.ComputedVersion != nil) {
				places = append(places, p.places[call.Module])
			}
		}
		return false
	})
	return places
}

// readsOwnFiles reports whether a module, or one of its package that it calls, has the path.module that it would need for that.
func readsOwnFiles(m *configs.Module) bool {
	return static.AnyModule(m, func(inner *configs.Module) bool { return inner.Package == m.Package && configurationOf(inner) != nil })
}

// copyConfiguration copies what Terraform reads of a pinned module, and its package's licence. Examples, tests and pages are most of a public module.
func (c *copier) copyConfiguration(m *static.Use, place string) {
	names, _ := tffile.List(m.FS, m.Dir) // The loader has read it.
	for _, name := range names {
		c.copy(m, path.Join(m.Dir, name), path.Join(place, name))
	}
	for _, pattern := range []string{"LICEN[CS]E*", "NOTICE*", "COPYING*"} {
		notices, _ := fs.Glob(m.FS, path.Join(m.Package, pattern))
		for _, name := range notices {
			c.copy(m, name, path.Join(c.pinned.roots[m.Module], path.Base(name)))
		}
	}
}

// withoutCredentials edits the sources in a copy's configuration. Terraform uses none of them, as the override file has others.
func (p pinned) withoutCredentials(name string, data []byte) []byte {
	if len(p.secret) > 0 && tffile.IsConfig(path.Base(name)) {
		for _, text := range lists.Keys(p.secret) {
			data = bytes.ReplaceAll(data, []byte(`"`+text+`"`), []byte(`"`+p.secret[text]+`"`))
		}
	}
	return data
}
