package appfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/git"
)

// maxSize bounds a file. Its text becomes one string in the output.
const maxSize = 4 << 20

// OnDisk is a folder whose files may go into output that is committed. So it has only those that git can have too.
type OnDisk struct {
	Dir string
	// Git may be nil.
	Git *git.View
}

// ReadFile implements registry.Folder.
func (f OnDisk) ReadFile(name string) ([]byte, error) {
	top, err := filepath.EvalSymlinks(f.Dir)
	if err != nil {
		return nil, clause(err)
	}
	full := filepath.Join(top, filepath.FromSlash(name))
	target, err := filepath.EvalSymlinks(full)
	if err != nil {
		return nil, clause(err)
	}
	inside, err := filepath.Rel(top, target)
	isGit := func(step string) bool { return strings.EqualFold(step, ".git") }
	switch {
	case err != nil || !filepath.IsLocal(inside):
		return nil, errors.New("leads out of the app's folder, through a link")
	case slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"), isGit) || tffile.IsState(filepath.Base(inside)):
		return nil, errors.New("names a file of git or a state, which may hold secrets")
	case f.Git != nil && f.Git.Ignores(top, full):
		return nil, errors.New("names a file that git ignores, and its text would be in the generated files, which get committed. Commit the file, or let Terraform read a secret")
	}
	return FS{os.DirFS(top)}.ReadFile(filepath.ToSlash(inside))
}

// FS is a folder that a program has given.
type FS struct{ Files fs.FS }

// ReadFile implements registry.Folder.
func (f FS) ReadFile(name string) ([]byte, error) {
	switch info, err := fs.Stat(f.Files, name); {
	case err != nil:
		return nil, clause(err)
	case !info.Mode().IsRegular() || info.Size() > maxSize:
		return nil, fmt.Errorf("must name an ordinary file of at most %d MiB", maxSize>>20)
	}
	data, err := fs.ReadFile(f.Files, name)
	return data, clause(err)
}

func clause(err error) error {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fmt.Errorf("names a file that cannot be read: %w", err)
}
