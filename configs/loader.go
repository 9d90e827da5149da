package configs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-config-inspect/tfconfig"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// Loader reads modules from one file system, each folder once. It is safe for concurrent use.
type Loader struct {
	// DataDir, unless empty, is what TF_DATA_DIR said when init ran. An absolute one starts at the top of the file system.
	DataDir string

	fsys fs.FS
	name func(path string) string
	// mounts is nil unless remote modules are pinned.
	mounts *mounts

	loading sync.Mutex
	folders map[string]*folder
	// parsed is the size of the files so far, and tooLarge the error once that has passed its limit.
	parsed   int
	tooLarge hcl.Diagnostics

	sourcesLock sync.Mutex
	sources     map[string][]byte
}

// NewLoader returns a loader for fsys. The function name turns a path in fsys
// into the file name that ranges and messages show; nil shows the path itself.
func NewLoader(fsys fs.FS, name func(path string) string) *Loader {
	if name == nil {
		name = path.Clean
	}
	return &Loader{fsys: fsys, name: name, folders: map[string]*folder{}, sources: map[string][]byte{}}
}

// Load reads the module in dir and all that it calls. Local modules get pkg as
// their Package; others are pinned, or found through dir/.terraform/modules/modules.json.
//
// From is the place that calls the module, and is blamed if there is none in
// dir. It is nil for a root module, which alone may have a backend.
//
// The module is nil after an error. Loading a folder again gives the same
// *hcl.Diagnostic values for its files, so that a caller can drop repeats.
func (l *Loader) Load(dir, pkg string, from *hcl.Range) (*Module, hcl.Diagnostics) {
	return l.loadTree(func(t *tree) *Module {
		t.root = path.Clean(dir)
		return t.load(location{dir: t.root, pkg: path.Clean(pkg)}, from, nil)
	})
}

func (l *Loader) loadTree(load func(*tree) *Module) (*Module, hcl.Diagnostics) {
	l.loading.Lock()
	defer l.loading.Unlock()

	t := &tree{List: &diag.List{}, loader: l}
	m := load(t)
	if t.Failed() {
		return nil, t.Diagnostics()
	}
	return m, t.Diagnostics()
}

// FS returns the file system that the loader reads.
func (l *Loader) FS() fs.FS { return l.fsys }

// Sources returns the text of every file read so far, by the name shown in ranges.
func (l *Loader) Sources() map[string][]byte {
	l.sourcesLock.Lock()
	defer l.sourcesLock.Unlock()
	return maps.Clone(l.sources)
}

// AddSource adds a file that was read elsewhere to Sources.
func (l *Loader) AddSource(name string, src []byte) {
	l.sourcesLock.Lock()
	defer l.sourcesLock.Unlock()
	l.sources[name] = src
}

const (
	// maxFileSize bounds one configuration or variable file.
	maxFileSize = 8 << 20
	// maxParsed bounds the blocks, arguments and expressions of all the files that one loader reads.
	maxParsed = 900_000
)

// folder is a decoded module whose calls are not followed yet.
type folder struct {
	// module is nil if there was an error.
	module *Module
	diags  hcl.Diagnostics
}

func (l *Loader) readFolder(dir string, names []string) *folder {
	ordinary, overrides := tffile.Order(names)
	all := &declarations{List: &diag.List{}, index: map[identity]*Item{}}
	complete := true
	for _, name := range ordinary {
		blocks, ok := l.readFile(all.List, path.Join(dir, name), false)
		complete = complete && ok
		for _, block := range blocks {
			all.declare(block)
		}
	}
	for _, name := range overrides {
		// With a file missing, every override of it would be a second error.
		if blocks, _ := l.readFile(all.List, path.Join(dir, name), true); complete {
			for _, block := range blocks {
				all.override(block)
			}
		}
	}
	m := decodeModule(all.List, all.blocks)
	m.Disputes = append(l.tofuFiles(dir, slices.Concat(ordinary, overrides)), all.disputes...)
	if all.Failed() {
		m = nil
	}
	return &folder{module: m, diags: all.Diagnostics()}
}

