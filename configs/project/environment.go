package project

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Environment is one place where the apps are deployed.
type Environment struct {
	// Name is what --env calls it. Key is its name in the file, which for a preview is a pattern.
	Name, Key string
	// Base says that it has the folder, the state and the cloud names of an app without environments.
	Base bool
	// Like is the environment that a preview starts from, or nil.
	Like  *Environment
	Range hcl.Range

	node *yamldoc.Node
}

// IsPreview reports an environment that is generated only on request, and whose data is disposable.
func (e *Environment) IsPreview() bool { return e != nil && IsPattern(e.Key) }

// IsPattern reports the name of a family of previews.
func IsPattern(name string) bool { return strings.Contains(name, "*") }

// Keys returns the names under which files have settings for it. The later ones win.
func (e *Environment) Keys() []string {
	if e == nil {
		return nil
	}
	return append(e.Like.Keys(), e.Key)
}

func (e *Environment) layers() []*yamldoc.Node {
	if e == nil {
		return nil
	}
	return append(e.Like.layers(), e.node)
}

// Setting returns the environment's value for a key, or that of the one it is like. It is nil if neither has one.
func (e *Environment) Setting(key string) *yamldoc.Node {
	for _, n := range slices.Backward(e.layers()) {
		if value := n.Get(key); !value.Absent() {
			return value
		}
	}
	return nil
}

// Declared returns the file's environments in order, with one for each pattern.
func (p *Project) Declared() []*Environment {
	if p == nil {
		return nil
	}
	return p.declared
}

// Base returns the environment that has "base: true", or nil.
func (p *Project) Base() *Environment {
	return lists.Find(p.Declared(), func(e *Environment) bool { return e.Base })
}

// Environment returns the environment of a name, or nil. A name that is not declared is a preview if a pattern matches it.
func (p *Project) Environment(name string) *Environment {
	if !validName().MatchString(name) || IsPattern(name) {
		return nil
	}
	for _, e := range p.Declared() {
		switch {
		case e.Name == name:
			return e
		case strings.EqualFold(e.Name, name):
			return nil // As a preview it would share that one's folder on macOS and Windows.
		}
	}
	for _, e := range p.Declared() {
		// With an unset variable in "pr-$NUMBER", all pull requests would share one preview.
		if matches, _ := path.Match(strings.ReplaceAll(e.Key, "*", "?*"), name); matches {
			preview := *e
			preview.Name = name
			return &preview
		}
	}
	return nil
}

// Unknown is the error for a name, at a place, that is none of the project's environments.
func (p *Project) Unknown(name string, at hcl.Range) *hcl.Diagnostic {
	keys := lists.Map(p.declared, func(e *Environment) string { return e.Key })
	hint := diag.SuggestOrList(name, keys, "It has")
	if slices.Contains(keys, name) {
		hint = " Name one preview, such as " + strings.ReplaceAll(name, "*", "12") + "."
	}
	return diag.Error(at, "Unknown environment", "%s has no environment %q.%s", p.File, name, hint)
}

// maxEnvironments bounds the work of a run, which checks them all.
const maxEnvironments = 100

// NamePattern is what the keys of an "environments" map match.
const NamePattern = `^[A-Za-z0-9*][A-Za-z0-9*_-]{0,63}$`

var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(NamePattern) })

// ValidEnvironments returns those members of an "environments" map, here or in an app, that have a valid name and value.
func ValidEnvironments(d *diag.List, n *yamldoc.Node) (valid []yamldoc.Pair) {
	const summary = "Invalid environment"
	if len(n.Members()) > maxEnvironments {
		d.Fail(n.Range, "Too many environments", "A file may have %d environments at most.", maxEnvironments)
		return nil
	}
	seen := map[string]*yamldoc.Node{}
	for _, env := range n.Members() {
		name := env.Key.Text
		switch first := seen[strings.ToLower(name)]; {
		case !validName().MatchString(name):
			d.Fail(env.Key.Range, summary,
				"An environment's name is also its folder's, so it has up to 64 letters (a to z), digits, hyphens and underscores, and starts with a letter or digit.")
		case first != nil:
			d.Fail(env.Key.Range, summary, "On macOS and Windows %q would share a folder with %q, on line %d. Rename one of them.", name, first.Text, first.Range.Start.Line)
		default:
			seen[strings.ToLower(name)], valid = env.Key, append(valid, env)
		}
	}
	return valid
}

func decodeEnvironments(d *diag.List, doc *yamldoc.Node) (all []*Environment) {
	const summary = "Invalid environment"
	var base *Environment
	for _, pair := range ValidEnvironments(d, doc.Get("environments")) {
		e := &Environment{Name: pair.Key.Text, Key: pair.Key.Text, Base: pair.Value.Get("base").Flag(false), Range: pair.Key.Range, node: pair.Value}
		refuseBlanks(d, e.node)
		switch all = append(all, e); {
		case !e.Base:
		case e.IsPreview():
			d.Fail(e.node.Get("base").Range, summary, "Each preview has a folder of its own, so none can be the base.")
		case base != nil:
			d.Fail(e.node.Get("base").Range, summary, "Only one environment can be the base, and %q, on line %d, already is.", base.Name, base.Range.Start.Line)
		default:
			base = e
		}
	}
	lasting := lists.Filter(all, func(e *Environment) bool { return !e.IsPreview() })
	for _, e := range all {
		like := e.node.Get("like")
		switch e.Like = lists.Find(lasting, func(other *Environment) bool { return other.Name == like.Or("") }); {
		case like.Or("") == "":
		case !e.IsPreview():
			d.Fail(like.Range, summary, `Only previews, whose name is a pattern such as "pr-*", are like another environment. To share settings, use a YAML anchor.`)
		case e.Like == nil:
			names := lists.Map(lasting, func(e *Environment) string { return e.Name })
			d.Fail(like.Range, summary, "Previews can be like an environment of this file that is no pattern, and %q is none.%s", like.Text, diag.SuggestOrList(like.Text, names, "It has"))
		}
	}
	if len(all) > 0 && len(lasting) == 0 {
		d.Fail(all[0].Range, summary, `With only previews, nothing else would be generated. Add a lasting environment, such as "prod: {base: true}".`)
	}
	return all
}
