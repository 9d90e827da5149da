package fetch

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// testRegistry needs a token, and keeps some archives on another host. Each file says what it is.
type testRegistry struct {
	*server
	store    *server
	versions atomic.Value
}

const modules = "/moved/api/acme/"

func newRegistry(t *testing.T) *testRegistry {
	r := &testRegistry{server: newServer(t), store: newServer(t)}
	r.versions.Store([]string{"1.9.0", "1.10.0", "2.0.0", "3.0.0-rc.1"})
	private := func(path string, answer http.HandlerFunc) {
		r.HandleFunc(path, func(w http.ResponseWriter, request *http.Request) {
			if request.Header.Get("Authorization") != "Bearer "+secret {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			answer(w, request)
		})
	}
	r.Handle("/.well-known/terraform.json", http.RedirectHandler("/moved/services.json", http.StatusFound))
	r.serve("/moved/services.json", []byte(`{"login.v1": {"client": "x"}, "modules.v1": "api"}`))
	private(modules+"{name}/any/versions", func(w http.ResponseWriter, request *http.Request) {
		if request.PathValue("name") == "absent" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		fmt.Fprintf(w, `{"modules": [{"versions": [{"version": "%s"}]}]}`, strings.Join(r.versions.Load().([]string), `"}, {"version": "`))
	})
	private(modules+"{name}/any/{version}/download", func(w http.ResponseWriter, request *http.Request) {
		version := request.PathValue("version")
		location := map[string]string{
			"header": r.store.URL + "/files/" + version + ".tar.gz?signature=" + secret, "body": r.store.URL + "/files/" + version + ".zip",
			"rooted": "/files/" + version + ".zip", "relative": "../../../../../../files/" + version + ".zip",
			"subdir": r.store.URL + "/files/" + version + "//top-1a2b?archive=tar.gz", "pattern": r.store.URL + "/files/" + version + "//*?archive=tar.gz",
			"indirect": r.store.URL + "/object/" + secret,
			"again":    "acme/body/any", "plain": "http://" + r.store.host + "/files/1.zip", "gone": r.store.URL + "/" + secret + "/gone.zip",
		}[request.PathValue("name")]
		if request.PathValue("name") == "body" {
			w.Header().Set(locationHeader, "/wrong.zip")
			_ = json.NewEncoder(w).Encode(map[string]string{"location": location})
			return
		}
		w.Header().Set(locationHeader, location)
		w.WriteHeader(http.StatusNoContent)
	})
	r.store.HandleFunc("/object/", func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Query().Get("terraform-get") == "1" {
			w.Header().Set(locationHeader, r.store.URL+"/files/2.0.0.zip")
		}
	})
	for _, s := range []*server{r.server, r.store} {
		s.HandleFunc("/files/{name}", func(w http.ResponseWriter, request *http.Request) {
			name := request.PathValue("name")
			version := strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), ".tar.gz")
			files := []entry{{name: "main.tf", content: "# " + version}, {name: "m/main.tf", content: "# m " + version}}
			if version == name {
				files[0].name, files[1].name = "top-1a2b/main.tf", "top-1a2b/m/main.tf"
			}
			pack := tarGzip
			if strings.HasSuffix(name, ".zip") {
				pack = zipOf
			}
			_, _ = w.Write(pack(files...))
		})
	}
	return r
}

// protocolCases have a module, a constraint, and the text of the main.tf that they lead to.
var protocolCases = [][3]string{
	{"header/any", "", "# 2.0.0"},
	{"body/any", "~> 1.0", "# 1.10.0"},
	{"body/any//m", "1.9.0", "# m 1.9.0"},
	{"body/any", "3.0.0-rc.1", "# 3.0.0-rc.1"},
	{"body/any", ">= 2", "# 2.0.0"},
	{"rooted/any", "", "# 2.0.0"},
	{"relative/any", "", "# 2.0.0"},
	{"subdir/any", "", "# 2.0.0"},
	{"subdir/any//m", "", "# m 2.0.0"},
	{"indirect/any", "", "# 2.0.0"},
}

func loggedIn(t *testing.T, r *testRegistry) *project {
	t.Setenv("TF_TOKEN_"+strings.ReplaceAll(r.host, ".", "_"), secret)
	return newProject(t, r.server)
}

