package scaffold

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine"
)

//go:embed empty
var empty embed.FS

// EmptyPlatform has no entries, and is for no cloud in particular.
func EmptyPlatform() fs.FS {
	root, _ := fs.Sub(empty, "empty") // The name is valid.
	return root
}

// CopyPlatform writes a platform to dir, which must be new or empty. It writes all or nothing.
func CopyPlatform(ctx context.Context, from fs.FS, dir string) hcl.Diagnostics {
	existed := find.Exists(dir)
	err := engine.WriteFiles(ctx, dir, func() ([]engine.File, error) {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			return nil, errInTheWay
		}
		return filesOf(from)
	})
	switch {
	case errors.Is(err, errInTheWay):
		return diag.Failure("Folder is not empty", "%s has files in it, and nothing is ever overwritten. Choose a new or empty folder.", dir)
	case err != nil:
		if !existed {
			_ = os.Remove(dir) // An empty .platform would be taken for a platform.
		}
		return diag.Failure("Cannot copy the platform", "%s.", err)
	}
	return nil
}

var errInTheWay = errors.New("something is there already")

func filesOf(from fs.FS) (files []engine.File, err error) {
	err = fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		files = append(files, engine.File{Name: name, Data: data})
		return err
	})
	return files, err
}
