package engine_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/internal/output"
)

func TestRunContractFiles(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	files := s.files()
	s.wantList("files", slices.Collect(maps.Keys(files)), []string{"backend.tf", "role.tf", "stores.tf", ".gitignore", ".app-yaml-hash", siteManifest})
	if want := fmt.Sprintf("%x\n", sha256.Sum256([]byte(s.app))); files[".app-yaml-hash"] != want {
		t.Errorf("the hash is %q", files[".app-yaml-hash"])
	}
	if !strings.HasPrefix(files["stores.tf"], "# GENERATED FROM app.yaml — do not edit, changes will be overwritten\n") {
		t.Error(files["stores.tf"])
	}
}

func TestPlanMarksEachResource(t *testing.T) {
	s := newSite(t, "stores: [{name: a}, {name: b}]")
	s.platform[siteStore] = "# Keep me.\n" + s.platform[siteStore] + "# And me.\ndata \"terraform_remote_state\" \"peer\" {\n count = var.replicas\n backend = \"local\"\n}\n"
	if s.plan(); len(s.files()) > 0 {
		t.Fatal("plan wrote files")
	}
	s.generate()
	s.app = "stores: [{name: a, id: x, replicas: 0}, {name: b, replicas: 2}]"
	s.wantActions(s.plan(), "changed store_a", "changed role_grant_store-a", "removed store_a_replica", "added store_b_replica_1",
		"removed data.terraform_remote_state.store_a_peer", "added data.terraform_remote_state.store_b_peer_1")
}

func TestOnlyChangedFilesAreWritten(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	mine := map[string]string{
		"extra.tf": "resource   terraform_data   mine {\r\n}", "terraform.tfstate": "{}", ".terraform/x.tf": output.Marker, ".gitignore": "mine\n*.tfstate*",
	}
	for name, text := range mine {
		s.write(name, text)
	}
	before, _ := os.Stat(filepath.Join(s.dir, "stores.tf"))
	s.app += "\nvault: true"
	s.generate()
	s.wantWarnings()
	if after, _ := os.Stat(filepath.Join(s.dir, "stores.tf")); !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		t.Error("stores.tf was written again")
	}
	for name, text := range mine {
		if s.files()[name] != text {
			t.Errorf("%s was touched", name)
		}
	}
}

func TestCheckoutWithOtherLineEnds(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}, {name: b}]")
	for name, text := range s.files() {
		s.write(name, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	}
	if s.plan().HasChanges() {
		t.Error("line ends count as a change")
	}
	s.app = "stores: [{name: a}, {name: b, replicas: 2}]"
	s.wantActions(s.generate(), "added store_b_replica_1")
	s.wantWarnings()
}

func TestTakenOverFileIsNeverTouched(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a, replicas: 0}]")
	s.takeOver("stores.tf")
	s.editFile("stores.tf", "triggers_replace", "input = 1\n triggers_replace")
	mine := s.files()["stores.tf"]
	s.wantActions(s.generate(), "skipped store_a")
	s.wantWarnings()

	s.app = "stores: [{name: a, replicas: 0}, {name: b, replicas: 0}]"
	for range 2 {
		s.generate()
		s.wantWarnings("Taken-over file is out of date")
	}
	if !strings.Contains(s.warnings.Error(), "lacks terraform_data.store_b") {
		t.Error(s.warnings)
	}

	// The file keeps its addresses, so no move may start from them, and nothing is lost.
	s.editPlatform(siteRegistry, "rename: store", "rename: disk")
	s.generate()
	s.wantMoves("role_grant_store-a role_grant_disk-a")
	s.app = "stores: []"
	s.wantActions(s.generate(), "removed role_grant_disk-a", "removed role_grant_disk-b")
	if s.files()["stores.tf"] != mine {
		t.Error("the file was touched")
	}

	s.remove("stores.tf")
	s.wantRefusals(noConsent, "destroy terraform_data.store_a")
	s.app = "stores: [{name: a, replicas: 0}]"
	s.wantActions(s.generate(), "moved disk_a", "added role_grant_disk-a")
}

