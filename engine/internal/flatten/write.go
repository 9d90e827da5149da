package flatten

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/nodes"
)

const (
	recordFile    = ".tfexpand-flatten.json"
	recordVersion = 1
)

// record tells a later run which files it may replace. The files carry no
// marker, since they are meant to become the user's own.
type record struct {
	Version int `json:"version"`
	// Files holds the digest of each file as it was written.
	Files map[string]string `json:"files"`
}

func isRecord(entry fs.DirEntry) bool { return entry.Name() == recordFile }

// digest is the same after a checkout that changes line ends.
func digest(data []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:])
}

// Write makes the output folder hold these files, in place of an earlier run's.
func (s *Source) Write(ctx context.Context, wanted map[string]File) hcl.Diagnostics {
	out, err := folder.Create(ctx, s.out, "")
	if err != nil {
		return s.cannotWrite(err)
	}
	defer out.Close()
	if entries, _ := fs.ReadDir(out.FS(), "."); len(entries) > 0 && !slices.ContainsFunc(entries, isRecord) && s.owns(s.out) {
		return failure("Output folder is part of the source", fmt.Sprintf("%s holds files of the module in %s, which must not change. Give --out a folder of its own.", s.givenOut, s.given))
	}

	u := &update{out: s.givenOut, fsys: out.FS(), next: record{Version: recordVersion, Files: map[string]string{}}}
	if err := u.plan(wanted); err != nil {
		return s.cannotWrite(err)
	}
	if u.diags.HasErrors() {
		return u.diags
	}
	if err := out.Apply(u.changes); err != nil {
		return s.cannotWrite(err)
	}
	for _, change := range u.changes {
		if wanted[change.Name].private {
			if err := makePrivate(filepath.Join(s.out, change.Name)); err != nil {
				u.diags = append(u.diags, warning("Copy is not private", err.Error()+"."))
			}
		}
	}
	return u.diags
}

func makePrivate(file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	return os.Chmod(file, info.Mode()&^0o077)
}

func (s *Source) cannotWrite(err error) hcl.Diagnostics {
	return failure("Cannot write the output", fmt.Sprintf("Nothing in %s was changed: %s.", s.givenOut, err))
}

// Merge returns the files of the output by name.
func Merge(generated []nodes.File, carried []File) (map[string]File, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	wanted := map[string]File{}
	for _, file := range carried {
		wanted[file.Name] = file
	}
	for _, file := range generated {
		own, clash := wanted[file.Name]
		switch {
		case !clash || configs.IsConfigFile(path.Base(file.Name)):
			wanted[file.Name] = File{File: file}
		case !bytes.Equal(own.Data, file.Data):
			diags = append(diags, failure("Two files with one name", fmt.Sprintf("The output needs the name %s for a file of a module. Rename the source's own file.", file.Name))...)
		}
	}
	return wanted, diags
}

// update works out the changes to an output folder.
type update struct {
	out        string
	fsys       fs.FS
	last, next record
	changes    []folder.Change
	// foreign are the configuration files that the last run did not leave as they are.
	foreign []string
	diags   hcl.Diagnostics
}

func (u *update) plan(wanted map[string]File) error {
	lastText, err := fs.ReadFile(u.fsys, recordFile)
	if err == nil && (json.Unmarshal(lastText, &u.last) != nil || u.last.Version != recordVersion) {
		return fmt.Errorf("%s is damaged, or from a newer tfexpand; flatten into an empty folder", recordFile)
	}
	entries, err := fs.ReadDir(u.fsys, ".")
	if err != nil {
		return err
	}
	names := slices.Concat(slices.Collect(maps.Keys(wanted)), slices.Collect(maps.Keys(u.last.Files)))
	for _, entry := range entries {
		if configs.IsConfigFile(entry.Name()) && !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := u.file(name, wanted[name].File); err != nil {
			return err
		}
	}
	if len(u.foreign) > 0 {
		u.diags = append(u.diags, failure("Output folder has other configuration", fmt.Sprintf(
			"In %s, flatten did not write these files, or they have been edited since: %s. Terraform would read them with the output. Move them away, or give --out another folder.",
			u.out, strings.Join(u.foreign, ", ")))...)
	}

	text, err := json.MarshalIndent(u.next, "", "  ")
	if text = append(text, '\n'); !bytes.Equal(text, lastText) {
		u.changes = append(u.changes, folder.Change{Name: recordFile, Data: text})
	}
	return err
}

// file plans one name. The file is the zero value if the name is not wanted.
func (u *update) file(name string, file nodes.File) error {
	old, err := fs.ReadFile(u.fsys, name)
	exists, wanted := err == nil, file.Name != ""
	if !exists && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	same := exists && wanted && bytes.Equal(old, file.Data)
	switch {
	case same:
	case exists && u.last.Files[name] != digest(old):
		if configs.IsConfigFile(path.Base(name)) {
			u.foreign = append(u.foreign, name)
		} else if wanted {
			u.diags = append(u.diags, warning("File left as it is", fmt.Sprintf("%s in %s differs from the source's, and flatten did not make it so. Delete it to get a new copy.", name, u.out)))
		}
		return nil
	case exists || wanted:
		u.changes = append(u.changes, folder.Change{Name: name, Data: file.Data, Executable: file.Executable, Remove: !wanted})
	}
	if wanted {
		u.next.Files[name] = digest(file.Data)
	}
	return nil
}
