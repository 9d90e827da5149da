package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"syscall"

	"github.com/tfexpand/tfexpand/configs/tffile"
)

// maxFileSize is as much as the copies of modules' files may come to.
const maxFileSize = 1 << 30

// Snapshot reads a folder, and remembers what it saw.
type Snapshot struct {
	// Configs are the names that Terraform would read as configuration, in order.
	Configs []string
	// Folders are the names of the folders in it, in order. Only one on disk lists them.
	Folders []string

	read  func(name string) (*File, error)
	files map[string]*File
}

// File is what has a name in a folder.
type File struct {
	Data []byte
	// Digest is that of Data.
	Digest     string
	Executable bool
	Perm       fs.FileMode
	// Special marks a link, or anything else that is not a plain file. It has Data only if
	// it leads to a plain file: one within the folder, unless it is configuration.
	Special bool
}

// NewSnapshot describes a folder that has these names, and whose files read returns.
func NewSnapshot(names []string, read func(name string) (*File, error)) *Snapshot {
	names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return !tffile.IsConfig(name) })
	return &Snapshot{Configs: names, read: read, files: map[string]*File{}}
}

// Snapshot lists the folder. A nil Folder is an empty one.
func (f *Folder) Snapshot() (*Snapshot, error) {
	if f == nil {
		return NewSnapshot(nil, func(string) (*File, error) { return nil, nil }), nil
	}
	entries, err := os.ReadDir(f.dir) // Through the root, this would cost a system call for each entry.
	names := make([]string, len(entries))
	var folders []string
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			folders = append(folders, entry.Name())
		}
	}
	s := NewSnapshot(names, f.read)
	s.Folders = folders
	return s, err
}

// Read returns a file, or nil if there is none.
func (s *Snapshot) Read(name string) (*File, error) {
	file, known := s.files[name]
	if known {
		return file, nil
	}
	file, err := s.read(name)
	if err == nil {
		s.files[name] = file
	}
	return file, err
}

func (f *Folder) read(name string) (*File, error) {
	fsys := f.FS()
	info, err := fs.Lstat(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	file := &File{Special: !info.Mode().IsRegular(), Executable: info.Mode()&0o100 != 0, Perm: info.Mode().Perm()}
	if file.Special {
		if path.Dir(name) == "." && tffile.IsConfig(name) {
			// Terraform follows such a link, often to a backend that many folders share.
			fsys = os.DirFS(f.dir)
		}
		if info, err = fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() {
			return file, nil
		}
	}
	if info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is over %d MiB", name, maxFileSize>>20)
	}
	if file.Special {
		file.Data, err = fs.ReadFile(fsys, name)
	} else {
		file.Data, err = f.readPlain(name, info.Size())
	}
	file.Digest = Digest(file.Data)
	return file, err
}

// readPlain reads a plain file of about this size, in half the system calls of ReadFile.
func (f *Folder) readPlain(name string, size int64) ([]byte, error) {
	// A plain file never blocks, and Go would otherwise switch that off and on again.
	file, err := f.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}

// Fingerprint is enough of a Snapshot to tell whether the folder has changed since.
type Fingerprint struct {
	configs []string
	digests map[string]string
}

// Fingerprint covers the listing and the files that have been read.
func (s *Snapshot) Fingerprint() Fingerprint {
	taken := Fingerprint{configs: s.Configs, digests: make(map[string]string, len(s.files))}
	for name, file := range s.files {
		if taken.digests[name] = "none"; file != nil {
			taken.digests[name] = file.Digest
		}
	}
	return taken
}

// Matches reports whether the folder is still as it was.
func (f *Folder) Matches(before Fingerprint) bool {
	s, err := f.Snapshot()
	if err != nil {
		return false
	}
	for name := range before.digests {
		if _, err := s.Read(name); err != nil {
			return false
		}
	}
	return slices.Equal(s.Configs, before.configs) && maps.Equal(s.Fingerprint().digests, before.digests)
}
