package engine_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

var update = flag.Bool("update", false, "rewrite testdata/golden")

const goldenDir = "../testdata/golden"

// golden is the Terraform that one input gives.
type golden struct {
	t *testing.T
	txtar.Archive
}

// add takes the configuration of an output folder. Of a module's copy it takes
// the names, and the text only of what tfexpand wrote into it.
func (g *golden) add(label, dir string) {
	fsys := os.DirFS(dir)
	var copies []byte
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || strings.HasPrefix(name, "."):
			return err
		case strings.Contains(name, "/") && !strings.Contains(name, "tfexpand"):
			copies = fmt.Appendln(copies, name)
			return nil
		}
		data, err := fs.ReadFile(fsys, name)
		g.Files = append(g.Files, txtar.File{Name: path.Join(label, name), Data: data})
		return err
	})
	if err != nil {
		g.t.Fatal(err)
	}
	if copies != nil {
		g.Files = append(g.Files, txtar.File{Name: path.Join(label, "(copies)"), Data: copies})
	}
}

func (g *golden) check(name string) {
	file, got := filepath.Join(goldenDir, name+".txtar"), txtar.Format(&g.Archive)
	if *update {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			g.t.Fatal(err)
		}
		if err := os.WriteFile(file, got, 0o666); err != nil {
			g.t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		g.t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		g.t.Errorf("the output has changed. If that is meant, run go test ./engine -run Golden -update\n%s", diff)
	}
}

// eachGolden runs a test for each input, and fails for a golden file that has none.
func eachGolden(t *testing.T, kind, pattern string, fill func(g *golden, input string)) {
	t.Parallel()
	inputs, err := filepath.Glob(pattern)
	if err != nil || len(inputs) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	left, _ := filepath.Glob(filepath.Join(goldenDir, kind, "*"))
	for _, input := range inputs {
		name := strings.TrimSuffix(filepath.Base(input), ".txtar")
		left = slices.DeleteFunc(left, func(file string) bool { return filepath.Base(file) == name+".txtar" })
		t.Run(name, func(t *testing.T) {
			g := &golden{t: t}
			fill(g, input)
			g.check(filepath.Join(kind, name))
		})
	}
	if len(left) > 0 {
		t.Errorf("delete %v, whose inputs have gone", left)
	}
}

func TestGoldenExamples(t *testing.T) {
	eachGolden(t, "examples", "../docs/examples/0[1-5]-*", func(g *golden, dir string) {
		p, diags := platformAt(filepath.Join(dir, ".platform"))
		source := []byte(tofutest.ReadFiles(g.t, dir)["app.yaml"])
		app := engine.App{Source: source, Env: func(name string) string { return map[string]string{"AWS_ACCOUNT_ID": "123456789012"}[name] }}
		environments, _ := app.Environments()
		if diags.HasErrors() {
			g.t.Fatal(diags.Errs())
		}
		for _, app.Style = range []engine.Style{engine.StyleFlat, engine.StyleModules} {
			for _, app.Environment = range append([]string{""}, environments...) {
				out := g.t.TempDir()
				if _, diags := writeApp(g.t, p, app, out); diags.HasErrors() {
					g.t.Fatal(diags.Errs())
				}
				g.add(path.Join(string(app.Style), app.Environment), filepath.Join(out, app.Environment))
			}
		}
	})
}

func TestGoldenInlining(t *testing.T) {
	eachGolden(t, "inlining", "../testdata/inlining/*.txtar", func(g *golden, file string) {
		s := readScenario(g.t, file)
		if s.app {
			s.generate(s.earlier, engine.Style(append(s.says["from"], "flat")[0]))
			for _, style := range []engine.Style{engine.StyleFlat, engine.StyleModules} {
				s.generate(s.src, style)
				g.add(string(style), s.flat)
			}
			return
		}
		_, diags := engine.Flatten(g.t.Context(), engine.FlattenOptions{Source: s.src, Out: s.flat, Vars: s.says["var"]})
		for _, diag := range diags {
			g.Comment = fmt.Appendln(g.Comment, diag.Summary)
		}
		if !diags.HasErrors() {
			g.add("", s.flat)
		}
	})
}
