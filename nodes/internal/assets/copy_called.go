package assets

import (
	"path"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// OverrideFile makes the edits in a copy, and points its calls at the copies
// that are not where their sources say. Of the override files, the last by name wins.
const OverrideFile = "zz_tfexpand_override.tf"

// Edit is what a registry adds to a resource's lifecycle: an argument for ignore_changes, or else prevent_destroy.
type Edit struct {
	Resource addrs.Path
	Ignore   string
}

// Apply makes the edit in a block, which is either the resource itself or an override of it.
func (e Edit) Apply(item *syntax.Item, source *configs.Resource) {
	if e.Ignore == "" {
		block.Protect(item)
	} else {
		block.IgnoreChanges(item, source, e.Ignore)
	}
}

func (e Edit) String() string { return strings.TrimSuffix(e.Resource.String()+"/"+e.Ignore, "/") }

// called is a module that stays a call, with the edits to the resources in it, at any depth.
type called struct {
	*configs.Module
	edits []Edit
}

// callee is a copy that a module block of the output calls.
type callee struct {
	called
	from *static.Use
}

func (c called) through(call *configs.Call) called {
	inner := called{Module: call.Module}
	for _, e := range c.edits {
		if steps := e.Resource.Steps; len(steps) > 0 && steps[0].Call == call.Name {
			e.Resource.Steps = steps[1:]
			inner.edits = append(inner.edits, e)
		}
	}
	return inner
}

// staysRemote reports a module that Terraform may download itself for a call.
func (c called) staysRemote(call *configs.Call) bool {
	return !call.Local && len(c.edits) == 0 && c.Pinned == nil
}

// signature tells apart the copies of a module that need different override files.
func (p *Places) signature(c called) string {
	return strings.Join(lists.SortedSet(lists.Map(c.edits, Edit.String), p.chosenPins(c.Module)), " ")
}

// noteUsualGuards decides, from the registry alone, which copy of a module has the module's
// own place: the first that holds data. Its path.module then does not depend on the app.
func (p *Places) noteUsualGuards(c called) {
	if place := p.places[c.Module]; p.usualGuards[place] == "" {
		p.usualGuards[place] = p.signature(c)
	}
	for _, call := range c.Calls {
		p.noteUsualGuards(c.through(call))
	}
}

// placeOfCopy puts a copy with other guards beside the usual one, so that its relative paths still hold.
func (p *Places) placeOfCopy(c called) string {
	switch place, signature := p.places[c.Module], p.signature(c); {
	case signature == p.usualGuards[place]:
		return place
	case signature == "":
		return place + ".unguarded"
	case slices.ContainsFunc(c.edits, func(e Edit) bool { return e.Ignore != "" }):
		return place + ".ignoring-" + addrs.Hash(signature)
	default:
		return place + ".guarded-" + addrs.Hash(signature)
	}
}

// copyCalled copies a module that stays a call, the local, pinned or guarded modules that it calls, and what they name beside them.
func (c *copier) copyCalled(m *static.Use, config called) {
	place := c.placeOfCopy(config)
	if c.called[place] || c.staysPut(config.Module) {
		return
	}
	c.called[place] = true
	if config.Pinned != nil {
		// What it names beside itself is in its own package, not in its caller's.
		m = &static.Use{Module: config.Module, Caller: m.Caller, Call: m.Call}
	}
	if config.Pinned != nil && !readsOwnFiles(config.Module) {
		c.copyConfiguration(m, place)
	} else {
		c.copy(m, config.Dir, place)
	}
	for _, text := range configurationOf(config.Module) {
		for _, rest := range pathsBeside(text) {
			c.copyBeside(m, config.Dir, place, rest)
		}
	}
	var overrides []byte
	for _, r := range config.Resources {
		item := &syntax.Item{Name: "resource", Labels: []string{r.Addr.Type, r.Addr.Name}}
		for _, edit := range config.edits {
			if edit.Resource.Holds(addrs.Path{Resource: r.Addr}) {
				edit.Apply(item, r)
			}
		}
		if item.Body != nil {
			overrides = syntax.AppendSeparated(overrides, item)
		}
	}
	for _, call := range config.Calls {
		inner := config.through(call)
		if inner.staysRemote(call) {
			continue
		}
		c.copyCalled(m, inner)
		if call.Version != "" || call.ComputedVersion != nil {
			c.dropVersion(place, call.Name)
		}
		if target := c.placeOfCopy(inner); !call.Local || target != path.Join(place, call.Source) {
			source := &syntax.Item{Name: "source", Value: syntax.Text(strings.Repeat("../", strings.Count(place, "/")+1) + target)}
			overrides = syntax.AppendSeparated(overrides, &syntax.Item{Name: "module", Labels: []string{call.Name}, Body: []*syntax.Item{source}})
		}
	}
	if overrides != nil {
		name := path.Join(place, OverrideFile)
		c.Copies = slices.DeleteFunc(c.Copies, func(f File) bool { return f.Name == name })
		c.Copies = append(c.Copies, File{Name: name, Data: overrides})
	}
}

// dropVersion edits a copy, since a local source takes no version and an override cannot remove one.
func (c *copier) dropVersion(place, call string) {
	for i, f := range c.Copies {
		if dir, name := path.Split(f.Name); dir == place+"/" && tffile.IsConfig(name) {
			c.Copies[i].Data = configs.WithoutVersion(name, f.Data, call)
		}
	}
}

// needDownload notes that the output names a folder which init fills only while the root's call above m stays.
func (c *copier) needDownload(m *static.Use) {
	if m = m.Outermost(); !c.kept[m] && !slices.Contains(c.Downloads, m.Call.Name) {
		c.Downloads = append(c.Downloads, m.Call.Name)
	}
}

// noteKeptCalls lists the local modules that Terraform will read, and finds the calls
// whose new name would have init put a module that shows its path somewhere else.
func (c *copier) noteKeptCalls() {
	var note func(*configs.Module)
	note = func(m *configs.Module) {
		if c.downloaded[m] && !c.relocated[m] {
			return
		}
		c.Called = append(c.Called, CalledModule{m, c.places[m]})
		for _, call := range m.Calls {
			if call.Local {
				note(call.Module)
			}
		}
	}
	for _, m := range c.modules[1:] {
		if !c.kept[m] {
			continue
		}
		if m.Call.Local {
			note(m.Module)
		}
		moves := func(inner *configs.Module) bool { return c.downloaded[inner] && showsPath(inner) }
		if m.Caller.Caller != nil && (static.AnyModule(m.Module, moves) || m.Call.Local && c.downloaded[m.Module] && !c.relocated[m.Module]) {
			c.needDownload(m)
		}
	}
}
