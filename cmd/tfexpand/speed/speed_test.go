//go:build linux

package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func fullApps(b *testing.B, n int) map[string]string { return appsOf(b, "../../..", n) }

// appsOf returns copies of the full example in a checkout.
func appsOf(b *testing.B, checkout string, n int) map[string]string {
	b.Helper()
	full, err := os.ReadFile(filepath.Join(checkout, "docs/examples/03-full/app.yaml"))
	if err != nil {
		b.Fatal(err)
	}
	if n == 1 {
		return map[string]string{"app.yaml": string(full)}
	}
	files := map[string]string{}
	for i := range n {
		name := fmt.Sprint("shop", i)
		files[name+"/app.yaml"] = strings.NewReplacer("shop", name, "priority: 20", fmt.Sprint("priority: ", i+1)).Replace(string(full))
	}
	return files
}

// BenchmarkGenerate reports the CPU time of generate from clean over that of
// "tofu fmt -check" on what it wrote, and the time of a second run that has nothing to change.
func BenchmarkGenerate(b *testing.B) {
	binary, tofu := build(b), tofutest.Tofu(b)
	// Nothing is deleted before the end: a file system can be slow to make files just after that.
	newDir := b.TempDir
	for _, work := range []struct {
		name  string
		files map[string]string
	}{
		{"apps=1", fullApps(b, 1)},
		{"apps=200", fullApps(b, 200)},
		{"apps=2000", fullApps(b, 2000)},
		{"product", tofutest.ReadFiles(b, "../../../docs/examples/08-product")},
	} {
		b.Run(work.name, func(b *testing.B) {
			args := []string{binary, "generate"}
			if len(work.files) > 1 {
				args = append(args, "--recursive")
			}
			var ours, again, yardstick cost
			for b.Loop() {
				dir := newDir()
				tofutest.WriteFiles(b, dir, work.files)
				run := measure(b, command(b, dir, args...))
				ours.cpu, ours.mib = ours.cpu+run.cpu, max(ours.mib, run.mib)
				again.cpu += measure(b, command(b, dir, args...)).cpu
				yardstick.cpu += measure(b, tofu.Command(dir, "fmt", "-check", "-recursive")).cpu
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
			b.ReportMetric(again.cpu.Seconds()*1000/float64(b.N), "again-cpu-ms/op")
			b.ReportMetric(ours.cpu.Seconds()/yardstick.cpu.Seconds(), "of-fmt")
			b.ReportMetric(ours.mib, "peak-MiB")
		})
	}
}
