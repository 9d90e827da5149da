package suite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/textdiff"
	"github.com/tfexpand/tfexpand/engine/plans"
)

const (
	storeSuffix = ".golden"
	// listFile names the files that a store has been given. No other is ever replaced or deleted.
	listFile   = ".tfexpand-stored"
	listHeader = "# The files that \"tfexpand test --update\" has stored here.\n"
)

// store is the folder of one test's stored files.
type store string

func storeOf(t *test) store { return store(path.Join(path.Dir(t.file), t.name+storeSuffix)) }

// exists is true even if the list has been lost, so that the test does not quietly check less.
func (s store) exists() bool {
	entries, _ := os.ReadDir(string(s))
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == listFile || tffile.IsConfig(e.Name()) })
}

// differences returns the changes that would bring the store up to date, and the names of the files in it that are not its own.
func (s store) differences(files []engine.File) (changes []plans.FileChange, foreign []string, err error) {
	root, err := os.OpenRoot(string(s))
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	list, err := root.ReadFile(listFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	listed := lists.Filter(strings.Split(strings.TrimPrefix(string(tffile.Normalize(list)), listHeader), "\n"), folder.ValidName)
	own, generated := lists.Set(listed), map[string][]byte{}
	for _, f := range storable(files) {
		generated[f.Name] = f.Data
	}
	for _, name := range lists.SortedSet(listed, lists.Keys(generated)) {
		after, wanted := generated[name]
		before, err := root.ReadFile(name)
		change := plans.FileChange{Name: name, Before: before, After: after, Action: plans.Changed}
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && !wanted || err == nil && wanted && sameContent(before, after):
			continue
		case missing:
			change.Action = plans.Added
		case err != nil:
			return nil, nil, err
		case !wanted:
			change.Action = plans.Removed
		case !own[name] && !bytes.Contains(before, []byte(output.Marker)):
			foreign = append(foreign, name)
		}
		changes = append(changes, change)
	}
	return changes, foreign, nil
}

// storable leaves out what git ignores in the platform, which must not be committed here either.
func storable(files []engine.File) []engine.File {
	return lists.Filter(files, func(f engine.File) bool { return !f.Ignored && !f.Perm.IsDir() })
}

func sameContent(a, b []byte) bool {
	return bytes.Equal(a, b) || !textdiff.IsBinary(b) && tffile.SameText(a, b)
}

func (s store) compare(files []engine.File) (diff string, diags hcl.Diagnostics) {
	changes, _, err := s.differences(files)
	if err != nil {
		return "", diag.Failure("Cannot read the stored files", "In %s: %s.", s, err)
	}
	if len(changes) == 0 {
		return "", nil
	}
	return strings.Join(lists.Map(changes, plans.FileChange.Diff), ""), diag.Failure("Output has changed",
		`The generated files differ from those in %s: %s. If that is meant, run "tfexpand test --update".`,
		s, diag.Names(lists.Map(changes, func(c plans.FileChange) string { return c.Name })))
}

// update makes the store hold these files, all or nothing. With nil it takes the store away.
func (s store) update(ctx context.Context, files []engine.File) (changed bool, diags hcl.Diagnostics) {
	changed, err := s.write(ctx, files)
	if err != nil {
		return false, diag.Failure("Cannot store the output", "%s was not brought up to date: %s.", s, err)
	}
	if files == nil {
		_ = os.Remove(string(s)) // It stays if it has anything else in it.
	}
	return changed, nil
}

func (s store) write(ctx context.Context, files []engine.File) (changed bool, err error) {
	if info, err := os.Lstat(string(s)); err == nil && !info.IsDir() {
		return false, errors.New("it is not a folder")
	}
	f, err := folder.Create(ctx, string(s), "")
	if err != nil {
		return false, err
	}
	defer f.Close()
	differences, foreign, err := s.differences(files)
	if err != nil {
		return false, err
	}
	if len(foreign) > 0 {
		return false, fmt.Errorf("it has %s, which no test stored there; move that away", diag.Names(foreign))
	}
	changes := lists.Map(differences, func(c plans.FileChange) folder.Change {
		return folder.Change{Name: c.Name, Data: c.After, Remove: c.Action == plans.Removed}
	})
	names := lists.SortedSet(lists.Map(storable(files), func(f engine.File) string { return f.Name + "\n" }))
	list := []byte(listHeader + strings.Join(names, ""))
	if before, _ := fs.ReadFile(f.FS(), listFile); files == nil || !sameContent(before, list) {
		changes = append(changes, folder.Change{Name: listFile, Data: list, Remove: files == nil})
	}
	return len(changes) > 0, f.Apply(changes)
}

// sweepStored finds the stores whose test is gone or expects an error. It takes them away if the run updates.
func sweepStored(ctx context.Context, dir string, tests []*test, update bool) (diags hcl.Diagnostics) {
	entries, _ := os.ReadDir(dir) // The tests have been read from it.
	for _, entry := range entries {
		s := store(path.Join(dir, entry.Name()))
		inUse := slices.ContainsFunc(tests, func(t *test) bool {
			return strings.EqualFold(string(storeOf(t)), string(s)) && (t.Test == nil || len(t.Errors) == 0)
		})
		if _, err := os.Stat(path.Join(string(s), listFile)); err != nil || inUse || !entry.IsDir() || !strings.HasSuffix(entry.Name(), storeSuffix) {
			continue
		}
		if update {
			_, more := s.update(ctx, nil)
			diags = append(diags, more...)
		} else {
			diags = append(diags, diag.Failure("Stored files have no test",
				`No test is compared with %s. If its test has a new name, rename the folder too. To remove it, run "tfexpand test --update".`, s)...)
		}
	}
	return diags
}
