package engine_test

import (
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine"
)

var noWord engine.Options

func destroying(addresses ...string) engine.Options { return engine.Options{AllowDestroy: addresses} }
func forgetting(addresses ...string) engine.Options { return engine.Options{Forget: addresses} }
func reusing(addresses ...string) engine.Options    { return engine.Options{AllowReuse: addresses} }

func TestDroppingDataNeedsAWord(t *testing.T) {
	for _, word := range []string{"terraform_data.store_b", "store_b", "module.store_b"} {
		s := generatedSite(t, "stores: [{name: a}, {name: b}, {name: b_2}]")
		s.app = "stores: [{name: a}]"
		s.wantRefusals(noWord, "destroy terraform_data.store_b", "destroy terraform_data.store_b_2")
		s.wantRefusals(destroying(word), "destroy terraform_data.store_b_2")
		s.wantRefusals(destroying("terraform_data.store_b_replica", "store_b_2"), "destroy terraform_data.store_b")
		s.wantActions(s.generateWith(destroying(word, "store_b_2")),
			"removed store_b", "removed store_b_replica", "removed role_grant_store-b",
			"removed store_b_2", "removed store_b_2_replica", "removed role_grant_store-b_2")
		s.wantActions(s.generateWith(destroying(word, "store_b_2")))
		s.wantWarnings()
	}
}

func TestPlanShowsARefusalWithoutFailing(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.app = "stores: []"
	before, plan := s.files(), s.plan()
	s.wantFiles(before)
	s.wantActions(plan, "removed store_a", "removed store_a_replica", "removed role_grant_store-a")
	if last := plan.Resources[len(plan.Resources)-1]; len(plan.Refusals) != 1 || !last.HoldsData || last.Key != "a" || last.File != "stores.tf" {
		t.Errorf("got %+v and %+v", plan.Refusals, last)
	}
}

func TestOptionalResourcesGoWithoutAWord(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a, replicas: 2}]")
	s.app = "stores: [{name: a, replicas: 0}]"
	s.wantActions(s.generate(), "removed store_a_replica", "removed store_a_replica_1")
}

func TestModuleThatRenamesWithoutAMoveIsRefused(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.editPlatform(siteStore, `"this"`, `"main"`)
	s.editPlatform(siteStore, `"replica"`, `"copy"`)
	s.wantRefusals(noWord, "destroy terraform_data.store_a", "destroy terraform_data.store_a_replica")
}

func TestImportSaysWhichResourceHoldsTheData(t *testing.T) {
	const setting = "resource \"terraform_data\" \"setting\" {}\n"
	for rule, refusals := range map[string][]string{
		"":                               {"destroy terraform_data.store_a_setting"},
		"import: terraform_data.replica": {"destroy terraform_data.store_a_replica_1"},
	} {
		s := newSite(t, "stores: [{name: a, replicas: 2}]")
		s.editPlatform(siteRegistry, "holds_data: true", "holds_data: true\n    "+rule)
		s.platform[siteStore] += setting
		s.generate()
		s.editPlatform(siteStore, setting, "")
		s.app = "stores: [{name: a, replicas: 1}]"
		s.wantRefusals(noWord, refusals...)
	}
}

func TestDroppingTheMarkDoesNotDropTheGuard(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.editPlatform(siteRegistry, "holds_data: true", "holds_data: false")
	s.app = "stores: []"
	s.wantRefusals(noWord, "destroy terraform_data.store_a")
}

func TestDroppingPreventDestroyNeedsAWord(t *testing.T) {
	for _, withManifest := range []bool{true, false} {
		s := generatedSite(t, "vault: true")
		if s.app = "vault: false"; !withManifest {
			s.remove(siteManifest)
		}
		s.wantRefusals(noWord, "destroy terraform_data.vault")
		s.wantActions(s.generateWith(destroying("terraform_data.vault")), "removed vault")
		if _, left := s.files()["vault.tf"]; left {
			t.Error("vault.tf is left")
		}
	}
}

func TestForgettingLastsUntilTakenBack(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a, replicas: 0}]")
	first := s.files()
	forgotten := func() bool {
		return strings.Contains(s.files()["moved.tf"], "from = terraform_data.store_a\n\n  lifecycle {\n    destroy = false")
	}
	s.app = "stores: []"
	s.wantActions(s.generateWith(forgetting("terraform_data.store_a")), "forgotten store_a", "removed role_grant_store-a")
	if s.generate(); !forgotten() {
		t.Error("the removed block is gone")
	}
	if s.wantActions(s.generateWith(destroying("store_a")), "removed store_a"); forgotten() {
		t.Error("--allow-destroy does not take it back")
	}
	if s.generateWith(forgetting("store_a")); !forgotten() {
		t.Error("--forget does not take back --allow-destroy")
	}
	s.app = "stores: [{name: a, replicas: 0}]"
	s.generate()
	s.wantFiles(first)
}

