package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// shop describes an app with a few settings, and one list that two collections share.
func shop() (root *Field, tables, caches *Collection) {
	root = &Field{Map: true, Noun: "app.yaml"}
	add := func(parent *Field, path string, ty cty.Type) *Field {
		f := parent.At(strings.Split(path, "."))
		f.Expect(ty, nil)
		return f
	}
	add(root, "name", cty.String).Required = true
	add(root, "tier", cty.String).Choices = []string{"gold", "silver"}
	add(root, "web.cpu", cty.Number).Document("CPU units. Of one task.", cty.NumberIntVal(256))
	add(root, "web.public", cty.Bool)
	add(root, "tags", cty.Map(cty.String))
	pin := add(root, "pin", cty.Number)
	pin.Sensitive, pin.Default = true, cty.NumberIntVal(4321)
	root.Attr("other").Ignored = true

	stores := root.Attr("stores")
	add(stores.Element(), "kind", cty.String)
	add(stores.Element(), RenamedFrom, cty.String)
	for _, kind := range []string{"table", "cache"} {
		c := &Collection{Name: kind, List: Path{{"stores"}}, Key: "name", Item: &Field{Noun: WithArticle(kind)}, Shared: stores.Element()}
		c.Filters = []Filter{{Path: []string{"kind"}, Equals: []string{kind}, Default: "table"}}
		add(c.Item, "name", cty.String).RequiredByBinding = true
		stores.Collections = append(stores.Collections, c)
	}
	tables, caches = stores.Collections[0], stores.Collections[1]
	add(caches.Item, "size", cty.Number)
	return root, tables, caches
}

func parse(t *testing.T, src string) *yamldoc.Node {
	t.Helper()
	n, diags := yamldoc.Parse("app.yaml", []byte(src))
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return n
}

