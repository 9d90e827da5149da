package configs

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOverrideOfResource(t *testing.T) {
	for name, test := range map[string]struct{ base, over, want string }{
		"arguments keep their place": {"a = 1\nb = 2", "c = 3\na = 4", "a=4 b=2 c=3"},
		"blocks go by type":          {"r { a = 1 }\ns {}\nr { a = 2 }", "r { b = 3 }\nr { b = 4 }", "r{b=3} r{b=4} s{}"},
		"dynamic counts as its type": {"dynamic \"r\" {\nfor_each = x\ncontent {}\n}", "r {}", "r{}"},
		"all provisioners go":        {"provisioner \"a\" {}\nprovisioner \"b\" {}", `provisioner "c" {}`, "provisioner c{}"},
		"lifecycle merges": {
			"lifecycle {\nprevent_destroy = true\nignore_changes = [a]\n}", "lifecycle {\nignore_changes = []\ncreate_before_destroy = true\n}",
			"lifecycle{prevent_destroy=true ignore_changes=[a] create_before_destroy=true}",
		},
		"triggers are not taken": {"lifecycle {}", "lifecycle { replace_triggered_by = [a.b] }", "lifecycle{}"},
		"escaped by plain":       {"_ { a = 1 }", "a = 2", "_{} a=2"},
		"plain by escaped":       {"a = 1", "_ { a = 2 }", "_{a=2}"},
		"escaped is not meta":    {"_ { count = 1 }", "count = 2", "_{count=1}"},
	} {
		t.Run(name, func(t *testing.T) {
			const block = "resource \"t\" \"n\" {\n%s\n}"
			m, l := files{"main.tf": fmt.Sprintf(block, test.base), "a_override.tf": fmt.Sprintf(block, test.over)}.load(t)
			equal(t, outline(l, m.Resources[0].Block.Body...), test.want)
		})
	}
}

func TestOverrideOfOtherBlocks(t *testing.T) {
	m, l := files{
		"main.tf": `
terraform {
  required_version = "1.0"
  backend "s3" {}
  required_providers {
    a = { source = "x/a", version = "1" }
    b = { source = "x/b" }
  }
}
variable "v" {
  type    = string
  default = 1
}
locals { a = 1 }
module "m" { source = "./old" }
`,
		"a_override.tf": `
terraform {
  required_version = "2.0"
  cloud {}
  required_providers { a = { source = "y/a" } }
}
variable "v" { type = any }
locals { a = 2 }
provider "a" {}
`,
		"override.tf.json": `{"locals": {"a": 3}, "module": {"m": {"source": "./new"}}}`,
		"new/main.tf":      "",
	}.load(t)
	equal(t, m.Versions, []string{"2.0"})
	equal(t, outline(l, m.Settings...), "terraform{} terraform{cloud{}}")
	equal(t, fmt.Sprint(len(m.Requirements), m.ProviderSource("a"), m.Requirements[1].Versions), "2y/a[]")
	equal(t, m.Variable("v").Default, cty.StringVal("1"))
	equal(t, outline(l, m.Locals...), "a=3")
	equal(t, m.Calls[0].Module.Dir, "new")
	equal(t, len(m.Providers), 1)
}