func TestTakenOverMovesAreNotRepeated(t *testing.T) {
	s := generatedSite(t, "vault: true")
	s.editPlatform(siteRegistry, "id: vault", "id: vault\n    rename: second")
	s.generate()
	s.takeOver("moved.tf")
	s.editPlatform(siteRegistry, "rename: second", "rename: third")
	s.generate()
	s.wantMoves("vault second", "second third")
	s.editPlatform(siteRegistry, "rename: third", "rename: vault")
	s.wantError(noConsent, "moved.tf:2", "moves terraform_data.vault away")
}

func TestHandEditIsReportedBeforeItIsLost(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	generated := s.files()
	s.editFile("stores.tf", `"a"`, `"edited"`)
	plan := s.plan()
	s.wantWarnings("Generated file was edited")
	s.wantActions(plan, "changed store_a")
	warned := false
	engine.Batch{Jobs: []engine.Job{s.job()}, Planned: func(all []engine.Outcome) {
		warned = len(all[0].Diags) == 1 && strings.Contains(s.files()["stores.tf"], "edited")
	}}.Write(t.Context())
	if !warned {
		t.Error("no warning came while the edit was still there")
	}
	s.wantFiles(generated)
}

func TestResourceAddedToAGeneratedFileIsGuarded(t *testing.T) {
	s := generatedSite(t, "vault: false")
	s.write("role.tf", s.files()["role.tf"]+"resource \"terraform_data\" \"mine\" {}\n")
	s.wantRefusals(noConsent, "destroy terraform_data.mine")
	s.wantActions(s.generateWith(forgetting("terraform_data.mine")), "forgotten mine")
}

func TestFileNewerThanTheManifestIsGuarded(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	manifest := s.files()[siteManifest]
	s.app = "stores: [{name: a}, {name: b}]"
	s.generate()
	s.write(siteManifest, manifest)
	s.app = "stores: [{name: a}]"
	s.wantRefusals(noConsent, "destroy terraform_data.store_b", "destroy terraform_data.role_grant_store-b")
}

func TestFileOlderThanTheManifestIsGuarded(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}, {name: b}]")
	stores := s.files()["stores.tf"]
	s.app = "stores: [{name: a}]"
	s.generateWith(destroying("store_b"))
	s.write("stores.tf", stores)
	s.wantRefusals(noConsent, "destroy terraform_data.store_b")
}

func TestGeneratedJSONIsOursToo(t *testing.T) {
	s := newSite(t, "stores: [{name: a}, {name: b}]")
	s.platform["modules/store/more.tf.json"] = `{"resource": {"terraform_data": {"json": {"input": "${var.replicas}"}}}}`
	s.generate()
	s.app = "stores: [{name: a}, {name: b, replicas: 2}]"
	s.wantActions(s.generate(), "changed store_b_json", "added store_b_replica_1")
	s.remove(siteManifest)
	s.app = "stores: []"
	s.wantRefusals(noConsent, "destroy terraform_data.store_a", "destroy terraform_data.store_b")
	s.generateWith(destroying("store_a", "store_b"))
	if _, left := s.files()["stores.tf.json"]; left {
		t.Error("stores.tf.json is left")
	}
}

func TestClashWithAHandWrittenFile(t *testing.T) {
	for name, text := range map[string]string{
		"mine.tf":      "\nresource terraform_data store_a {}\n",
		"mine.tofu":    "\nterraform {\n backend \"s3\" {}\n}\n",
		"mine.tf.json": `{"resource": {"terraform_data": {"role": {}}}}`,
		"Stores.tf":    "",
	} {
		s := newSite(t, "stores: [{name: a}]")
		s.write(name, text)
		s.wantError(noConsent, "Clash with a hand-written file", name)
	}
	s := newSite(t, "stores: [{name: a}]")
	s.write("a_override.tf", "resource terraform_data store_a { input = 1 }\n")
	s.write("mine.tf", "data terraform_data store_a {}\noutput store_a { value = 1 }\n")
	s.generate()
}

