package scaffold

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/clouds"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine"
)

// schemaFile is the name under which editors find the schema of app.yaml.
const schemaFile = "app.schema.json"

// NewApp asks for a commented app.yaml, in a file that must not exist yet.
type NewApp struct {
	// Name defaults to one made from that of the file's folder.
	File, Name, Team string
	Project          find.Project
}

// CreateApp writes the app, and a schema for editors unless there is one. It returns the files that it wrote.
func CreateApp(ctx context.Context, p *engine.Platform, app NewApp) (written []string, diags hcl.Diagnostics) {
	abs, _ := filepath.Abs(app.File) // Without it, the name is a plain "app".
	dir, schema := filepath.Dir(app.File), p.Registry().JSONSchema()
	text := p.Registry().Starter(cmp.Or(app.Name, nameFromFolder(filepath.Dir(abs))), app.Team, app.Project.Settings)
	if diags := checkNames(ctx, p, text); diags.HasErrors() {
		return nil, diags
	}
	place := placeOfSchema(app, schema)
	fromApp, _ := filepath.Rel(find.RealPath(dir), find.RealPath(place)) // Both are absolute.
	text = append([]byte("# yaml-language-server: $schema="+path.Join(filepath.ToSlash(fromApp), schemaFile)+"\n"), text...)

	switch err := create(ctx, app.File, text); {
	case errors.Is(err, errInTheWay):
		return nil, diag.Failure("File exists", "%s is there already, and is never overwritten. Edit it, or move it away first.", app.File)
	case err != nil:
		return nil, diag.Failure("Cannot write file", "%s.", err)
	}
	switch err := create(ctx, filepath.Join(place, schemaFile), schema); {
	case errors.Is(err, errInTheWay):
		return []string{app.File}, nil
	case err != nil:
		return []string{app.File}, diag.Failure("Cannot write file", "%s.", err)
	}
	return []string{app.File, filepath.Join(place, schemaFile)}, nil
}

// placeOfSchema returns the project's folder, where its apps share one schema, unless the one there is another platform's.
func placeOfSchema(app NewApp, schema []byte) string {
	shared, err := os.ReadFile(filepath.Join(app.Project.Dir, schemaFile))
	if app.Project.Settings != nil && (err != nil || tffile.SameText(shared, schema)) {
		return app.Project.Dir
	}
	return filepath.Dir(app.File)
}

// create writes a file that must not exist yet. A mistyped folder is not made.
func create(ctx context.Context, file string, data []byte) error {
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return err
	}
	return engine.WriteFiles(ctx, filepath.Dir(file), func() ([]engine.File, error) {
		if find.Exists(file) {
			return nil, errInTheWay
		}
		return []engine.File{{Name: filepath.Base(file), Data: data}}, nil
	})
}

// checkNames returns a starter's errors in the two fields that the user chose.
// Any others are for them to correct in the file.
func checkNames(ctx context.Context, p *engine.Platform, starter []byte) hcl.Diagnostics {
	app := engine.App{Source: starter, Filename: "starter", ServiceFromName: true, Env: clouds.SampleEnv}
	_, all := p.Expand(ctx, app)
	var diags hcl.Diagnostics
	for i, line := range strings.Split(string(starter), "\n") {
		field, _, _ := strings.Cut(line, ":")
		if field != "name" && field != "team" {
			continue
		}
		for _, d := range all {
			if at := d.Subject; diag.IsError(d) && at != nil && at.Filename == app.Filename && at.Start.Line == i+1 {
				diags = append(diags, diag.Failure("Invalid "+field, "%s\nChoose another with --%s.", d.Detail, field)...)
			}
		}
	}
	return diags
}

// nameFromFolder suggests an app's name: the first words of its folder's, short
// and plain enough to be a part of any cloud name.
func nameFromFolder(dir string) string {
	const longest = 20
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(dir)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := strings.TrimLeft(strings.Join(words, "-"), "0123456789-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-"), "app")
}
