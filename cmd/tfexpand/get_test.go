package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// vault calls a remote module by a range, inlined and as a call that stays. Both read files when Terraform runs.
const vault = `
variable "name" { type = string }
module "label" {
  source  = "HOST/acme/label/any//label"
  version = "~> 1.0"
  name    = var.name
}
resource "terraform_data" "count" {}
module "late" {
  source  = "HOST/acme/label/any//label"
  version = "~> 1.0"
  count   = length(tolist([terraform_data.count.id])) + (plantimestamp() == "" ? 1 : 0)
  name    = "late"
}
resource "terraform_data" "this" {
  input            = [module.label.id, module.late[0].id, file("${path.module}/${terraform_data.count.id == "" ? "a" : "b"}.txt")]
  triggers_replace = "zone-a"
}
`

const label = `
variable "name" { type = string }
resource "terraform_data" "late" {}
output "id" { value = "${var.name}-${file("${path.module}/../shared/${terraform_data.late.id == "" ? "a" : "b"}.txt")}" }
`

// published is a module registry on loopback, and a project that uses it.
type published struct {
	*testing.T
	server      *httptest.Server
	dir, ca     string
	newest      atomic.Value
	whenStalled atomic.Pointer[func()]
}

func publish(t *testing.T) *published {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes a certificate from SSL_CERT_FILE")
	}
	p := &published{T: t, dir: t.TempDir(), ca: filepath.Join(t.TempDir(), "ca.pem")}
	p.newest.Store("1.0.0")
	p.server = httptest.NewTLSServer(http.HandlerFunc(p.serve))
	t.Cleanup(p.server.Close)
	tofutest.WriteFiles(t, filepath.Dir(p.ca), map[string]string{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw}))})
	tofutest.WriteFiles(t, p.dir, map[string]string{
		"app.yaml":                "name: a\n",
		".platform/registry.yaml": "version: 1\nentries:\n  - {id: first, module_path: first, output_file: first.tf}\n",
		".platform/first/main.tf": "",
	})
	return p
}

func (p *published) serve(w http.ResponseWriter, r *http.Request) {
	switch steps := strings.Split(r.URL.Path, "/"); path.Base(r.URL.Path) {
	case "terraform.json":
		fmt.Fprint(w, `{"modules.v1": "/"}`)
	case "versions":
		fmt.Fprintf(w, `{"modules": [{"versions": [{"version": "1.0.0"}, {"version": %q}]}]}`, p.newest.Load())
	case "download":
		fmt.Fprint(w, `{"location": "./files.tar"}`)
	default:
		archive := packageOf(r.Host, steps[2], steps[4])
		if stalled := p.whenStalled.Load(); stalled != nil && steps[2] == "label" {
			_, _ = w.Write(archive[:700])
			w.(http.Flusher).Flush()
			(*stalled)()
			<-r.Context().Done()
			return
		}
		_, _ = w.Write(archive)
	}
}

func packageOf(host, name, version string) []byte {
	files := map[string]string{"label/main.tf": label, "shared/b.txt": version}
	if name == "vault" {
		change := map[string][]string{"2.0.0": {`"this"`, `"other"`}, "3.0.0": {"zone-a", "zone-b"}}[version]
		files = map[string]string{"main.tf": strings.NewReplacer(append(change, "HOST", host)...).Replace(vault), "b.txt": "own"}
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for name, text := range files {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644})
		_, _ = w.Write([]byte(text))
	}
	_ = w.Close()
	return archive.Bytes()
}

func (p *published) command(args ...string) *exec.Cmd {
	cmd := command(p.T, p.dir, args...)
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+p.ca)
	return cmd
}

// run wants a command to exit with a code, and to print a text.
func (p *published) run(code int, want string, args ...string) {
	p.Helper()
	cmd := p.command(args...)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), want) {
		p.Fatalf("tfexpand %v: want exit %d and %q, got %s:\n%s", args, code, want, cmd.ProcessState, out)
	}
}

