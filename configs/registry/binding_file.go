package registry

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// appFilePrefix reads a file in the app's folder, as in app_file:policies/${item:name}.json.
var appFilePrefix = prefix{binding.Rule{Prefix: "app_file", Form: binding.TemplateWithFallback}, compileAppFile}

func compileAppFile(in scope, e *binding.Expr, to target) expression {
	b := in.newBinding(FileText, e, to)
	in.fits(to.dynamic() || to.ty.IsPrimitiveType(), b.Range, to, "the text of a file")
	if _, err := insideApp(e.Arg.S); err != nil && len(e.Holes) == 0 {
		in.Fail(b.Range, "Invalid path", "This path %s.", err)
	}
	in.optional = in.optional || b.Else != nil
	first := len(in.uses)
	b.Path = compileExpr(in, e, target{ty: cty.String, description: strings.TrimSpace("The path of a file, from the app's folder. " + to.description)})
	b.MustExist = strings.Contains(e.Arg.S, localName+":") || slices.ContainsFunc(in.uses[first:], func(u use) bool { return !u.readsName() })
	return in.bind(b)
}

// readsName reports a use of something that says which app, item or environment this is.
func (u use) readsName() bool {
	switch u.from {
	case AppFile:
		return slices.Equal(u.path, []string{nameField})
	case AppItem:
		return slices.Equal(u.path, []string{u.entry.collection.Key})
	case OuterItem:
		return slices.Equal(u.path, []string{u.entry.collection.Outer.Key})
	default:
		return true
	}
}

// insideApp cleans the path of an app's file. An error is a clause about the path.
func insideApp(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case clean == ".":
		return "", errors.New("names no file")
	case !fs.ValidPath(clean) || strings.Contains(clean, ":"):
		return "", errors.New("leads out of the app's folder")
	}
	return clean, nil
}

// Folder is the one that holds an app.yaml.
type Folder interface {
	// ReadFile reads an ordinary file by a clean, relative path. Other than fs.ErrNotExist, an error is a clause about the path.
	ReadFile(name string) ([]byte, error)
}

// ReadFile returns the text of a file in the app's folder, as it is on any system. Other than fs.ErrNotExist, an error is a clause about the path.
func (in *Inputs) ReadFile(name string) (string, error) {
	clean, err := insideApp(name)
	if err != nil {
		return "", err
	}
	if in.folder == nil {
		return "", fs.ErrNotExist
	}
	data, err := in.folder.ReadFile(clean)
	switch {
	case err != nil:
		return "", err
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("names a file that is not UTF-8 text. Save it as UTF-8")
	}
	return string(tffile.Normalize(data)), nil
}

// PlaceOf returns the start of a file in the app's folder.
func (in *Inputs) PlaceOf(name string) hcl.Range {
	return hcl.Range{Filename: path.Join(path.Dir(in.app.Range.Filename), name), Start: hcl.InitialPos, End: hcl.InitialPos}
}