func TestBrokenFiles(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.write("mine.tf", "resource {")
	s.generate()
	s.wantWarnings("File is not valid")

	manifest := s.files()[siteManifest]
	s.write(siteManifest, "<<<<<<< HEAD\n"+manifest)
	s.wantError(noConsent, "Damaged manifest", "line 1")
	s.write(siteManifest, strings.Replace(manifest, `"version": 2`, `"version": 3`, 1))
	s.wantError(noConsent, "Manifest is too new")

	s.remove(siteManifest)
	s.editFile("stores.tf", "resource", "<<<<<<< HEAD\nresource")
	s.wantError(noConsent, "stores.tf line", "the only record")
}

func TestManifestCannotRemoveTheUsersFiles(t *testing.T) {
	s := generatedSite(t, "vault: false")
	s.write("extra.tf", "# Mine.\n")
	s.write("terraform.tfstate", "{}")
	s.editFile(siteManifest, `"files": {`, `"copies": {"terraform.tfstate": "00"}, "files": {"extra.tf": "00",`)
	s.generate()
	for _, name := range []string{"extra.tf", "terraform.tfstate"} {
		if _, kept := s.files()[name]; !kept {
			t.Errorf("%s is gone", name)
		}
	}
}

func TestCopiesOfModulesComeAndGo(t *testing.T) {
	s := newSite(t, "vault: true")
	s.style = engine.StyleModules
	s.generate()
	var copied string
	for name := range s.files() {
		if strings.HasSuffix(name, "vault/main.tf") {
			copied = name
		}
	}
	s.editFile(copied, "true", "false")
	s.generate()
	s.wantWarnings("Generated file was edited")
	s.style = engine.StyleFlat
	s.generate()
	for name := range s.files() {
		if strings.Contains(name, "/") {
			t.Errorf("%s is left", name)
		}
	}
	s.write(copied, "# mine")
	s.style = engine.StyleModules
	s.wantError(noConsent, "File is in the way")
}

