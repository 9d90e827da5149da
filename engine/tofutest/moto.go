package tofutest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// motoProgram serves until its standard input closes, so that it ends even if the test is killed.
const motoProgram = `
import json, sys
from moto.applicationautoscaling.responses import ApplicationAutoScalingResponse as Scaling
from moto.server import ThreadedMotoServer

# Moto forgets a scaling target's tags, and the provider cannot read a target without them.
tags, register = {}, Scaling.register_scalable_target

def register_with_tags(self):
    answer = register(self)
    tags.setdefault(json.loads(answer)["ScalableTargetARN"], self._get_param("Tags") or {})
    return answer

Scaling.register_scalable_target = register_with_tags
Scaling.list_tags_for_resource = lambda self: json.dumps({"Tags": tags[self._get_param("ResourceARN")]})

server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdout = sys.stderr
sys.stdin.read()
`

// Moto starts an empty imitation of AWS on a free loopback port, stops it when the test ends, and
// returns its URL. The account is 123456789012.
func Moto(t testing.TB) (endpoint string) {
	t.Helper()
	backend := fmt.Sprintf("127.0.0.1:%d", startMoto(t))
	front := httptest.NewServer(&httputil.ReverseProxy{
		// The Host header is kept, since moto routes by it and builds queue URLs from it.
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", backend },
		Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true},
		// Moto answers 500 to what it does not implement, and the AWS provider retries that for minutes.
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode >= http.StatusInternalServerError {
				t.Logf("moto answered %s to %s %s %s", r.Status, r.Request.Method, r.Request.URL.Path, r.Request.Header.Get("X-Amz-Target"))
				r.StatusCode = http.StatusBadRequest
			}
			return nil
		},
	})
	t.Cleanup(front.Close)
	return front.URL
}

func startMoto(t testing.TB) (port int) {
	t.Helper()
	python, home := installed(t, "moto/bin/python"), t.TempDir()
	log, err := os.Create(filepath.Join(home, "moto.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()

	cmd := exec.Command(python, "-I", "-c", motoProgram)
	cmd.Dir, cmd.Stderr = home, log
	cmd.Env = append(sealedEnv(t, home), "MOTO_IAM_LOAD_MANAGED_POLICIES=true")
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // reports only the kill
	})
	if _, err := fmt.Fscanln(stdout, &port); err != nil {
		text, _ := os.ReadFile(log.Name())
		t.Fatalf("moto did not start: %v\n%s", err, text)
	}
	return port
}
