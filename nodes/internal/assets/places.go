package assets

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// CopiesFolder holds the modules that have no place of their own beside the output.
const CopiesFolder = "modules"

// Layout says where the output of a root module will be, and so what its paths lead to.
type Layout struct {
	// InPlace says that the output takes the source's place, so nothing is copied.
	InPlace bool
	// LeaveFiles leaves it to Terraform to read the files that stay beside the output.
	LeaveFiles bool
	// Reaches reports whether a path that leaves the source leads to the same folder from the output.
	Reaches func(path string) bool
	// Keep names the root's calls that must stay, from an earlier walk's [Result.Downloads].
	Keep []string
}

// Places says where each module of a tree is, as seen from the output. Any number of walks may share it.
type Places struct {
	root *configs.Module
	// modules has the root and then every call, but none inside a call that can never be inlined.
	modules []*static.Use
	forApp  bool
	layout  Layout
	ignored Ignored
	// places has the path.module of every module, which is where its copy would be.
	places map[*configs.Module]string
	// downloaded are the modules that init fetched, and relocated those under a root module whose place is a copy's.
	downloaded, relocated map[*configs.Module]bool
	// changing are the modules in whose folders Terraform may write.
	changing map[*static.Use]bool
	// usualGuards has, for each place, the signature of the copy that is there.
	usualGuards map[string]string
	contents    contents
	pinned      pinned
}

// ForRegistry places the modules of a platform. The root comes first.
func ForRegistry(modules []*static.Use, ignored Ignored) *Places {
	p := &Places{modules: modules, forApp: true, ignored: ignored, usualGuards: map[string]string{}, pinned: newPinned()}
	p.placeAll(p.placeInPackage)
	for _, m := range modules {
		if m.Entry != nil {
			p.noteUsualGuards(called{m.Module, lists.Map(m.Entry.Data.Resources, func(r addrs.Path) Edit { return Edit{Resource: r} })})
		}
	}
	return p
}

// ForRoot places the modules under an ordinary root module, which comes first.
func ForRoot(modules []*static.Use, ignored Ignored, layout Layout) *Places {
	p := &Places{modules: modules, layout: layout, ignored: ignored}
	p.placeAll(p.placeUnderRoot)
	return p
}

func (p *Places) placeAll(placeOf func(m *configs.Module, packages map[string]string) string) {
	p.root, p.changing = p.modules[0].Module, map[*static.Use]bool{}
	p.places, p.downloaded, p.relocated = map[*configs.Module]string{p.root: "."}, map[*configs.Module]bool{}, map[*configs.Module]bool{}
	packages := map[string]string{}
	var place func(*configs.Module)
	place = func(m *configs.Module) {
		for _, call := range m.Calls {
			p.downloaded[call.Module] = !p.forApp && (p.downloaded[m] || !call.Local)
			if call.Module.Pinned != nil {
				p.places[call.Module] = p.placePinned(m, call)
			} else {
				p.places[call.Module] = placeOf(call.Module, packages)
			}
			place(call.Module)
		}
	}
	place(p.root)
	if static.AnyModule(p.root, providers.WritesFiles) {
		for _, m := range p.modules {
			p.changing[m] = p.mayBeWrittenTo(m)
		}
	}
}

// mayBeWrittenTo reports whether a run of Terraform that writes files may do so in a module's
// folder. Its files are then left for Terraform to read, as what is in them now may be an earlier run's.
func (p *Places) mayBeWrittenTo(m *static.Use) bool {
	if m.Caller == nil || !p.forApp && !p.downloaded[m.Module] {
		return true
	}
	// Where such a module is, a resource can learn only from its path.module.
	return (!p.forApp || static.AnyModule(m.Outermost().Module, providers.WritesFiles)) && showsPath(m.Module)
}

// placeInPackage keeps a copy's place in its package, so that relative paths still lead where they did.
func (p *Places) placeInPackage(m *configs.Module, packages map[string]string) string {
	rel, _ := within(m.Dir, m.Package)
	if m.Package == "." && p.forApp {
		if rel != CopiesFolder && !strings.HasPrefix(rel, CopiesFolder+"/") {
			return path.Join(CopiesFolder, "platform", rel)
		}
		return rel
	}
	if packages[m.Package] == "" {
		place := path.Join(CopiesFolder, addrs.Clean(strings.ReplaceAll(path.Base(m.Package), ".", "_")))
		_, err := fs.Stat(m.FS, path.Join(p.root.Dir, place))
		if taken := packages["/"+place] != ""; taken || err == nil {
			place += "_" + strconv.Itoa(len(packages))
		}
		packages[m.Package], packages["/"+place] = place, m.Package
	}
	return path.Join(packages[m.Package], rel)
}

// placeUnderRoot gives path.module the value that Terraform gives it. Only a module that is
// out of the output's reach, and that cannot show where it is, gets the place of a copy.
func (p *Places) placeUnderRoot(m *configs.Module, packages map[string]string) string {
	place := relative(p.root.Dir, m.Dir)
	inReach := !p.downloaded[m] && (!leaves(place) || p.layout.InPlace || p.layout.Reaches(place))
	if inReach || p.layout.InPlace || static.AnyModule(m, showsPath) {
		return place
	}
	p.relocated[m] = true
	return p.placeInPackage(m, packages)
}

// staysPut reports a module that the output finds where it is, without a copy.
func (p *Places) staysPut(m *configs.Module) bool {
	return !p.forApp && !p.relocated[m] && (p.layout.InPlace || p.downloaded[m] || leaves(p.places[m]))
}

// within returns a path from a folder, if it is inside it.
func within(name, dir string) (string, bool) {
	switch {
	case name == dir:
		return ".", true
	case dir == "." || dir == "":
		return name, !leaves(name)
	default:
		return strings.CutPrefix(name, dir+"/")
	}
}

// relative returns the path from one folder of a file system to another.
func relative(from, to string) string {
	for up := "."; ; from, up = path.Dir(from), path.Join(up, "..") {
		if rest, inside := within(to, from); inside {
			return path.Join(up, rest)
		}
	}
}

func leaves(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// localSource writes a path as the source of a call.
func localSource(place string) string {
	switch {
	case place == "..":
		return "../"
	case leaves(place):
		return place
	default:
		return "./" + place
	}
}
