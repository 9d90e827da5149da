package git

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// PathOf returns a file's path from the top of the repository. It is not ok for one outside.
func (r *Revision) PathOf(name string) (inside string, ok bool) {
	top, inside := locate(name)
	return inside, top == r.top
}

// Extract writes a file or a folder of the commit, if it has one, at the same path in another folder. It keeps what is there already.
func (r *Revision) Extract(inside string, into *os.Root) error {
	for _, dir := range lists.Keys(r.folders) {
		whole := inside == "." || strings.HasPrefix(dir+"/", inside+"/")
		if !whole && dir != path.Dir(inside) {
			continue
		}
		for base, b := range r.folders[dir] {
			if name := path.Join(dir, base); whole || name == inside {
				if err := r.extractFile(name, b, into); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *Revision) extractFile(name string, b blob, into *os.Root) error {
	if _, err := into.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := r.text(name, b)
	if err = errors.Join(err, into.MkdirAll(path.Dir(name), 0o700)); err != nil {
		return err
	}
	switch b.mode {
	case linkMode:
		return into.Symlink(string(data), name)
	case executableMode:
		return into.WriteFile(name, data, 0o700)
	}
	return into.WriteFile(name, data, 0o600)
}