func check(t *testing.T, root *Field, src string) *Checker {
	t.Helper()
	c := &Checker{KeyNoun: "field"}
	c.Check(root, parse(t, src), "")
	return c
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func asJSON(t *testing.T, fields Set, n *yamldoc.Node, ty cty.Type) string {
	t.Helper()
	value, ok := fields.Value(n, ty)
	if !ok {
		return "does not fit"
	}
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEachMistakeGetsOneDiagnostic(t *testing.T) {
	root, _, _ := shop()
	for src, want := range map[string]string{
		"teir: gold":                      `app.yaml has no field "teir". Did you mean "tier"?`,
		"public: true":                    "Did you mean web.public? Check the indentation.",
		"tier: glod":                      `must be "gold" or "silver", not "glod". Did you mean "gold"?`,
		"web: {cpu: lots}":                `The value of web.cpu must be a number, not "lots".`,
		"web: {cpu: 0755}":                "a leading zero",
		"web: {public: maybe}":            "must be true or false",
		"web: [1]":                        "must be a map (with cpu, public), not a list",
		"tags: {a: [1]}":                  "tags.a must be a string, not a list",
		"tags: {a: }":                     `Write "" for an empty string`,
		"tags: !Ref x":                    "YAML tag",
		"stores: [text]":                  "must be a map with at least its name",
		"stores: [{kind: cache}]":         `needs the field "name"`,
		"stores: [{name: a b}]":           "becomes part of Terraform addresses",
		"stores: [{name: a, kind: cash}]": `kind must be "table" or "cache", not "cash"`,
		"stores: [{name: a, size: 1}]":    `Only an item whose kind is "cache" has it.`,
		"stores: [{name: a}, {name: a, kind: cache}]":     `already has an item named "a"`,
		"stores: [{name: a-b}, {name: a_b}]":              "differ only in hyphens and underscores",
		"stores: [{name: a}, {name: b, renamed_from: a}]": `claim the resources of "a"`,
	} {
		if diags := check(t, root, "name: shop\n"+src).Diags; len(diags) != 1 || !strings.Contains(diags[0].Detail, want) || diags[0].Subject.Start.Line != 2 {
			t.Errorf("%s: got %v, want %s on line 2", src, diags, want)
		}
	}
}

func TestMisspeltKeyIsNotAlsoMissing(t *testing.T) {
	root, _, _ := shop()
	equal(t, check(t, root, "tier: gold").Diags[0].Detail, `app.yaml needs the field "name".`)

	c, doc := &Checker{KeyNoun: "field"}, parse(t, "nam: shop\nweb: {cpu: lots, public: no}")
	c.Check(root, doc, "")
	web := doc.Get("web")
	if len(c.Diags) != 2 || c.MissingKeyError(doc, "name") != c.Diags[0] || c.ErrorIn(web) != c.Diags[1] || c.ErrorIn(web.Get("public")) != nil {
		t.Errorf("got %v", c.Diags.Errs())
	}
}

func TestCollectionsTakeTheirItems(t *testing.T) {
	root, tables, caches := shop()
	c := check(t, root, "name: shop\nother: !Ref {any: thing}\nx-notes: 1\nstores: [{name: a}, {name: b, kind: CACHE, renamed_from: old}, {name: 007}]")
	if len(c.Diags) > 0 || len(c.Items[tables]) != 2 || len(c.Items[caches]) != 1 {
		t.Fatalf("got %v and %v", c.Items, c.Diags)
	}
	cache := c.Items[caches][0]
	equal(t, fmt.Sprint(c.Items[tables][1].Key, " ", cache.Key, cache.RenamedFrom), "007 b[old]")
	equal(t, caches.Canonical([]string{"kind"}, cache.Node.Get("kind")).Text, "cache")

	tables.SharesNames, caches.SharesNames, caches.KeepsSpelling = true, true, true
	equal(t, caches.Canonical([]string{"kind"}, cache.Node.Get("kind")).Text, "CACHE")
	if diags := check(t, root, "name: shop\nstores: [{name: a}, {name: a, kind: cache}]").Diags; len(diags) > 0 {
		t.Error(diags)
	}
}

func TestLinesWithSecretsAreHidden(t *testing.T) {
	root, _, _ := shop()
	c := check(t, root, "{pin: hunter2, tier: bronze,\nname: []}")
	c.Conceal(c.Diags)
	var hidden []bool
	for _, d := range c.Diags {
		if hidden = append(hidden, diag.SourceIsHidden(d)); strings.Contains(d.Detail, "hunter2") {
			t.Errorf("%v shows the secret", d)
		}
	}
	equal(t, fmt.Sprint(hidden), "[true true false]")
}

func TestOverlay(t *testing.T) {
	root, _, _ := shop()
	base := parse(t, "name: shop\nweb: {cpu: 1, public: yes}\ntags: {a: b}\nstores: [{name: a, kind: cache, size: 1}, {name: b}, {name: c}]")
	over := parse(t, "web: {cpu: 2}\ntags: null\nstores: [{name: new}, {name: a, size: 2}, {b: null}]")
	c, fields := &Checker{}, Set{root}
	equal(t, asJSON(t, fields, c.Overlay(fields, base, over), cty.DynamicPseudoType),
		`{"name":"shop","stores":[{"kind":"cache","name":"a","size":2},{"name":"c"},{"name":"new"}],"web":{"cpu":2,"public":true}}`)
	equal(t, asJSON(t, fields, c.Changes(fields, base, over), cty.DynamicPseudoType),
		`{"stores":[{"kind":"cache","name":"a","size":2},{"name":"new"}],"web":{"cpu":2}}`)

	c.Overlay(fields, base, parse(t, "stores: [{gone: null}]"))
	if len(c.Diags) != 1 || c.Diags[0].Summary != "Nothing to remove" {
		t.Errorf("got %v", c.Diags)
	}
}

func TestValueTakesTheTypeThatItFeeds(t *testing.T) {
	list := parse(t, `[1.10, "2", no]`)
	equal(t, asJSON(t, nil, list, cty.DynamicPseudoType), `["1.10","2","no"]`)
	equal(t, asJSON(t, nil, list, cty.Tuple([]cty.Type{cty.Number, cty.Number, cty.Bool})), `[1.1,2,false]`)
	equal(t, asJSON(t, nil, list, cty.List(cty.Number)), "does not fit")
	equal(t, asJSON(t, Set{{Each: &Field{PrefersBool: true}}}, list, cty.DynamicPseudoType), `["1.10","2",false]`)
}

func TestConflict(t *testing.T) {
	for want, types := range map[string][2]cty.Type{
		"":                            {cty.String, cty.Number},
		"a number, and true or false": {cty.Map(cty.Number), cty.Map(cty.Bool)},
		"a string and a list":         {cty.String, cty.Set(cty.String)},
	} {
		var f Field
		f.Expect(types[0], nil)
		f.Expect(types[1], nil)
		equal(t, f.Conflict(), want)
	}
}
