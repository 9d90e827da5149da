package find_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func TestFindApps(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{
		"b/app.yaml", "b/terraform/modules/m/app.yaml", "b/jobs/app.yaml", "a/app.yaml", "a/app.yml",
		"terraform/app.yaml", ".git/app.yaml", "c/node_modules/x/app.yaml", "d/app.yaml/notes",
	} {
		tofutest.WriteFiles(t, ".", map[string]string{name: ""})
	}
	got, diags := (&find.Search{Projects: &find.Projects{}, File: "app.yaml", Out: "terraform", Recursive: true}).Apps(t.Context())
	if want := []string{"a/app.yaml", "b/app.yaml", "b/jobs/app.yaml", "terraform/app.yaml"}; len(diags) > 0 || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, diags, want)
	}
}

func TestWhichPlatformServes(t *testing.T) {
	t.Chdir(t.TempDir())
	tofutest.WriteFiles(t, ".", map[string]string{"team/.platform/registry.yaml": "", "team/shop/app.yaml": ""})
	for _, c := range []struct {
		dir         string
		named, want find.Platform
	}{
		{dir: "."},
		{dir: "team/shop", want: find.Platform{Root: filepath.Join("team", ".platform")}},
		{dir: "team/shop", named: find.Platform{Root: "other"}, want: find.Platform{Root: "other"}},
		{dir: ".", named: find.Platform{Registry: "other/r.yaml"}, want: find.Platform{Root: "other", Registry: "other/r.yaml"}},
	} {
		if got := (find.Project{}).PlatformFor(c.dir, "app.yaml", nil, c.named); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestWrongPlatformRootIsNoFallBack(t *testing.T) {
	t.Chdir(t.TempDir())
	_, diags := find.Project{}.PlatformFor(".", "app.yaml", nil, find.Platform{Root: "missing"}).Load()
	tofutest.WantSaid(t, diags, "No platform root")
	if err := os.Mkdir(".platform", 0o777); err != nil {
		t.Fatal(err)
	}
	_, diags = find.Project{}.PlatformFor(".", "app.yaml", nil, find.Platform{}).Load()
	tofutest.WantSaid(t, diags, "No registry")
}

func TestNoLinkLeadsOutOfThePlatformRoot(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	tofutest.WriteFiles(t, root, map[string]string{"registry.yaml": "version: 1\nentries: [{id: a, module_path: a, output_file: a.tf}]\n"})
	tofutest.WriteFiles(t, outside, map[string]string{"main.tf": ""})
	if err := os.Symlink(outside, filepath.Join(root, "a")); err != nil {
		t.Skip(err)
	}
	if _, diags := (find.Platform{Root: root}).Load(); !diags.HasErrors() {
		t.Error("a link leads out of the platform root")
	}
}
