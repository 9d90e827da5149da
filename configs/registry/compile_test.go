package registry_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
)

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestEntryCompilesToACall(t *testing.T) {
	r := mustLoad(t, `entries:
  - {id: first, ENTRY}
  - id: second
    rename: main
    module_path: modules/aliased/
    output_file: b.tf
    holds_data: yes
    depends_on: [first]
    providers: {aws.west: aws.us}`)
	first, second := r.Entries[0], r.Entries[1]
	equal(t, "defaults", fmt.Sprint(first.Rename, first.Collection, first.Data.Any(), first.Unroll, first.Condition), "firstfalse false true <nil>")
	call := second.Call
	equal(t, "second", fmt.Sprintln(second.Rename, second.File, second.Data.Any(), call.Source, call.Module.Dir, r.Root.Calls[1] == call), "main b.tf true ./modules/aliased modules/aliased true\n")
	equal(t, "depends_on", call.DependsOn[0].RootName()+"."+addrs.NameAt(call.DependsOn[0], 1), "module.first")
	equal(t, "providers", fmt.Sprint(call.Providers[0].InChild, call.Providers[0].InParent), "aws.west aws.us")
}

func TestResourceRules(t *testing.T) {
	r := mustLoad(t, `entries:
  - id: old
    module_path: modules/any
    output_file: a.tf
    unroll: false
    constructs:
      count_resolve: {variable: n, condition: greater_than_zero, resources: [terraform_data.this, terraform_remote_state.this]}
      for_each_expand: {resource: terraform_data.each, variable: map}
      dynamic_resolve: {variable: s, block_name: b}
  - id: new
    module_path: modules/any
    output_file: a.tf
    resources:
      terraform_data.this: {unroll: false}
      terraform_data.each: {name: "{prefix}_{key}"}`)
	equal(t, "constructs", fmt.Sprint(r.Entries[0].Resources),
		"map[data.terraform_remote_state.this:{true } terraform_data.each:{true policy_{snake_key}} terraform_data.this:{true }]")
	equal(t, "resources", fmt.Sprint(r.Entries[1].Resources), "map[terraform_data.each:{true {prefix}_{key}} terraform_data.this:{false }]")
}

func TestExportsAndChannels(t *testing.T) {
	r := mustLoad(t, `
channels:
  tags: {from: "yaml:tags", distinct_from: [labels]}
  labels: {distinct_from: tags}
entries:
  - id: things
    module_path: modules/any
    output_file: a.tf
    cardinality: collection
    yaml_list: things
    exports:
      access_policy_json: true
      unused: false
      env_var: [{output: id, target: environment}, {output: id, target: secrets, yaml_field: secret}]
      tags: {output: id, key: "expr:id-${item:name}"}
  - {id: one, ENTRY, rename: main, exports: {labels: {output: id}, env_var: {output: id, target: environment, yaml_field: one.env}}}`)
	in := mustCheck(t, r, "things: [{name: a, env: A}]\none: {env: ONE}", registry.Settings{})
	var got []string
	for _, e := range r.Entries {
		for _, export := range e.Exports {
			key := "default"
			if export.Key != nil {
				key = evaluator{r, in, in.Items(r.Entries[0])[0]}.json(export.Key)
			}
			got = append(got, export.Channel+"<"+export.Output+":"+key)
		}
	}
	equal(t, "exports", strings.Join(got, " "),
		`access_policy_json<access_policy_json:default env_vars<id:"A" secret_vars<id:null tags<id:"id-a" labels<id:"main" env_vars<id:"ONE"`)
	got = nil
	for _, channel := range r.Channels {
		if got = append(got, fmt.Sprint(channel.Name, channel.DistinctFrom)); channel.Seed != nil {
			got = append(got, channel.Seed.Text)
		}
	}
	equal(t, "channels", strings.Join(got, " "), "tags[labels] yaml:tags labels[] access_policy_json[] env_vars[secret_vars] yaml:environment secret_vars[]")
}

func TestTemplatesTakeValuesNotText(t *testing.T) {
	r := mustLoad(t, `entries:
  - id: a
    module_path: modules/any
    output_file: a.tf
    extra_data_sources: [{type: aws_sns_topic, name: alerts, body: 'name = "${yaml:name}-alerts"'}]
files:
  - name: a.tf
    template: |
      # Of ${yaml:name}
      locals {
        quoted  = "${yaml:name} ${yaml:n} $${yaml:name} ${1 + 1}"
        bare    = [${yaml:n}, ${yaml:name}]
        heredoc = <<-EOT
          a ${yaml:name}
          EOT
      }
      terraform {
        required_providers {
          aws = { source = "hashicorp/aws", version = "~> 6.0" }
        }
      }`)
	e := evaluator{r: r, in: mustCheck(t, r, "name: \"\\\"${x}\\nEOT\"\nn: 5", registry.Settings{})}
	locals := r.Templates[0].Blocks[0]
	for name, want := range map[string]string{
		"quoted": `"\"${x}\nEOT 5 ${yaml:name} 2"`, "bare": `["5","\"${x}\nEOT"]`, "heredoc": `"a \"${x}\nEOT\n"`,
	} {
		equal(t, name, e.json(configs.Find(locals.Body, name).Expr), want)
	}
	equal(t, "comment", fmt.Sprint(locals.Comments), "[# Of ${yaml:name}]")
	equal(t, "range", configs.Find(locals.Body, "bare").Expr.Range().String(), "registry.yaml:13,19-44")
	equal(t, "requirement", fmt.Sprint(r.Templates[0].Requirements[0].Versions), "[~> 6.0]")
	data := r.Entries[0].Extra[0]
	equal(t, "data", fmt.Sprint(data.Name, data.Labels, e.json(data.Body[0].Expr)), `data[aws_sns_topic alerts]"\"${x}\nEOT-alerts"`)
}

