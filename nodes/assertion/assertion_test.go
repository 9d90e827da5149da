package assertion_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/testfile"
	"github.com/tfexpand/tfexpand/nodes/assertion"
)

const secret = "hunter2"

var files = map[string][]byte{
	"main.tf": []byte(`
terraform {
  backend "s3" { key = "k" }
}
provider "aws" { region = "here" }
provider "aws" {
  alias  = "west"
  region = "there"
}
variable "given" { default = 1 }
locals {
  names = ["a", "b"]
  loop  = local.loop
}
resource "x_thing" "one" {
  name     = "one"
  port     = 80
  unset    = null
  tags     = { a = "1", b = x_thing.one.id }
  zones    = tolist(["a", "b"])
  peer     = x_other.plain.name
  peer_id  = x_other.plain.id
  password = sensitive("` + secret + `")
  url      = "${x_other.plain.id}:${sensitive("` + secret + `")}"
  maybe    = x_other.plain.id == "" ? sensitive("` + secret + `") : "b"
  guess    = try(x_other.plain.id, "fallback")
  same     = x_other.plain.list == ["a"]
  now      = timestamp()
  policy   = jsonencode({ Statement = [{ Action = toset(["get"]), Resource = "${x_other.plain.arn}/*" }] })
  shouted  = upper(jsonencode({ a = "b", c = x_other.plain.id }))
  config   = yamlencode({ a = 1, b = x_other.plain.id, c = sensitive("` + secret + `") })
  rule { port = 1 }
  dynamic "rule" {
    for_each = { second = 2 }
    iterator = r
    content {
      port = r.value
      name = r.key
    }
  }
  dynamic "open" {
    for_each = x_other.plain.ids
    content { id = open.value }
  }
  dynamic "none" {
    for_each = []
    content {}
  }
  depends_on = [x_other.plain]
}
resource "x_other" "plain" {
  name = "plain"
  list = ["a"]
}
resource "x_other" "changed" { name = "before" }
resource "x_many" "counted" {
  count = length(local.names)
  name  = local.names[count.index]
}
resource "x_many" "keyed" {
  for_each = toset(local.names)
  name     = upper(each.value)
}
resource "x_late" "this" { count = var.given }
data "x_thing" "found" { name = "found" }
module "kept" {
  source = "./modules/kept"
  name   = "given"
  size   = 3
}
output "name" { value = x_thing.one.name }
output "hidden" {
  value     = "` + secret + `"
  sensitive = true
}
`),
	"a_override.tf":        []byte(`resource "x_other" "changed" { name = "after" }`),
	"more.tf.json":         []byte(`{"resource": {"x_json": {"this": {"name": "${upper(\"j\")}", "rule": {"port": 1}}}}}`),
	"modules/kept/main.tf": []byte(`output "name" { value = "other" }`),
}

const (
	isFalse  = "Assertion is false"
	isOpen   = "Only Terraform can decide this assertion"
	isBroken = "Assertion has an error"
)

