package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// secret is the token, the password and the signature of these tests.
const secret = "hunter2"

// server is an HTTPS server on loopback.
type server struct {
	*httptest.Server
	*http.ServeMux
	host string

	lock sync.Mutex
	// seen has each request's path, followed by its credentials.
	seen []string
}

func newServer(t *testing.T) *server {
	s := &server{ServeMux: http.NewServeMux()}
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		s.seen = append(s.seen, strings.TrimSpace(r.URL.Path+" "+r.Header.Get("Authorization")+r.Referer()))
		s.lock.Unlock()
		s.ServeHTTP(w, r)
	}))
	s.host = s.Listener.Addr().String()
	t.Cleanup(s.Close)
	return s
}

func (s *server) serve(path string, body []byte) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	})
}

// requests returns what has been seen since the last call.
func (s *server) requests() (seen []string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	seen, s.seen = s.seen, nil
	return seen
}

// entry is a member of an archive. Its content is a link's target.
type entry struct {
	name, content string
	kind          byte
}

func tarGzip(entries ...entry) []byte {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	w := tar.NewWriter(zipped)
	for _, e := range entries {
		if e.kind != 0 {
			_ = w.WriteHeader(&tar.Header{Name: e.name, Typeflag: e.kind, Linkname: e.content, Mode: 0o755})
			continue
		}
		_ = w.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.content)), Mode: 0o644})
		_, _ = io.WriteString(w, e.content)
	}
	_, _ = w.Close(), zipped.Close()
	return data.Bytes()
}

func zipOf(entries ...entry) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		if header.SetMode(0o644); e.kind == tar.TypeSymlink {
			header.SetMode(fs.ModeSymlink)
		}
		file, _ := w.CreateHeader(header)
		_, _ = io.WriteString(file, e.content)
	}
	_ = w.Close()
	return data.Bytes()
}

// project is a folder in which get runs.
type project struct {
	*testing.T
	dir     string
	ctx     context.Context
	upgrade bool
	// trusted is a server with the certificate that all of them have, or nil.
	trusted     *server
	idleTimeout time.Duration
}

// newProject keeps the test from the user's tokens and git settings.
func newProject(t *testing.T, trusted *server) *project {
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "APPDATA": home, "XDG_CONFIG_HOME": home, "TF_CLI_CONFIG_FILE": "", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": filepath.Join(home, "gitconfig"),
		"GIT_TERMINAL_PROMPT": "0", "GIT_AUTHOR_NAME": "a", "GIT_AUTHOR_EMAIL": "a@example.com", "GIT_COMMITTER_NAME": "a", "GIT_COMMITTER_EMAIL": "a@example.com",
	} {
		t.Setenv(name, value)
	}
	return &project{T: t, dir: t.TempDir(), ctx: t.Context(), trusted: trusted, idleTimeout: time.Minute}
}

// try gets one source as a whole project's.
func (p *project) try(text, version string) (*source.Package, hcl.Diagnostics) {
	g := New(p.ctx, Options{Dir: p.dir, Upgrade: p.upgrade, Status: func(string) {}})
	defer g.Close()
	if g.web.idleTimeout, g.web.client.RetryWaitMax = p.idleTimeout, time.Millisecond; p.trusted != nil {
		g.web.client.HTTPClient.Transport.(*http.Transport).TLSClientConfig = p.trusted.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	}
	a, diags := source.Parse(text, version, hcl.Range{})
	if diags.HasErrors() {
		return nil, diags
	}
	if _, diags = g.Open(a, hcl.Range{}); diags.HasErrors() {
		return nil, diags
	}
	if _, more := g.Finish(true); more.HasErrors() {
		return nil, more
	}
	// As any later run would.
	pkg, more := source.NewCache(p.dir).Open(a, hcl.Range{})
	return pkg, append(diags, more...)
}

// get wants a source to have a file with that content.
func (p *project) get(text, version, file, want string) *source.Package {
	p.Helper()
	pkg, diags := p.try(text, version)
	if diags != nil {
		p.Fatal(diags)
	}
	if got, err := fs.ReadFile(pkg.Files, filepath.ToSlash(filepath.Join(pkg.Dir, file))); string(got) != want || err != nil {
		p.Errorf("%s of %s is %q, want %q: %v", file, text, got, want, err)
	}
	if all := fmt.Sprint(tofutest.ReadFiles(p, p.dir)); strings.Contains(all, secret) {
		p.Errorf("a credential was written: %s", all)
	}
	return pkg
}

// refuse wants an error, with the lock and the packages as they were.
func (p *project) refuse(text, version, want string) {
	p.Helper()
	before := p.state()
	if _, diags := p.try(text, version); !diags.HasErrors() || !strings.Contains(diags.Error(), want) || strings.Contains(diags.Error(), secret) {
		p.Errorf("%s: want %q, got %v", text, want, diags)
	}
	if after := p.state(); after != before {
		p.Errorf("%s has changed the project from %s to %s", text, before, after)
	}
}

func (p *project) state() string {
	files := tofutest.ReadFiles(p, p.dir)
	delete(files, source.CacheFolder+"/.gitignore")
	delete(files, source.CacheFolder+"/.turn")
	return fmt.Sprint(files)
}

func (p *project) lock() string { return tofutest.ReadFiles(p, p.dir)[source.LockFile] }

func (p *project) deleteCache() {
	if err := os.RemoveAll(filepath.Join(p.dir, source.CacheFolder)); err != nil {
		p.Fatal(err)
	}
}
