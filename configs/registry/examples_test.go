package registry_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/configs/registry"
)

func loadFS(t testing.TB, fsys fs.FS) *registry.Registry {
	t.Helper()
	src, err := fs.ReadFile(fsys, "registry.yaml")
	if err != nil {
		t.Fatal(err)
	}
	r, diags := registry.Load(configs.NewLoader(fsys, nil), "registry.yaml", src)
	if len(diags) > 0 {
		t.Fatal(diags.Errs(), diags)
	}
	return r
}

// eachExample calls test with the text of every example and its platform.
func eachExample(t *testing.T, test func(t *testing.T, r *registry.Registry, src []byte)) {
	files, _ := filepath.Glob("../../docs/examples/*/app.yaml")
	if len(files) == 0 {
		t.Fatal("no examples")
	}
	embedded := loadFS(t, platform.FS())
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			r, own := embedded, filepath.Join(filepath.Dir(file), ".platform")
			if _, err := os.Stat(own); err == nil {
				r = loadFS(t, os.DirFS(own))
			}
			src, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			test(t, r, src)
		})
	}
}

func TestExamplesAreValid(t *testing.T) {
	eachExample(t, func(t *testing.T, r *registry.Registry, src []byte) {
		app, diags := registry.ParseApp("app.yaml", src)
		if len(diags) > 0 {
			t.Fatal(diags)
		}
		for _, environment := range append(app.Environments(), "") {
			if _, diags := r.Inputs(app, registry.Settings{Environment: environment}); len(diags) > 0 {
				t.Errorf("environment %q: %v", environment, diags)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		loadFS(b, platform.FS())
	}
}

func BenchmarkInputs(b *testing.B) {
	r, src := loadFS(b, platform.FS()), "name: a\nteam: b\nresources:\n  buckets:\n"
	for i := range 1000 {
		src += fmt.Sprintf("    - name: b%d\n      env: B%[1]d\n      expire_days: 7\n", i)
	}
	for b.Loop() {
		mustCheck(b, r, src, registry.Settings{})
	}
}
