package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func TestCancelledBatchStopsWriting(t *testing.T) {
	p, diags := platformAt("../testdata/script/platform")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	engine.HoldNothingInMemory(t)
	const apps, written = 5, 2
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	steps, dir := 0, t.TempDir()
	batch := engine.Batch{Parallelism: 1, Progress: func(int, int) {
		// Each app is one step of planning, and then one of writing.
		if steps++; steps == apps+written {
			cancel()
		}
	}}
	for i := range apps {
		name := fmt.Sprint("app", i)
		app := engine.App{Filename: name + ".yaml", Source: []byte("name: " + name)}
		batch.Jobs = append(batch.Jobs, engine.Job{Platform: p, App: app, Out: filepath.Join(dir, name)})
	}
	for i, o := range batch.Write(ctx) {
		_, err := os.Stat(filepath.Join(o.Out, "server.tf"))
		if done := i < written; o.Diags.HasErrors() == done || (err == nil) != done {
			t.Errorf("%s: diagnostics %v, file %v", o.App.Filename, o.Diags, err)
		}
	}
}

// storeJobs returns the jobs of apps on one platform, in folders of their names.
func storeJobs(t *testing.T, dir string, apps ...string) (jobs []engine.Job) {
	t.Helper()
	p, diags := platformAt("../testdata/script/platform")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	for i, text := range apps {
		name := fmt.Sprint("app", i)
		app := engine.App{Filename: name + ".yaml", Source: []byte("name: " + name + "\n" + text)}
		jobs = append(jobs, engine.Job{Platform: p, App: app, Out: filepath.Join(dir, name)})
	}
	return jobs
}

func TestRunIsTheSameWithItsFilesOnDisk(t *testing.T) {
	apps := []string{
		"port: 1", "stores: [{name: a}]", "stores: [{name: b}]\nenvironments: {dev: {}, prod: {}}",
		"environments: {dev: {}, prod: {prot: 2}}", "port: 1",
	}
	run := func(dir string) (files map[string]string, failed []string) {
		batch := engine.Batch{Jobs: storeJobs(t, dir, apps...), Planned: func([]engine.Outcome) {
			if early := tofutest.ReadFiles(t, dir); len(early) > 0 {
				t.Errorf("written before all was planned: %v", early)
			}
		}}
		for _, o := range batch.Write(t.Context()) {
			if o.Diags.HasErrors() || o.HeldBack {
				failed = append(failed, o.App.Filename+" "+o.App.Environment)
			}
		}
		return tofutest.ReadFiles(t, dir), failed
	}
	first, second, temporary := t.TempDir(), t.TempDir(), t.TempDir()
	want, _ := run(first)
	engine.HoldNothingInMemory(t)
	t.Setenv("TMPDIR", temporary)
	got, failed := run(second)
	if diff := cmp.Diff(want, got); diff != "" || got["app2/prod/stores.tf"] == "" {
		t.Errorf("%d files: %s", len(got), diff)
	}
	// The first app clashes with the last, and one environment holds back its app's others.
	if diff := cmp.Diff([]string{"app0.yaml ", "app3.yaml ", "app3.yaml dev", "app3.yaml prod", "app4.yaml "}, failed); diff != "" {
		t.Error(diff)
	}
	for name := range got {
		if !strings.HasPrefix(name, "app1/") && !strings.HasPrefix(name, "app2/") {
			t.Errorf("%s was written", name)
		}
	}
	if left := tofutest.ReadFiles(t, temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestFolderThatChangesWhileItsFilesAreOnDiskIsPlannedAgain(t *testing.T) {
	engine.HoldNothingInMemory(t)
	dir := t.TempDir()
	batch := engine.Batch{Jobs: storeJobs(t, dir, ""), Planned: func([]engine.Outcome) {
		engine.Batch{Jobs: storeJobs(t, dir, "stores: [{name: a}]")}.Write(t.Context())
	}}
	if o := batch.Write(t.Context())[0]; !o.Diags.HasErrors() || tofutest.ReadFiles(t, dir)["app0/stores.tf"] == "" {
		t.Errorf("the store that another run has added was not guarded: %v", o.Diags)
	}
}

func TestProgressEndsAtItsTotal(t *testing.T) {
	var steps [][2]int
	engine.Batch{
		Jobs: storeJobs(t, t.TempDir(), "", "", "environments: {dev: {}, prod: {}}"), Parallelism: 1,
		Progress: func(done, total int) { steps = append(steps, [2]int{done, total}) },
	}.Check(t.Context())
	if diff := cmp.Diff([][2]int{{1, 3}, {2, 5}, {3, 5}, {4, 5}, {5, 5}}, steps); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkBatchWrite(b *testing.B) {
	p, _ := engine.EmbeddedPlatform()
	full, err := os.ReadFile("../docs/examples/03-full/app.yaml")
	if err != nil {
		b.Fatal(err)
	}
	env := func(name string) string { return map[string]string{"AWS_ACCOUNT_ID": "123456789012"}[name] }
	for b.Loop() {
		var batch engine.Batch
		dir := b.TempDir()
		for i := range 100 {
			name := fmt.Sprint("shop", i)
			text := strings.NewReplacer("shop", name, "priority: 20", fmt.Sprint("priority: ", i+1)).Replace(string(full))
			job := engine.Job{Platform: p, App: engine.App{Filename: name, Source: []byte(text), Env: env}, Out: filepath.Join(dir, name)}
			batch.Jobs = append(batch.Jobs, job)
		}
		for _, o := range batch.Write(b.Context()) {
			if len(o.Diags) > 0 {
				b.Fatal(o.Diags)
			}
		}
	}
}
