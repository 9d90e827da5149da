package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// These tests hold an entry's renamed_from, moved and previous_call, and its addresses in nested calls, against real state.

func inBothStyles(t *testing.T, test func(t *testing.T, styled func(*site))) {
	for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
		t.Run(string(style), func(t *testing.T) { test(t, func(s *site) { s.style = style }) })
	}
}

func (s *site) renameStoreResource(to string) {
	s.t.Helper()
	s.editPlatform(siteRegistry, "holds_data: [terraform_data.this]", "holds_data: [terraform_data."+to+"]")
	s.platform[siteStore] = strings.NewReplacer(`"this"`, `"`+to+`"`, "terraform_data.this", "terraform_data."+to).Replace(s.platform[siteStore])
}

func TestStateEntryAndItsModuleAreRenamed(t *testing.T) {
	inBothStyles(t, func(t *testing.T, styled func(*site)) {
		d := deployed(t, "stores: [{name: a, id: x}, {name: b}]", styled)
		d.renameStoreResource("volume")
		d.editPlatform(siteRegistry, "- id: store", "- id: disk")
		d.editPlatform(siteRegistry, "rename: store", "renamed_from: store")
		d.wantError(plans.Options{}, "Data would be destroyed")
		d.editPlatform(siteRegistry, "renamed_from: store", "renamed_from: store\n    moved: [{from: terraform_data.this, to: terraform_data.volume}]")
		d.generate()
		// The state has seen neither step.
		d.app = "stores: [{name: c, id: x, renamed_from: a}, {name: b}]"
		d.step()
		d.apply()
		d.app = "stores: [{name: b}]"
		d.wantError(plans.Options{}, "Data would be destroyed")
	})
}

const backupEntry = `  - id: backup
    module_path: modules/backup
    output_file: backups.tf
    cardinality: collection
    yaml_list: stores
    vars: {id: item:id|item:name, copies: item:copies|default:1}
    moved: [{from: entry.store.terraform_data.backup, to: terraform_data.this}]
  - id: role`

const backupModule = `variable "id" {}
variable "copies" {}
resource "terraform_data" "this" {
  count            = var.copies
  triggers_replace = "backup of ${var.id}"
}`

func TestStateEntryIsSplitInTwo(t *testing.T) {
	const backup = `resource "terraform_data" "backup" { triggers_replace = "backup of ${var.id}" }`
	inBothStyles(t, func(t *testing.T, styled func(*site)) {
		d := deployed(t, twoStores, styled, func(s *site) {
			s.platform[siteStore] += backup
			s.editPlatform(siteRegistry, "[terraform_data.this]", "[terraform_data.this, terraform_data.backup]")
		})
		d.editPlatform(siteStore, backup, "")
		d.editPlatform(siteRegistry, ", terraform_data.backup]", "]")
		d.editPlatform(siteRegistry, "  - id: role", backupEntry)
		d.platform["modules/backup/main.tf"] = backupModule

		// What the new entry does not take is still guarded, and so is what it takes, although it declares no data.
		const without = "stores: [{name: a, copies: 0}, {name: b}]"
		d.app = without
		d.wantError(plans.Options{}, "Data would be destroyed")
		d.app = twoStores
		d.step()
		d.apply()
		d.step()
		d.app = without
		d.wantError(plans.Options{}, "Data would be destroyed")
	})
}

func TestStateTakesOverHandWrittenCalls(t *testing.T) {
	for pattern, call := range map[string]string{
		"old_{snake_key}": "module \"old_a_1\" {\n source = \"./store\"\n id = \"a-1\"\n replicas = 1\n}",
		`'old["{key}"]'`:  "module \"old\" {\n source = \"./store\"\n for_each = toset([\"a-1\"])\n id = each.key\n replicas = 1\n}",
	} {
		t.Run(pattern, func(t *testing.T) {
			inBothStyles(t, func(t *testing.T, styled func(*site)) {
				d := deployed(t, "stores: []", styled, func(s *site) {
					s.editPlatform(siteRegistry, "    exports:\n      access_policy_json: {output: policy}\n", "    previous_call: "+pattern+"\n")
					s.write("store/main.tf", s.platform[siteStore])
					s.write("main.tf", call)
				})
				d.app = "stores: [{name: a-1}]"
				d.wantError(plans.Options{}, "Module block is taken over")
				d.remove("main.tf")
				d.renameStoreResource("volume")
				d.platform[siteStore] += "moved {\n from = terraform_data.this\n to = terraform_data.volume\n}\n"
				d.step()
			})
		})
	}
}

func TestStateTakesOverACallAndSplitsIt(t *testing.T) {
	const backup = `resource "terraform_data" "backup" {
 %s
 triggers_replace = "backup of ${var.id}"
}`
	for _, count := range []string{"", "count = 1"} {
		inBothStyles(t, func(t *testing.T, styled func(*site)) {
			d := deployed(t, "stores: []", styled, func(s *site) {
				s.editPlatform(siteRegistry, "    exports:\n      access_policy_json: {output: policy}\n", "    previous_call: old_{key}\n")
				s.editPlatform(siteRegistry, "  - id: role", backupEntry)
				s.platform["modules/backup/main.tf"] = backupModule
				s.write("store/main.tf", s.platform[siteStore]+fmt.Sprintf(backup, count))
				s.write("main.tf", "module \"old_a\" {\n source = \"./store\"\n id = \"a\"\n replicas = 1\n}")
			})
			d.app = "stores: [{name: a}]"
			d.remove("main.tf")
			d.step()
			d.step()
		})
	}
}

func TestStateImportsIntoANestedCall(t *testing.T) {
	inBothStyles(t, func(t *testing.T, styled func(*site)) {
		d := deployed(t, "stores: []", styled, func(s *site) {
			s.platform[siteStore] += "module \"disk\" {\n source = \"./disk\"\n count = 1\n}\n"
			s.platform["modules/store/disk/main.tf"] = "resource \"terraform_data\" \"volume\" { for_each = toset([\"main\"]) }"
			s.editPlatform(siteRegistry, "    exports:\n      access_policy_json: {output: policy}\n",
				"    import: module.disk.terraform_data.volume\n    resources: {module.disk.terraform_data.volume: {name: \"{prefix}_data\", unroll: false}}\n")
		})
		d.app = "stores: [{name: a, import: existing, replicas: 0}]"
		d.generate()
		want := map[engine.Style]string{engine.StyleFlat: `terraform_data.store_a_data["main"]`, engine.StyleModules: `module.store_a.module.disk[0].terraform_data.volume["main"]`}[d.style]
		if text := d.files()["stores.tf"]; !strings.Contains(text, "to = "+want) {
			t.Errorf("nothing is imported into %s:\n%s", want, text)
		}
		d.apply()
		if state := d.files()["shop.tfstate"]; !strings.Contains(state, `"existing"`) {
			t.Errorf("the state lacks what was imported:\n%s", state)
		}
	})
}
