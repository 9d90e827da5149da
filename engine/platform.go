package engine

import (
	"cmp"
	"io/fs"
	"path"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/configs/registry"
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
}

// Platform is a registry with its modules and its graph. It is safe for
// concurrent use.
type Platform struct {
	loader *configs.Loader
	// registry and graph are nil if errors kept them from being built. A graph
	// with a cycle is there, to be drawn.
	registry *registry.Registry
	graph    *nodes.Graph
	embedded bool
	valid    bool
}

// LoadPlatform reads a platform and builds its graph. The Platform is never
// nil: after errors it expands nothing, but still has its [Platform.Sources].
func LoadPlatform(src PlatformSource) (p *Platform, diags hcl.Diagnostics) {
	shown := func(name string) string { return path.Join(src.Dir, name) }
	p = &Platform{loader: configs.NewLoader(src.FS, shown)}
	defer catch(&diags)

	name := cmp.Or(src.RegistryName, shown(registryFile))
	p.loader.AddSource(name, src.Registry)
	reg, diags := registry.Load(p.loader, name, src.Registry)
	if diags.HasErrors() {
		return p, diags
	}
	p.registry = reg
	graph, more := nodes.ForRegistry(reg)
	p.graph, p.valid = graph, !more.HasErrors()
	return p, append(diags, more...)
}

// EmbeddedPlatform loads the platform that is built in.
func EmbeddedPlatform() (*Platform, hcl.Diagnostics) {
	fsys := platform.FS()
	// The file is compiled in, and an empty registry would be reported.
	text, _ := fs.ReadFile(fsys, registryFile)
	p, diags := LoadPlatform(PlatformSource{FS: fsys, Registry: text, Dir: "(embedded)"})
	p.embedded = true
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

// JSONSchema returns the schema of this platform's app.yaml.
func (p *Platform) JSONSchema() ([]byte, hcl.Diagnostics) {
	return p.describe((*registry.Registry).JSONSchema)
}

// Markdown returns the reference page of this platform's app.yaml.
func (p *Platform) Markdown() ([]byte, hcl.Diagnostics) {
	return p.describe((*registry.Registry).Markdown)
}

// RegistrySchema returns the JSON Schema of registry.yaml itself.
func RegistrySchema() []byte { return registry.FormatSchema() }

func (p *Platform) describe(render func(*registry.Registry) []byte) (text []byte, diags hcl.Diagnostics) {
	defer catch(&diags)
	if p.registry == nil {
		return nil, invalidPlatform()
	}
	return render(p.registry), nil
}

func invalidPlatform() hcl.Diagnostics {
	return failure("Invalid platform", "The platform was loaded with errors, so it cannot be used. Correct those first.")
}
