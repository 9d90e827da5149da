package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfexpand/tfexpand/engine"
)

// Apps share what has been worked out for a platform. Each pair of apps here
// differs in one thing that a result depends on, and is expanded on one platform in both orders.
func TestAppGetsNothingThatWasWorkedOutForAnother(t *testing.T) {
	type app struct{ a, b, file, want string }
	for name, c := range map[string]struct {
		condition, input string
		apps             [2]app
	}{
		"own value":        {`var.a != "bad"`, "var.a", [2]app{{a: "good", want: `"good"`}, {a: "bad", want: "is refused"}}},
		"another variable": {`var.a != var.b`, "var.a", [2]app{{a: "x", b: "z", want: `"x"`}, {a: "x", b: "x", want: "is refused"}}},
		"local":            {`var.a != local.b`, "var.a", [2]app{{a: "x", b: "z", want: `"x"`}, {a: "x", b: "x", want: "is refused"}}},
		"resource":         {`var.a == "x" && length(terraform_data.some) == 0`, "var.a", [2]app{{a: "x", b: "z", want: `"x"`}, {a: "x", b: "some", want: "is refused"}}},
		"type":             {`var.a == "1"`, "var.a", [2]app{{a: `"1"`, want: `"1"`}, {a: "1", want: "is refused"}}},
		"app's file":       {`var.a == "x" && var.text == "good"`, "var.text", [2]app{{a: "x", file: "good", want: `"good"`}, {a: "x", file: "bad", want: "is refused"}}},
		"unknown":          {`var.a != local.late`, "var.a", [2]app{{a: "x", b: "z", want: `"x"`}, {a: "x", b: "some", want: "precondition"}}},
		"mark in a test":   {`var.a == "x" && !issensitive(local.marked)`, "var.a", [2]app{{a: "x", b: "z", want: `"x"`}, {a: "x", b: "mark", want: "is refused"}}},
		"mark in a call":   {`var.a == "x"`, "upper(local.marked)", [2]app{{a: "x", b: "z", want: `= "X"`}, {a: "x", b: "mark", want: `sensitive("X")`}}},
		"failing call":     {`var.a != ""`, `parseint(var.a, 10)`, [2]app{{a: `"12"`, want: "= 12"}, {a: "x", want: "parseint fails"}}},
		"impure call":      {`var.a != uuid()`, "var.a", [2]app{{a: "x", b: "y", want: "uuid()"}, {a: "x", b: "z", want: "uuid()"}}},
	} {
		t.Run(name, func(t *testing.T) {
			module := fmt.Sprintf(`
variable "a" {
  validation {
    condition     = %s
    error_message = "It is refused."
  }
}
variable "b" { type = string }
variable "text" { type = string }
locals {
  b      = var.b
  marked = [var.a, sensitive(var.a)][var.b == "mark" ? 1 : 0]
  late   = try(terraform_data.some[0].id, "none")
}
resource "terraform_data" "some" { count = var.b == "some" ? 1 : 0 }
resource "terraform_data" "this" { input = %s }
`, c.condition, c.input)
			const registry = `version: 1
entries:
  - id: m
    module_path: m
    output_file: m.tf
    vars: {a: "yaml:a", b: "yaml:b|default:none", text: "app_file:text.txt"}
`
			p, diags := engine.LoadPlatform(engine.PlatformSource{FS: fstest.MapFS{"m/main.tf": {Data: []byte(module)}}, Registry: []byte(registry)})
			if diags.HasErrors() {
				t.Fatal(diags)
			}
			for _, a := range []app{c.apps[0], c.apps[1], c.apps[1], c.apps[0]} {
				x, diags := p.Expand(t.Context(), engine.App{
					Source: fmt.Appendf(nil, "a: %s\nb: %s\n", a.a, a.b), Folder: fstest.MapFS{"text.txt": {Data: []byte(a.file)}},
				})
				got := diags.Error()
				if x != nil {
					got = string(x.Files()[0].Data)
				}
				if !strings.Contains(got, a.want) {
					t.Errorf("%+v gives:\n%s", a, got)
				}
			}
		})
	}
}