func TestWordsThatMatchNothing(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}, {name: b}]")
	s.app = "stores: [{name: a}]"
	s.wantError(destroying("terraform_data.stor_b"), `Did you mean "terraform_data.store_b"?`)
	for _, tooWide := range []string{"terraform_data", "module", "store", ""} {
		s.wantError(destroying(tooWide), "No such address")
	}
	s.wantError(forgetting("store_b", "terraform_data.store_a"), "still declared")
	s.generateWith(destroying("store_b", "store_a"))
	s.wantWarnings("Option is not needed")
}

func TestAddressDoesNotPassOnInSilence(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a, id: x}]")
	s.app = "stores: [{name: b, id: x, renamed_from: a}]"
	s.generate()
	s.app = "stores: [{name: b, id: x}, {name: a}]"
	s.wantRefusals(noWord, "reuse store_a", "reuse terraform_data.role_grant_store-a")
	s.wantActions(s.generateWith(reusing("store_a", "terraform_data.role_grant_store-a")), "added store_a", "added store_a_replica", "added role_grant_store-a")
	s.wantMoves()
}

func TestAddressOfAResourceBecomesAnItems(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.app = "stores: [{name: a, replicas: 0}, {name: a_replica, replicas: 0}]"
	s.wantRefusals(noWord, "reuse terraform_data.store_a_replica")
	s.app = "stores: [{name: a, replicas: 0}]"
	s.generate()
	s.app = "stores: [{name: a, replicas: 0}, {name: a_replica, replicas: 0}]"
	s.generate()
	s.wantWarnings("Address is used again")
}

func TestUsersBlockAtAnEarlierAddress(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a, id: x, replicas: 0}]")
	s.app = "stores: [{name: b, id: x, replicas: 0, renamed_from: a}]"
	s.generate()
	s.write("mine.tf", `resource "terraform_data" "store_a" {}`)
	s.wantRefusals(noWord, "reuse terraform_data.store_a")
	s.generateWith(reusing("terraform_data.store_a"))
	s.wantMoves("role_grant_store-a role_grant_store-b")
}

func TestRenameOntoAnExistingItem(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}, {name: b}]")
	s.app = "stores: [{name: b, renamed_from: a}]"
	s.wantError(noWord, "Rename onto an existing item")
}

func TestRenamedFromAfterTheFact(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a, id: x, replicas: 0}]")
	s.app = "stores: [{name: b, id: x, replicas: 0}]"
	s.wantError(noWord, "renamed_from: a")
	s.generateWith(destroying("store_a"))
	s.app = "stores: [{name: b, id: x, replicas: 0, renamed_from: a}]"
	s.generate()
	s.wantMoves("store_a store_b")
}

func TestRenamedFromInAnEmptyFolder(t *testing.T) {
	generatedSite(t, "stores: [{name: b, renamed_from: a}]").wantMoves("store_a store_b", "store_a_replica store_b_replica")
}

func TestEntryWithANewIdKeepsItsObjects(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.editPlatform(siteRegistry, "id: store", "id: disk")
	s.wantActions(s.generate())
}

func TestRenameThatChangesTheCloudName(t *testing.T) {
	const before, after = "stores: [{name: files}]", "stores: [{name: uploads, renamed_from: files}]"
	s := generatedSite(t, before)
	s.app = after
	s.generate()
	s.wantWarnings("Cloud name changes")

	s = newSite(t, before)
	s.editPlatform(siteRegistry, "    holds_data: true\n", "    holds_data: true\n    unique: {cloud name of a store: \"item:name\"}\n")
	s.generate()
	s.app = after
	plan := s.generate()
	s.wantWarnings("Cloud name changes")
	for _, r := range plan.Resources {
		if r.Replaced != (r.Entry == "store") {
			t.Errorf("got %+v", r)
		}
	}
}

func TestNameThatTheRegistryDoesNotPointOut(t *testing.T) {
	for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
		s := newSite(t, "stores: [{name: old_files, id: shop-old-files}]")
		s.style = style
		s.editPlatform(siteStore, `"terraform_data" "this" {
  triggers_replace`, `"aws_s3_bucket" "this" {
  bucket`)
		s.generate()
		s.app = "stores: [{name: old_files, id: shpo-old-files}]"
		s.generate()
		wantSaid(t, s.warnings, `changes from "shop-old-files" to "shpo-old-files"`)

		for _, id := range []string{"The old files", "The old files of the shop"} {
			s.app = "stores: [{name: old_files, id: " + id + "}]"
			s.generate()
			s.wantWarnings()
		}
		s.editPlatform(siteStore, `"id" { type = string }`, "\"id\" {\n type = string\n sensitive = true\n}")
		s.editPlatform(siteStore, `"read ${var.id}"`, `"read"`)
		for _, id := range []string{"old-files-secret-1", "old-files-secret-2"} {
			s.app = "stores: [{name: old_files, id: " + id + "}]"
			s.generate()
			s.wantWarnings()
		}
	}
}

