package engine_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

const bundleCopy = "terraform/modules/platform/m/"

// newBundle is an app whose module names a script, and a zip that the platform ignores.
func newBundle(t *testing.T) *estate {
	needUnix(t)
	e := newEstate(t, map[string]string{
		"app.yaml":                "name: shop\n",
		".platform/.gitignore":    ".env\n*.zip\nbuild/\nsaved.json\n",
		".platform/registry.yaml": "version: 1\nentries:\n  - {id: a, module_path: m, output_file: a.tf}\n",
		".platform/m/main.tf":     `resource "terraform_data" "r" { input = ["${path.module}/run.sh", filesha256("${path.module}/code.zip")] }` + "\n",
		".platform/m/run.sh":      "true\n",
		".platform/m/code.zip":    madeUp, ".platform/m/.env": madeUp, ".platform/m/saved.json": madeUp,
	})
	e.must(os.Chmod(e.path(".platform/m/code.zip"), 0o600))
	return e
}

func (e *estate) git(dir string, args ...string) string {
	e.t.Helper()
	git := exec.Command(tofutest.Tool(e.t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	git.Dir, git.Env = e.path(dir), []string{"HOME=" + e.dir}
	out, err := git.CombinedOutput()
	if err != nil {
		e.t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

// commit commits all that git can see, which must hold no secret, and returns what is below dir.
func (e *estate) commit(dir string) map[string]string {
	e.t.Helper()
	e.git(".", "init", "-q")
	e.git(".", "add", "-A")
	all, committed := tofutest.ReadFiles(e.t, e.dir), map[string]string{}
	for name := range strings.SplitSeq(e.git(".", "ls-files", "-z", dir), "\x00") {
		if text, ok := all[name]; ok {
			if committed[name] = text; strings.Contains(text, madeUp) || strings.Contains(text, fmt.Sprintf("%x", sha256.Sum256([]byte(madeUp)))) {
				e.t.Errorf("git sees the secret or its digest in %s", name)
			}
		}
	}
	return committed
}

func (e *estate) tryGenerate(style engine.Style) (*plans.Plan, hcl.Diagnostics) {
	return e.try(engine.Batch.Write, style)
}

func (e *estate) try(run func(engine.Batch, context.Context) []engine.Outcome, style engine.Style) (*plans.Plan, hcl.Diagnostics) {
	p, diags := platformAt(filepath.Join(e.dir, ".platform"))
	if diags.HasErrors() {
		return nil, diags
	}
	app := engine.App{Source: []byte(tofutest.ReadFiles(e.t, e.dir)["app.yaml"]), Filename: e.path("app.yaml"), Style: style}
	return runFolder(e.t, run, engine.Job{Platform: p, App: app, Out: e.path("terraform")}, noConsent)
}

func (e *estate) generate(style engine.Style) *plans.Plan {
	e.t.Helper()
	plan, diags := e.tryGenerate(style)
	if len(diags) > 0 {
		e.t.Fatal([]*hcl.Diagnostic(diags))
	}
	return plan
}

func (e *estate) wantRefusal(says string) {
	e.t.Helper()
	if _, diags := e.tryGenerate(engine.StyleFlat); !strings.Contains(fmt.Sprint(diags.Errs()), says) {
		e.t.Errorf("there is no %q in %v", says, diags.Errs())
	}
}

// wantPerm takes 0 for a file that must not be there.
func (e *estate) wantPerm(name string, want os.FileMode) {
	e.t.Helper()
	var got os.FileMode
	if info, err := os.Stat(e.path(name)); err == nil {
		got = info.Mode().Perm()
	}
	if got != want {
		e.t.Errorf("%s has the mode %v, not %v", name, got, want)
	}
}

func TestIgnoredFilesStayOutOfGit(t *testing.T) {
	t.Parallel()
	for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
		var first map[string]string
		for name, prepare := range map[string]func(*estate){
			"no repository": func(*estate) {},
			"committed":     func(e *estate) { e.commit(".") },
			"a copy in an ignored folder": func(e *estate) {
				e.write(map[string]string{".gitignore": ".platform/*\n"})
				e.commit(".")
			},
			"a clone in an ignored folder": func(e *estate) {
				e.write(map[string]string{".gitignore": ".platform\n"})
				e.commit(".")
				e.git(".platform", "init", "-q")
			},
		} {
			e := newBundle(t)
			prepare(e)
			e.generate(style)
			e.wantPerm(bundleCopy+"code.zip", 0o600)
			e.wantPerm(bundleCopy+".env", 0)
			committed := e.commit("terraform")
			if first == nil {
				first = committed
			}
			if diff := cmp.Diff(first, committed); diff != "" || committed[bundleCopy+"run.sh"] == "" {
				t.Errorf("%s, %s: %s%v", style, name, diff, maps.Keys(committed))
			}

			// A fresh checkout has none of the ignored files.
			for _, file := range []string{"code.zip", ".env", "saved.json"} {
				e.must(os.Remove(e.path(".platform/m/" + file)))
			}
			if e.generate(style).HasChanges() || !cmp.Equal(committed, e.commit("terraform")) {
				t.Errorf("%s, %s: the output depends on ignored files", style, name)
			}
			e.wantPerm(bundleCopy+"code.zip", 0)
			e.wantPerm("terraform/modules/.gitignore", 0)
		}
	}
}

func TestTerraformFindsTheIgnoredFilesThatItNeeds(t *testing.T) {
	t.Parallel()
	for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
		e := newBundle(t)
		e.write(map[string]string{
			".platform/m/site/index": "", ".platform/m/site/build/app.js": madeUp, ".platform/build/v-default.txt": madeUp, ".platform/shared/motd": "hello",
			".platform/m/more.tf": `resource "terraform_data" "more" {
			  input = [file("${path.module}/../build/v-${terraform.workspace}.txt"), file("${path.module}/linked/motd"), [for f in fileset("${path.module}/site", "**") : "found ${f}"]]
			}`,
		})
		e.must(os.Symlink("../shared", e.path(".platform/m/linked")))
		e.must(os.Symlink(".", e.path(".platform/m/loop")))
		e.commit(".platform")
		e.generate(style)
		e.commit("terraform")
		tofu := tofutest.Tofu(t)
		tofu.Init(e.path("terraform"))
		if plan := tofu.Run(e.path("terraform"), "plan"); !strings.Contains(plan, "found build/app.js") || !strings.Contains(plan, madeUp) {
			t.Error(plan)
		}
	}
}

func TestEarlierCopiesOfIgnoredFilesGo(t *testing.T) {
	t.Parallel()
	e := newBundle(t)
	// A platform that is only a file system has every file copied.
	fsys := fstest.MapFS{}
	for name, text := range tofutest.ReadFiles(t, e.path(".platform")) {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	p, _ := engine.LoadPlatform(engine.PlatformSource{FS: fsys, Registry: fsys["registry.yaml"].Data})
	if _, diags := writeApp(t, p, engine.App{Source: []byte("name: shop\n"), Style: engine.StyleModules}, e.path("terraform")); diags.HasErrors() {
		t.Fatal(diags)
	}
	e.git(".", "init", "-q")
	e.git(".", "add", "-A")

	e.wantRefusal("git rm --cached " + e.path(bundleCopy+"code.zip"))
	e.git(".", "rm", "-q", "--cached", bundleCopy+"code.zip")
	plan, _ := e.try(engine.Batch.Plan, engine.StyleModules)
	e.generate(engine.StyleModules)
	for _, file := range plan.Files {
		if strings.Contains(file.Diff(), madeUp) {
			t.Error(file.Diff())
		}
	}
	e.wantPerm(bundleCopy+".env", 0)
	e.wantPerm(bundleCopy+"code.zip", 0o600)
	e.commit("terraform")

	// A file that is no longer ignored is committed like any other.
	e.write(map[string]string{".platform/.gitignore": ".env\nsaved.json\n", ".platform/m/code.zip": "PK"})
	if e.generate(engine.StyleModules); e.commit("terraform")[bundleCopy+"code.zip"] != "PK" {
		t.Error("the copy is still ignored")
	}
}

func TestGenerateRefusesWhatItCannotKeepOutOfGit(t *testing.T) {
	t.Parallel()
	const takesV = "version: 1\nentries:\n  - {id: a, module_path: m, output_file: a.tf, vars: {v: %q}}\n"
	for says, files := range map[string]map[string]string{
		"ignores this module's override.tf": {".gitignore": "override.tf", ".platform/m/override.tf": `resource "terraform_data" "r" { input = 1 }`},
		"ignores this module's mine.tf":     {".gitignore": "mine.tf", ".platform/m/mine.tf": `locals { password = "x" }`},
		"and its field key is a secret": {".gitignore": "app.yaml", "app.yaml": "key: x\n",
			".platform/m/main.tf": sensitiveV, ".platform/registry.yaml": fmt.Sprintf(takesV, "yaml:key")},
		"Git ignores the registry": {".gitignore": "registry.yaml", ".platform/m/main.tf": sensitiveV, ".platform/registry.yaml": fmt.Sprintf(takesV, "x")},
		"among the generated files": {".platform/VERSION": "1", ".platform/modules/n/main.tf": `resource "terraform_data" "r" { input = "${path.module}/../../VERSION" }`,
			".platform/registry.yaml": "version: 1\nentries:\n  - {id: a, module_path: modules/n, output_file: a.tf}\n"},
	} {
		e := newBundle(t)
		e.write(files)
		e.wantRefusal(says)
	}
}

func TestFlattenKeepsIgnoredFilesIgnored(t *testing.T) {
	t.Parallel()
	needUnix(t)
	for _, repository := range []bool{false, true} {
		e := newEstate(t, map[string]string{
			".gitignore":   "/live/key.pem\n/live/*.tfvars\n/live/.env\n/live/cache\n/live/private.tf\n/live/vendor\n/lib/secret*\n",
			"live/key.pem": madeUp, "live/terraform.tfvars": "# " + madeUp, "live/.env": madeUp, "live/cache/a/b": madeUp, "lib/secret [1]": madeUp, "lib/secret-unused": madeUp,
			"live/private.tf": `variable "own" { default = "` + madeUp + `" }`,
			"live/key.tf": `
				resource "terraform_data" "key" { input = [file("key.pem"), templatefile("${path.module}/key.pem", {})] }
				module "lib" { source = "../lib" }
				module "vendored" { source = "./vendor/m" }`,
			"lib/main.tf":           `resource "terraform_data" "r" { input = file("${path.module}/secret [1]") }`,
			"live/vendor/m/main.tf": `resource "terraform_data" "r" { input = "${path.module}/run.sh" }`, "live/vendor/m/run.sh": "true\n",
		})
		e.must(os.Chmod(e.path("live/key.pem"), 0o400))
		if repository {
			e.commit(".")
		}
		run := func() {
			t.Helper()
			if _, diags := engine.Flatten(t.Context(), e.FlattenOptions); diags.HasErrors() {
				t.Fatal(diags.Errs())
			}
		}
		run()
		e.wantPerm("flat/key.pem", 0o400)
		e.write(map[string]string{"flat/terraform.tfstate": madeUp, "flat/terraform.tfstate.17.backup": madeUp})
		if committed := e.commit("flat"); committed["flat/vendor/m/run.sh"] == "" || committed["flat/key.tf"] == "" {
			t.Errorf("git sees only %v", committed)
		}
		e.must(os.Remove(e.path("flat/terraform.tfstate")))
		tofu := tofutest.Tofu(t)
		tofu.Init(e.Out)
		tofu.Run(e.Out, "plan")

		// Edits to the .gitignore and to a copy uncover nothing.
		e.must(os.Remove(e.path("live/.env")))
		e.write(map[string]string{"flat/.gitignore": "# mine\n", "flat/.env": madeUp + " too", "live/more.tfvars": madeUp})
		run()
		e.commit("flat")
		e.wantText(".gitignore", "# mine")

		e.git(".", "add", "-f", "flat/key.pem")
		e.refused("git rm --cached")
	}
}

func TestFlattenRefusesToInlineIgnoredConfiguration(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"override.tf": `module "a" { name = "x" }`, "mine.tf": `locals { a = "x" }`, "node/mine.tf": `resource "terraform_data" "mine" {}`,
	} {
		newEstate(t, map[string]string{"live/.gitignore": name, "live/" + name: text}).refused("Configuration is ignored by git")
	}
}
