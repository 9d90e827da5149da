package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tfexpand/tfexpand/configs"
)

// maxFileSize is far above that of any generated file.
const maxFileSize = 256 << 20

// Snapshot reads a folder, and remembers what it saw.
type Snapshot struct {
	// Configs are the names that Terraform would read as configuration, in order.
	Configs []string
	// Folders are the names of the folders in it, in order.
	Folders []string

	fsys  fs.FS
	files map[string]*File
}

// File is what has a name in a folder.
type File struct {
	Data []byte
	// Digest is that of Data.
	Digest     string
	Executable bool
	// Special marks a link, or anything else that is not a plain file. It has
	// Data only if it leads to a plain file within the folder.
	Special bool
}

// Snapshot lists the folder. A nil Folder is an empty one.
func (f *Folder) Snapshot() (*Snapshot, error) {
	s := &Snapshot{files: map[string]*File{}}
	if f == nil {
		return s, nil
	}
	s.fsys = f.FS()
	entries, err := fs.ReadDir(s.fsys, ".")
	for _, entry := range entries {
		if configs.IsConfigFile(entry.Name()) {
			s.Configs = append(s.Configs, entry.Name())
		} else if entry.IsDir() {
			s.Folders = append(s.Folders, entry.Name())
		}
	}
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

func (s *Snapshot) read(name string) (*File, error) {
	if s.fsys == nil {
		return nil, nil
	}
	info, err := fs.Lstat(s.fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	file := &File{Special: !info.Mode().IsRegular(), Executable: info.Mode()&0o100 != 0}
	if file.Special {
		if info, err = fs.Stat(s.fsys, name); err != nil || !info.Mode().IsRegular() {
			return file, nil
		}
	}
	if info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is over %d MiB", name, maxFileSize>>20)
	}
	file.Data, err = fs.ReadFile(s.fsys, name)
	file.Digest = Digest(file.Data)
	return file, err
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