func TestRegistryProtocol(t *testing.T) {
	r := newRegistry(t)
	p := loggedIn(t, r)
	for _, test := range protocolCases {
		p.get(r.host+"/acme/"+test[0], test[1], "main.tf", test[2])
	}
	// OpenTofu 1.11 does not take a pattern from a registry.
	p.get(r.host+"/acme/pattern/any//m", "", "main.tf", "# m 2.0.0")
	for _, request := range append(r.requests(), r.store.requests()...) {
		if isArchive := strings.HasPrefix(request, "/files/") || strings.HasPrefix(request, "/object/"); isArchive == strings.Contains(request, "Bearer") {
			t.Errorf("the token is misplaced in %s", request)
		}
	}
	p.refuse(r.host+"/acme/body/any", ">= 3.0.0-rc.1", "The newest release is 2.0.0")
	p.refuse(r.host+"/acme/absent/any", "", "no such module")
	p.refuse(r.host+"/acme/again/any", "", "does not say where the files are")
	p.refuse(r.host+"/acme/plain/any", "", "an https address")
	p.refuse(r.host+"/acme/gone/any", "", "404 Not Found")
	p.refuse(r.store.host+"/acme/body/any", "", "has no module registry")
}

func TestOpenTofuGetsTheSameFromThisRegistry(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes a certificate from SSL_CERT_FILE")
	}
	r, dir := newRegistry(t), t.TempDir()
	var calls string
	for i, test := range protocolCases {
		calls += strings.ReplaceAll(fmt.Sprintf("module \"m%d\" {\n source = %q\n version = %q\n}\n", i, r.host+"/acme/"+test[0], test[1]), `version = ""`, "")
	}
	tofutest.WriteFiles(t, dir, map[string]string{"main.tf": calls, "ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}))})
	tofutest.Tofu(t).WithEnv("SSL_CERT_FILE="+filepath.Join(dir, "ca.pem"), "TF_TOKEN_"+strings.ReplaceAll(r.host, ".", "_")+"="+secret).Run(dir, "get")

	files := tofutest.ReadFiles(t, dir)
	var installed struct{ Modules []struct{ Key, Dir string } }
	if err := json.Unmarshal([]byte(files[".terraform/modules/modules.json"]), &installed); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, m := range installed.Modules {
		got[m.Key] = files[m.Dir+"/main.tf"]
	}
	for i, test := range protocolCases {
		if text := got[fmt.Sprint("m", i)]; text != test[2] {
			t.Errorf("%v: OpenTofu has %q", test, text)
		}
	}
}

func TestOnlyUpgradeMovesAPin(t *testing.T) {
	r := newRegistry(t)
	p, module := loggedIn(t, r), r.host+"/acme/body/any"
	p.get(module, "~> 1.0", "main.tf", "# 1.10.0")
	r.versions.Store([]string{"1.9.0", "1.10.0", "1.11.0"})
	r.requests()
	if p.get(module, "~>1.0", "main.tf", "# 1.10.0"); r.requests() != nil {
		t.Error("get used the network although the cache was whole")
	}
	p.deleteCache()
	p.get(module, "~> 1.0", "main.tf", "# 1.10.0")
	p.upgrade = true
	p.get(module, "~> 1.0", "main.tf", "# 1.11.0")
	p.upgrade = false
	if p.get(module, "1.9.0", "main.tf", "# 1.9.0"); strings.Count(p.lock(), "source: \""+module) != 1 {
		t.Errorf("the lock is:\n%s", p.lock())
	}
}

func TestTokenFromTheCredentialsFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the files have other names")
	}
	r := newRegistry(t)
	module := r.host + "/acme/body/any"
	for name, text := range map[string]string{
		".terraform.d/credentials.tfrc.json": `{"credentials": {"other.example.com": {"token": "x"}, "HOST": {"token": "TOKEN"}}}`,
		"opentofu/credentials.tfrc.json":     `{"credentials": {"HOST": {"token": "TOKEN"}}}`,
		".terraformrc":                       "provider_installation {\n dev_overrides {\n \"a/b\" = \"c\"\n }\n}\ncredentials \"example.com\" {\n token = \"x\"\n}\ncredentials \"HOST\" {\n token = \"TOKEN\"\n}\n",
	} {
		p := newProject(t, r.server)
		p.refuse(module, "", "401 Unauthorized. Put a valid token in TF_TOKEN_127_0_0_1")
		text = strings.NewReplacer("HOST", r.host, "TOKEN", secret).Replace(text)
		tofutest.WriteFiles(t, os.Getenv("HOME"), map[string]string{name: strings.Replace(text, secret+`"`, secret, 1)})
		p.refuse(module, "", "cannot be read")
		tofutest.WriteFiles(t, os.Getenv("HOME"), map[string]string{name: text})
		p.get(module, "", "main.tf", "# 2.0.0")
	}
	t.Setenv("TF_TOKEN_my__host_Example_com", secret)
	if s, err := settingsFor("my-host.example.com"); s.token != secret {
		t.Errorf("got %q, %v", s, err)
	}
}