func TestChangeOfStyleIsNoChangeOfName(t *testing.T) {
	s := newSite(t, exampleText(t, "03-full/app.yaml"))
	s.embedded = true
	for _, s.style = range []engine.Style{engine.StyleFlat, engine.StyleModules, engine.StyleFlat} {
		s.generate()
		s.wantWarnings()
	}
}

func TestImportOfAResourceWithAnotherName(t *testing.T) {
	s := embeddedSite(t, `resources:
  buckets: [{name: files, import: core-shop-files-123456789012}]
  databases: [{name: carts, import: core-shop-carts}, {name: orders, engine: postgres, import: core-shop-orders}]
  secrets: [{name: key, import: core-shop-key}]
  queues: [{name: jobs, import: "https://sqs.eu-central-1.amazonaws.com/123456789012/core-shop-jobs"}]
`)
	s.generate()
	s.wantWarnings()
	s.app = s.replaced(s.app, "core-shop-carts", "old-core-shop-carts")
	s.generate()
	wantSaid(t, s.warnings, `The cloud name of the database "carts" is "core-shop-carts", which is not in the id`)
}

func TestOtherChangeOfACloudNameNeedsAWord(t *testing.T) {
	s := newSite(t, "stores: [{name: files}]")
	s.editPlatform(siteRegistry, "    holds_data: true\n", "    holds_data: true\n    unique: {cloud name of a store: \"expr:old-${item:name}\"}\n")
	s.generate()
	s.editPlatform(siteRegistry, "expr:old-", "expr:new-")
	s.wantRefusals(noWord, "replace terraform_data.store_files")
	s.generateWith(destroying("terraform_data.store_files"))
}

func TestSwitchingStateNeedsAWord(t *testing.T) {
	for _, withManifest := range []bool{true, false} {
		s := generatedSite(t, "vault: true")
		if s.env["APP_SERVICE"] = "shpo"; !withManifest {
			s.remove(siteManifest)
		}
		s.wantError(noWord, `path from "shop.tfstate" to "shpo.tfstate"`)
		s.wantRefusals(engine.Options{SwitchPlatform: true}, "state")
		s.generateWith(engine.Options{SwitchState: true})
	}
}

func TestOnlyTheStatesPlaceIsGuarded(t *testing.T) {
	s := newSite(t, "vault: true")
	s.editPlatform(siteRegistry, `backend "local" {
          path = "${env:APP_SERVICE}.tfstate"`, `backend "http" {
          address = "https://me:hunter2@example.com/${env:APP_SERVICE}"
          password = "hunter2"`)
	s.generate()
	s.platform[siteRegistry] = strings.ReplaceAll(s.platform[siteRegistry], "hunter2", "hunter3")
	s.generate()
	if manifest := s.files()[siteManifest]; strings.Contains(manifest, "hunter") || !strings.Contains(manifest, "example.com/shop") {
		t.Error(manifest)
	}
}

func TestTakenOverBackendIsGuardedWhenHandedBack(t *testing.T) {
	s := generatedSite(t, "vault: true")
	s.takeOver("backend.tf")
	s.editFile("backend.tf", "shop", "elsewhere")
	s.generate()
	s.remove("backend.tf")
	s.wantRefusals(noWord, "state")
}

func TestSwitchingPlatformNeedsAWord(t *testing.T) {
	const embeddedApp = "name: shop\nteam: core\n"
	for _, withManifest := range []bool{true, false} {
		s := generatedSite(t, "vault: false")
		if s.embedded, s.app = true, embeddedApp; !withManifest {
			s.remove(siteManifest)
		}
		s.wantError(noWord, "Another platform", "--switch-platform")
	}

	s := newSite(t, embeddedApp)
	s.embedded = true
	s.generate()
	s.remove(siteManifest)
	s.generate()
	s.embedded, s.app = false, "vault: false"
	s.wantRefusals(noWord, "platform", "state")
	s.generateWith(engine.Options{SwitchPlatform: true, SwitchState: true})

	s.editPlatform(siteRegistry, "id: role", "id: other")
	s.wantRefusals(noWord, "platform")
}

func TestChangedTableKeyIsRefused(t *testing.T) {
	const app = "name: shop\nteam: core\nresources:\n  databases:\n    - name: events\n"
	s := newSite(t, app+"      range_key: time\n")
	s.embedded = true
	s.generate()
	for _, fields := range []string{"", "      range_key: time\n      range_key_type: N\n", "      range_key: time\n      hash_key: user\n"} {
		s.app = app + fields
		s.wantRefusals(noWord, "replace aws_dynamodb_table.db_events")
	}
	s.app = app + "      range_key: time\n      ttl_attribute: until\n"
	s.generate()
	s.wantWarnings()
}
