package fetch

import (
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// testRepository is a repository on disk.
type testRepository struct {
	*testing.T
	dir, source string
}

func newRepository(t *testing.T, dir string, files map[string]string) testRepository {
	r := testRepository{t, dir, "git::file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}
	tofutest.WriteFiles(t, dir, files)
	r.git("init", "--quiet", "--initial-branch=trunk")
	r.commit(nil)
	return r
}

func (r testRepository) git(args ...string) string {
	r.Helper()
	out, err := exec.CommandContext(r.Context(), tofutest.Tool(r, "git"), append([]string{"-C", r.dir}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r testRepository) commit(files map[string]string) {
	tofutest.WriteFiles(r, r.dir, files)
	r.git("add", "--all")
	r.git("commit", "--quiet", "--message", "Change")
}

func TestGitRefs(t *testing.T) {
	p := newProject(t, nil)
	r := newRepository(t, t.TempDir(), map[string]string{"a": "1"})
	first := r.git("rev-parse", "HEAD")
	r.git("tag", "--annotate", "--message", "Release", "v1")
	r.commit(map[string]string{"a": "2"})
	for ref, want := range map[string]string{"": "2", "?ref=trunk": "2", "?ref=tags/v1&depth=1": "1", "?ref=" + first: "1", "?ref=" + first[:8]: "1"} {
		p.get(r.source+ref, "", "a", want)
	}
	p.refuse(r.source+"?ref=v9", "", `no branch, tag or commit "v9"`)
	p.refuse(r.source+"/absent", "", "git says")

	if p.get(r.source+"?ref=v1", "", "a", "1"); !strings.Contains(p.lock(), first) {
		t.Errorf("the lock lacks the commit:\n%s", p.lock())
	}
	// The tag moves, and the server is one that gives no commit by its id.
	r.git("tag", "--force", "v1")
	r.git("config", "--global", "protocol.version", "0")
	p.deleteCache()
	p.get(r.source+"?ref=v1", "", "a", "1")
	p.upgrade = true
	p.get(r.source+"?ref=v1", "", "a", "2")
}

func TestGitSettingsChangeNoByte(t *testing.T) {
	p := newProject(t, nil)
	r := newRepository(t, t.TempDir(), map[string]string{"a": "$Id$\n$Format:%H$\n", "b": "", "run": ""})
	r.commit(map[string]string{".gitattributes": "a text eol=crlf ident export-subst\nb export-ignore\n"})
	r.git("update-index", "--chmod=+x", "run")
	r.git("update-index", "--add", "--cacheinfo", "120000,"+r.git("hash-object", "-w", writeTemp(t, "a"))+",link")
	r.git("commit", "--quiet", "--message", "Change")
	plain := p.get(r.source, "", "link", "$Id$\n$Format:%H$\n")
	if info, err := fs.Stat(plain.Files, "run"); err != nil || info.Mode()&0o100 == 0 && runtime.GOOS != "windows" || len(plain.Files.Names) != 5 {
		t.Errorf("got %v, with run as %v: %v", plain.Files.Names, info, err)
	}
	for name, value := range map[string]string{
		"core.autocrlf": "true", "core.symlinks": "false", "core.attributesFile": writeTemp(t, "* text eol=crlf\n"), "safe.bareRepository": "explicit",
	} {
		r.git("config", "--global", name, value)
	}
	// A hook has these.
	t.Setenv("GIT_DIR", filepath.Join(p.dir, "absent"))
	t.Setenv("GIT_OBJECT_DIRECTORY", filepath.Join(p.dir, "absent"))
	p.deleteCache()
	p.get(r.source, "", "b", "")
}

func writeTemp(t *testing.T, text string) string {
	dir := t.TempDir()
	tofutest.WriteFiles(t, dir, map[string]string{"file": text})
	return filepath.Join(dir, "file")
}

func TestGitLinkThatLeadsOutside(t *testing.T) {
	p := newProject(t, nil)
	r := newRepository(t, t.TempDir(), map[string]string{"a": ""})
	if err := os.Symlink("../../tfexpand.lock", filepath.Join(r.dir, "link")); err != nil {
		t.Fatal(err)
	}
	r.commit(nil)
	p.refuse(r.source, "", `the link "link" leads out of the package`)
}

func TestGitSubmodules(t *testing.T) {
	p, dir := newProject(t, nil), t.TempDir()
	inner := newRepository(t, filepath.Join(dir, "inner"), map[string]string{"a": "1"})
	outer := newRepository(t, filepath.Join(dir, "outer"), map[string]string{"b": ""})
	outer.git("-c", "protocol.file.allow=always", "submodule", "add", "../inner", "lib/inner")
	outer.commit(nil)
	inner.commit(map[string]string{"a": "2"})
	p.refuse(outer.source, "", "transport 'file' not allowed")
	outer.git("config", "--global", "protocol.file.allow", "always")
	p.get(outer.source+"//lib/inner", "", "a", "1")
}

func TestGitLFSGivesAWarning(t *testing.T) {
	p := newProject(t, nil)
	r := newRepository(t, t.TempDir(), map[string]string{"code.zip": lfsPointer + "example.com/spec/v1\n"})
	if pkg, diags := p.try(r.source, ""); pkg == nil || !strings.Contains(diags.Error(), `files such as "code.zip"`) {
		t.Errorf("got %v", diags)
	}
}

func TestGitCredentials(t *testing.T) {
	s := newServer(t)
	p := newProject(t, s)
	r := newRepository(t, t.TempDir(), map[string]string{"a": "1"})
	r.git("update-server-info")
	r.git("config", "--global", "http.sslVerify", "false")
	s.HandleFunc("/a.git/", func(w http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != "me" || password != secret {
			w.Header().Set("WWW-Authenticate", `Basic realm="a"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.StripPrefix("/a.git", http.FileServer(http.Dir(filepath.Join(r.dir, ".git")))).ServeHTTP(w, request)
	})
	p.refuse("git::https://"+secret+"@"+s.host+"/a.git", "", "git says")
	p.refuse("git::https://you:"+secret+"@"+s.host+"/a.git", "", "git says")
	p.get("git::https://me:"+secret+"@"+s.host+"/a.git", "", "a", "1")
}
