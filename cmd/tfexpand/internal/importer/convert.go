package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine"
)

// Registry is the outcome of a conversion.
type Registry struct {
	YAML    []byte
	Entries int
}

// converter holds what the parts of one conversion have to tell each other.
type converter struct {
	script string
	// roots are the folders that may be the platform root.
	roots   []string
	entries []*oldEntry
	// rootLocals are the locals that the templates declare.
	rootLocals []string
	// collectsEnv says that a binding reads app.yaml's environment.
	collectsEnv bool
	// read are the paths of app.yaml that bindings name, and ignored those that
	// apps may have although nothing reads them.
	read, ignored []string
	diags         hcl.Diagnostics
}

// Import runs script, a registry.py, with python3 and converts it. Unless out is
// empty it writes that file, which it never replaces. The Registry is nil after an error.
func Import(ctx context.Context, script, out string) (*Registry, hcl.Diagnostics) {
	v, err := dump(ctx, script)
	if err != nil {
		return nil, cannotImport(script, err.Error())
	}
	// The platform root is where the new registry goes, or at or above the script.
	roots := []string{filepath.Dir(script), filepath.Join(filepath.Dir(script), "..")}
	if out != "" {
		roots = slices.Insert(roots, 0, filepath.Dir(out))
	}
	converted, diags := convert(v, script, roots)
	if diags.HasErrors() || out == "" {
		return converted, diags
	}
	if err := write(ctx, out, converted.YAML); err != nil {
		return nil, append(diags, diag.Failure("Cannot write the registry", "%s: %s.", out, err)...)
	}
	return converted, diags
}

// write accepts a file that already has this text, so that the command can be run twice.
func write(ctx context.Context, file string, data []byte) error {
	return engine.WriteFiles(ctx, filepath.Dir(file), func() ([]engine.File, error) {
		switch old, err := os.ReadFile(file); {
		case errors.Is(err, fs.ErrNotExist):
			return []engine.File{{Name: filepath.Base(file), Data: data}}, nil
		case err == nil && !tffile.SameText(old, data):
			return nil, errors.New("the file exists and says something else, perhaps after edits by hand; move it away, or give --out another name")
		default:
			return nil, err
		}
	})
}

// convert turns the script's values into YAML. It looks for modules in roots.
func convert(v *values, script string, roots []string) (*Registry, hcl.Diagnostics) {
	switch {
	case v.Line > 0:
		return nil, cannotImport(script, fmt.Sprintf("line %d raises %s", v.Line, v.Error))
	case v.Error != "":
		return nil, cannotImport(script, v.Error)
	case v.Entries.node == nil || v.Entries.node.Kind != yaml.SequenceNode:
		return nil, cannotImport(script, "REGISTRY must be a list of dicts")
	}
	c := &converter{script: script, roots: roots}
	if len(v.Environment) > 0 {
		c.warn("Environment is fixed at import",
			"%s reads %s. The new registry holds the values that this run gave. If they differ between runs, use env: bindings in their place.", script, strings.Join(v.Environment, ", "))
	}
	c.entries = c.readEntries(v.Entries.node.Content)
	document, err := render(c.registry(v))
	if err != nil {
		c.fail(err.Error())
	}
	if c.diags.HasErrors() {
		return nil, c.diags
	}
	return &Registry{YAML: document, Entries: len(c.generating())}, c.diags
}

func cannotImport(script, reason string) hcl.Diagnostics {
	return diag.Failure("Cannot import the registry", "%s: %s.", script, reason)
}

func (c *converter) fail(reason string) {
	c.diags = append(c.diags, cannotImport(c.script, reason)...)
}

func (c *converter) warn(summary, format string, args ...any) {
	c.diags = append(c.diags, diag.Warning(diag.Nowhere, summary, format, args...))
}

// unused warns of something that did not do what it seems to say.
func (c *converter) unused(where, what string) {
	c.warn("Setting had no effect", "In %s, %s. The new registry does the same, so that nothing changes; edit it if that is not what was meant.", where, what)
}

func (c *converter) registry(v *values) *yaml.Node {
	files, entries := c.templates(v), list()
	entries.Content = lists.Map(c.generating(), c.entry)

	constants, fields, name := mapping(), mapping(), mapping()
	set(constants, "project", text(v.Project))
	set(constants, "domain", text(v.Domain))
	set(name, "type", text("string"))
	set(name, "required", bare("true"))
	set(fields, "name", name)

	root := mapping()
	root.HeadComment = "Converted by tfexpand import-registry.\n" +
		"unroll: false keeps count and for_each on the blocks, and so the addresses that are in use.\n" +
		"lenient: true lets an entry bind a variable that its module does not declare.\n" +
		"holds_data lists the resources that nobody can destroy without consent. It is a guess from the modules, so check each entry."
	set(root, "version", bare("1"))
	set(root, "constants", constants)
	set(root, "ignore", c.ignore())
	set(root, "fields", fields)
	root.Content = append(root.Content, text("gitignore"), text(v.Gitignore))
	set(root, "files", files)
	root.Content = append(root.Content, text("entries"), entries)
	return root
}

// ignore lists the fields of other tools, and those that the script read
// whether or not its registry had a use for them.
func (c *converter) ignore() *yaml.Node {
	if !c.collectsEnv {
		c.ignored = append(c.ignored, "environment")
	}
	paths := list()
	for _, path := range slices.Concat([]string{"auth", "budget_alert_nok", "team", "domain", "routing.host"}, c.ignored) {
		if !slices.ContainsFunc(c.read, func(read string) bool { return read == path || strings.HasPrefix(read, path+".") }) {
			paths.Content = append(paths.Content, text(path))
			c.read = append(c.read, path)
		}
	}
	return paths
}

func render(root *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	// The encoder has no blank lines. Block scalars are indented deeper than these.
	spaced := strings.NewReplacer("\nentries:\n  - id:", "\n\nentries:\n  - id:", "\n  - id:", "\n\n  - id:").Replace(out.String())
	if strings.Contains(spaced, "|+") {
		return out.Bytes(), nil // such a scalar would take the blank line in
	}
	return []byte(spaced), nil
}
