package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// FileName is the name of a project's file.
const FileName = "tfexpand.yaml"

// Project is a checked tfexpand.yaml. It is safe for concurrent use. A nil Project has no settings.
type Project struct {
	// File is what diagnostics call it.
	File string
	// Style and Out are empty unless the file gives them.
	Style, Out string

	top      *yamldoc.Node
	declared []*Environment
	exclude  []pattern
	groups   []group
}

// Parse reads a tfexpand.yaml for a release of tfexpand. The Project is nil after an error.
func Parse(name string, src []byte, release *version.Version) (*Project, hcl.Diagnostics) {
	doc, parsing := yamldoc.Parse(name, src)
	if doc == nil {
		return nil, parsing
	}
	// A file for another release may have keys that would only give misleading errors.
	if diags := checkVersions(doc, release); diags.HasErrors() {
		return nil, diags
	}
	checker := schema.FormatChecker()
	checker.Check(format(), doc, "")

	var d diag.List
	d.Add(append(parsing, checker.Diags...)...)
	p := &Project{File: name, Style: doc.Get("style").Or(""), Out: decodeOut(&d, doc.Get("out")), top: doc}
	refuseBlanks(&d, doc)
	p.declared = decodeEnvironments(&d, doc)
	p.exclude = lists.Map(doc.Get("exclude").Scalars(), func(n *yamldoc.Node) pattern { return decodePattern(&d, n) })
	for _, pair := range doc.Get("apps").Members() {
		refuseBlanks(&d, pair.Value)
		if pair.Value.Absent() {
			d.Fail(pair.Key.Range, "Missing required key", `A group of apps needs the key "platform".`)
		}
		p.groups = append(p.groups, group{decodePattern(&d, pair.Key), pair.Value.Get("platform")})
	}
	if d.Failed() {
		return nil, d.Diagnostics()
	}
	return p, d.Diagnostics()
}

func checkVersions(doc *yamldoc.Node, release *version.Version) (diags hcl.Diagnostics) {
	if n := doc.Get("required_version"); n.Is(yamldoc.Scalar) {
		switch wanted, err := version.NewConstraint(n.Text); {
		case err != nil:
			return diags.Append(diag.Error(n.Range, "Invalid version constraint", `%q is not a constraint. Write one such as "~> 0.2" or ">= 0.2.1, < 1.0", in quotes.`, n.Text))
		case !wanted.Check(release) && !wanted.Check(release.Core()):
			return diags.Append(diag.Error(n.Range, "Another version of tfexpand",
				"This repository needs tfexpand %s, and this is %s. Another release may generate other files, so install one that fits, or change this line.", n.Text, release))
		}
	}
	if n := doc.Get("version"); n.Or(formatVersion) != formatVersion {
		return diags.Append(diag.Error(n.Range, "Unsupported project version",
			"This release of tfexpand reads version %s of %s. Correct the line, or upgrade tfexpand. The release that a repository needs goes in required_version.", formatVersion, FileName))
	}
	return nil
}

// refuseBlanks refuses a setting that was left blank, as by a template whose variable was unset.
// Taking it for absent would quietly choose another platform, account or value.
func refuseBlanks(d *diag.List, settings *yamldoc.Node) {
	for _, pair := range settings.Members() {
		values := []yamldoc.Pair{pair}
		key := pair.Key.Text
		switch {
		case key == "apps" || key == "exclude" || strings.HasPrefix(key, "x-"):
			continue
		case key == "set" || key == "platform" && pair.Value.Is(yamldoc.Map):
			values = pair.Value.Members()
		}
		for _, v := range values {
			if v.Value.Absent() || key != "set" && v.Value.Is(yamldoc.Scalar) && strings.TrimSpace(v.Value.Text) == "" {
				d.Fail(v.Key.Range, "Key without a value", "Give %s a value, or delete the line.", v.Key.Text)
			}
		}
	}
}

func decodeOut(d *diag.List, n *yamldoc.Node) string {
	out := strings.ReplaceAll(n.Or(""), `\`, "/")
	if path.IsAbs(out) || filepath.IsAbs(out) {
		d.Fail(n.Range, "Invalid output folder", "Each app has an output folder of its own, so write a path from the app's folder, such as infra.")
	}
	return out
}

// Constants returns the values that the file sets in an environment, which may be nil. Of two for one name, the later counts.
func (p *Project) Constants(e *Environment) []yamldoc.Pair {
	if p == nil {
		return nil
	}
	return lists.FlatMap(append([]*yamldoc.Node{p.top}, e.layers()...), func(n *yamldoc.Node) []yamldoc.Pair { return n.Get("set").Members() })
}

// CheckConstants reports each constant in the file that is not among the known ones, and each
// setting of an environment, such as its region, that is not among those which the platforms read.
func (p *Project) CheckConstants(known, settings []string) hcl.Diagnostics {
	var d diag.List
	for _, e := range p.declared {
		for _, v := range aws.Variables {
			if n := e.Setting(v.Field); n != nil && !slices.Contains(settings, v.Field) {
				d.Fail(n.Range, "Setting has no effect", `No platform of this repository reads an environment's %s. Delete it or, if a registry has a constant for it, put that under "set:".`, v.Field)
			}
		}
	}
	have := lists.Set(known)
	for _, e := range append([]*Environment{nil}, p.declared...) {
		for _, pair := range p.Constants(e) {
			if name := pair.Key.Text; !have[name] {
				d.Fail(pair.Key.Range, "Unknown constant", "No platform of this repository has a constant %q to set.%s", name, diag.SuggestOrList(name, lists.SortedSet(known), "They have"))
			}
		}
	}
	return d.Diagnostics()
}
