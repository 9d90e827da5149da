package find

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
)

// maxInputSize only bounds the read. The parsers have lower limits of their own.
const maxInputSize = 16 << 20

// Read reads an app.yaml or a registry, unless it is absurdly large.
func Read(name string) ([]byte, hcl.Diagnostics) {
	file, err := os.Open(name)
	if err != nil {
		return nil, diag.Failure("Cannot read file", "%s.", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxInputSize+1))
	switch {
	case err != nil:
		return nil, diag.Failure("Cannot read file", "%s.", err)
	case len(text) > maxInputSize:
		return nil, diag.Failure("File too large", "%s is over %d MiB. Check that it is the right file.", name, maxInputSize>>20)
	}
	return text, nil
}

// Exists counts a broken link, and a file that cannot be looked at, so that
// they are reported and not taken for absent.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// RealPath follows the links in a name, if it leads to a file.
func RealPath(name string) string {
	abs, _ := filepath.Abs(name)
	if !filepath.IsAbs(name) && !filepath.IsLocal(name) {
		// The system takes ".." from where the working directory really is.
		abs = filepath.Join(RealPath("."), name)
	}
	resolved, _ := filepath.EvalSymlinks(abs)
	return cmp.Or(resolved, abs)
}
