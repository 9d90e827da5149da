package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func lockBlock(name, version string, hashes ...string) string {
	return fmt.Sprintf("provider \"registry.opentofu.org/hashicorp/%s\" {\n  version = %q\n  hashes  = [%s]\n}\n", name, version, strings.Join(lists.Map(hashes, strconv.Quote), ", "))
}

// lockedPlatform has an entry for each way in which a folder can come to need a provider.
var lockedPlatform = map[string]string{
	"app.yaml": "name: a\n",
	".platform/registry.yaml": `version: 1
entries:
  - {id: id, module_path: id, output_file: id.tf, condition: "yaml:id|default:true"}
  - {id: outer, module_path: outer, output_file: outer.tf, condition: "yaml:outer"}
files:
  - {name: extra.tf, condition: "yaml:extra", template: 'resource "time_static" "extra" {}'}
`,
	".platform/id/main.tf":          `resource "random_id" "this" { byte_length = 4 }`,
	".platform/outer/main.tf":       "module \"inner\" {\n  source = \"./inner\"\n  count  = 0\n}\nresource \"terraform_data\" \"this\" {}\n",
	".platform/outer/inner/main.tf": "terraform {\n  required_providers {\n    other = { source = \"hashicorp/time\" }\n  }\n}\n",
}

func generateLocked(t *testing.T, dir string, style engine.Style) (lock string) {
	t.Helper()
	p, diags := platformAt(filepath.Join(dir, ".platform"))
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	out := filepath.Join(dir, "terraform")
	writeQuietly(t, p, engine.App{Source: []byte(tofutest.ReadFiles(t, dir)["app.yaml"]), Style: style}, out)
	text, _ := os.ReadFile(filepath.Join(out, ".terraform.lock.hcl"))
	return string(text)
}

func TestProviderLockHasWhatInitNeeds(t *testing.T) {
	t.Parallel()
	tofu, root := tofutest.Tofu(t), t.TempDir()
	tofutest.WriteFiles(t, root, map[string]string{"main.tf": "provider \"random\" {}\nprovider \"time\" {}\n"})
	tofu.Init(root)
	whole, err := os.ReadFile(filepath.Join(root, ".terraform.lock.hcl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, files := range []map[string]string{
		{},
		{"app.yaml": "id: false\nextra: true\n"},
		{"app.yaml": "id: false\nouter: true\n"},
		{"terraform/own.tf": `resource "time_static" "own" {}`},
	} {
		for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
			dir := t.TempDir()
			tofutest.WriteFiles(t, dir, lockedPlatform)
			tofutest.WriteFiles(t, dir, map[string]string{".platform/.terraform.lock.hcl": string(whole)})
			tofutest.WriteFiles(t, dir, files)
			before := generateLocked(t, dir, style)
			// Init rewrites a lock that has one provider too many or too few.
			tofu.Init(filepath.Join(dir, "terraform"))
			if after, _ := os.ReadFile(filepath.Join(dir, "terraform", ".terraform.lock.hcl")); string(after) != before {
				t.Errorf("%v, %s: init has changed\n%s\nto\n%s", files, style, before, after)
			}
		}
	}
}

func TestProviderLockFollowsThePlatformUnlessItIsTheFoldersOwn(t *testing.T) {
	t.Parallel()
	const inPlatform, inFolder = ".platform/.terraform.lock.hcl", "terraform/.terraform.lock.hcl"
	ofTerraform := func(block string) string { return strings.Replace(block, "opentofu.org", "terraform.io", 1) }
	dir := t.TempDir()
	tofutest.WriteFiles(t, dir, lockedPlatform)
	for _, step := range []struct {
		when, file, text string
		has, lacks       string
	}{
		{"at first", inPlatform, lockBlock("random", "3.1.0", "zh:a") + lockBlock("tls", "4.0.0"), `"3.1.0"`, "tls"},
		{"after init has added a checksum", inFolder, lockBlock("random", "3.1.0", "h1:b", "zh:a"), "h1:b", "tfexpand"},
		{"after a release saved on Windows", inPlatform, "\ufeff" + strings.ReplaceAll(lockBlock("random", "3.2.0", "zh:c"), "\n", "\r\n"), "\"3.2.0\"\n", "h1:b"},
		{"after init -upgrade", inFolder, lockBlock("random", "3.9.0"), `"3.9.0"`, "3.2.0"},
		{"after another release", inPlatform, lockBlock("random", "3.3.0"), `"3.9.0"`, "3.3.0"},
		{"once the folder's is deleted", inFolder, "", `"3.3.0"`, "3.9.0"},
		{"after a release locked by Terraform", inPlatform, ofTerraform(lockBlock("random", "3.4.0", "zh:d")), `"3.4.0"`, "opentofu"},
		{"after OpenTofu has renamed the provider", inFolder, lockBlock("random", "3.4.0", "zh:e"), "zh:e", "terraform.io"},
		{"after a release for both", inPlatform, lockBlock("random", "3.4.0", "zh:e", "zh:f") + ofTerraform(lockBlock("random", "3.4.0")), "zh:f", "terraform.io"},
		{"after Terraform's next release", inPlatform, ofTerraform(lockBlock("random", "3.5.0")), `"3.5.0"`, "3.4.0"},
		{"after OpenTofu's init -upgrade", inFolder, lockBlock("random", "3.9.0"), `"3.9.0"`, "3.5.0"},
		{"once that is deleted", inFolder, "", `"3.5.0"`, "3.9.0"},
		{"without any provider", "app.yaml", "id: false\nouter: false\n", "", "provider"},
	} {
		if tofutest.WriteFiles(t, dir, map[string]string{step.file: step.text}); step.text == "" {
			os.Remove(filepath.Join(dir, step.file))
		}
		if lock := generateLocked(t, dir, engine.StyleFlat); !strings.Contains(lock, step.has) || strings.Contains(lock, step.lacks) {
			t.Fatalf("%s, the lock is:\n%s", step.when, lock)
		}
	}
}

func TestDamagedProviderLockIsAnErrorAtItsLine(t *testing.T) {
	t.Parallel()
	for _, rest := range []string{lockBlock("random", "3.2.0"), "provider \"null\" { version = \"1\" }", "provider \"a/b/c\" {}", "<<<<<<< HEAD"} {
		dir := t.TempDir()
		tofutest.WriteFiles(t, dir, lockedPlatform)
		tofutest.WriteFiles(t, dir, map[string]string{".platform/.terraform.lock.hcl": lockBlock("random", "3.1.0") + rest + "\n"})
		_, diags := platformAt(filepath.Join(dir, ".platform"))
		tofutest.WantSaid(t, diags, ".terraform.lock.hcl:5")
	}
}
