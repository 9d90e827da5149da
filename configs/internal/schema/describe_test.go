package schema

import (
	"bytes"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestJSONSchemaAgreesWithTheChecker(t *testing.T) {
	root, _, _ := shop()
	compiler := jsonschema.NewCompiler()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(JSON("app.yaml", root, nil)))
	if err != nil {
		t.Fatal(err)
	}
	if err := compiler.AddResource("schema.json", doc); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("schema.json")
	for fields, valid := range map[string]bool{
		`"web": {"cpu": "512", "public": "yes"}`:                true,
		`"other": {"any": 1}, "x-notes": 1, "tier": null`:       true,
		`"stores": [{"name": "a", "kind": "CACHE", "size": 1}]`: true,
		`"stores": [{"name": "a"}]`:                             true,
		`"stores": [{"name": "a", "size": 1}]`:                  false,
		`"stores": [{"name": "a", "kind": "cash"}]`:             false,
		`"stores": [{"kind": "cache"}]`:                         false,
		`"web": {"cpu": "lots"}`:                                false,
		`"tier": "bronze"`:                                      false,
		`"unknown": 1`:                                          false,
	} {
		src := `{"name": "shop", ` + fields + "}"
		app, err := jsonschema.UnmarshalJSON(strings.NewReader(src))
		if err != nil {
			t.Fatal(err)
		}
		if err, diags := compiled.Validate(app), check(t, root, src).Diags; (err == nil) != valid || diags.HasErrors() == valid {
			t.Errorf("%s: the JSON Schema says %v, and the checker %v", src, err, diags)
		}
	}
}

func TestTables(t *testing.T) {
	root, _, _ := shop()
	page := Tables(root)
	for _, want := range []string{
		"| `name` | string | required |  |",
		"| `tier` | `gold` or `silver` |  |  |",
		"| `web.cpu` | number | `256` | CPU units. Of one task. |",
		"| `pin` | number | not shown |  |",
		"| `stores` | list of table or cache |  |  |",
		"## cache\n\nAn item of `stores` whose kind is \"cache\".",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
	equal(t, strings.Join(root.IgnoredPaths(), " "), "other")
}

func TestStarterIsValidWithAndWithoutItsComments(t *testing.T) {
	root, _, _ := shop()
	starter := Starter(root, [][2]string{{"name", "yes"}})
	if !strings.HasPrefix(starter, "name: \"yes\"\n") || !strings.Contains(starter, "#   cpu: 256  # CPU units\n") || strings.Contains(starter, "4321") {
		t.Errorf("got:\n%s", starter)
	}
	for _, src := range []string{starter, strings.ReplaceAll(starter, "\n# ", "\n")} {
		if diags := check(t, root, src).Diags; len(diags) > 0 {
			t.Errorf("%v in:\n%s", diags, src)
		}
	}
}
