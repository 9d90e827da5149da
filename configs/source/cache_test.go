package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

var someFiles = map[string]string{
	"top-1a2b/main.tf": "a\r\n", "top-1a2b/lib/net/main.tf": "b\n", "other/x": "",
	"top-1a2b/net": LinkMark + "lib/net", "top-1a2b/lib/net/up.tf": LinkMark + "../../main.tf", "loop": LinkMark + "loop",
}

// The figure is "sha256sum" of the sorted output of "sha256sum" for the files, so every system must arrive at it.
const hashOfSomeFiles = "h1:Dm2lbZAqJJAu/86l/JPw/fMoQxsaqCkGyKPk40Hm6QY="

// cached returns a folder whose lock and cache have someFiles, and the package's own folder.
func cached(t *testing.T) (dir, pkg string) {
	t.Helper()
	pin := Pin{Key: Key{Source: "https://example.com/a.zip"}, Subdir: ".", Hash: hashOfSomeFiles}
	dir = t.TempDir()
	tofutest.WriteFiles(t, pin.Path(dir), someFiles)
	tofutest.WriteFiles(t, dir, map[string]string{LockFile: string(Lock{pin.Key: pin}.Encode())})
	return dir, pin.Path(dir)
}

func open(c *Cache, text string) (*Package, hcl.Diagnostics) {
	a, _ := ParseAddress(text)
	return c.Open(a, hcl.Range{})
}

func TestCacheHasLinksAsLinks(t *testing.T) {
	dir, _ := cached(t)
	pkg, diags := open(NewCache(dir), "https://example.com/a.zip//top-*")
	if diags != nil || pkg.Dir != "top-1a2b" {
		t.Fatal(pkg, diags)
	}
	text, _ := fs.ReadFile(pkg.Files, "top-1a2b/net/up.tf")
	target, _ := fs.ReadLink(pkg.Files, "top-1a2b/net")
	entries, _ := fs.ReadDir(pkg.Files, "top-1a2b/net")
	if _, err := fs.Stat(pkg.Files, "loop"); !os.IsNotExist(err) || string(text) != "a\r\n" || target != "lib/net" ||
		len(entries) != 2 || !entries[0].Type().IsRegular() || entries[1].Type() != fs.ModeSymlink {
		t.Errorf("got %q, %q, %v and %v", text, target, entries, err)
	}
}

func TestCacheRefusesWhatIsNotPinned(t *testing.T) {
	const differs = `pins for https://example.com/a.zip, but`
	for name, test := range map[string]struct {
		change       func(pkg string) error
		source, want string
	}{
		"edited":  {func(pkg string) error { return os.WriteFile(filepath.Join(pkg, "other", "x"), []byte("x"), 0o666) }, "a.zip", differs},
		"added":   {func(pkg string) error { return os.WriteFile(filepath.Join(pkg, "override.tf"), nil, 0o666) }, "a.zip", differs},
		"removed": {func(pkg string) error { return os.Remove(filepath.Join(pkg, "other", "x")) }, "a.zip", differs},
		"linked":  {func(pkg string) error { return os.Symlink("other", filepath.Join(pkg, "more")) }, "a.zip", differs},
		"absent":  {os.RemoveAll, "a.zip", `Run "tfexpand get"`},
		"no pin":  {nil, "b.zip", `Run "tfexpand get"`},
		"typo":    {nil, "a.zip//othr", `Did you mean "other"`},
		"several": {nil, "a.zip//*", "more than one folder"},
	} {
		dir, pkg := cached(t)
		if test.change != nil {
			if err := test.change(pkg); err != nil {
				t.Fatal(err)
			}
		}
		if got, diags := open(NewCache(dir), "https://example.com/"+test.source); got != nil || !strings.Contains(diags.Error(), test.want) {
			t.Errorf("%s: %v", name, diags)
		}
	}
}

func TestCacheChecksAPackageOnce(t *testing.T) {
	dir, _ := cached(t)
	c := NewCache(dir)
	first, _ := open(c, "https://example.com/a.zip")
	if second, _ := open(c, "https://example.com/a.zip//other"); first.Files != second.Files {
		t.Error("the package was read twice")
	}
}
