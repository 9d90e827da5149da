package nodes

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
)

// maxCopied bounds the bytes that are copied beside the output.
const maxCopied = 1 << 30

// copier collects the files of modules that the output still needs.
type copier struct {
	w      *walk
	copied map[string]bool
	size   int64
}

func (w *walk) copyModules() {
	c := &copier{w: w, copied: map[string]bool{}}
	for _, m := range w.sources {
		c.copyCalled(m, m.Module, m.path)
	}
	for _, m := range w.modules[1:] {
		if w.pathsRead[m] {
			c.copyMentioned(m)
		}
	}
	slices.SortFunc(w.result.Copies, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
}

// copyCalled copies a module that stays a call, and the local modules that it calls.
func (c *copier) copyCalled(m *module, config *configs.Module, place string) {
	c.copy(m, config.Dir, place)
	for _, call := range config.Calls {
		if call.Local {
			c.copyCalled(m, call.Module, path.Join(place, call.Source))
		}
	}
}

// copyMentioned copies a module if its path.module made it into the output.
func (c *copier) copyMentioned(m *module) {
	text := addrs.Escape(m.path)
	var mention *regexp.Regexp
	for _, file := range c.w.result.Files {
		if !bytes.Contains(file.Data, []byte(text)) {
			continue
		}
		if mention == nil {
			mention = regexp.MustCompile(`[^\w.-]` + regexp.QuoteMeta(text) + `(/[^"$%\s\\]*|["$\s\\])`)
		}
		for _, match := range mention.FindAllSubmatch(file.Data, -1) {
			c.copy(m, m.Dir, m.path)
			if rest := string(match[1]); strings.Contains(rest, "..") {
				c.copyBeside(m, rest)
			}
		}
	}
}

// copyBeside copies what a path that leaves the module's folder names, or the folder that would hold it.
func (c *copier) copyBeside(m *module, rest string) {
	for _, rest := range []string{rest, path.Dir(rest + "x")} {
		source := path.Join(m.Dir, rest)
		_, allowed := within(source, m.Package)
		if _, err := fs.Stat(m.FS, source); allowed && err == nil {
			c.copy(m, source, path.Join(m.path, rest))
			return
		}
	}
}

func (c *copier) copy(m *module, source, place string) {
	if c.copied[place] || place == "." {
		return
	}
	if !fs.ValidPath(place) {
		c.w.fail(m.call.Range, "Cannot copy module", "The output needs a copy of %s, which would have to be at %s, outside the output folder. Move it nearer to the module that uses it.", source, place)
		return
	}
	err := fs.WalkDir(m.FS, source, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := within(name, source)
		if entry.IsDir() {
			if name != source && (entry.Name() == ".git" || entry.Name() == ".terraform" || name == c.w.root().Dir) {
				return fs.SkipDir
			}
			return nil
		}
		return c.copyFile(m.FS, name, path.Join(place, rel))
	})
	if c.copied[place] = true; err != nil {
		c.w.fail(m.call.Range, "Cannot copy module", "The output needs a copy of this module's files: %s.", err)
	}
}

func (c *copier) copyFile(fsys fs.FS, name, place string) error {
	info, err := fs.Stat(fsys, name)
	if err != nil || !info.Mode().IsRegular() || c.copied[place] || isState(name) || !strings.Contains(place, "/") {
		return nil // A link that leads nowhere, or to a folder, is not a file of the module.
	}
	if c.size += info.Size(); c.size > maxCopied {
		return errors.New("they come to more than 1 GiB")
	}
	data, err := fs.ReadFile(fsys, name)
	c.copied[place] = true
	c.w.result.Copies = append(c.w.result.Copies, File{Name: place, Data: data, Executable: info.Mode()&0o100 != 0})
	return err
}

func isState(name string) bool {
	return strings.HasSuffix(name, ".tfstate") || strings.HasSuffix(name, ".tfstate.backup")
}
