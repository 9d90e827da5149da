package fetch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
)

// The limits on one package. The size is that of its download, and also that of its files.
const (
	maxSize  = 512 << 20
	maxFiles = 100_000
	// maxTarget bounds the path that a link holds.
	maxTarget = 1024
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB and %d files", maxSize>>20, maxFiles)

// member is a file, a folder or a link of a package.
type member struct {
	name string
	mode fs.FileMode
	size int64
	// content is a file's bytes, or a link's target.
	content io.Reader
}

// draft is a package that is being unpacked. It holds only ordinary files, so no member can lead another out of it.
type draft struct {
	// scratch holds the folder of the files, and what is needed to fetch them.
	scratch, files string
	names          map[string]bool
	members        int
	size           int64
	// warnings are clauses.
	warnings []string
}

func newDraft(scratch string) (*draft, error) {
	d := &draft{scratch: scratch, files: filepath.Join(scratch, "files"), names: map[string]bool{}}
	return d, errors.Join(os.Mkdir(scratch, 0o777), os.Mkdir(d.files, 0o777))
}

// discard needs no error: the next run removes what is left.
func (d *draft) discard() { _ = os.RemoveAll(d.scratch) }

func (d *draft) add(m member) error {
	name := path.Clean(m.name)
	if d.members++; d.members > maxFiles || m.size < 0 || m.size > maxSize-d.size {
		return errTooLarge
	}
	d.size += m.size
	isGit := func(step string) bool { return strings.EqualFold(step, ".git") }
	switch {
	case path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../"):
		return fmt.Errorf("its member %q leads out of the package", m.name)
	case m.mode.IsDir() || slices.ContainsFunc(strings.Split(name, "/"), isGit):
		return nil
	case m.mode.Type() == fs.ModeSymlink && m.size <= maxTarget:
		m = member{content: io.MultiReader(strings.NewReader(source.LinkMark), m.content)}
	case !m.mode.IsRegular():
		return fmt.Errorf("its member %q is not a file, a folder or a link", m.name)
	}
	local, err := filepath.Localize(name)
	if err != nil {
		return fmt.Errorf("this system cannot have a file named %q", m.name)
	}
	d.names[name] = true
	return writeFile(filepath.Join(d.files, local), m)
}

func writeFile(name string, m member) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	perm := fs.FileMode(0o666)
	if m.mode&0o100 != 0 {
		perm = 0o777
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, m.content)
	return errors.Join(err, file.Close())
}

// hash reads the files back as every later run will.
func (d *draft) hash() (string, error) {
	tree, err := source.ReadTree(d.files)
	if err != nil {
		return "", err
	}
	if !maps.Equal(lists.Set(tree.Names), d.names) {
		return "", errors.New("this file system cannot keep its names apart, as happens when two differ only in case")
	}
	return tree.Hash, nil
}

// moveTo puts the files in their place, and takes away whatever was there in one step too.
func (d *draft) moveTo(place string) error {
	if err := os.Rename(place, filepath.Join(d.scratch, "replaced")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(d.files, place)
}