func TestEnvironmentCannotShareAFolderWithCopies(t *testing.T) {
	s := embeddedSite(t, "environments: {modules: {}}")
	s.generate()
	s.style = engine.StyleModules
	s.wantError(noConsent, "Environment's folder is taken")
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestLinksLeadNowhere(t *testing.T) {
	outside := newSite(t, "")
	outside.write("file", output.Marker+"\n")
	before := outside.files()
	for name, fails := range map[string]bool{"stores.tf": false, "moved.tf": false, ".gitignore": false, ".tfexpand-staging": false, ".app-yaml-hash": true, siteManifest: true} {
		for _, target := range []string{"file", "missing", "."} {
			s := newSite(t, "stores: [{name: b, renamed_from: a}]")
			symlink(t, filepath.Join(outside.dir, target), filepath.Join(s.dir, name))
			if _, diags := s.try(noConsent); diags.HasErrors() != fails {
				t.Errorf("%s to %s: got %v", name, target, diags)
			}
		}
	}
	s := newSite(t, "vault: true")
	s.style = engine.StyleModules
	for _, file := range s.mustExpand().Files() {
		if top, _, nested := strings.Cut(file.Name, "/"); nested {
			symlink(t, outside.dir, filepath.Join(s.dir, top))
			break
		}
	}
	s.wantError(noConsent, "escapes")
	outside.wantFiles(before)
}

func TestPathsLeadNowhere(t *testing.T) {
	for old, with := range map[string]string{
		"output_file: role.tf": "output_file: ../role.tf", "output_file: vault.tf": "output_file: /vault.tf",
		"name: backend.tf": `name: ..\backend.tf`, "module_path: modules/role": "module_path: ../modules/role",
	} {
		s := newSite(t, "vault: true")
		s.editPlatform(siteRegistry, old, with)
		s.wantError(noConsent, siteRegistry)
	}

	s := newSite(t, "stores: [{name: ../../x}]")
	_, _ = s.try(noConsent)
	if entries, _ := os.ReadDir(filepath.Dir(s.dir)); len(entries) > 1 {
		t.Errorf("an item's name made %v", entries)
	}
}

func TestRunsAtOnceDoNotMix(t *testing.T) {
	s := newSite(t, "")
	var jobs []engine.Job
	for i := range 8 {
		s.app = fmt.Sprintf("stores: [{name: a, id: run%d}]", i)
		jobs = append(jobs, s.job())
	}
	var group sync.WaitGroup
	for _, job := range jobs {
		group.Go(func() {
			if _, diags := runFolder(t, engine.Batch.Write, job, noConsent); len(diags) > 0 {
				t.Error(diags)
			}
		})
	}
	group.Wait()
	if !slices.ContainsFunc(jobs, func(job engine.Job) bool {
		plan, diags := runFolder(t, engine.Batch.Plan, job, noConsent)
		return len(diags) == 0 && !plan.HasChanges()
	}) {
		t.Errorf("the folder is no one run's: %v", s.files())
	}
}

func TestRunAfterAKillFinishesTheJob(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	old := s.files()
	s.editPlatform(siteRegistry, "rename: store", "rename: disk")
	s.generate()
	done := s.files()

	// The kill came when only stores.tf had been replaced.
	s.remove("moved.tf")
	for name, text := range old {
		s.write(name, text)
	}
	s.write("stores.tf", done["stores.tf"])
	s.write(".tfexpand-staging/old0", old["stores.tf"])
	s.write(".tfexpand-staging/journal", fmt.Sprintf(`[{"name":"stores.tf","sum":"%x","existed":true}]`, sha256.Sum256([]byte(done["stores.tf"]))))
	if s.plan(); !strings.Contains(s.warnings.Error(), "Interrupted run") {
		t.Error(s.warnings)
	}
	s.generate()
	s.wantWarnings()
	s.wantFiles(done)
}

func TestSensitiveValuesAreNotShown(t *testing.T) {
	for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
		s := newSite(t, "password: hunter1")
		s.style = style
		// At first the module does not know that the value is a secret.
		s.editPlatform("modules/role/main.tf", "sensitive = true", "sensitive = false")
		s.generate()
		s.platform = sitePlatform()
		s.editPlatform("modules/role/main.tf", "sensitive = true", "sensitive = true\n default = <<-EOT\n hunter0\n EOT")
		for _, password := range []string{"hunter2", `hunter3 ")`} {
			s.app = "password: '" + password + "'"
			plan := s.plan()
			s.generate()
			job := s.job()
			dot, diags := job.Platform.DrawApp(t.Context(), job.App)
			if diags.HasErrors() {
				t.Fatal(diags.Errs())
			}
			shown := fmt.Sprint(plan.Resources, s.warnings, s.files()[siteManifest], string(dot))
			for _, file := range plan.Files {
				shown += file.Diff()
			}
			if strings.Contains(shown, "hunter") || !strings.Contains(shown, "sensitive value") || !strings.Contains(s.files()["role.tf"], password[:7]) {
				t.Errorf("%s: %s\n%s", style, shown, s.files()["role.tf"])
			}
		}
		s.app = "{password: hunter4, vault: [}"
		_, syntax := s.wantError(noConsent)
		s.app = "{password: hunter4, stores: 1}"
		_, field := s.wantError(noConsent)
		for _, d := range append(syntax, field...) {
			if !diag.SourceIsHidden(d) || strings.Contains(d.Error(), "hunter") {
				t.Errorf("this would show the password: %v", d)
			}
		}
	}
}

func TestBlocksDoNotVanishIntoTheUsersFile(t *testing.T) {
	for name, c := range map[string]struct {
		edits []string
		style engine.Style
		lost  string
	}{
		"resource":    {edits: []string{"stores.tf", "main.tf"}, lost: "terraform_data.store_a"},
		"renamed too": {edits: []string{"stores.tf", "main.tf", "rename: store", "rename: disk"}, lost: "terraform_data.store_a"},
		"as a call":   {edits: []string{"stores.tf", "main.tf"}, style: engine.StyleModules, lost: "terraform_data.store_a"},
		"backend":     {edits: []string{"backend.tf", "main.tf"}, lost: "backend"},
	} {
		t.Run(name, func(t *testing.T) {
			s := generatedSite(t, "stores: [{name: a}]")
			s.write("main.tf", "locals { mine = 1 }\n")
			s.platform[siteRegistry], s.style = strings.NewReplacer(c.edits...).Replace(s.platform[siteRegistry]), c.style
			s.wantError(noConsent, "Blocks would be lost", c.lost)
			s.remove(siteManifest)
			s.wantError(noConsent, c.lost)
		})
	}
	s := generatedSite(t, "stores: [{name: a}]")
	s.write("main.tf", strings.TrimPrefix(s.files()["stores.tf"], output.Marker))
	s.editPlatform(siteRegistry, "stores.tf", "main.tf")
	s.wantActions(s.generate(), "skipped store_a", "skipped store_a_replica")
}

