package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
)

// pattern picks apps by their paths from the project's folder.
type pattern struct {
	glob string
	at   hcl.Range
}

func decodePattern(d *diag.List, n *yamldoc.Node) pattern {
	glob := path.Clean(strings.TrimLeft(strings.ReplaceAll(n.Text, `\`, "/"), "/"))
	if n.Text == "" || !fs.ValidPath(glob) || strings.HasPrefix(glob, "!") || !doublestar.ValidatePattern(glob) {
		d.Fail(n.Range, "Invalid pattern", `Write a path below the folder of %s, in which * stands for part of a name and ** for any folders, as in "payments/**".`, FileName)
	}
	return pattern{glob, n.Range}
}

// matches reports a pattern that fits a path, or a folder that it is in.
func (p pattern) matches(name string) bool {
	for ; !doublestar.MatchUnvalidated(p.glob, name); name = path.Dir(name) {
		if name == path.Dir(name) {
			return false
		}
	}
	return true
}

// Excludes returns the line by which a path from the project's folder is no app, if there is one.
func (p *Project) Excludes(name string) (hcl.Range, bool) {
	found := lists.Find(p.exclude, func(p pattern) bool { return p.matches(name) })
	return found.at, found.glob != ""
}

// group is one member of the file's apps.
type group struct {
	pattern
	platform *yamldoc.Node
}

// CheckGroups reports a group of apps whose folder is not in the project's. A misspelt one would keep its apps on another platform.
func (p *Project) CheckGroups(dir fs.FS) hcl.Diagnostics {
	var d diag.List
	for _, g := range p.groups {
		fixed := g.glob
		if strings.ContainsAny(fixed, "*?[{") {
			fixed, _ = doublestar.SplitPattern(fixed)
		}
		if _, err := fs.Stat(dir, fixed); err != nil {
			entries, _ := fs.ReadDir(dir, path.Dir(fixed)) // only for a hint
			d.Fail(g.at, "No such apps", "There is no folder %s beside %s.%s", fixed, FileName, diag.Suggest(path.Base(fixed), lists.Map(entries, fs.DirEntry.Name)))
		}
	}
	return d.Diagnostics()
}

// Platform is a platform that the file names. With neither Dir nor Source, it is the embedded one.
type Platform struct {
	// Dir is absolute, or starts at the project's folder.
	Dir             string
	Source, Version string
	Range           hcl.Range
}

func platformOf(n *yamldoc.Node) *Platform {
	switch {
	case n.Absent():
		return nil
	case n.Is(yamldoc.Map):
		return &Platform{Source: n.Get("source").Text, Version: n.Get("version").Or(""), Range: n.Get("source").Range}
	case n.Text == "embedded":
		return &Platform{Range: n.Range}
	case source.IsRemoteWithHost(n.Text):
		return &Platform{Source: n.Text, Range: n.Range}
	}
	return &Platform{Dir: strings.ReplaceAll(n.Text, `\`, "/"), Range: n.Range}
}

// Platform returns the platform of an app in an environment, which may be nil. The app is
// a path from the project's folder. The result is nil if the file names none for it.
func (p *Project) Platform(app string, e *Environment) *Platform {
	for _, g := range slices.Backward(p.groups) {
		if g.matches(app) {
			return platformOf(g.platform)
		}
	}
	if own := e.Setting("platform"); own != nil {
		return platformOf(own)
	}
	return platformOf(p.top.Get("platform"))
}

// Platforms returns each platform that the file names.
func (p *Project) Platforms() []*Platform {
	all := slices.Concat(
		[]*Platform{platformOf(p.top.Get("platform"))},
		lists.Map(p.declared, func(e *Environment) *Platform { return platformOf(e.node.Get("platform")) }),
		lists.Map(p.groups, func(g group) *Platform { return platformOf(g.platform) }),
	)
	return lists.Without(all, nil)
}
