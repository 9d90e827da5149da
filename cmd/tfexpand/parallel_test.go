package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// organisation has good apps, one with an environment, a typo, and two that clash.
func organisation(t *testing.T) map[string]string {
	t.Helper()
	full, err := os.ReadFile(filepath.Join(repository, "docs", "examples", "03-full", find.DefaultAppFile))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for i := range 12 {
		name := fmt.Sprintf("shop%d", i)
		files[name+"/app.yaml"] = strings.NewReplacer("shop", name, "priority: 20", fmt.Sprint("priority: ", 100+min(i, 10))).Replace(string(full))
	}
	files["shop3/app.yaml"] += "environments:\n  staging:\n    routing: {host: staging.apps.example.com, priority: 1}\n"
	files["shop5/app.yaml"] += "computte: {}\n"
	return files
}

func TestOneAndEightWorkersGiveTheSameBytes(t *testing.T) {
	t.Parallel()
	results := map[string]map[string]string{}
	for _, workers := range []string{"1", "8"} {
		dir, result := t.TempDir(), map[string]string{}
		tofutest.WriteFiles(t, dir, organisation(t))
		for _, line := range []string{"plan --json --diff", "generate"} {
			output, err := command(t, dir, strings.Fields(line+" --recursive --parallelism "+workers)...).CombinedOutput()
			result[line] = fmt.Sprintf("%s%v", output, err)
		}
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(dir, name))
			result[name] = string(data)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		results[workers] = result
	}
	if got := results["1"]["generate"]; !strings.HasSuffix(got, "12 apps, 13 output folders: 10 changed, 3 failed.\nexit status 1") {
		t.Errorf("generate says:\n%s", got)
	}
	if diff := cmp.Diff(results["1"], results["8"]); diff != "" {
		t.Error(diff)
	}
}