func (p *published) vault() string { return p.server.Listener.Addr().String() + "/acme/vault/any" }

func (p *published) editRegistry(old, with string) {
	const name = ".platform/registry.yaml"
	tofutest.WriteFiles(p, p.dir, map[string]string{name: strings.Replace(tofutest.ReadFiles(p, p.dir)[name], old, with, 1)})
}

func TestPinnedModulesApplyWithoutTheCache(t *testing.T) {
	for _, style := range []string{"flat", "modules"} {
		t.Run(style, func(t *testing.T) {
			t.Parallel()
			p, tofu := publish(t), tofutest.Tofu(t)
			p.run(0, "The cache has 2 sources", "get", p.vault(), "--version", "1.0.0")
			p.run(0, `Added the entry "vault"`, "registry", "add", p.vault(), "--version", "1.0.0")
			p.editRegistry("output_file: vault.tf", "output_file: vault.tf\n    holds_data: true")
			tofutest.WriteFiles(t, p.dir, map[string]string{"app.yaml": "name: a\nvault: {enabled: true, name: shop}\n"})
			p.newest.Store("1.1.0")
			p.run(0, "as tfexpand.lock pins", "get")
			p.run(0, "", "generate", "--style", style)

			// OpenTofu does not trust the registry's certificate, and so can download nothing.
			out := filepath.Join(p.dir, "terraform")
			if err := os.RemoveAll(filepath.Join(p.dir, source.CacheFolder)); err != nil {
				t.Fatal(err)
			}
			tofu.Init(out)
			tofu.Apply(out)
			if state := strings.Join(strings.Fields(tofu.Run(out, "show")), " "); !strings.Contains(state, `"shop-1.0.0", "late-1.0.0", "own"`) {
				t.Errorf("the state is %s", state)
			}

			// A version that drops the resource is refused here, and one that replaces it by Terraform.
			p.newest.Store("2.0.0")
			p.editRegistry("version: 1.0.0", "version: 2.0.0")
			p.run(1, "tfexpand get", "generate")
			p.run(0, "has changed", "get")
			p.run(1, "--allow-destroy", "generate")
			p.newest.Store("3.0.0")
			p.editRegistry("version: 2.0.0", "version: 3.0.0")
			p.run(0, "has changed", "get")
			p.run(0, "", "generate")
			tofu.Init(out)
			if plan, err := tofu.Try(out, "plan"); err == nil || !strings.Contains(plan, "prevent_destroy") {
				t.Errorf("the plan is %s", plan)
			}
		})
	}
}

func TestKilledGetLeavesEachPackageWholeOrAbsent(t *testing.T) {
	t.Parallel()
	p := publish(t)
	p.editRegistry("module_path: first", "source: "+p.vault()+", vars: {name: 'yaml:name'}")
	stalled := make(chan struct{})
	p.whenStalled.Store(new(func() { close(stalled) }))
	get := p.command("get")
	if err := get.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan error)
	go func() { exited <- get.Wait() }()
	select {
	case <-stalled:
		_ = get.Process.Kill()
		<-exited
	case err := <-exited:
		t.Fatalf("get ended early: %v", err)
	}
	inCache := func() (names []string) {
		names, _ = filepath.Glob(filepath.Join(p.dir, source.CacheFolder, "[^.]*", "*"))
		return lists.Map(names, filepath.Base)
	}
	if got := fmt.Sprint(inCache()); got != "[b.txt main.tf]" {
		t.Errorf("the cache has %s", got)
	}
	p.run(1, "tfexpand.lock has no pin", "plan")

	p.whenStalled.Store(nil)
	p.run(0, "The cache has 2 sources", "get")
	p.run(0, "", "plan")
	if _, err := os.Stat(filepath.Join(p.dir, source.CacheFolder, ".partial")); !os.IsNotExist(err) {
		t.Errorf("the killed run's files are still there: %v", err)
	}
}
