package configs

import (
	"fmt"
	"strings"
	"testing"
)

func TestInstalledModules(t *testing.T) {
	const base = ".terraform/modules/"
	m, _ := files{
		"main.tf":                          `module "a" { source = "./shared" }` + "\n" + `module "b" { source = "./shared" }`,
		"shared/main.tf":                   "module \"net\" {\n source = \"acme/net/aws//modules/vpc\"\n version = \"~> 1.0\"\n}",
		base + "a.net/modules/vpc/main.tf": `module "up" { source = "../.." }`, base + "a.net/main.tf": "",
		base + "b.net/modules/vpc/main.tf": "",
		base + "modules.json": `{"Modules": [
			{"Key": "a.net", "Source": "registry.opentofu.org/acme/net/aws//modules/vpc", "Version": "1.2.0", "Dir": ".terraform/modules/a.net/modules/vpc"},
			{"Key": "b.net", "Source": "acme/net/aws//modules/vpc", "Version": "1.3.0", "Dir": ".terraform\\modules\\b.net\\modules\\vpc"}]}`,
	}.load(t)
	a, b := m.Calls[0].Module.Calls[0].Module, m.Calls[1].Module.Calls[0].Module
	up := a.Calls[0].Module
	equal(t, []string{a.Dir, a.Package, up.Dir, up.Package, b.Dir, m.Calls[0].Module.Package},
		[]string{base + "a.net/modules/vpc", base + "a.net", base + "a.net", base + "a.net", base + "b.net/modules/vpc", "."})
}

func TestStaleRecords(t *testing.T) {
	for _, test := range []struct {
		source, constraint, recorded, version string
		stale                                 bool
	}{
		{"a/b/c", ">= 2", "a/b/c", "2.1.0", false},
		{"a/b/c", ">= 2", "a/b/c", "1.9.0", true},
		{"a/b/c", "", "a/other/c", "1.0.0", true},
		{"a/b/c//sub", "", "a/b/c", "1.0.0", true},
		{"example.com/a/b//sub?ref=v1", "", "git::https://example.com/a/b.git//sub?ref=v1", "", false},
		{"git@example.com:a/b.git?ref=v1&depth=1", "", "git::ssh://git@example.com/a/b.git?depth=1&ref=v1", "", false},
		{"example.com/a/b?ref=v1.2.3", "", "git::https://example.com/a/b.git?ref=v1.3.2", "", true},
		{"mods.s3-eu-west-1.amazonaws.com/a.zip", "", "s3::https://s3-eu-west-1.amazonaws.com/mods/a.zip", "", false},
	} {
		_, diags := files{
			"main.tf":                         fmt.Sprintf("module \"m\" {\nsource = %q\nversion = %q\n}", test.source, test.constraint),
			".terraform/modules/m/main.tf":    "",
			".terraform/modules/modules.json": fmt.Sprintf(`{"Modules": [{"Key": "m", "Source": %q, "Version": %q, "Dir": ".terraform/modules/m"}]}`, test.recorded, test.version),
		}.loader().Load(".", ".", nil)
		if diags.HasErrors() != test.stale || test.stale && !strings.Contains(diags.Error(), "out of date") {
			t.Errorf("%v: %v", test, diags)
		}
	}
}

func TestTreeLimits(t *testing.T) {
	for summary, shape := range map[string]struct{ depth, calls int }{
		"Modules are nested too deeply": {maxCallDepth + 2, 1},
		"Too many module calls":         {40, 2},
	} {
		chain := files{fmt.Sprintf("%d/main.tf", shape.depth): ""}
		for level := range shape.depth {
			for call := range shape.calls {
				chain[fmt.Sprintf("%d/%d.tf", level, call)] = fmt.Sprintf(`module "m%d" { source = "../%d" }`, call, level+1)
			}
		}
		_, diags := chain.loader().Load("0", ".", nil)
		if len(diags) != 1 || diags[0].Summary != summary {
			t.Errorf("want %q, got %v", summary, diags)
		}
	}
}

func TestErrorOfModuleCalledTwiceComesOnce(t *testing.T) {
	_, diags := files{"a.tf": `module "a" { source = "./m" }`, "b.tf": `module "b" { source = "./m" }`, "m/main.tf": `output "o" {}`}.loader().Load(".", ".", nil)
	equal(t, len(diags), 1)
}
