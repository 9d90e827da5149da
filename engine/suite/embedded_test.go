package suite_test

import (
	"io/fs"
	"testing"

	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/suite"
)

func runEmbedded(tb testing.TB) *suite.Report {
	tb.Helper()
	p, diags := engine.EmbeddedPlatform()
	if len(diags) > 0 {
		tb.Fatal(diags)
	}
	env := map[string]string{"AWS_ACCOUNT_ID": "123456789012"}
	return suite.Run(tb.Context(), suite.Options{Platform: p, Root: "../../configs/platform", Env: func(name string) string { return env[name] }})
}

func TestEmbeddedPlatform(t *testing.T) {
	report := runEmbedded(t)
	if len(report.Diags) > 0 {
		t.Fatal(report.Diags)
	}
	for _, r := range report.Results {
		t.Run(r.Name, func(t *testing.T) {
			// A warning that the test does not expect fails too.
			for _, d := range r.Diags {
				t.Error(d)
			}
			if _, err := fs.Stat(platform.FS(), suite.Folder+"/"+r.Name+".yaml"); err != nil {
				t.Errorf("init would not copy the test: %v", err)
			}
		})
	}
	if missed := report.Unreached; len(missed.Entries)+len(missed.Fields) > 0 {
		t.Errorf("no test in configs/platform/tests reaches %+v", *missed)
	}
}

func BenchmarkEmbeddedPlatform(b *testing.B) {
	for b.Loop() {
		runEmbedded(b)
	}
}