var verdicts = map[string][]string{
	"": {
		`x_thing.one.name == "one" && x_thing.one.port > 79`,
		`x_thing.one.peer == "plain" && output.name == "one" && data.x_thing.found.name == "found"`,
		`x_thing.one.zones == ["a", "b"] && toset(["b", "a"]) == x_thing.one.zones && local.names[1] == "b"`,
		`x_thing.one.tags.a == "1" && keys(x_thing.one.tags) == ["a", "b"] && !can(x_thing.one.tags.c)`,
		`lookup(x_thing.one.tags, "a", "") == "1" && lookup(x_thing.one.tags, "c", "none") == "none"`,
		`x_thing.one.tags != {a = "2", b = "x"} && x_thing.one.tags != null`,
		`x_thing.one.rule[*].port == [1, 2] && x_thing.one.rule[1].name == "second" && x_thing.one.none == []`,
		`flatten([for t in x_thing : t.rule])[1].port == 2 && concat(x_thing.one.rule, [])[0].port == 1`,
		`element(x_thing.one.rule, 1).port == 2 && one(values(x_thing)).name == "one" && lookup(x_thing, "one").port == 80`,
		`x_many.counted[*].name == ["a", "b"] && x_many.keyed["b"].name == "B" && length(x_many.keyed) == 2`,
		`can(x_thing.one) && x_thing.one != null && !can(x_thing.two) && !can(x_none.one) && !can(x_many.counted[2])`,
		`try(x_thing.two.name, "none") == "none" && (!can(x_thing.two) || x_thing.two.name == "")`,
		`x_thing.one.id == "" || true`,
		`jsondecode(x_thing.one.policy).Statement[0].Action == ["get"] && can(jsondecode(x_thing.one.policy).Statement[0])`,
		`!can(jsondecode(x_thing.one.policy).Statement[0].Condition) && yamldecode(x_thing.one.config).a == 1`,
		`written(jsondecode(x_thing.one.policy).Statement[0].Resource) == "\"$${x_other.plain.arn}/*\""`,
		`written(x_thing.one.peer_id) == "x_other.plain.id" && written(x_thing.one.tags.b) == "x_thing.one.id"`,
		`written(x_thing.one.arn) == null && written(x_thing.one.none) == null && written(x_thing.one.rule) != null`,
		`written(x_thing.one.rule[0].name) == null && x_thing.one.depends_on == [x_other.plain]`,
		`x_thing.one.password == "` + secret + `"`,
		`module.kept.size == 3 && written(module.kept.name) == "\"given\""`,
		`backend.s3.key == "k" && provider.aws.region == "here" && provider["aws.west"].region == "there" && import == []`,
		`x_other.changed.name == "after" && x_json.this.name == "J"`,
		`{for r in x_thing.one.rule : "all" => r.port...} == {all = [1, 2]} && "%{for n in local.names}${n}%{endfor}" == "ab"`,
		`(x_thing.one.port == 80 ? 1 : "b") == "1" && max([1, 2]...) == 2`,
	},
	isFalse: {
		`x_thing.one.name == "two"`, `x_thing.one.zones == ["b", "a"]`, `can(x_thing.two)`, `x_thing.one.id == "" && false`,
		`contains(x_thing.one.zones, "c")`, `x_thing.one.tags == {a = "1"}`, `x_thing.one.rule[*].port != [1, 2]`,
	},
	isOpen: {
		`x_thing.one.id != ""`, `x_thing.one.id != null`, `x_thing.one.id == x_thing.one.id`, `x_thing.one.unset == null`, `x_thing.one.peer_id != ""`,
		`can(x_thing.one.id)`, `!can(x_thing.one.id)`, `can([x_thing.one.id])`, `can(x_thing.one.peer_id)`, `!can(x_thing.one.nested[0].a)`,
		`try(x_thing.one.id, "a") == "a"`, `try(x_thing.one.id == "a", true)`, `try(x_thing.one.id.a.b, true)`, `x_thing.one.guess == "fallback"`,
		`alltrue([for r in x_thing.one.rule : !can(r.cidr)])`, `lookup(x_thing.one, "id", "a") == "a"`, `!can(keys(x_thing.one))`, `length(x_thing.one) > 0`,
		`!contains(keys(x_thing.one), "id")`, `jsonencode(x_thing.one) != ""`, `x_thing.one != {}`, `[for k, v in x_thing.one : k] != []`,
		`length(x_thing.one.open) == 0`, `written(x_thing.one.open) == null`, `length(x_late.this) == 1`, `!can(x_late.this[5])`, `var.given == 1`,
		`x_thing.one.tags == {a = "1", b = "c"}`, `!contains(values(x_thing.one.tags), "c")`, `length(toset(values(x_thing.one.tags))) == 2`,
		`length([for v in x_thing.one.tags : v if v != ""]) == 2`, `length(distinct(values(x_thing.one.tags))) == 2`,
		`x_thing.one.port != "80"`, `!contains([x_thing.one.port], "80")`, `x_thing.one.same`, `x_thing.one.now != ""`, `uuid() != ""`,
		`!strcontains(x_thing.one.policy, "put")`, `jsondecode(x_thing.one.shouted).a == "b"`, `jsondecode(lower(x_thing.one.policy)).Statement != []`,
		`jsondecode(x_thing.one.policy).Statement[0].Resource != "*"`, `!can(jsondecode(x_thing.one.policy).Statement[0].Resource.a)`,
		`module.kept.name == "given"`, `local.loop == 1`, `!can(x_json.this.rule[0].port)`, `!can(file("absent"))`,
		`!can(x_thing.one.id == "" && x_thing.two.name == "")`,
	},
	isBroken: {
		`x_thing.two.name == ""`, `!can(size([]))`, `!can(x_thing.one.rule.port)`, `x_thing.one.rule[2].port == 1`, `written(x_thing.two.name) == null`,
		`alltrue([for t in x_absent : false])`, `can()`, `1 + "a" == 2`,
	},
	"Assertion is no condition": {`x_thing.one.name`, `x_thing.one`, `null`, `"true"`},
}

