package engine_test

import (
	"slices"
	"testing"
)

func TestStateChangesAreIgnoredOnlyWhereTheRegistrySays(t *testing.T) {
	inBothStyles(t, func(t *testing.T, styled func(*site)) {
		d := deployed(t, "stores: [{name: a, size: 1, grows: true}, {name: b, size: 1}]", styled, func(s *site) {
			s.editPlatform(siteRegistry, "    vars:\n", "    resources: {module.disk.terraform_data.this: {ignore_changes: {input: item:grows}}}\n    vars:\n      size: item:size\n")
			s.platform[siteStore] += "variable \"size\" {}\nmodule \"disk\" {\n  source = \"../disk\"\n  size = var.size\n}\n"
			s.platform["modules/disk/main.tf"] = `variable "size" {}
resource "terraform_data" "this" {
  input            = var.size
  triggers_replace = { own = var.size }
  lifecycle { ignore_changes = [triggers_replace["own"]] }
}`
		})
		wantUpdated := func(app string, want ...string) {
			t.Helper()
			d.app = app
			d.generate()
			d.tofu.Init(d.dir)
			var got []string
			for _, rc := range d.tofu.Plan(d.dir).ResourceChanges {
				if rc.Change.Actions.Update() {
					got = append(got, rc.Change.After.(map[string]any)["input"].(string))
				} else if !rc.Change.Actions.NoOp() {
					t.Errorf("%s: %v", rc.Address, rc.Change.Actions)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s updates inputs to %q, want %q", app, got, want)
			}
		}
		wantUpdated("stores: [{name: a, size: x, grows: true}, {name: b, size: z}]", "z")
		wantUpdated("stores: [{name: a, size: x}, {name: b, size: z, grows: true}]", "x")
	})
}
