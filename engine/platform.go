package engine

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine/internal/appfolder"
	"github.com/tfexpand/tfexpand/engine/internal/git"
	"github.com/tfexpand/tfexpand/engine/internal/reconcile"
	"github.com/tfexpand/tfexpand/nodes"
)

const registryFile = "registry.yaml"

// PlatformSource is where a platform is read from.
type PlatformSource struct {
	// FS is the platform root, which module paths are relative to.
	FS fs.FS
	// Registry is the text of registry.yaml.
	Registry []byte
	// Dir is what diagnostics call the platform root, and RegistryName what
	// they call the registry. The default is registry.yaml in Dir.
	Dir, RegistryName string

	// RootPath and RegistryPath say where FS and Registry are on disk, if they are. Git is then
	// asked what it ignores there, so that nothing which is kept out of git is committed with the output.
	RootPath, RegistryPath string
	// Fetched says that FS is a pinned package, of which git ignores nothing. It is still asked about the apps.
	Fetched bool

	// Pinned gives the remote modules, as [source.NewCache] does. Without it, an entry can have no
	// source, and the remote calls of a module are found where "terraform init" has put them.
	Pinned source.Opener
}

// Loader returns a new loader of the platform's modules.
func (src PlatformSource) Loader() *configs.Loader {
	l := configs.NewLoader(src.FS, func(name string) string { return path.Join(src.Dir, name) })
	if src.Pinned != nil {
		l.UsePinned(src.Pinned)
	}
	l.AddSource(src.registryName(), src.Registry)
	return l
}

func (src PlatformSource) registryName() string {
	return cmp.Or(src.RegistryName, path.Join(src.Dir, registryFile))
}

// Platform is a registry with its modules and its graph. It is safe for
// concurrent use.
type Platform struct {
	loader *configs.Loader
	// registry and graph are nil if errors kept them from being built. A graph
	// with a cycle is there, to be drawn.
	registry *registry.Registry
	graph    *nodes.RegistryGraph
	embedded bool
	valid    bool
	// git is nil for a platform of the caller's that is not on disk.
	git *git.View
}

// LoadPlatform reads a platform and builds its graph. The Platform is never
// nil: after errors it expands nothing, but still has its [Platform.Sources].
func LoadPlatform(src PlatformSource) (p *Platform, diags hcl.Diagnostics) {
	p = &Platform{loader: src.Loader()}
	defer catch(&diags)

	reg, diags := registry.Load(p.loader, src.registryName(), src.Registry)
	if diags.HasErrors() {
		return p, diags
	}
	p.registry = reg
	var ignored nodes.Ignored
	if src.RootPath != "" || src.Fetched {
		p.git, ignored.Registry = git.NewView(cmp.Or(src.RootPath, ".")), p.ignores(src.RegistryPath)
	}
	if src.RootPath != "" {
		ignored.File = func(owner, name string) bool {
			return p.git.Ignores(filepath.Join(src.RootPath, owner), filepath.Join(src.RootPath, name))
		}
	}
	graph, more := nodes.ForRegistry(reg, ignored)
	p.graph, p.valid = graph, !more.HasErrors()
	return p, append(diags, more...)
}

// ignores returns a test of whether git ignores a file itself, and not just the checkout that it is in.
func (p *Platform) ignores(name string) func() bool {
	return func() bool {
		_, err := os.Stat(name)
		return err == nil && p.git.Ignores(filepath.Dir(name), name)
	}
}

func (p *Platform) ignoresApp(app App) func() bool {
	if p.git == nil || app.Filename == "" {
		return nil
	}
	return p.ignores(filepath.FromSlash(app.Filename))
}

func (p *Platform) folderOf(app App) registry.Folder {
	switch {
	case app.Folder != nil:
		return appfolder.FS{Files: app.Folder}
	case app.Filename != "":
		return appfolder.OnDisk{Dir: filepath.Dir(filepath.FromSlash(app.Filename)), Git: p.git}
	}
	return nil
}

func (p *Platform) expects(name string) bool { return reconcile.Expects(p.registry, name) }

// EmbeddedPlatform loads the platform that is built in.
func EmbeddedPlatform() (*Platform, hcl.Diagnostics) {
	fsys := platform.FS()
	// The file is compiled in, and an empty registry would be reported.
	text, _ := fs.ReadFile(fsys, registryFile)
	p, diags := LoadPlatform(PlatformSource{FS: fsys, Registry: text, Dir: "(embedded)"})
	p.embedded, p.git = true, git.NewView(".")
	return p, diags
}

// Sources returns the text of the registry and of the modules' files, by the
// names that diagnostics give them.
func (p *Platform) Sources() map[string][]byte {
	if p.loader == nil {
		return map[string][]byte{}
	}
	return p.loader.Sources()
}

// Check reports, without an app, what would keep the output from working, such as resources that wait for each other.
func (p *Platform) Check() (diags hcl.Diagnostics) {
	defer catch(&diags)
	if !p.valid {
		return invalidPlatform()
	}
	return p.graph.Check()
}

// Registry returns the compiled registry, which has the schema of app.yaml. It is nil if that has errors.
func (p *Platform) Registry() *registry.Registry { return p.registry }

func invalidPlatform() hcl.Diagnostics {
	return diag.Failure("Invalid platform", "The platform was loaded with errors, so it cannot be used. Correct those first.")
}
