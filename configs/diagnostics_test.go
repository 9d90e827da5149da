package configs

import (
	"fmt"
	"strings"
	"testing"
)

func TestErrors(t *testing.T) {
	main := func(text string) files { return files{"main.tf": text} }
	twice := func(text string) files { return files{"a.tf": text, "b.tf": "\n" + text} }
	override := func(base, over string) files { return files{"main.tf": base, "override.tf": over} }
	calling := func(body, child string) files {
		return files{"main.tf": "module \"m\" {\nsource = \"./m\"\n" + body + "\n}", "m/main.tf": child}
	}
	local := func(expr string) files { return main("locals {\na = " + expr + "\n}") }
	json := func(text string) files { return files{"main.tf.json": text} }
	const resource = `resource "a" "b" {}`

	for name, test := range map[string]struct {
		files files
		// want is the only diagnostic's place and summary, and detail a part of its detail.
		want, detail string
	}{
		"duplicate variable": {twice(`variable "v" {}`), "b.tf:2 Duplicate variable", "a.tf line 1"},
		"duplicate local":    {twice(`locals { a = 1 }`), "b.tf:2 Duplicate local value", "a.tf line 1"},
		"duplicate output":   {twice(`output "o" { value = 1 }`), "b.tf:2 Duplicate output", "a.tf line 1"},
		"duplicate call":     {twice(`module "m" { source = "./m" }`), "b.tf:2 Duplicate module call", "a.tf line 1"},
		"duplicate resource": {twice(resource), "b.tf:2 Duplicate resource", "a.tf line 1"},
		"duplicate provider": {twice(`provider "p" { alias = "x" }`), "b.tf:2 Duplicate provider configuration", `"p.x"`},
		"duplicate backend":  {main("terraform {\nbackend \"s3\" {}\ncloud {}\n}"), "main.tf:3 Duplicate backend", "main.tf line 2"},
		"duplicate block":    {main("resource \"a\" \"b\" {\nlifecycle {}\nlifecycle {}\n}"), "main.tf:3 Duplicate block", "line 2"},

		"override of nothing":    {override("", resource), "override.tf:1 Nothing to override", `resource "a.b"`},
		"override of no local":   {override("", `locals { a = 1 }`), "override.tf:1 Nothing to override", `local value "a"`},
		"override of no alias":   {override("", `provider "p" { alias = "x" }`), "override.tf:1 Nothing to override", `"p.x"`},
		"override of depends_on": {override(resource, `resource "a" "b" { depends_on = [c.d] }`), "override.tf:1 Not allowed in an override file", "depends_on"},
		"override with a move":   {override("", "moved {\nfrom = a.b\nto = a.c\n}"), "override.tf:1 Not allowed in an override file", "moved"},
		"override of the type":   {override(`variable "v" { default = "x" }`, `variable "v" { type = number }`), "main.tf:1 Invalid value for variable", "number"},

		"unknown argument":    {main(`variable "v" { defalt = 1 }`), "main.tf:1 Unknown argument", `"default"?`},
		"unknown block":       {main("terraform {\nbackends \"s3\" {}\n}"), "main.tf:2 Unknown block", `"backend"?`},
		"top-level argument":  {main(`a = 1`), "main.tf:1 Argument outside a block", ""},
		"labels":              {main(`resource "a" {}`), "main.tf:1 Wrong number of labels", `resource "TYPE" "NAME"`},
		"invalid name":        {main(`resource "a" "1st" {}`), "main.tf:1 Invalid name", ""},
		"no value":            {main(`output "o" {}`), "main.tf:1 Missing required argument", `"value"`},
		"dynamic, no content": {main("resource \"a\" \"b\" {\nc {\ndynamic \"d\" { for_each = [] }\n}\n}"), "main.tf:3 Missing content block", ""},
		"reserved variable":   {main(`variable "count" {}`), "main.tf:1 Reserved variable name", ""},
		"quoted type":         {main(`variable "v" { type = "string" }`), "main.tf:1 Quoted type", ""},
		"null default":        {main("variable \"v\" {\nnullable = false\ndefault = null\n}"), "main.tf:3 Invalid default value", ""},
		"idle validation":     {main("variable \"v\" {\nvalidation {\ncondition = var.w\nerror_message = var.v\n}\n}"), "main.tf:3 Validation ignores its variable", "var.v"},
		"computed depends_on": {main(`resource "a" "b" { depends_on = [c.d[var.i]] }`), "main.tf:1 Invalid depends_on", ""},
		"mixed move":          {main("moved {\nfrom = a.b\nto = module.c\n}"), "main.tf:1 Invalid move", ""},

		"call with a typo":   {calling("sise = 1", `variable "size" { default = 1 }`), "main.tf:3 Unknown argument", `"size"?`},
		"call lacks a value": {calling("", `variable "size" {}`), "main.tf:1 Missing required argument", "m/main.tf line 1"},
		"count and for_each": {calling("count = 1\nfor_each = {}", ""), "main.tf:4 Both count and for_each", "line 3"},
		"reserved block":     {calling("locals {}", ""), "main.tf:3 Reserved block name", ""},
		"escaped twice":      {calling("a = 1\n_ { a = 2 }", `variable "a" {}`), "main.tf:4 Duplicate argument", "line 3"},
		"local version":      {calling(`version = "1.0"`, ""), "main.tf:3 Version of a local module", ""},
		"alias not passed":   {calling("", "terraform {\nrequired_providers {\np = { configuration_aliases = [p.x] }\n}\n}"), "main.tf:1 Missing provider configuration", "p.x"},
		"backend in a child": {calling("", "terraform {\nbackend \"s3\" {}\n}"), "m/main.tf:2 Backend in a called module", ""},
		"calls itself":       {calling("", `module "up" { source = "../" }`), "m/main.tf:1 Module calls itself", ". calls m calls ."},
		"no dot":             {files{"main.tf": `module "m" { source = "a/b/c" }`, "a/b/c/x.tf": ""}, "main.tf:1 Invalid module source", `"./a/b/c"?`},
		"no such folder":     {files{"main.tf": `module "m" { source = "./nett" }`, "net/x.tf": ""}, "main.tf:1 Module not found", `"net"?`},
		"out of the FS":      {main(`module "m" { source = "../m" }`), "main.tf:1 Module is out of reach", ""},
		"not installed":      {main(`module "m" { source = "a/b/c" }`), "main.tf:1 Module not installed", "init"},
		"computed source":    {main(`module "m" { source = var.s }`), "main.tf:1 Module source not known", ""},

		"huge exponent":       {local("1e999999999"), "main.tf:2 Number is too large", ""},
		"tiny exponent":       {local("1.5E-1000"), "main.tf:2 Number is too large", ""},
		"long number":         {local(strings.Repeat("9", 5000)), "main.tf:2 Number is too large", ""},
		"number in a default": {main("variable \"v\" {\ntype = number\ndefault = \"1e99999999\"\n}"), "main.tf:3 Invalid value for variable", "too large"},
		"deep brackets":       {local(strings.Repeat("[", 20_000)), "main.tf:2 Nesting is too deep", ""},
		"deep negation":       {local(strings.Repeat("!", 20_000) + "a"), "main.tf:2 Nesting is too deep", ""},
		"deep conditionals":   {local(strings.Repeat("a ? b : ", 2000) + "c"), "main.tf:2 Nesting is too deep", ""},
		"deep directives":     {local(`"` + strings.Repeat("%{if a}", 2000) + `"`), "main.tf:2 Nesting is too deep", ""},
		"deep JSON":           {json(strings.Repeat("[", 20_000)), "main.tf.json:1 Nesting is too deep", ""},
		"deep JSON template":  {json(`{"locals": {"a": "${` + strings.Repeat("(", 2000) + `}"}}`), "main.tf.json:1 Nesting is too deep", ""},
		"huge JSON number":    {json("{\n\"locals\": {\"a\": 1e999999999}}"), "main.tf.json:2 Number is too large", ""},
		"huge file":           {main(strings.Repeat(" ", maxFileSize+1)), "Cannot read file", "8 MiB"},

		"JSON block is no object": {json(`{"variable": {"v": 1}}`), "main.tf.json:1 Object required", ""},
		"JSON argument twice":     {json("{\"locals\": {\"a\": 1,\n\"a\": 2}}"), "main.tf.json:2 Duplicate argument", "line 1"},
	} {
		t.Run(name, func(t *testing.T) {
			_, diags := test.files.loader().Load(".", ".", nil)
			if len(diags) != 1 {
				t.Fatalf("want one diagnostic, got %v", diags.Errs())
			}
			got := diags[0].Summary
			if at := diags[0].Subject; at != nil {
				got = fmt.Sprintf("%s:%d %s", at.Filename, at.Start.Line, got)
			}
			if got != test.want || !strings.Contains(diags[0].Detail, test.detail) {
				t.Errorf("got %s: %s", got, diags[0].Detail)
			}
		})
	}
}

func TestLimitsLetLargeOrdinaryFilesPass(t *testing.T) {
	m, _ := files{"main.tf": "locals {\n" +
		"list = [" + strings.Repeat("-1 + f(a[0]), ", 2000) + "]\n" +
		"map = {\n" + strings.Repeat("k = a ? 1 : -1 # note\n", 2000) + "}\n" +
		`text = "1e999999999 ` + strings.Repeat("(%{if a}${b}%{endif}", 2000) + "\"\n}"}.load(t)
	equal(t, len(m.Locals), 3)
}
