package project_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/project"
)

var release = version.Must(version.NewVersion("0.2.0-dev+abc"))

const whole = `version: 1
required_version: "~> 0.2"
platform: git::https://example.com/platform.git?ref=v1.4.0
set: {project: acme, zones: [a, b]}
style: flat
out: infra
exclude: ["vendor/**", ./tools/, "**/testdata"]
x-shared: &shared {region: eu-west-1}
environments:
  staging: {<<: *shared, account_id: 011111111111, platform: next}
  prod: {base: true}
  "pr-*": {like: staging, region: us-east-1}
apps:
  "payments/**": {platform: {source: example.com/acme/platform/aws, version: "~> 1.5"}}
  payments/old: {platform: embedded}
`

func parse(t *testing.T, text string) *project.Project {
	t.Helper()
	p, diags := project.Parse("tfexpand.yaml", []byte(text), release)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return p
}

func TestMistakesAreErrorsAtTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"required_version: '>= 999'\nnew_key: 1":                 "needs tfexpand >= 999",
		"required_version: latest":                               "not a constraint",
		"platforn: x":                                            `Did you mean "platform"`,
		"platform:":                                              "Give platform a value",
		"platform: ''":                                           "Give platform a value",
		"platform: {version: 1}":                                 `needs the key "source"`,
		"platform: [a]":                                          "Invalid value",
		"set: {project: }":                                       "Give project a value",
		"style: flatt":                                           `Did you mean "flat"`,
		"out: /tmp/out":                                          "a path from the app's folder",
		"exclude: ['../x']":                                      "Invalid pattern",
		"exclude: ['!keep']":                                     "Invalid pattern",
		"apps: {'a[': {platform: x}}":                            "Invalid pattern",
		"apps: {a: }":                                            `needs the key "platform"`,
		"environments:":                                          "Give environments a value",
		"environments: [prod]":                                   "Invalid value",
		"environments: {prod: {account_id: }}":                   "Give account_id a value",
		"environments: {prod: {account: 1}}":                     `no key "account"`,
		"environments: {../prod: {}}":                            "also its folder's",
		"environments: {prod: {}, Prod: {}}":                     "would share a folder",
		"environments: {a: {base: true}, b: {base: true}}":       "Only one environment",
		"environments: {a: {}, 'pr-*': {base: true}}":            "none can be the base",
		"environments: {a: {}, b: {like: a}}":                    "Only previews",
		"environments: {staging: {}, 'pr-*': {like: stagin}}":    `Did you mean "staging"`,
		"environments: {a: {}, 'p-*': {}, 'q-*': {like: 'p-*'}}": "is none",
		"environments: {'pr-*': {}}":                             "With only previews",
	} {
		p, diags := project.Parse("tfexpand.yaml", []byte("version: 1\n"+text+"\n"), release)
		if p != nil || !diags.HasErrors() || !strings.Contains(diags.Errs()[0].Error(), want) || diags[0].Subject.Start.Line != 2 {
			t.Errorf("%s: got %v, want %q on line 2", text, diags.Errs(), want)
		}
	}
	for text, want := range map[string]string{"": `needs the key "version"`, "version: 2\nnew: 1": "reads version 1", "- a": "Invalid value"} {
		if p, diags := project.Parse("tfexpand.yaml", []byte(text), release); p != nil || len(diags) != 1 || !strings.Contains(diags.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, diags.Errs(), want)
		}
	}
}

func TestWhichPlatformServes(t *testing.T) {
	p := parse(t, whole)
	for _, c := range []struct{ app, environment, want string }{
		{"shop/app.yaml", "prod", "|git::https://example.com/platform.git?ref=v1.4.0|"},
		{"shop/app.yaml", "staging", "next||"},
		{"shop/app.yaml", "pr-1", "next||"},
		{"payments-old/app.yaml", "staging", "next||"},
		{"payments/app.yaml", "staging", "|example.com/acme/platform/aws|~> 1.5"},
		{"payments/a/b/app.yaml", "prod", "|example.com/acme/platform/aws|~> 1.5"},
		{"payments/old/app.yaml", "prod", "||"},
	} {
		if got := p.Platform(c.app, p.Environment(c.environment)); got.Dir+"|"+got.Source+"|"+got.Version != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAPlatformIsAFolderUnlessItHasAHost(t *testing.T) {
	for text, remote := range map[string]bool{
		"v1": false, "platforms/aws/v1": false, "v1.4/aws": false, "../platform": false, `C:\platform`: false, "./embedded": false, ".platform/x": false,
		"platform.old/aws": false, "platforms.next/aws/v2": false, "example.com/acme/platform/aws": true,
		"github.com/acme/platform?ref=v1": true, "git@example.com:acme/platform.git": true, "https://example.com/p.zip": true, "git::file:///srv/p": true,
	} {
		if got := parse(t, "version: 1\nplatform: "+text).Platforms()[0]; (got.Source != "") != remote || (got.Dir != "") == remote {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestExclude(t *testing.T) {
	p := parse(t, whole)
	for name, want := range map[string]bool{
		"vendor": true, "vendor/a/app.yaml": true, "tools/app.yaml": true, "a/testdata/b/app.yaml": true,
		"app.yaml": false, "a/vendor/app.yaml": false, "toolshed/app.yaml": false,
	} {
		if _, got := p.Excludes(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestPreviewStartsFromItsLike(t *testing.T) {
	p := parse(t, "\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n"))
	e := p.Environment("pr-12")
	if !e.IsPreview() || e.Name != "pr-12" || e.Setting("account_id").Text != "011111111111" || e.Setting("region").Text != "us-east-1" {
		t.Errorf("got %+v", e)
	}
	for _, name := range []string{"", "pr-", "pr-*", "pr-1/..", "pr-1 ", "Staging", "dev"} {
		if e := p.Environment(name); e != nil {
			t.Errorf("%q is %+v", name, e)
		}
	}
}

func TestJSONSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(project.JSONSchema()))
	if err != nil || compiler.AddResource("project.json", doc) != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("project.json")
	example, err := os.ReadFile("../../docs/examples/06-repository/tfexpand.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		whole: true, string(example): true, "version: 1\nenvironments: {prod: }": true,
		"style: flat": false, "version: 1\nplatforn: x": false, "version: 1\nenvironments: {prod: {acount_id: 1}}": false,
	} {
		var decoded map[string]any
		if err := yaml.Unmarshal([]byte(text), &decoded); err != nil {
			t.Fatal(err)
		}
		tree, _ := json.Marshal(decoded)
		instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(tree))
		if err := schema.Validate(instance); (err == nil) != valid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(whole, "payments/a/app.yaml", "pr-1")
	f.Add("version: 1\nplatform: {source: }\napps: {a: 1}", ".", "")
	f.Fuzz(func(t *testing.T, text, app, environment string) {
		p, diags := project.Parse("tfexpand.yaml", []byte(text), release)
		if (p == nil) != diags.HasErrors() {
			t.Fatalf("got %v with %v", p, diags)
		}
		if p == nil {
			return
		}
		e := p.Environment(environment)
		if e != nil && strings.ContainsAny(e.Name, `./\*`) {
			t.Fatalf("%q cannot be a folder's name", e.Name)
		}
		p.Platform(app, e)
		p.Platforms()
		p.Excludes(app)
		_ = p.CheckConstants(nil, nil)
	})
}
