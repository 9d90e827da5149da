package testfile

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// baseName stands for the base app among environments that are declared.
const baseName = "tfexpand-base"

func checkSettings(d *diag.List, doc *yamldoc.Node) {
	for variable, key := range map[string]string{"APP_ENVIRONMENT": "environment", "APP_PREVIEW": "preview"} {
		if n := doc.Get("env").Get(variable); n != nil {
			d.Fail(n.Range, "Variable cannot be set", "tfexpand sets %s itself. Use the test's key %q.", variable, key)
		}
	}
	for _, key := range []string{"environment", "preview"} {
		if n := doc.Get(key); n.Or("") != "" && len(project.ValidEnvironments(d, mapOf(n.Range, yamldoc.Pair{Key: n}))) == 1 && project.IsPattern(n.Text) {
			d.Fail(n.Range, "Invalid environment", `Name one environment, and no pattern. For a preview, write "preview: pr-12".`)
		}
	}
}

// Project returns the tfexpand.yaml that the test stands for, and the environment to generate. It declares
// environments only if the app needs that: for a preview, for deploy_to, or for one that the app has no overlay for.
func (t *Test) Project(app *registry.App) (p *project.Project, environment string, diags hcl.Diagnostics) {
	chosen, preview := t.doc.Get("environment"), t.doc.Get("preview")
	overlays, deployTo := app.EnvironmentsNamed()
	declared := mapOf(t.AppRange)
	declare := func(name *yamldoc.Node, settings ...yamldoc.Pair) {
		if declared.Get(name.Text) == nil {
			declared.Pairs = append(declared.Pairs, yamldoc.Pair{Key: name, Value: mapOf(name.Range, settings...)})
		}
	}
	for _, overlay := range overlays {
		declare(overlay.Key, lists.Filter(overlay.Value.Members(), func(p yamldoc.Pair) bool {
			return p.Value.Or("") != "" && slices.ContainsFunc(aws.Variables, func(v aws.Variable) bool { return v.Field == p.Key.Text })
		})...)
	}
	for _, name := range deployTo {
		declare(name)
	}
	lasting := slices.DeleteFunc(declared.Keys(), project.IsPattern)
	needed := preview != nil || len(deployTo) > 0 || len(lasting) < len(declared.Pairs)
	switch {
	case chosen == nil && preview == nil && len(deployTo) > 0:
		return nil, "", hcl.Diagnostics{diag.Error(t.AppRange, "Which environment?", `The app has deploy_to, so it has no base. Name one, as in "environment: %s".`, deployTo[0].Text)}
	case chosen == nil:
		declare(t.text(baseName), pair("base", t.text("true")))
	case slices.Contains(lasting, chosen.Text):
	case len(deployTo) == 0 && diag.Suggest(chosen.Text, lasting) == "":
		// An app needs no overlay for an environment of tfexpand.yaml.
		declare(chosen)
		needed = true
	default:
		return nil, "", hcl.Diagnostics{diag.Error(chosen.Range, "Unknown environment", "The app has no environment %q.%s", chosen.Text, diag.SuggestOrList(chosen.Text, lasting, "It has"))}
	}
	if preview != nil {
		pattern := cmp.Or(lists.Find(declared.Keys(), func(key string) bool {
			matches, _ := path.Match(key, preview.Text)
			return matches
		}), "*")
		if !project.IsPattern(pattern) {
			return nil, "", hcl.Diagnostics{diag.Error(preview.Range, "Invalid environment", "%q is a lasting environment. Give the preview a name of its own, such as pr-12.", pattern)}
		}
		if declare(&yamldoc.Node{Kind: yamldoc.Scalar, Text: pattern, Range: preview.Range}); chosen != nil {
			declared.Get(pattern).Pairs = append(declared.Get(pattern).Pairs, pair("like", chosen))
		}
	}
	settings := mapOf(t.AppRange, pair("set", t.doc.Get("set")))
	if environment = preview.Or(chosen.Or("")); needed {
		settings.Pairs, environment = append(settings.Pairs, pair("environments", declared)), cmp.Or(environment, baseName)
	}
	p, diags = project.Standalone(t.AppRange.Filename, settings)
	return p, environment, diags
}

func (t *Test) text(s string) *yamldoc.Node {
	return &yamldoc.Node{Kind: yamldoc.Scalar, Text: s, Range: t.AppRange}
}

func pair(key string, value *yamldoc.Node) yamldoc.Pair {
	return yamldoc.Pair{Key: &yamldoc.Node{Kind: yamldoc.Scalar, Text: key}, Value: value}
}

func mapOf(at hcl.Range, pairs ...yamldoc.Pair) *yamldoc.Node {
	return &yamldoc.Node{Kind: yamldoc.Map, Pairs: pairs, Range: at}
}
