//go:build linux

package speed

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

var against = flag.String("against", "", "the git `revision` that BenchmarkAgainst compares with")

// BenchmarkAgainst runs this checkout and another revision in turn, both on that revision's platform and example.
// It reports the median ratios of CPU time, from clean and with nothing changed, and the peak memory of each.
func BenchmarkAgainst(b *testing.B) {
	if *against == "" {
		b.Skip("name a revision with -against")
	}
	checkout, archive := b.TempDir(), filepath.Join(b.TempDir(), "revision.tar")
	measure(b, command(b, "../../..", tofutest.Tool(b, "git"), "archive", "--output", archive, *against))
	measure(b, command(b, checkout, "tar", "-xf", archive))
	theirs, ours := buildIn(b, checkout), build(b)
	for _, apps := range []int{1, 200, 2000} {
		b.Run(fmt.Sprint("apps=", apps), func(b *testing.B) {
			files := appsOf(b, checkout, apps)
			twice := func(binary string) (clean, again cost) {
				dir, args := b.TempDir(), []string{binary, "generate", "--platform-root", filepath.Join(checkout, "configs/platform"), fmt.Sprint("--recursive=", apps > 1)}
				tofutest.WriteFiles(b, dir, files)
				return measure(b, command(b, dir, args...)), measure(b, command(b, dir, args...))
			}
			var clean, again, ourMiB, theirMiB []float64
			for b.Loop() {
				was, wasAgain := twice(theirs)
				is, isAgain := twice(ours)
				clean, again = append(clean, is.cpu.Seconds()/was.cpu.Seconds()), append(again, isAgain.cpu.Seconds()/wasAgain.cpu.Seconds())
				ourMiB, theirMiB = append(ourMiB, is.mib, isAgain.mib), append(theirMiB, was.mib, wasAgain.mib)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(clean), "clean-ratio")
			b.ReportMetric(median(again), "again-ratio")
			b.ReportMetric(slices.Max(ourMiB), "peak-MiB")
			b.ReportMetric(slices.Max(theirMiB), "their-peak-MiB")
		})
	}
}

func median(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