func TestOutputMap(t *testing.T) {
	r := mustLoad(t, `entries:
  - {id: a, ENTRY, output_map: {json: "data.doc.{instance}_access.json", unused: x.y}}
  - {id: b, ENTRY, vars: {s: "ref:a.json|default:none"}}`)
	mapped := r.Entries[0].Mapped
	reference, _ := hcl.AbsTraversalForExpr(mapped[0].Expr)
	equal(t, "mapped", fmt.Sprint(len(mapped), mapped[0].Name, addrs.NameAt(reference, 2)), "1json"+registry.InstancePlaceholder+"_access")
	b := bindingOf(t, r, "ref:a.json")
	equal(t, "ref", fmt.Sprint(b.Kind == registry.Ref, b.Entry, b.Output, evaluator{}.json(b.Else)), `trueajson"none"`)
}

func TestLenientEntry(t *testing.T) {
	r, diags := load(t, `version: 1
entries:
  - id: old
    module_path: modules/old
    output_file: a.tf
    lenient: true
    vars: {undeclared: "yaml:used", gone: "yaml:unused"}
  - {id: again, module_path: modules/old, output_file: a.tf, vars: {unused: x}}`)
	var got []string
	for _, diag := range diags {
		got = append(got, fmt.Sprintf("%s:%d %s", diag.Subject.Filename, diag.Subject.Start.Line, diag.Summary))
	}
	equal(t, "warnings", strings.Join(got, "; "), "registry.yaml:3 Required variable not bound; registry.yaml:7 Variable not declared; "+
		"registry.yaml:7 Binding has no effect; modules/old/extra.tf:1 File was ignored before")
	if r == nil {
		t.Fatal("the warnings were errors")
	}
	in := mustCheck(t, r, "used: a\nunused: b", registry.Settings{})
	equal(t, "arguments", fmt.Sprint(len(r.Entries[0].Call.Arguments), argument(t, r, in, "old.undeclared"), argument(t, r, in, "old.unused")), `2"a"null`)
	if lenient, strict := r.Entries[0].Call.Module, r.Entries[1].Call.Module; lenient.Variable("undeclared") == nil || strict.Variable("undeclared") != nil || strict.Variable("unused").Nullable {
		t.Error("only the lenient entry's module may change")
	}
}

func TestLenientEntryWarnsOfRootOutputs(t *testing.T) {
	modules := fstest.MapFS{
		"m/main.tf":    {Data: []byte(`output "was_root" { value = 1 }`)},
		"m/outputs.tf": {Data: []byte(`output "was_ignored" { value = 1 }`)},
	}
	_, diags := loadFrom(modules, "version: 1\nentries: [{id: a, module_path: m, output_file: a.tf, lenient: true}]")
	if len(diags) != 1 || diags.HasErrors() || !strings.Contains(diags[0].Detail, `"was_root"`) {
		t.Errorf("got %v", diags)
	}
}

func TestRules(t *testing.T) {
	r := mustLoad(t, `entries: [{id: a, ENTRY, unique: {ids: ["output:id", "yaml:name"]}}]
assert:
  - {condition: "hcl:app.size < 3", message: "expr:${yaml:size} is too big", severity: warning}`)
	e := evaluator{r: r, in: mustCheck(t, r, "name: x\nsize: 4", registry.Settings{})}
	rule, unique := r.Asserts[0], r.Entries[0].Uniques[0]
	equal(t, "assert", fmt.Sprint(e.json(rule.Test), e.json(rule.Message), rule.Warning), `false"4 is too big"true`)
	equal(t, "unique", unique.Label+e.json(unique.Expr), `ids["(output:id)","x"]`)
}

func FuzzLoad(f *testing.F) {
	for _, file := range archive(f, "registry-mistakes.txtar") {
		f.Add(string(file.Data), "name: a\nthings: [{name: b}]")
	}
	f.Add("version: 1\nentries: [{id: a, ENTRY, cardinality: collection, yaml_list: t, filter: {k: v}, vars: {x: 'hcl:[app, item.a]', object: 'item:o', n: 'yaml:n'}}]",
		"n: 1\nt: [{name: b, k: v, o: {id: 1}}]\nenvironments: {e: {t: [{b: null}]}}")
	modules := testModules(f)
	f.Fuzz(func(t *testing.T, src, app string) {
		r, diags := loadFrom(modules, src)
		if (r == nil) != diags.HasErrors() {
			t.Fatalf("the registry is %v after %v", r, diags)
		}
		if r == nil {
			return
		}
		compileSchema(t, r.JSONSchema())
		r.Markdown()
		if _, diags := registry.ParseApp("app.yaml", r.Starter("a", "b", nil)); diags.HasErrors() && diags[0].Summary != "Empty file" {
			t.Fatalf("the starter does not parse: %v", diags)
		}
		in, _ := check(r, app, registry.Settings{})
		if in == nil {
			return
		}
		for _, e := range r.Entries {
			for _, arg := range e.Call.Arguments {
				argument(t, r, in, e.Call.Name+"."+arg.Name)
			}
		}
	})
}
