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

// inner returns a further entry, for the list m in each item of l.
func inner(vars string) string {
	return `- {id: inner, ENTRY, cardinality: collection, yaml_list: "l[].m", vars: {` + vars + "}}\n"
}

func TestBreaks(t *testing.T) {
	const optional, required = `s: "yaml:f|default:null"`, `s: "yaml:f"`
	const ofKindA, ofKindB = `id: a, engine_filter: a, vars: {s: "item:f|default:x"}`, `id: b, engine_filter: b, vars: {n: "item:g|default:1"}`
	ruled := func(rules string) string { return reading(optional, "fields: {f: {"+rules+"}}") }
	for name, c := range map[string]struct{ before, after, want string }{
		"the same":             {taking(ofKindA, ofKindB), taking(ofKindB, ofKindA), ""},
		"gone":                 {reading(optional), reading(""), "Field is gone: f "},
		"gone below":           {reading(`s: "yaml:a.b|default:x"`), reading(`s: "yaml:a.c|default:x"`), "Field is gone: a.b "},
		"retired":              {reading(optional), reading("", "ignore: [f]"), ""},
		"no longer ignored":    {reading("", "ignore: [f]"), reading(""), "Field is gone: f "},
		"new and optional":     {reading(""), reading(optional), ""},
		"new and required":     {reading(""), reading(required), "Field is newly required: f "},
		"loses its default":    {reading(optional), reading(required), "Field is newly required: f "},
		"gains a default":      {reading(required), reading(optional), ""},
		"inside a new option":  {reading(""), reading(`object: "yaml:f|default:null"`), ""},
		"for a new entry":      {reading(""), `entries: [{id: b, ENTRY, condition: "yaml:on", vars: {s: "yaml:b.f"}}]`, ""},
		"for an old entry":     {reading(""), `entries: [{id: a, ENTRY, condition: "yaml:on", vars: {s: "yaml:b.f"}}]`, "Field is newly required: b.f "},
		"text to number":       {reading(required), reading(`n: "yaml:f"`), "Field is narrower: f was string, and is now number"},
		"number to text":       {reading(`n: "yaml:f"`), reading(required), ""},
		"anything to text":     {reading(`x: "yaml:f"`), reading(required), "Field is narrower: f was any, and is now string"},
		"map to anything":      {reading(`object: "yaml:f"`), reading(`x: "yaml:f"`), ""},
		"text to list":         {reading(required), reading(`list: "yaml:f"`), "is now list of string"},
		"members of a list":    {reading("", "fields: {f: {type: list(string)}}"), reading("", "fields: {f: {type: list(bool)}}"), "f[] was string, and is now bool"},
		"members of a map":     {reading(`map: "yaml:f"`), reading(`groups: "yaml:f"`), "f.* was string, and is now map"},
		"map to fixed keys":    {reading(`map: "yaml:f|default:null"`), reading(`s: "yaml:f.a|default:x"`), `f took any keys, and now takes only "a"`},
		"first choices":        {ruled(""), ruled("choices: [a]"), "Field is narrower: f "},
		"fewer choices":        {ruled("choices: [a, b]"), ruled("choices: [a, c]"), `f no longer takes "b"`},
		"more choices":         {ruled("choices: [a]"), ruled("choices: [b, a]"), ""},
		"no more choices":      {ruled("choices: [a]"), ruled(""), ""},
		"first pattern":        {ruled(""), ruled("pattern: a"), "f must now match a."},
		"narrower pattern":     {ruled("pattern: '^[a-c]{1,63}$'"), ruled("pattern: '^[a-b]{1,63}$'"), `which "c" does not`},
		"wider pattern":        {ruled("pattern: '^[a-c]{1,20}$'"), ruled("pattern: '^[a-z][a-z0-9-]{0,62}$'"), ""},
		"choices to pattern":   {ruled("choices: [a, b]"), ruled("pattern: '^[a-c]$'"), ""},
		"higher min":           {ruled("min: 1"), ruled("min: 2"), "f must now be at least 2"},
		"first max":            {ruled("min: 1"), ruled("min: 1, max: 9"), "f must now be from 1 to 9"},
		"wider bounds":         {ruled("min: 1, max: 3"), ruled("min: 0"), ""},
		"shorter list":         {reading(`list: "yaml:f"`), reading(`list: "yaml:f"`, "fields: {f: {max: 2}}"), "f must now have at most 2 items"},
		"first refers_to":      {taking("id: a") + "fields: {f: {type: string}}", taking("id: a") + "fields: {f: {refers_to: l}}", "f must now name an item of l"},
		"default in fields":    {reading(""), reading(required, "fields: {f: {default: x}}"), ""},
		"no default in fields": {reading(required, "fields: {f: {default: x}}"), reading(required), "Field is newly required: f "},
		"omitted":              {reading(optional), reading(`s: "yaml:f|omit"`), ""},
		"renamed":              {reading(required), reading(`s: "yaml:a.g"`, "fields: {a.g: {renamed_from: f}}"), ""},
		"renamed and required": {reading(optional), reading(`s: "yaml:a.g"`, "fields: {a.g: {renamed_from: f}}"), "Field is newly required: a.g "},
		"renamed and narrower": {reading(required), reading(`n: "yaml:g"`, "fields: {g: {renamed_from: f}}"), "Field is narrower: f "},
		"renamed in an item":   {taking(`id: a, vars: {s: "item:f"}`), taking(`id: a, vars: {s: "item:g"}`) + `fields: {"l[].g": {renamed_from: "l[].f"}}`, ""},
		"renamed list": {
			taking(`id: a, vars: {s: "item:f"}`) + "fields: {r: {refers_to: l}}",
			strings.Replace(taking(`id: a, vars: {s: "item:g"}`), "list: l", "list: m", 1) + `fields: {r: {refers_to: m}, m: {renamed_from: l}, "m[].g": {renamed_from: "m[].f"}}`, "",
		},
		"old path is dropped":   {reading(required, "fields: {f: {renamed_from: e}}"), reading(required), "Field is gone: e "},
		"list inside an item":   {taking("id: a") + inner(`s: "item:f|default:x"`), taking("id: a") + inner(""), "Field is gone: l[].m[].f "},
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

func TestFieldsOfInnerListsAndFormerPaths(t *testing.T) {
	r := mustLoad(t, taking("id: a")+inner(`s: "item:f|omit", n: "parent:g|omit"`)+`fields: {"l[].m[].f": {renamed_from: "l[].m[].e"}}`)
	if got, want := lists.SortedSet(r.Fields()), []string{"l[].g", "l[].m[].f", "l[].m[].name", "l[].name"}; !slices.Equal(got, want) {
		t.Errorf("the registry has %q, want %q", got, want)
	}
	in := mustCheck(t, r, "l: [{name: x, m: [{name: y, e: z}]}]", registry.Settings{})
	if got, want := in.Fields(), []string{"l[].m[].f", "l[].m[].name", "l[].name"}; !slices.Equal(got, want) {
		t.Errorf("the app sets %q, want %q", got, want)
	}
}