func TestHostBlockNamesAMirror(t *testing.T) {
	r := newRegistry(t)
	p := newProject(t, r.server)
	t.Setenv("TF_CLI_CONFIG_FILE", writeTemp(t, fmt.Sprintf("host %q {\n services = {\n \"modules.v1\" = %q\n }\n}\ncredentials %[1]q {\n token = %[3]q\n}\n",
		r.store.host, r.URL+"/moved/api/", secret)))
	p.get(r.store.host+"/acme/rooted/any", "", "main.tf", "# 2.0.0")
	if seen := r.store.requests(); seen != nil || !strings.Contains(p.lock(), r.store.host) {
		t.Errorf("the host saw %q, and the lock is:\n%s", seen, p.lock())
	}
}

func TestRedirectTakesNoCredentialAlong(t *testing.T) {
	r := newRegistry(t)
	p := loggedIn(t, r)
	r.Handle(modules+"away/any/versions", http.RedirectHandler(r.store.URL+"/versions", http.StatusFound))
	r.Handle("/a.zip", http.RedirectHandler(r.store.URL+"/files/1.zip", http.StatusFound))
	r.Handle("/b.zip", http.RedirectHandler("http://"+r.store.host+"/files/1.zip", http.StatusFound))
	p.refuse(r.host+"/acme/away/any", "", "no such module")
	p.get("https://me:"+secret+"@"+r.host+"/a.zip?signature="+secret, "", "main.tf", "# 1")
	p.refuse(r.URL+"/b.zip?signature="+secret, "", "not https")
	if seen := r.store.requests(); !slices.Equal(seen, []string{"/versions", "/files/1.zip"}) {
		t.Errorf("the other host saw %q", seen)
	}
}

func TestRetriesAreBounded(t *testing.T) {
	r := newRegistry(t)
	p := loggedIn(t, r)
	var answers chan int
	r.HandleFunc(modules+"body/any/versions", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(<-answers)
		fmt.Fprint(w, `{"modules": [{"versions": [{"version": "1.0.0"}]}]}`)
	})
	answers = make(chan int, 10)
	for _, code := range []int{500, 502, 503, 429, 400, 429, 503, 500, 200} {
		answers <- code
	}
	p.refuse(r.host+"/acme/body/any", "", "429 Too Many Requests")
	p.refuse(r.host+"/acme/body/any", "", "400 Bad Request")
	p.get(r.host+"/acme/body/any", "", "main.tf", "# 1.0.0")
}

// stall sends some bytes, if any, and then nothing until the client has gone.
func stall(start []byte, then func()) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if start != nil {
			_, _ = w.Write(start)
			w.(http.Flusher).Flush()
		}
		then()
		<-request.Context().Done()
	}
}

func TestServerThatStalls(t *testing.T) {
	r := newRegistry(t)
	p := loggedIn(t, r)
	p.idleTimeout = 300 * time.Millisecond
	r.Handle(modules+"mute/any/versions", stall(nil, func() {}))
	r.Handle(modules+"half/any/versions", stall([]byte(`{"modules": [`), func() {}))
	r.Handle("/half.zip", stall([]byte("PK"), func() {}))
	for _, text := range []string{r.host + "/acme/mute/any", r.host + "/acme/half/any", r.URL + "/half.zip"} {
		p.refuse(text, "", "was silent for 300ms")
	}
}

func TestInterruptedGetLeavesAllAsItWas(t *testing.T) {
	r := newRegistry(t)
	p := loggedIn(t, r)
	p.get(r.host+"/acme/header/any", "1.9.0", "main.tf", "# 1.9.0")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.store.Handle("/files/2.0.0.tar.gz", stall(tarGzip(entry{name: "main.tf"})[:20], interrupt))
	p.ctx = ctx
	p.refuse(r.host+"/acme/header/any", "2.0.0", "Interrupted")
}

func TestRunsAtOnceFetchOnce(t *testing.T) {
	r := newRegistry(t)
	p := loggedIn(t, r)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if _, diags := p.try(r.host+"/acme/body/any", ""); diags != nil {
				t.Error(diags)
			}
		})
	}
	runs.Wait()
	if seen := r.store.requests(); len(seen) != 1 {
		t.Errorf("the downloads are %q", seen)
	}
}
