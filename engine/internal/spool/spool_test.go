package spool

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

func changesOf(app int) []folder.Change {
	return []folder.Change{
		{Name: "main.tf", Data: bytes.Repeat(fmt.Append(nil, app), 100)},
		{Name: "old.tf", Remove: true},
		{Name: "copy", Data: []byte("hunter2"), Executable: true},
		{Name: "manifest", Data: fmt.Append(nil, "of ", app)},
	}
}

func isCopy(name string) bool { return name == "copy" }

func useTempDir(t *testing.T, dir string) {
	t.Helper()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

// holdMany holds the changes of many apps at once, and checks that each comes back whole.
func holdMany(t *testing.T, s *Spool) []Held {
	t.Helper()
	held := make([]Held, 50)
	var workers sync.WaitGroup
	for app := range held {
		workers.Go(func() { held[app] = s.Hold(changesOf(app), isCopy) })
	}
	workers.Wait()
	for app := range held {
		got, err := held[app].Changes()
		if diff := cmp.Diff(changesOf(app), got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("app %d: %v %s", app, err, diff)
		}
	}
	return held
}

func TestWhatDoesNotFitGoesToAFileThatIsNotLeftBehind(t *testing.T) {
	dir := t.TempDir()
	useTempDir(t, dir)
	const room = 1000
	s, inMemory := New(room), 0
	for _, held := range holdMany(t, s) {
		inMemory += len(held.changes[0].Data) + len(held.changes[3].Data)
	}
	if inMemory == 0 || inMemory > room {
		t.Errorf("%d bytes are in memory", inMemory)
	}
	written := make([]byte, s.end)
	if _, err := s.file.ReadAt(written, 0); err != nil || bytes.Contains(written, []byte("hunter2")) {
		t.Errorf("the file has %q, %v", written, err)
	}
	s.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAllStaysInMemoryWithoutATemporaryFolder(t *testing.T) {
	useTempDir(t, filepath.Join(t.TempDir(), "missing"))
	s := New(0)
	defer s.Close()
	if slices.ContainsFunc(holdMany(t, s), func(h Held) bool { return h.file != nil }) {
		t.Error("there is a file")
	}
}

func TestFailingFileLosesNothingUnnoticed(t *testing.T) {
	s := New(0)
	early := s.Hold(changesOf(0), isCopy)
	s.Close()
	holdMany(t, s)
	if changes, err := early.Changes(); err == nil {
		t.Errorf("read %v from a closed file", changes)
	}
}