func TestFileCutShortByACrashIsWrittenAgain(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	whole := s.files()
	for _, left := range []string{"", "\n", "\x00\x00\x00\x00", output.Marker[:20]} {
		s.write("stores.tf", left)
		s.generate()
		s.wantWarnings()
		s.wantFiles(whole)
	}
	s.write("stores.tf", "")
	s.app = "stores: []"
	s.wantRefusals(noConsent, "destroy terraform_data.store_a")
	s.remove(siteManifest)
	s.wantError(noConsent, "Generated file is empty")
}

func TestHeaderAboveTheMarkerIsKept(t *testing.T) {
	const header = "# Copyright Acme\n/* All rights\n   reserved. */\n\n"
	s := generatedSite(t, "stores: [{name: a}]")
	s.write("stores.tf", header+s.files()["stores.tf"])
	if s.plan().HasChanges() {
		t.Error("the header counts as a change")
	}
	s.app = "stores: [{name: a}, {name: b}]"
	s.generate()
	s.wantWarnings()
	if text := s.files()["stores.tf"]; !strings.HasPrefix(text, header+output.Marker) || !strings.Contains(text, "store_b") {
		t.Error(text)
	}
	s.write("stores.tf", "resource \"terraform_data\" \"mine\" {}\n"+s.files()["stores.tf"])
	s.wantRefusals(noConsent, "destroy terraform_data.mine")
}

func TestConflictedFileCountsWithBothSides(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	whole := s.files()
	s.write("stores.tf", whole["stores.tf"]+"<<<<<<< HEAD\n=======\nresource \"terraform_data\" \"store_b\" {}\n>>>>>>> side\n")
	s.wantRefusals(noConsent, "destroy terraform_data.store_b")
	s.app = "stores: [{name: a}, {name: b}]"
	s.generate()
}

func TestGitignoreCoversTheState(t *testing.T) {
	s := newSite(t, "vault: false")
	s.editPlatform(siteRegistry, "gitignore: |\n  *.tfstate\n", "")
	s.editPlatform(siteRegistry, "}.tfstate", "}.json")
	s.generate()
	s.wantText(".gitignore", "/shop.json /shop.json.*backup .terraform/ *.tfstate *.tfstate.*")
	s.write(".gitignore", "mine\n!keep.tfstate")
	s.generate()
	s.wantText(".gitignore", "*.tfstate *.tfstate.* /shop.json /shop.json.*backup mine !keep.tfstate")
}

func TestTofuFileCannotHideAGeneratedOne(t *testing.T) {
	s := generatedSite(t, "stores: [{name: a}]")
	s.write("stores.tofu", "locals { mine = 1 }\n")
	s.wantError(noConsent, "OpenTofu would read", "stores.tofu")

	s.remove("stores.tofu")
	s.write("moved.tofu", "locals { mine = 1 }\n")
	s.editPlatform(siteRegistry, "rename: store", "rename: disk")
	s.generate()
	s.wantText("moved_2.tf", "from = terraform_data.store_a to = terraform_data.disk_a")
}

func TestTakenOverFileLacksWhatOthersReferTo(t *testing.T) {
	s := newSite(t, "name: shop\nteam: core\nresources: {buckets: [{name: ab}]}")
	s.embedded = true
	s.generate()
	s.takeOver("buckets.tf")
	s.app = "name: shop\nteam: core\nresources: {buckets: [{name: ab}, {name: a}]}"
	s.wantError(noConsent, "iam.tf would refer to aws_s3_bucket.bucket_a,", "buckets.tf. That file is taken over")
}
