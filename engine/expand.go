package engine

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/reconcile"
	"github.com/tfexpand/tfexpand/nodes"
)

// Style is the way that entries are written.
type Style string

// The styles.
const (
	// StyleFlat inlines every module. It is the default.
	StyleFlat Style = "flat"
	// StyleModules writes a module block for each instance of an entry.
	StyleModules Style = "modules"
)

// App is an app.yaml with everything else that its expansion depends on.
type App struct {
	// Source is the text, and Filename what diagnostics call it: by default, app.yaml.
	Source   []byte
	Filename string
	// Parsed, unless nil, is the app, and Source is not read for it. It may be only a part of that file.
	Parsed *registry.App
	// Folder has the files that app_file: bindings read. The default is the folder of Filename on disk, or none without a Filename.
	Folder fs.FS
	// Env looks up a variable for env: bindings. It may be nil.
	Env func(name string) string
	// ServiceFromName makes the app's name the default of APP_SERVICE, as it
	// always is with the embedded platform.
	ServiceFromName bool
	// Constants overrides constants that the registry declares.
	Constants map[string]string
	// Project, unless nil, has the settings that the app shares with others. The fields here beat them.
	Project *project.Project
	// Environment is one of the app's environments, or empty for the base app.
	Environment string
	// Style is by default flat, or the one that the output folder was last written in.
	Style Style

	// elsewhere are the project's environments in which the app has another platform.
	elsewhere []string
	// parsed, unless nil, saves a batch from parsing Source again for each folder.
	parsed func() (*registry.App, hcl.Diagnostics)
}

// Environments returns the names of the project's environments other than previews or, if it has none, of the app's own.
func (a App) Environments() (names []string, diags hcl.Diagnostics) {
	defer catch(&diags)
	parsed, diags := a.parse()
	if diags.HasErrors() {
		return nil, diags
	}
	return a.environmentsIn(parsed), diags
}

func (a App) environmentsIn(parsed *registry.App) []string {
	if declared := a.Project.Declared(); len(declared) > 0 {
		return slices.DeleteFunc(lists.Map(declared, func(e *project.Environment) string { return e.Name }), project.IsPattern)
	}
	return parsed.Environments()
}

// Subfolder is the folder of the app's environment inside the app's output folder. It is empty for the base.
func (a App) Subfolder() string {
	if base := a.Project.Base(); base != nil && base.Name == a.Environment {
		return ""
	}
	return a.Environment
}

func (a App) parse() (*registry.App, hcl.Diagnostics) {
	if a.Parsed != nil {
		return a.Parsed, nil
	}
	if a.parsed != nil {
		return a.parsed()
	}
	return registry.ParseApp(a.file(), a.Source)
}

func (a App) file() string { return cmp.Or(a.Filename, "app.yaml") }

// Expansion is one app in one environment as Terraform files in memory.
type Expansion struct {
	platform *Platform
	inputs   *registry.Inputs
	result   *nodes.Result
	app      App
	// environments are all that the app has.
	environments []string
}

// Expand evaluates an app. The Expansion is nil after an error.
func (p *Platform) Expand(ctx context.Context, app App) (*Expansion, hcl.Diagnostics) {
	return p.expand(ctx, app, false)
}

// expand is Expand, with the choice to record what explains each argument.
func (p *Platform) expand(ctx context.Context, app App, explain bool) (x *Expansion, diags hcl.Diagnostics) {
	defer catch(&diags)
	if !p.valid {
		return nil, invalidPlatform()
	}
	style := cmp.Or(app.Style, StyleFlat)
	if style != StyleFlat && style != StyleModules {
		return nil, diag.Failure("Unknown style", "There is no style %q. Use %q or %q.", style, StyleFlat, StyleModules)
	}
	parsed, inputs, diags := p.read(app)
	if inputs == nil {
		return nil, diags
	}
	x = &Expansion{platform: p, inputs: inputs, app: app, environments: app.environmentsIn(parsed)}
	if x.result, diags = x.walk(ctx, nodes.Options{KeepCalls: style == StyleModules, Explain: explain}, diags); diags.HasErrors() {
		return nil, diags
	}
	return x, diags
}

// read checks an app against the registry. The Inputs are nil if errors leave nothing to evaluate.
func (p *Platform) read(app App) (*registry.App, *registry.Inputs, hcl.Diagnostics) {
	parsed, diags := app.parse()
	p.registry.Conceal(diags)
	if parsed == nil {
		return nil, nil, diags
	}
	inputs, more := p.registry.Inputs(parsed, registry.Settings{
		Env:             app.Env,
		Constants:       app.Constants,
		Folder:          p.folderOf(app),
		Project:         app.Project,
		Environment:     app.Environment,
		Elsewhere:       app.elsewhere,
		ServiceFromName: p.embedded || app.ServiceFromName || app.Project != nil,
	})
	return parsed, inputs, append(diags, more...)
}

// walk evaluates the app. Its diagnostics include the earlier ones, and none shows a sensitive value.
func (x *Expansion) walk(ctx context.Context, opts nodes.Options, earlier hcl.Diagnostics) (*nodes.Result, hcl.Diagnostics) {
	opts.Inputs, opts.AppIgnored = x.inputs, x.platform.ignoresApp(x.app)
	result, diags := x.platform.graph.Walk(ctx, opts)
	diags = diag.Distinct(append(earlier, diags...))
	x.platform.graph.Conceal(x.inputs, diags)
	x.inputs.Conceal(diags)
	return result, diags
}

// walkAgain is walk without the warnings, which have been given.
func (x *Expansion) walkAgain(ctx context.Context, opts nodes.Options) (*nodes.Result, hcl.Diagnostics) {
	result, diags := x.walk(ctx, opts, nil)
	if diags.HasErrors() {
		return nil, diags
	}
	return result, nil
}

// File is a generated file. Its name is relative and uses slashes.
type File struct {
	Name       string
	Data       []byte
	Executable bool
	// Ignored marks the copy of a file that git ignores. Keep it out of git, and give it the permissions in Perm.
	Ignored bool
	Perm    fs.FileMode
}

// Files returns the configuration files, each with the marker as its first
// line, and then the copies of modules' files and the provider lock that they need. What depends on
// an output folder, such as moved blocks, is not among them.
func (x *Expansion) Files() []File {
	files := make([]File, 0, len(x.result.Files)+len(x.result.Copies))
	for _, f := range x.result.Files {
		files = append(files, File{Name: f.Name, Data: output.WithMarker(f.Name, f.Data)})
	}
	for _, f := range x.result.Copies {
		files = append(files, File{Name: f.Name, Data: f.Data, Executable: f.Executable, Ignored: f.Ignored, Perm: f.Perm})
	}
	if lock := reconcile.ProviderLock(x.platform.registry.ProviderLock, x.result.Providers); lock != nil {
		files = append(files, File{Name: configs.ProviderLockFile, Data: lock})
	}
	return files
}

// Reach returns the ids of the entries that have an instance, and the paths of the fields that the app sets.
func (x *Expansion) Reach() (entries, fields []string) {
	return lists.SortedSet(lists.Map(x.result.Instances, func(i *nodes.Instance) string { return i.Entry })), x.inputs.Fields()
}

// Trace expands an app, and returns its objects, and then what is absent, with the causes behind each argument.
func (p *Platform) Trace(ctx context.Context, app App) ([]*nodes.Object, hcl.Diagnostics) {
	x, diags := p.expand(ctx, app, true)
	if diags.HasErrors() {
		return nil, diags
	}
	return append(x.result.Objects, x.result.Absent...), diags
}
