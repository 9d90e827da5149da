package assets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// copy copies a file or a folder, and sets aside what git ignores in it.
func (c *copier) copy(m *static.Use, source, place string) {
	if c.copied[place] && !c.finishing || place == "." {
		return
	}
	if err := c.copyEntry(m, source, place, nil); err != nil {
		c.diags.Fail(m.Call.Range, "Cannot copy module", "The output needs a copy of this module's files: %s.", err)
	}
	c.copied[place] = true
}

// copyEntry is given the folders on the way to it, which a link may lead back to.
func (c *copier) copyEntry(m *static.Use, name, place string, above []fs.FileInfo) error {
	info, err := fs.Stat(m.FS, name)
	if errors.Is(err, fs.ErrNotExist) || tffile.IsState(path.Base(name)) {
		return nil
	}
	ignored := c.ignored.Has(c.ownerOf(m, name), name)
	switch {
	case !c.finishing && (ignored || err != nil):
		c.withheld = append(c.withheld, withheld{m, name, place})
		return nil
	case c.finishing && (!c.needs(name) || strings.ContainsAny(name, "\r\n")):
		return nil
	case err != nil:
		return fmt.Errorf("%w. If that is a link that leads out of the platform, put the files themselves there", err)
	case !info.IsDir():
		return c.copyFile(m, name, File{Name: place, Ignored: ignored}, info)
	case slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		return nil
	}
	entries, err := fs.ReadDir(m.FS, name)
	for _, entry := range entries {
		from, to := path.Join(name, entry.Name()), path.Join(place, entry.Name())
		if isLeftOut(from) || from == c.root.Dir || c.skipsLink(m, from, to, entry) {
			continue
		}
		if err := c.copyEntry(m, from, to, append(above, info)); err != nil {
			return err
		}
	}
	return err
}

// isLeftOut reports what belongs to a tool, and not to the module.
func isLeftOut(name string) bool {
	switch path.Base(name) {
	case ".git", ".terraform", source.CacheFolder:
		return true
	case ".gitignore", ".gitattributes":
		// In the output they would keep files that the package has out of git, or change them.
		return configs.IsPinned(name)
	}
	return false
}

// ownerOf returns the folder of the module that a copy is for: m's, or that of one below it which holds the file.
func (c *copier) ownerOf(m *static.Use, name string) string {
	owner := m.Dir
	static.AnyModule(m.Module, func(inner *configs.Module) bool {
		_, holds := within(name, inner.Dir)
		if _, outer := within(owner, inner.Dir); holds && !outer {
			owner = inner.Dir
		}
		return false
	})
	return owner
}

// skipsLink passes over a link to a folder in a root module's source, where it may lead anywhere.
// One inside the source is copied with the source's other files.
func (c *copier) skipsLink(m *static.Use, name, place string, entry fs.DirEntry) bool {
	if c.forApp || entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	if info, err := fs.Stat(m.FS, name); err != nil || !info.IsDir() {
		return false
	}
	if place != relative(c.root.Dir, name) {
		c.cannotCopy(m, place+" is a link to a folder")
	}
	return true
}

func (c *copier) copyFile(m *static.Use, name string, file File, info fs.FileInfo) (err error) {
	if !info.Mode().IsRegular() || c.files[file.Name] || !strings.Contains(file.Name, "/") {
		return nil
	}
	if c.size += info.Size(); c.size > maxCopied {
		return errors.New("they come to more than 1 GiB")
	}
	if file.Executable = info.Mode()&0o100 != 0; file.Ignored || !c.forApp {
		file.Perm = info.Mode().Perm()
	}
	file.Data, err = c.contents.read(m.FS, name, info)
	file.Data = c.pinned.withoutCredentials(name, file.Data)
	c.files[file.Name] = true
	c.Copies = append(c.Copies, file)
	return err
}

// contents holds the copied files once for all of a graph's walks, since many apps may share a large one.
type contents struct {
	lock  sync.Mutex
	files map[string]content
}

type content struct {
	info fs.FileInfo
	data []byte
}

func (c *contents) read(fsys fs.FS, name string, info fs.FileInfo) ([]byte, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if old, ok := c.files[name]; ok && os.SameFile(old.info, info) && old.info.Size() == info.Size() && old.info.ModTime().Equal(info.ModTime()) {
		return old.data, nil
	}
	data, err := fs.ReadFile(fsys, name)
	if c.files == nil {
		c.files = map[string]content{}
	}
	if err == nil {
		c.files[name] = content{info, data}
	}
	return data, err
}

// withheld is a file or a folder that a copy lacks so far, because git ignores
// it or it cannot be reached.
type withheld struct {
	module      *static.Use
	name, place string
}

// need notes that the output names a path, or one that starts so.
func (c *copier) need(config *configs.Module, rest string) {
	if glob := strings.IndexAny(rest, "*?[{"); glob >= 0 {
		rest = rest[:glob]
	}
	start := path.Join(config.Dir, rest)
	if info, err := fs.Stat(config.FS, start); err == nil && info.IsDir() {
		start = strings.TrimPrefix(start+"/", "./")
	}
	if !slices.Contains(c.needed, start) {
		c.needed = append(c.needed, start)
	}
}

// needs reports whether the output names a path, a folder above it, or something in it.
func (c *copier) needs(name string) bool {
	return slices.ContainsFunc(c.needed, func(start string) bool {
		return strings.HasPrefix(name, start) || strings.HasPrefix(start, name+"/")
	})
}

// needCalled notes what Terraform reads of a module that stays a call.
func (c *copier) needCalled(config *configs.Module, seen map[string]bool) {
	if seen[config.Dir] {
		return
	}
	seen[config.Dir] = true
	names, _ := tffile.List(config.FS, config.Dir) // The copy has reported any failure.
	for _, name := range names {
		c.need(config, name)
	}
	for _, text := range configurationOf(config) {
		for _, match := range ownPath().FindAllSubmatch(text, -1) {
			c.need(config, string(match[1]))
		}
		for _, rest := range pathsBeside(text) {
			if strings.Contains(rest, "..") {
				c.need(config, rest)
			}
		}
	}
	for _, call := range config.Calls {
		c.needCalled(call.Module, seen)
	}
}

// copyWithheld copies the ignored files that Terraform needs. It comes last,
// when all that the output names is known.
func (c *copier) copyWithheld() {
	if len(c.withheld) == 0 {
		return
	}
	seen := map[string]bool{}
	for _, m := range c.sources {
		c.needCalled(m.Module, seen)
	}
	c.finishing = true
	for _, file := range c.withheld {
		c.copy(file.module, file.name, file.place)
	}
}
