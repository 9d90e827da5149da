package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"text/template"
	"unicode/utf8"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

const (
	toolRepository = "your-org/tfexpand"
	appsRepository = "your-org/apps"
	jobToken       = "dummy-job-token"
	botLogin       = "github-actions[bot]"
	linuxArchive   = "tfexpand_0.2.0_linux_amd64.tar.gz"
)

// gitHub imitates, on loopback, a server with one release of tfexpand and one pull request. Both are private.
type gitHub struct {
	*httptest.Server
	t *testing.T
	// storage is where a download is sent. It refuses the job's token.
	storage *httptest.Server

	mu       sync.Mutex
	assets   map[string][]byte
	head     string
	comments []issueComment
	lastID   int
	// refusal, unless zero, is the status of each change to a comment.
	refusal int
}

type issueComment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// newGitHub also serves the git repositories in a folder.
func newGitHub(t *testing.T, repositories string) *gitHub {
	t.Helper()
	g, mux := &gitHub{t: t, assets: releaseAssets(t)}, http.NewServeMux()
	g.serveRelease(mux)
	g.servePullRequest(mux)
	mux.Handle("/git/", &cgi.Handler{
		Path: tofutest.Tool(t, "git"), Args: []string{"http-backend"}, Root: "/git",
		Env: []string{"GIT_PROJECT_ROOT=" + repositories, "GIT_HTTP_EXPORT_ALL=1"},
	})
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != jobToken && r.Header.Get("Authorization") != "Bearer "+jobToken {
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, `{"message": "Who are you?"}`, http.StatusUnauthorized)
			return
		}
		g.change(func() { mux.ServeHTTP(w, r) })
	}))
	g.storage = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token was sent to the storage")
		}
		g.change(func() { _, _ = w.Write(g.assets[r.URL.Path[1:]]) })
	}))
	t.Cleanup(g.Close)
	t.Cleanup(g.storage.Close)
	return g
}

// change runs between two requests.
func (g *gitHub) change(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

func (g *gitHub) reply(w io.Writer, value any) {
	if err := json.NewEncoder(w).Encode(value); err != nil {
		g.t.Error(err)
	}
}

func (g *gitHub) serveRelease(mux *http.ServeMux) {
	const releases = "GET /repos/" + toolRepository + "/releases/"
	names := slices.Sorted(maps.Keys(g.assets))
	mux.HandleFunc(releases+"tags/v0.2.0", func(w http.ResponseWriter, _ *http.Request) {
		var assets []map[string]any
		for id, name := range names {
			assets = append(assets, map[string]any{"id": id, "name": name})
		}
		g.reply(w, map[string]any{"assets": assets})
	})
	for id, name := range names {
		mux.HandleFunc(releases+"assets/"+strconv.Itoa(id), func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Accept") == "application/octet-stream" {
				http.Redirect(w, r, g.storage.URL+"/"+name, http.StatusFound)
			}
		})
	}
}

func (g *gitHub) servePullRequest(mux *http.ServeMux) {
	const apps = " /repos/" + appsRepository
	mux.HandleFunc("POST /graphql", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data": {"viewer": {"login": %q}}}`, botLogin)
	})
	mux.HandleFunc("GET"+apps+"/pulls/1", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"state": "open", "head": {"sha": %q}}`, g.head)
	})
	mux.HandleFunc("GET"+apps+"/issues/1/comments", func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		page, _ := strconv.Atoi(r.FormValue("page"))
		rest := g.comments[min(size*(page-1), len(g.comments)):]
		g.reply(w, append([]issueComment{}, rest[:min(size, 100, len(rest))]...))
	})
	write := func(w http.ResponseWriter, r *http.Request) {
		var sent issueComment
		err := json.NewDecoder(r.Body).Decode(&sent)
		at := slices.IndexFunc(g.comments, func(c issueComment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
		switch {
		case g.refusal != 0:
			http.Error(w, `{"message": "Not\n::error::today"}`, g.refusal)
		case r.Method != http.MethodPost && at < 0:
			http.NotFound(w, r)
		case r.Method == http.MethodDelete:
			g.comments = slices.Delete(g.comments, at, at+1)
		case err != nil || sent.Body == "" || utf8.RuneCountInString(sent.Body) > 65536:
			w.WriteHeader(http.StatusUnprocessableEntity)
		case r.Method == http.MethodPatch:
			// A token that may write can edit anyone's comment.
			g.comments[at].Body = sent.Body
		default:
			g.add(botLogin, sent.Body)
		}
	}
	mux.HandleFunc("POST"+apps+"/issues/1/comments", write)
	mux.HandleFunc("PATCH"+apps+"/issues/comments/{id}", write)
	mux.HandleFunc("DELETE"+apps+"/issues/comments/{id}", write)
}

func (g *gitHub) add(login, body string) {
	g.lastID++
	comment := issueComment{ID: g.lastID, Body: body}
	comment.User.Login = login
	g.comments = append(g.comments, comment)
}

// wantComments has a pattern for each comment, which it matches as "LOGIN: BODY".
func (g *gitHub) wantComments(patterns ...string) {
	g.t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.comments) != len(patterns) {
		g.t.Fatalf("there are %d comments, want %d: %v", len(g.comments), len(patterns), g.comments)
	}
	for i, c := range g.comments {
		wantMatch(g.t, c.User.Login+": "+c.Body, patterns[i])
	}
}

func (g *gitHub) linuxDigest() (sum string) {
	g.change(func() { sum = fmt.Sprintf("%x", sha256.Sum256(g.assets[linuxArchive])) })
	return sum
}

// releaseAssets has the names that .goreleaser.yaml gives. Each binary is a script that says which it is, and runs the one under test.
func releaseAssets(t *testing.T) map[string][]byte {
	t.Helper()
	type named struct {
		Name string `yaml:"name_template"`
	}
	config := readYAML[struct {
		Builds   []struct{ Goos, Goarch []string }
		Archives []named
		Checksum named
	}](t, ".goreleaser.yaml")
	assets, pattern := map[string][]byte{}, template.Must(template.New("").Parse(config.Archives[0].Name))
	for _, system := range config.Builds[0].Goos {
		for _, processor := range config.Builds[0].Goarch {
			var name strings.Builder
			if err := pattern.Execute(&name, map[string]string{"Version": "0.2.0", "Os": system, "Arch": processor}); err != nil {
				t.Fatal(err)
			}
			script := fmt.Sprintf("#!/bin/sh\necho 'Released for %s/%s' >&2\nexec '%s' \"$@\"\n", system, processor, tofutest.Tool(t, "tfexpand"))
			extension, data := pack(t, system, &fstest.MapFile{Data: []byte(script), Mode: 0o755})
			assets[name.String()+extension] = data
			assets[config.Checksum.Name] = fmt.Appendf(assets[config.Checksum.Name], "%x  %s\n", sha256.Sum256(data), name.String()+extension)
		}
	}
	return assets
}

func pack(t *testing.T, system string, binary *fstest.MapFile) (extension string, data []byte) {
	t.Helper()
	var packed bytes.Buffer
	var err error
	if system == "windows" {
		files := zip.NewWriter(&packed)
		extension, err = ".zip", errors.Join(files.AddFS(fstest.MapFS{"tfexpand.exe": binary}), files.Close())
	} else {
		small := gzip.NewWriter(&packed)
		files := tar.NewWriter(small)
		extension, err = ".tar.gz", errors.Join(files.AddFS(fstest.MapFS{"tfexpand": binary}), files.Close(), small.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return extension, packed.Bytes()
}