// check returns an error of the test file as it is.
func check(t *testing.T, text string) *hcl.Diagnostic {
	t.Helper()
	quoted, _ := json.Marshal(text)
	test, diags := testfile.Parse("test.yaml", []byte("app: {}\nassert: "+string(quoted)))
	if diags.HasErrors() {
		return diags[0]
	}
	output, diags := assertion.Read(files)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return output.Check(test.Assertions[0])
}

func TestVerdicts(t *testing.T) {
	for want, texts := range verdicts {
		for _, text := range texts {
			if d := check(t, text); d == nil && want != "" || d != nil && d.Summary != want {
				t.Errorf("%s\ngives %v, want %q", text, d, want)
			}
		}
	}
}

func TestFailureShowsWhatWasCompared(t *testing.T) {
	for text, want := range map[string]string{
		`x_thing.one.name == data.x_thing.found.name`: "x_thing.one.name is \"one\"\ndata.x_thing.found.name is \"found\"",
		`length(x_thing.one.zones) == 3`:              "length(x_thing.one.zones) is 2\nx_thing.one.zones is [\"a\", \"b\"]",
		`!contains(local.names, "a")`:                 `local.names is ["a", "b"]`,
		`x_thing.one.tags == {}`:                      `{a = "1", b = (left to Terraform: x_thing.one.id)}`,
		`x_thing.one.nmae == "one"`:                   `does not set x_thing.one.nmae (did you mean "name"?)`,
		`x_thing.one.peer_id == ""`:                   "does not set x_other.plain.id",
		`can(data.x_thing.fuond.name)`:                `The output has no data.x_thing.fuond. Did you mean "data.x_thing.found"?`,
		`x_many.absent.name == ""`:                    "The output has no x_many.absent. Under x_many it has counted, keyed.",
	} {
		if d := check(t, text); d == nil || !strings.Contains(d.Detail, want) || d.Subject.Start.Line != 2 {
			t.Errorf("%s\ngives %v, want %s", text, d, want)
		}
	}
}

var leaks = []string{
	`x_thing.one.password == ""`, `upper(x_thing.one.password) == ""`, `x_thing.one.url == ""`, `x_thing.one.maybe == ""`, `output.hidden == ""`,
	`[x_thing.one.password] == []`, `{(x_thing.one.password) = 1} == {}`, `local.names[x_thing.one.password]`, `x_thing.one[x_thing.one.password] == 1`,
	`tonumber(x_thing.one.password) == 1`, `written(x_thing.one.maybe) == ""`, `written(x_thing.one.password) == ""`, `x_thing.one.config == ""`,
	`yamldecode(x_thing.one.config) == {}`, `[for c in split("", x_thing.one.password) : c] == []`, `{for n in local.names : x_thing.one.password => n}`,
	`x_thing.one.password`, `x_thing.one.password ? 1 : 0`, `!startswith(x_thing.one.password, "` + secret + `")`, `written(output.hidden) == ""`,
	`keys({(x_thing.one.password) = 1}) == []`, `toset([x_thing.one.password]) == []`, `lookup(x_thing.one, output.hidden, "") == ""`,
}

func TestFailureShowsNoSecret(t *testing.T) {
	for _, text := range leaks {
		d := check(t, text)
		if d == nil || strings.Contains(strings.ToLower(d.Detail), secret) || strings.Contains(d.Detail, `"h", "u"`) {
			t.Errorf("%s\ngives %v", text, d)
		} else if strings.Contains(text, secret) && !diag.SourceIsHidden(d) {
			t.Errorf("%s\nshows its line", text)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, texts := range verdicts {
		for _, text := range texts {
			f.Add(text)
		}
	}
	for _, text := range leaks {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d := check(t, text); d != nil && strings.Contains(d.Detail, secret) && !strings.Contains(text, secret) && !strings.Contains(text, "nonsensitive") {
			t.Errorf("%s\nshows the secret: %v", text, d)
		}
	})
}
