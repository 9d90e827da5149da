package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// Each process has its own order of maps, which no output may show.
func TestRunsPrintTheSameBytes(t *testing.T) {
	t.Parallel()
	dir, apps := t.TempDir(), organisation(t)
	good := apps["shop0/app.yaml"]
	bad := strings.NewReplacer("cpu: 1024", "cpu: lots", "env: DB_ENDPOINT", "env: LOG_LEVEL", "versioning", "versionning", "team: core", "team: Core").Replace(good)
	tofutest.WriteFiles(t, dir, map[string]string{find.DefaultAppFile: good, "bad.yaml": bad})
	for line, says := range map[string]string{
		"graph --level nodes":     "digraph",
		"graph --level resources": "digraph",
		"plan --json --diff":      `"ok": true`,
		"validate --app bad.yaml": "Error: Unknown field",
	} {
		run := func() string {
			output, err := command(t, dir, strings.Fields(line)...).CombinedOutput()
			return fmt.Sprintf("%s%v", output, err)
		}
		first := run()
		if !strings.Contains(first, says) {
			t.Fatalf("%s says:\n%s", line, first)
		}
		for range 5 {
			if diff := cmp.Diff(first, run()); diff != "" {
				t.Fatalf("%s:\n%s", line, diff)
			}
		}
	}
}
