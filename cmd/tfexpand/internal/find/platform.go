package find

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine"
)

// DefaultRoot is the platform root that is used without being named.
const DefaultRoot = ".platform"

const registryFile = "registry.yaml"

// Platform is where a platform is on disk. The zero value is the embedded one.
type Platform struct {
	// Root is the folder that module paths start from.
	Root string
	// Registry is empty for the registry.yaml in Root.
	Registry string
	// Source and Version are those of a platform that get fetches. Root is then empty.
	Source, Version string
	// At is the line of tfexpand.yaml that names the platform, if one does.
	At hcl.Range
	// LockDir holds tfexpand.lock and the cache. It is empty for the working directory.
	LockDir string
}

// IsEmbedded reports that no platform is named or present.
func (p Platform) IsEmbedded() bool { return p.Root == "" && p.Source == "" }

// RegistryFile returns the path of the registry. That of a remote platform is only for messages.
func (p Platform) RegistryFile() string {
	if p.Source != "" && p.Registry == "" {
		return registryFile + " of " + source.Redact(p.Source)
	}
	return cmp.Or(p.Registry, filepath.Join(p.Root, registryFile))
}

// Load reads the platform. As with [engine.LoadPlatform], the result is never nil.
func (p Platform) Load() (*engine.Platform, hcl.Diagnostics) {
	if p.IsEmbedded() {
		if diags := p.CheckNoneAbove(); diags.HasErrors() {
			return &engine.Platform{}, diags
		}
		return engine.EmbeddedPlatform()
	}
	src, diags := p.Open()
	if diags.HasErrors() {
		return &engine.Platform{}, diags
	}
	return engine.LoadPlatform(src)
}

// caches has a *source.Cache for each folder with a lock, so that a source which several platforms use is checked once.
var caches sync.Map

// Open reads the registry and opens the platform root, out of which no path or link can lead.
// Remote sources come from the cache.
func (p Platform) Open() (engine.PlatformSource, hcl.Diagnostics) {
	cache, _ := caches.LoadOrStore([2]string{RealPath("."), p.LockDir}, source.NewCache(p.LockDir))
	return p.OpenWith(cache.(*source.Cache))
}

// OpenWith is like Open, with the remote sources from an opener.
func (p Platform) OpenWith(pinned source.Opener) (src engine.PlatformSource, diags hcl.Diagnostics) {
	if p.Source != "" {
		src, diags = p.openRemote(pinned)
	} else {
		src, diags = p.openLocal()
	}
	src.Pinned = pinned
	return src, diags
}

func (p Platform) openRemote(pinned source.Opener) (src engine.PlatformSource, diags hcl.Diagnostics) {
	a, diags := source.Parse(p.Source, p.Version, p.At)
	if diags.HasErrors() {
		return src, diags
	}
	pkg, diags := pinned.Open(a, p.At)
	if diags.HasErrors() {
		return src, diags
	}
	src = engine.PlatformSource{Dir: path.Join(filepath.ToSlash(pkg.Path), pkg.Dir), Fetched: true}
	src.FS, _ = fs.Sub(pkg.Files, pkg.Dir) // The package has that folder.
	if p.Registry != "" {
		text, more := Read(p.Registry)
		src.Registry, src.RegistryName, src.RegistryPath = text, filepath.ToSlash(p.Registry), p.Registry
		return src, append(diags, more...)
	}
	text, err := fs.ReadFile(src.FS, registryFile)
	if err != nil {
		return src, append(diags, diag.Error(p.At, "No registry",
			"%s has no %s. If the platform is in a folder of it, name that after a double slash, as in infra.git//platform?ref=v1.", a, registryFile))
	}
	src.Registry, src.RegistryName = text, path.Join(src.Dir, registryFile)
	return src, diags
}

func (p Platform) openLocal() (engine.PlatformSource, hcl.Diagnostics) {
	name := p.RegistryFile()
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return engine.PlatformSource{}, p.noRegistry()
	}
	text, diags := Read(name)
	if diags.HasErrors() {
		return engine.PlatformSource{}, diags
	}
	// The root stays open for as long as the platform, whose modules read files as they are evaluated.
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return engine.PlatformSource{}, noPlatformRoot(p.Root, err)
	}
	return engine.PlatformSource{
		FS: root.FS(), Registry: text, Dir: filepath.ToSlash(p.Root), RegistryName: filepath.ToSlash(name),
		RootPath: RealPath(p.Root), RegistryPath: name,
	}, nil
}

func (p Platform) noRegistry() hcl.Diagnostics {
	if p.Registry != "" {
		return diag.Failure("No registry", "There is no file %s. Check --registry.", p.RegistryFile())
	}
	if _, err := os.Stat(p.Root); err != nil {
		return noPlatformRoot(p.Root, err)
	}
	fix := "Check --platform-root or PLATFORM_ROOT, or name the file with --registry. The embedded platform is used only when no platform root is set or present."
	if old := filepath.Join(p.Root, "registry.py"); Exists(old) {
		fix = fmt.Sprintf("Convert the old one: tfexpand import-registry %s --out %s", diag.ShellWord(old), diag.ShellWord(p.RegistryFile()))
	}
	if other := filepath.Join(p.Root, "registry.yml"); Exists(other) {
		fix = fmt.Sprintf("Rename %s, or name it with --registry.", other)
	}
	return diag.Failure("No registry", "The platform root %s has no %s. %s", p.Root, registryFile, fix)
}

func noPlatformRoot(root string, err error) hcl.Diagnostics {
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return diag.Failure("No platform root",
		"The folder %s, which should hold %s and its modules, cannot be opened: %v. Check --platform-root or PLATFORM_ROOT, and that the platform is checked out.",
		root, registryFile, err)
}
