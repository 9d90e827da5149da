package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// forge is a bare repository, and a developer's clone of it.
type forge struct {
	t           *testing.T
	origin, dev string
	// states has each folder's state, and a file named broken-NAME for each store whose apply is to fail.
	states string
	env    []string
	hub    *gitHub
}

const recipeModule = `variable "name" {}
variable "size" {}

resource "terraform_data" "this" {
  input = "${var.name}/${var.size}"

  lifecycle {
    precondition {
      condition     = !fileexists("STATES/broken-${var.name}")
      error_message = "The cloud is down."
    }
  }
}
`

const recipeRegistry = `version: 1
entries:
  - id: store
    module_path: store
    output_file: stores.tf
    cardinality: collection
    yaml_list: stores
    holds_data: true
    vars: {name: "item:name", size: "item:size|default:1"}
files:
  - name: backend.tf
    template: |
      terraform {
        backend "local" {
          path = "STATES/${env:APP_ENVIRONMENT|default:base}/${yaml:name}.tfstate"
        }
      }
`

// newForge has the apps shop and blog on main, generated.
func newForge(t *testing.T) *forge {
	t.Helper()
	f := &forge{t: t, origin: t.TempDir(), dev: t.TempDir(), states: t.TempDir()}
	// A step's shell gets OpenTofu's sealed environment.
	tofu, bin := tofutest.Tofu(t).Command(""), t.TempDir()
	for _, program := range []string{tofu.Path, tofutest.Tool(t, "tfexpand"), tofutest.Tool(t, "git"), tofutest.Tool(t, "jq"), tofutest.Tool(t, "bash"), tofutest.Tool(t, "curl")} {
		if err := os.Symlink(program, filepath.Join(bin, filepath.Base(program))); err != nil {
			t.Fatal(err)
		}
	}
	f.env = slices.Concat(tofu.Env, gitSettings, []string{"PATH=" + bin + ":/usr/bin:/bin", "ORIGIN=file://" + f.origin, quickExit})
	f.hub = newGitHub(t, filepath.Dir(f.origin))
	place := strings.NewReplacer("STATES", f.states)
	tofutest.WriteFiles(t, f.dev, map[string]string{
		".platform/store/main.tf": place.Replace(recipeModule),
		".platform/registry.yaml": place.Replace(recipeRegistry),
		"shop/app.yaml":           "name: shop\nstores:\n  - {name: orders, size: 1}\n  - {name: exports}\n",
		"blog/app.yaml":           "name: blog\nstores:\n  - {name: posts, size: 1}\n",
	})
	f.must(f.origin, "git init -q --bare -b main")
	f.do(`git init -q -b main; git remote add origin "$ORIGIN"; tfexpand -r; git add -A; git commit -qm Start; git push -qu origin main`)
	return f
}

// try returns all that a script prints, and its exit code.
func (f *forge) try(dir, script string, env ...string) (string, int) {
	f.t.Helper()
	shell := exec.CommandContext(f.t.Context(), tofutest.Tool(f.t, "bash"), "-e", "-c", script)
	shell.Dir, shell.Env = dir, slices.Concat(f.env, env)
	output, err := shell.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(output), exit.ExitCode()
	} else if err != nil {
		f.t.Fatal(err)
	}
	return string(output), 0
}

func (f *forge) must(dir, script string, env ...string) string {
	f.t.Helper()
	output, code := f.try(dir, script, env...)
	if code != 0 {
		f.t.Fatalf("%s\nexited with %d:\n%s", script, code, output)
	}
	return strings.TrimSpace(output)
}

// do runs a script in the developer's clone.
func (f *forge) do(script string) string {
	f.t.Helper()
	return f.must(f.dev, script)
}

// land commits what a script changes to main.
func (f *forge) land(script string) {
	f.t.Helper()
	f.do("git switch -q main; git pull -q --ff-only\n" + script + "\ngit add -A; git commit -qm Change; git push -q")
}

// propose commits what a script changes to the branch topic, which starts at main.
func (f *forge) propose(script string) {
	f.t.Helper()
	f.do("git switch -qC topic main\n" + script + "\ngit add -A; git commit -qm Propose; git push -qf origin topic")
}

// merge puts at ref a commit that merges topic into main, as a forge does to test a pull request.
func (f *forge) merge(ref string) (commit string) {
	f.t.Helper()
	return f.do("git switch -q --detach main; git merge -q --no-ff --no-edit topic; git push -qf origin HEAD:" + ref + "; git rev-parse HEAD")
}

// fetch fills a new repository. The depth 0 is the whole history.
func (f *forge) fetch(dir, depth string, refspecs ...string) {
	f.t.Helper()
	if depth != "0" {
		refspecs = append(refspecs, "--depth="+depth)
	}
	f.must(dir, `git init -q -b unborn; git remote add origin "$ORIGIN"; git fetch -q --no-tags origin '`+strings.Join(refspecs, "' '")+"'")
}

// applied returns the inputs of the stores in the state of "APP" or "ENVIRONMENT/APP", as in "exports/1 orders/1".
func (f *forge) applied(name string) string {
	f.t.Helper()
	if !strings.Contains(name, "/") {
		name = "base/" + name
	}
	return f.must(f.states, `[ ! -e "$STATE" ] || jq -r '[.resources[].instances[].attributes.input.value] | sort | join(" ")' "$STATE"`, "STATE="+name+".tfstate")
}

func (f *forge) wantApplied(want map[string]string) {
	f.t.Helper()
	for name, stores := range want {
		if got := f.applied(name); got != stores {
			f.t.Fatalf("the state of %s has %q, want %q", name, got, stores)
		}
	}
}
