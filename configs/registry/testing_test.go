package registry_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// reading returns a registry whose one entry has these vars, and further lines.
func reading(vars string, lines ...string) string {
	return "entries: [{id: a, ENTRY, vars: {" + vars + "}}]\n" + strings.Join(lines, "\n")
}

// taking returns a registry with a collection of the list l for each set of keys.
func taking(entries ...string) (src string) {
	for _, keys := range entries {
		src += "- {ENTRY, cardinality: collection, yaml_list: l, " + keys + "}\n"
	}
	return "entries:\n" + src
}

func TestBreaks(t *testing.T) {
	const optional, required = `s: "yaml:f|default:null"`, `s: "yaml:f"`
	const ofKindA, ofKindB = `id: a, engine_filter: a, vars: {s: "item:f|default:x"}`, `id: b, engine_filter: b, vars: {n: "item:g|default:1"}`
	ruled := func(rules string) string { return reading(optional, "fields: {f: {"+rules+"}}") }
	for name, c := range map[string]struct{ before, after, want string }{
		"the same":              {taking(ofKindA, ofKindB), taking(ofKindB, ofKindA), ""},
		"gone":                  {reading(optional), reading(""), "Field is gone: f "},
		"gone below":            {reading(`s: "yaml:a.b|default:x"`), reading(`s: "yaml:a.c|default:x"`), "Field is gone: a.b "},
		"retired":               {reading(optional), reading("", "ignore: [f]"), ""},
		"no longer ignored":     {reading("", "ignore: [f]"), reading(""), "Field is gone: f "},
		"new and optional":      {reading(""), reading(optional), ""},
		"new and required":      {reading(""), reading(required), "Field is newly required: f "},
		"loses its default":     {reading(optional), reading(required), "Field is newly required: f "},
		"gains a default":       {reading(required), reading(optional), ""},
		"inside a new option":   {reading(""), reading(`object: "yaml:f|default:null"`), ""},
		"for a new entry":       {reading(""), `entries: [{id: b, ENTRY, condition: "yaml:on", vars: {s: "yaml:b.f"}}]`, ""},
		"for an old entry":      {reading(""), `entries: [{id: a, ENTRY, condition: "yaml:on", vars: {s: "yaml:b.f"}}]`, "Field is newly required: b.f "},
		"text to number":        {reading(required), reading(`n: "yaml:f"`), "Field is narrower: f was string, and is now number"},
		"number to text":        {reading(`n: "yaml:f"`), reading(required), ""},
		"anything to text":      {reading(`x: "yaml:f"`), reading(required), "Field is narrower: f was any, and is now string"},
		"map to anything":       {reading(`object: "yaml:f"`), reading(`x: "yaml:f"`), ""},
		"text to list":          {reading(required), reading(`list: "yaml:f"`), "is now list of string"},
		"members of a list":     {reading("", "fields: {f: {type: list(string)}}"), reading("", "fields: {f: {type: list(bool)}}"), "f[] was string, and is now bool"},
		"members of a map":      {reading(`map: "yaml:f"`), reading(`groups: "yaml:f"`), "f.* was string, and is now map"},
		"map to fixed keys":     {reading(`map: "yaml:f|default:null"`), reading(`s: "yaml:f.a|default:x"`), `f took any keys, and now takes only "a"`},
		"first choices":         {ruled(""), ruled("choices: [a]"), "Field is narrower: f "},
		"fewer choices":         {ruled("choices: [a, b]"), ruled("choices: [a, c]"), `f no longer takes "b"`},
		"more choices":          {ruled("choices: [a]"), ruled("choices: [b, a]"), ""},
		"no more choices":       {ruled("choices: [a]"), ruled(""), ""},
		"kind of item":          {taking(ofKindA, ofKindB), taking(ofKindA), `l[] no longer takes an item whose engine is "b"`},
		"new kind of item":      {taking(ofKindA), taking(ofKindA, `id: b, engine_filter: b, vars: {s: "item:g"}`), ""},
		"field of one kind":     {taking(ofKindA, ofKindB), taking(`id: a, engine_filter: a`, `id: b, engine_filter: b, vars: {n: "item:g|default:1", s: "item:f|default:x"}`), "Field is gone: l[].f "},
		"second entry for all":  {taking(`id: a`), taking(`id: a`, `id: b, vars: {s: "item:f"}`), "Field is newly required: l[].f "},
		"entry with a new id":   {taking(`id: a, vars: {s: "item:f"}`), taking(`id: b, vars: {s: "item:f"}`), ""},
		"variable is required":  {reading(""), reading(`s: "env:V"`), "Environment variable is newly required: V "},
		"variable is not read":  {reading(`s: "env:V"`), reading(""), ""},
		"constant is gone":      {reading("", "constants: {c: 1}"), reading(""), "Constant is gone: c "},
		"constant has new text": {reading("", "constants: {c: 1}"), reading("", "constants: {c: 2}"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := lists.Map(mustLoad(t, c.after).Breaks(mustLoad(t, c.before)), func(d *hcl.Diagnostic) string { return d.Summary + ": " + d.Detail })
			if c.want == "" && len(got) > 0 || c.want != "" && (len(got) != 1 || !strings.Contains(got[0], c.want)) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFieldsThatAnAppSets(t *testing.T) {
	r := mustLoad(t, taking(`id: a, engine_filter: a, vars: {s: "item:f|default:x"}`, `id: b, engine_filter: b, vars: {s: "item:f|default:x"}`)+
		`- {id: c, ENTRY, vars: {groups: "yaml:groups|default:null", map: "yaml:a.tags|default:null", n: "yaml:a.n|default:1"}}`+"\nignore: [other]")
	all := []string{"a.n", "a.tags", "groups.*.size", "l[].engine", "l[].f (a)", "l[].f (b)", "l[].name (a)", "l[].name (b)"}
	if got := lists.SortedSet(r.Fields()); !slices.Equal(got, all) {
		t.Errorf("the registry has %q, want %q", got, all)
	}
	in := mustCheck(t, r, "{other: 1, groups: {x: {size: 1}}, a: {n: 1}, l: [{name: x, engine: b}], environments: {e: {a: {n: null}, l: [{name: x, f: y}]}}}", registry.Settings{Environment: "e"})
	if got, want := in.Fields(), []string{"groups.*.size", "l[].engine", "l[].f (b)", "l[].name (b)"}; !slices.Equal(got, want) {
		t.Errorf("the app sets %q, want %q", got, want)
	}
}