// readFile returns the top-level blocks that are sound, and whether the file could be parsed.
func (l *Loader) readFile(d *diag.List, file string, override bool) ([]*Item, bool) {
	name := l.name(file)
	if l.tooLarge != nil {
		return nil, d.Add(l.tooLarge...)
	}
	src, err := l.readBytes(file)
	if err != nil {
		d.Fail(diag.Nowhere, "Cannot read file", "Reading %s failed: %s.", name, cause(err))
		return nil, false
	}
	src = tffile.TrimBOM(src)
	l.AddSource(name, src)

	var items []*Item
	if tffile.IsJSON(file) {
		root, diags := syntax.JSON(src, name)
		if !d.Add(diags...) || !d.Add(l.count(root)...) {
			return nil, false
		}
		items = jsonReader{d}.file(root)
	} else {
		body, diags := syntax.Config(src, name, hcl.InitialPos)
		if !d.Add(diags...) || !d.Add(l.count(body)...) {
			return nil, false
		}
		items = Items(src, body)
	}
	return slices.DeleteFunc(items, func(item *Item) bool {
		if !item.IsBlock() && !item.JSON {
			d.Fail(item.Range, "Argument outside a block", "A configuration file holds only blocks. Move %q into one, or into a .tfvars file if it sets a variable.", item.Name)
			return true
		}
		s := fileSchema.block(item.Name)
		return s != nil && !schemaChecker{d}.check(item, s, override)
	}), true
}

// count adds a file to what has been parsed, all of which stays in memory.
func (l *Loader) count(file hclsyntax.Node) hcl.Diagnostics {
	if l.parsed += syntax.Size(file); l.parsed > maxParsed {
		start := file.Range()
		start.End = start.Start
		l.tooLarge = hcl.Diagnostics{diag.Error(start, "Configuration is too large",
			"The modules may hold %d blocks, arguments and expressions in all, and this file goes over that limit. Split the configuration.", maxParsed)}
	}
	return l.tooLarge
}

// readBytes looks before it opens: opening a named pipe would wait for ever.
func (l *Loader) readBytes(file string) ([]byte, error) {
	info, err := fs.Stat(l.fsys, file)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB; split it into several files", maxFileSize>>20)
	}
	return fs.ReadFile(l.fsys, file)
}

// cause strips the path inside the FS from an error, since the user knows the file by another name.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Interface describes a module to a person who will call it: its variables and outputs with their
// descriptions, and every provider that it needs, even one that only a resource's type implies.
// It reads the blocks that Load has parsed, with the override files merged in.
func (l *Loader) Interface(m *Module) *tfconfig.Module {
	described, sources := tfconfig.NewModule(l.name(m.Dir)), l.Sources()
	for _, block := range m.blocks {
		// The library copies a variable's type from the text of its file.
		text := sources[cmp.Or(block.argument("type"), block).Range.Filename]
		// Load has checked the block, and knows a newer language than the library does.
		_ = tfconfig.LoadModuleFromFile(&hcl.File{Body: nativeBody(block), Bytes: text}, described)
	}
	for _, r := range m.Resources {
		if described.RequiredProviders[r.Provider.Name] == nil {
			described.RequiredProviders[r.Provider.Name] = &tfconfig.ProviderRequirement{}
		}
	}
	return described
}

func nativeBody(items ...*Item) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, item := range items {
		if item.IsBlock() {
			body.Blocks = append(body.Blocks, &hclsyntax.Block{Type: item.Name, Labels: item.Labels, Body: nativeBody(item.Body...), TypeRange: item.Range})
		} else {
			body.Attributes[item.Name] = &hclsyntax.Attribute{Name: item.Name, Expr: item.Expr, SrcRange: item.Range}
		}
	}
	return body
}
