//go:build linux

package speed

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// BenchmarkLock reports the CPU time of 200 apps on a pinned platform over that on the same platform in a folder.
// Noise is larger than that difference, so it also reports the share of a get that finds the cache whole:
// such a run reads the lock, checks the cache and loads the modules.
func BenchmarkLock(b *testing.B) {
	binary, lib, git := build(b), filepath.Join(b.TempDir(), "lib"), tofutest.Tool(b, "git")
	measure(b, command(b, filepath.Dir(lib), binary, "init", "--platform", "lib"))
	// These stand for the examples, tests and pages that public modules come with.
	ballast := map[string]string{}
	for i := range 2000 {
		ballast[fmt.Sprintf("examples/%d/%d.md", i/10, i)] = strings.Repeat("123456789\n", 1000)
	}
	tofutest.WriteFiles(b, lib, ballast)
	for _, args := range []string{"init", "add --all", "-c user.name=a -c user.email=a@example.com commit --message Release"} {
		measure(b, command(b, lib, append([]string{git}, strings.Fields(args)...)...))
	}
	run := func(platform string) (get, generate time.Duration) {
		dir, files := b.TempDir(), fullApps(b, 200)
		files["tfexpand.yaml"] = fmt.Sprintf("version: 1\nplatform: %q\n", platform)
		tofutest.WriteFiles(b, dir, files)
		measure(b, command(b, dir, binary, "get"))
		return measure(b, command(b, dir, binary, "get")).cpu, measure(b, command(b, dir, binary, "generate", "--recursive")).cpu
	}
	var local, pinned, check time.Duration
	for b.Loop() {
		_, inFolder := run(lib)
		get, generate := run("git::file://" + lib)
		local, pinned, check = local+inFolder, pinned+generate, check+get
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(local.Seconds()*1000/float64(b.N), "local-cpu-ms/op")
	b.ReportMetric(pinned.Seconds()/local.Seconds(), "pinned-of-local")
	b.ReportMetric(check.Seconds()/local.Seconds(), "check-of-local")
}
