package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// LinkMark starts the file that stands for a link in the cache, and the link's target follows it.
// A real link could not be made on every system, and could lead a write out of the cache.
const LinkMark = "tfexpand keeps a symbolic link here, to: "

const (
	maxLinkSize = 4096
	// maxLinks ends a loop of links.
	maxLinks = 64
)

var errLeadsOut = errors.New("leads out of the package")

// Tree is the files of a package in the cache. As a file system, it has the package's links as links.
type Tree struct {
	// Names are those of its files and links.
	Names []string
	// Hash covers those names, the files' bytes and the links' targets. It is the same on every system.
	Hash string

	disk  fs.FS
	links map[string]string
}

// ReadTree reads and hashes all that is in a folder. It refuses a link that leads out of it.
func ReadTree(dir string) (*Tree, error) {
	t := &Tree{disk: os.DirFS(dir), links: map[string]string{}}
	err := fs.WalkDir(t.disk, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is not an ordinary file", name)
		}
		t.Names = append(t.Names, name)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if t.Hash, err = dirhash.Hash1(t.Names, t.openForHash(bufio.NewReaderSize(nil, maxLinkSize))); err != nil {
		return nil, err
	}
	for _, name := range lists.Keys(t.links) {
		if _, err := t.resolve(name, true); errors.Is(err, errLeadsOut) {
			return nil, fmt.Errorf("the link %q %w", name, errLeadsOut)
		}
	}
	return t, nil
}

// openForHash notes the links on the way, so that each file is read once.
func (t *Tree) openForHash(buffer *bufio.Reader) func(string) (io.ReadCloser, error) {
	return func(name string) (io.ReadCloser, error) {
		file, err := t.disk.Open(name)
		if err != nil {
			return nil, err
		}
		buffer.Reset(file)
		start, err := buffer.Peek(maxLinkSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, errors.Join(err, file.Close())
		}
		if len(start) >= len(LinkMark) && string(start[:len(LinkMark)]) == LinkMark {
			t.links[name] = string(start[len(LinkMark):])
		}
		return struct {
			io.Reader
			io.Closer
		}{buffer, file}, nil
	}
}

// resolve follows the links in a path. One at its end is followed only if last is set.
func (t *Tree) resolve(name string, last bool) (string, error) {
	if len(t.links) == 0 || !fs.ValidPath(name) {
		return name, nil
	}
	found, rest := ".", strings.Split(name, "/")
	for followed := 0; len(rest) > 0; {
		next := path.Join(found, rest[0])
		target, isLink := t.links[next]
		switch rest = rest[1:]; {
		case !fs.ValidPath(next):
			return "", errLeadsOut
		case !isLink || len(rest) == 0 && !last:
			found = next
		case path.IsAbs(target):
			return "", errLeadsOut
		case followed == maxLinks:
			return "", fs.ErrNotExist
		default:
			followed, rest = followed+1, append(strings.Split(target, "/"), rest...)
		}
	}
	return found, nil
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	found, err := t.resolve(name, true)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return t.disk.Open(found)
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := t.resolve(name, true)
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	entries, err := fs.ReadDir(t.disk, dir)
	for i, entry := range entries {
		if _, isLink := t.links[path.Join(dir, entry.Name())]; isLink {
			info, err := t.Lstat(path.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			entries[i] = fs.FileInfoToDirEntry(info)
		}
	}
	return entries, err
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	found, _ := t.resolve(name, false)
	if target, isLink := t.links[found]; isLink {
		return target, nil
	}
	return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	found, _ := t.resolve(name, false) // After an error it is empty, which the disk refuses.
	info, err := fs.Stat(t.disk, found)
	if _, isLink := t.links[found]; isLink && err == nil {
		return linkInfo{info}, nil
	}
	return info, err
}

type linkInfo struct{ fs.FileInfo }

func (l linkInfo) Mode() fs.FileMode { return l.FileInfo.Mode() | fs.ModeSymlink }
