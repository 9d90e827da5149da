package engine

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// maxInputSize only bounds the read. The parsers have lower limits of their own.
const maxInputSize = 16 << 20

// ReadInput reads an app.yaml or a registry, unless it is absurdly large.
func ReadInput(name string) ([]byte, hcl.Diagnostics) {
	file, err := os.Open(name)
	if err != nil {
		return nil, failure("Cannot read file", err.Error()+".")
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxInputSize+1))
	switch {
	case err != nil:
		return nil, failure("Cannot read file", err.Error()+".")
	case len(text) > maxInputSize:
		return nil, failure("File too large", fmt.Sprintf("%s is over %d MiB. Check that it is the right file.", name, maxInputSize>>20))
	}
	return text, nil
}

// FindApps returns the paths of the files called name in fsys, in a stable
// order. It passes over hidden folders, node_modules, links to folders, and the
// folder out beside each app.
func FindApps(ctx context.Context, fsys fs.FS, name, out string) ([]string, hcl.Diagnostics) {
	var files []string
	var diags hcl.Diagnostics
	outputs := map[string]bool{}
	var search func(dir string)
	search = func(dir string) {
		entries, err := fs.ReadDir(fsys, dir)
		if err != nil {
			diags = append(diags, failure("Cannot search folder", err.Error()+". Any apps in it were left out.")...)
		}
		for _, e := range entries {
			if e.Name() == name && !e.IsDir() {
				files = append(files, path.Join(dir, name))
				outputs[path.Join(dir, filepath.ToSlash(out))] = true
			}
		}
		for _, e := range entries {
			sub := path.Join(dir, e.Name())
			if e.IsDir() && !outputs[sub] && !strings.HasPrefix(e.Name(), ".") && e.Name() != "node_modules" && ctx.Err() == nil {
				search(sub)
			}
		}
	}
	search(".")
	return files, diags
}
