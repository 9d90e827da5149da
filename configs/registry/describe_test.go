package registry_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// compileSchema also checks the schema against that of JSON Schema itself.
func compileSchema(t testing.TB, text []byte) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	if err == nil {
		err = compiler.AddResource("schema.json", doc)
	}
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// validate reads YAML as an editor does, with no knowledge of the fields.
func validate(t testing.TB, s *jsonschema.Schema, src []byte) error {
	t.Helper()
	var value any
	if err := yaml.Unmarshal(src, &value); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(value)
	if err == nil {
		value, err = jsonschema.UnmarshalJSON(bytes.NewReader(text))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.Validate(value)
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	eachExample(t, func(t *testing.T, r *registry.Registry, src []byte) {
		if err := validate(t, compileSchema(t, r.JSONSchema()), src); err != nil {
			t.Error(err)
		}
	})
}

// agree requires that the schema and Inputs both accept, or both refuse, each app.
func agree(t *testing.T, r *registry.Registry, head string, apps map[string]bool) {
	s := compileSchema(t, r.JSONSchema())
	for app, valid := range apps {
		if err := validate(t, s, []byte(head+app)); (err == nil) != valid {
			t.Errorf("%s: the schema says %v", app, err)
		}
		if _, diags := check(r, head+app, registry.Settings{}); diags.HasErrors() == valid {
			t.Errorf("%s: Inputs says %v", app, diags)
		}
	}
}

func TestSchemaAgreesWithInputs(t *testing.T) {
	r := loadFS(t, platform.FS())
	agree(t, r, "name: a\nteam: b\n", map[string]bool{
		`compute: {port: "8080", user: 1000, cpu: null, readonly_root_filesystem: no}`: true,
		`environment: {A: 1, B: true, C: text}`:                                        true,
		`auth: {any: [thing]}`:                                                         true,
		`x-base: {any: thing}`:                                                         true,
		`resources: {buckets: null}`:                                                   true,
		`resources: {buckets: [{name: 1, renamed_from: [a], import: id}]}`:             true,
		`resources: {databases: [{name: a, hash_key: id}]}`:                            true,
		`resources: {databases: [{name: a, engine: PostgreSQL, multi_az: true}]}`:      true,
		`environments: {a: null, b: {account_id: 1, compute: null, name: null}}`:       true,

		`bucket: []`:               false,
		`compute: {cpus: 1}`:       false,
		`compute: {cpu: lots}`:     false,
		`compute: {cpu: true}`:     false,
		`alarms: false`:            false,
		`alarms: {enabled: maybe}`: false,
		`environment: {A: [1]}`:    false,
		`region: x`:                false,

		`resources: {bucket: []}`:                                             false,
		`resources: {buckets: {name: a}}`:                                     false,
		`resources: {buckets: [a]}`:                                           false,
		`resources: {buckets: [{env: A}]}`:                                    false,
		`resources: {buckets: [{name: a, versionning: true}]}`:                false,
		`resources: {databases: [{name: a, engine: mysql}]}`:                  false,
		`resources: {databases: [{name: a, multi_az: true}]}`:                 false,
		`resources: {databases: [{name: a, engine: postgres, hash_key: id}]}`: false,
		`resources: {databases: [{name: a, engine: postgres, multi_az: 2}]}`:  false,
		`environments: {a: {compute: {cpu: lots}}}`:                           false,
		`environments: {a: {cpu: 1}}`:                                         false,
		`environments: {a: {resources: {queues: [{env: A}]}}}`:                false,
		`environments: {a/b: {}}`:                                             false,
	})
	s := compileSchema(t, r.JSONSchema())
	if err := validate(t, s, []byte(layered)); err != nil {
		t.Error(err)
	}
	if validate(t, s, []byte("name: a")) == nil {
		t.Error("the team is not required")
	}
}

const varied = `
fields:
  tier: {choices: [gold, 1]}
entries:
  - {id: a, ENTRY, vars: {s: "yaml:a|default:x", object: "yaml:db", list: "yaml:zones", x: "yaml:free|default:null", password: "yaml:key|default:hunter2"}}
  - {id: small, ENTRY, cardinality: collection, yaml_list: things, filter: {spec.kind: [s, 1]}, vars: {n: "item:size"}}
  - {id: large, ENTRY, cardinality: collection, yaml_list: things, filter: {spec.kind: l}, vars: {b: "item:size|default:true"}}`

func TestSchemaOfOtherTypes(t *testing.T) {
	agree(t, mustLoad(t, varied), "zones: [a]\n", map[string]bool{
		"db: {id: a}\ntier: 1\nfree: {a: [b]}":                       true,
		"db: {id: a}\nthings: [{name: a, spec: {kind: 1}, size: 2}]": true,
		"db: {id: a}\nthings: [{name: a, spec: {kind: L}}]":          true,

		"db: {size: 1}":                    false,
		"db: {id: a, more: 1}":             false,
		"db: {id: a}\ntier: tin":           false,
		"db: {id: a}\nthings: [{name: a}]": false,
		"db: {id: a}\nthings: [{name: a, spec: {kind: l}, size: 2}]":  false,
		"db: {id: a}\nthings: [{name: a, spec: {kind: s}, size: no}]": false,
	})
}

func TestFormatSchema(t *testing.T) {
	s := compileSchema(t, registry.FormatSchema())
	embedded, _ := fs.ReadFile(platform.FS(), "registry.yaml")
	own, _ := os.ReadFile("../../docs/examples/05-own-platform/.platform/registry.yaml")
	for _, src := range [][]byte{embedded, own} {
		if err := validate(t, s, src); err != nil {
			t.Error(err)
		}
	}
	const entry = "version: 1\nentries: [{id: a, module_path: m, output_file: a.tf, "
	for _, src := range []string{
		"entries: []", "version: 2\nentries: []", "version: 1\nentries: [{id: a}]",
		entry + "var: {}}]", entry + "cardinality: many}]", entry + "exports: {env_var: true}}]", entry + "exports: {a: {kee: b}}}]",
	} {
		if validate(t, s, []byte(src)) == nil {
			t.Errorf("accepted %q", src)
		}
	}
}

func TestMarkdown(t *testing.T) {
	r := mustLoad(t, varied)
	page := string(r.Markdown())
	for _, want := range []string{
		"| `a` | string | `x` | Some text. It has \\*stars\\*, a \\| and \\<tags\\>. |\n",
		"| `db.id` | string | required |", "| `db.size` | number | `3` |", "| `zones` | list of string | required |",
		"| `tier` | `gold` or `1` |", "| `key` | string | not shown |", "| `things` | list of small or large |",
		"## small\n\nAn item of `things` whose spec.kind is \"s\" or \"1\".", "| `size` | bool | `true` |",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
	for _, text := range [][]byte{r.Markdown(), r.JSONSchema(), r.Starter("a", "b", nil)} {
		if bytes.Contains(text, []byte("hunter2")) {
			t.Errorf("a sensitive default is shown:\n%s", text)
		}
	}
}

func TestStarter(t *testing.T) {
	for _, r := range []*registry.Registry{loadFS(t, platform.FS()), mustLoad(t, varied), mustLoad(t, ruled), mustLoad(t, strict)} {
		s := compileSchema(t, r.JSONSchema())
		_, starter, _ := bytes.Cut(r.Starter("007", "a: #b", nil), []byte("\n\n"))
		for _, src := range [][]byte{starter, regexp.MustCompile(`(?m)^# `).ReplaceAll(starter, nil)} {
			if _, diags := check(r, string(src), registry.Settings{}); len(diags) > 0 {
				t.Errorf("%v in\n%s", diags, src)
			}
			if err := validate(t, s, src); err != nil {
				t.Errorf("%v in\n%s", err, src)
			}
		}
		if !bytes.HasPrefix(starter, []byte(`name: "007"`)) || !bytes.Contains(starter, []byte(`team: "a: #b"`)) {
			t.Errorf("got\n%s", starter)
		}
	}
}

// ruled has rules on fields, and lists inside lists.
const ruled = `entries:
  - {id: a, ENTRY, vars: {s: yaml:image, list: yaml:zones|omit, n: yaml:size.cpu, groups: yaml:groups|omit}}
  - {id: topic, ENTRY, cardinality: collection, yaml_list: topics, filter: {spec.kind: plain}, vars: {s: item:spec.zone}}
  - {id: reader, ENTRY, cardinality: collection, yaml_list: "topics[].readers", vars: {n: item:deadline|parent:deadline|omit}}
fields:
  image: {pattern: "^[a-z:0-9]+$"}
  zones: {choices: [a, b], max: 2}
  size.cpu: {min: 2, max: 8, renamed_from: cpu}
  topics[].spec.zone: {default: a}
  old: {deprecated: Delete it.}
  people: {type: "list(object({name = string, age = optional(number)}))"}`

// strict has rules that the plain samples and the bindings' own fallbacks break.
const strict = `entries:
  - {id: topic, ENTRY, cardinality: collection, yaml_list: topics, vars: {s: "item:next|default:none", n: "item:size|default:0", list: "item:zones|default:[]"}}
  - {id: hook, ENTRY, cardinality: collection, yaml_list: hooks, vars: {s: item:topic, list: item:urls}}
fields:
  owner: {required: true, pattern: "^[A-Z]{2}-[0-9]+$"}
  topics[].name: {pattern: "^[a-z]{3,8}$"}
  topics[].next: {refers_to: topics}
  topics[].size: {min: 1}
  topics[].zones: {min: 1}
  hooks[].topic: {refers_to: topics}
  hooks[].urls: {min: 2, pattern: "^https://"}`

func TestSchemaAgreesOnRules(t *testing.T) {
	agree(t, mustLoad(t, ruled), "image: a\n", map[string]bool{
		"size: {cpu: 2}": true, "size: {cpu: 1}": false, "size: {cpu: 9}": false, "cpu: 8": true, "cpu: 9": false,
		"cpu: 2\nzones: [a, b]": true, "cpu: 2\nzones: [a, b, a]": false, "cpu: 2\nzones: [c]": false, "cpu: 2\nold: 1": true,
		"cpu: 2\ntopics: [{name: a, deadline: 1, spec: {kind: plain}, readers: [{name: b}]}]":    true,
		"cpu: 2\ntopics: [{name: a, spec: {kind: plain}, readers: [{deadline: 1}]}]":             false,
		"cpu: 2\ntopics: [{name: a, spec: {kind: plain}, readers: [{name: b, deadline: soon}]}]": false,
		"cpu: 2\npeople: [{age: 3}]": false, "cpu: 2\nenvironments: {prod: {cpu: 4, image: A}}": false,
	})
}

func TestSchemaLetsEnvironmentsCompleteAnApp(t *testing.T) {
	s := compileSchema(t, mustLoad(t, ruled).JSONSchema())
	for app, valid := range map[string]bool{
		"cpu: 2": false, "cpu: 2\nimage:": false, "cpu: 2\nenvironments:": false, "cpu: 2\nenvironments: {prod: {image: a}}": true,
	} {
		if err := validate(t, s, []byte(app)); (err == nil) != valid {
			t.Errorf("%s: the schema says %v", app, err)
		}
	}
}
