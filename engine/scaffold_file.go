package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// CreateFile writes a file that must not exist yet.
func CreateFile(name string, data []byte) hcl.Diagnostics {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return failure("File exists", fmt.Sprintf("%s is there already, and is never overwritten. Edit it, or move it away first.", name))
	}
	if err == nil {
		if err = fill(file, data); err != nil {
			_ = os.Remove(name)
		}
	}
	return writeFailure(err)
}

// ReplaceFile changes the text of a file wholly or not at all. It keeps the
// file's permissions, and any link to it.
func ReplaceFile(name string, data []byte) hcl.Diagnostics {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return writeFailure(err)
	}
	info, err := os.Stat(name)
	if err != nil {
		return writeFailure(err)
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".tfexpand-*")
	if err != nil {
		return writeFailure(err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(file.Chmod(info.Mode()), fill(file, data)); err != nil {
		return writeFailure(err)
	}
	return writeFailure(os.Rename(file.Name(), name))
}

func fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	return errors.Join(err, file.Close())
}

func writeFailure(err error) hcl.Diagnostics {
	if err == nil {
		return nil
	}
	return failure("Cannot write file", err.Error()+".")
}

// NameFromFolder suggests an app's name: the first words of its folder's, short
// and plain enough to be a part of any cloud name.
func NameFromFolder(dir string) string {
	const longest = 20
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(dir)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := strings.TrimLeft(strings.Join(words, "-"), "0123456789-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-"), "app")
}
