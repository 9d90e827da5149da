package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// CacheFolder is the name of the cache, which is beside the lock.
const CacheFolder = ".tfexpand-cache"

// NotFetched is the summary of the error for a source that the lock or the cache lacks.
const NotFetched = "Source not fetched"

// Opener gives the files of remote sources. A [Cache] is one.
type Opener interface {
	// Open returns nil after an error, which it shows at the place that names the source.
	Open(a Address, at hcl.Range) (*Package, hcl.Diagnostics)
}

// Package is a package whose files are those that its pin says, and the folder of it that an address names.
type Package struct {
	Files *Tree
	// Path is where the files are on disk. Its last element differs from every other package's.
	Path string
	// Dir is the folder in Files.
	Dir string
}

// Path returns where the package is in the cache of a folder. Other files get another
// place, so a package never changes under a run that is reading it.
func (p Pin) Path(dir string) string {
	// The hash does not say which files are executable, and the revision does.
	return filepath.Join(dir, CacheFolder, fmt.Sprintf("%s-%.8x", p.Name(), sha256.Sum256([]byte(p.Revision+" "+p.Hash))))
}

// Cache opens the packages that the lock of a folder pins. It reads the lock when it
// is first needed, checks each package once, and is safe for concurrent use.
type Cache struct {
	dir  string
	lock func() (Lock, hcl.Diagnostics)

	checking sync.Mutex
	checked  map[string]*Tree
}

// NewCache returns the cache of the folder that holds the lock.
func NewCache(dir string) *Cache {
	return &Cache{dir: dir, checked: map[string]*Tree{}, lock: sync.OnceValues(func() (Lock, hcl.Diagnostics) { return ReadLock(dir) })}
}

// Open implements [Opener].
func (c *Cache) Open(a Address, at hcl.Range) (*Package, hcl.Diagnostics) {
	lock, diags := c.lock()
	if diags.HasErrors() {
		return nil, diags
	}
	pin, pinned := lock[a.Key()]
	if !pinned {
		return nil, hcl.Diagnostics{diag.Error(at, NotFetched, `%s has no pin for %s. Run "tfexpand get", and commit the lock.`, c.shown(LockFile), a.Key())}
	}
	return c.OpenPin(pin, a.Subdir, at)
}

// OpenPin is Open for a pin that need not be in the lock yet.
func (c *Cache) OpenPin(pin Pin, subdir string, at hcl.Range) (*Package, hcl.Diagnostics) {
	files, err := c.Check(pin)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, hcl.Diagnostics{diag.Error(at, NotFetched, `%s pins %s, which is not in %s. Run "tfexpand get".`, c.shown(LockFile), pin.Key, c.shown(CacheFolder))}
	case err != nil:
		return nil, hcl.Diagnostics{diag.Error(at, "Source differs from the lock", `%s should hold what %s pins for %s, but %s. Run "tfexpand get" to fetch it again.`,
			filepath.ToSlash(pin.Path(c.dir)), c.shown(LockFile), pin.Key, err)}
	}
	dir, diags := findFolder(files, pin, path.Join(pin.Subdir, subdir), at)
	if diags.HasErrors() {
		return nil, diags
	}
	return &Package{Files: files, Path: pin.Path(c.dir), Dir: dir}, nil
}

// Check returns a package's files, if the cache has exactly those that are pinned.
func (c *Cache) Check(pin Pin) (*Tree, error) {
	c.checking.Lock()
	defer c.checking.Unlock()
	dir := pin.Path(c.dir)
	if c.checked[dir] == nil {
		files, err := ReadTree(dir)
		if err != nil {
			return nil, err
		}
		if files.Hash != pin.Hash {
			return nil, errors.New("its files have been changed")
		}
		c.checked[dir] = files
	}
	return c.checked[dir], nil
}

func (c *Cache) shown(name string) string { return filepath.ToSlash(filepath.Join(c.dir, name)) }

// findFolder returns the one folder that a subdir names. An archive of a repository has its files in a folder whose name varies, so that is written as *.
func findFolder(files *Tree, pin Pin, subdir string, at hcl.Range) (string, hcl.Diagnostics) {
	matches := []string{subdir}
	if strings.Contains(subdir, "*") {
		matches, _ = fs.Glob(files, subdir) // A broken pattern matches nothing.
	}
	isFolder := func(name string) bool {
		info, err := fs.Stat(files, name)
		return err == nil && info.IsDir()
	}
	switch matches = lists.Filter(matches, isFolder); len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		others, _ := fs.Glob(files, path.Join(path.Dir(subdir), "*"))
		return "", hcl.Diagnostics{diag.Error(at, "Folder not in the source", "%s has no folder %q.%s", pin.Key, subdir, diag.Suggest(subdir, lists.Filter(others, isFolder)))}
	}
	return "", hcl.Diagnostics{diag.Error(at, "Folder not in the source", "In %s, %q matches more than one folder: %s. Name one.", pin.Key, subdir, strings.Join(matches, ", "))}
}
