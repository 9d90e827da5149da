package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/testfile"
	"github.com/tfexpand/tfexpand/engine"
)

// test is a test file with its app.
type test struct {
	// Test is nil if the file cannot be used, and diags then says why.
	*testfile.Test
	diags hcl.Diagnostics

	name, file string
	text       []byte
	// appFile and appText are the test's own, unless it names another file.
	appFile string
	appText []byte
}

// readTests returns the tests of a folder, by name. Extract, unless nil, puts an app's folder on disk before that is read.
func readTests(dir string, extract func(name string) error) (tests []*test, diags hcl.Diagnostics) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Failure("Cannot read the tests", "%s.", err)
	}
	for _, entry := range entries {
		extension := path.Ext(entry.Name())
		if (strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")) && !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() {
			t := &test{name: strings.TrimSuffix(entry.Name(), extension), file: path.Join(dir, entry.Name())}
			t.read(extract)
			tests = append(tests, t)
		}
	}
	// A file beside the tests may be the app of one of them.
	apps := lists.Set(lists.Map(tests, func(t *test) string { return t.appFile }))
	tests = slices.DeleteFunc(tests, func(t *test) bool { return t.appFile == "" && apps[t.file] })
	for i, t := range tests {
		if twin := lists.Find(tests[:i], func(other *test) bool { return strings.EqualFold(other.name, t.name) }); twin != nil {
			diags = append(diags, diag.Failure("Two tests have one name", "%s and %s would share their stored files. Rename one of them.", twin.file, t.file)...)
		}
	}
	return tests, diags
}

func (t *test) read(extract func(name string) error) {
	var err error
	if t.text, err = readFile(t.file); err != nil {
		t.diags = diag.Failure("Cannot read the test", "%s.", err)
		return
	}
	if t.Test, t.diags = testfile.Parse(t.file, t.text); t.Test == nil {
		return
	}
	t.appFile, t.appText = t.file, t.text
	if t.AppPath == "" {
		return
	}
	t.appFile = path.Join(path.Dir(t.file), t.AppPath)
	if path.IsAbs(t.AppPath) || filepath.IsAbs(t.AppPath) {
		err = errors.New("its path must start at the test's folder, so that it is the same on every machine")
	} else if extract != nil {
		err = extract(t.appFile)
	}
	if info, missing := os.Stat(t.appFile); missing == nil && info.IsDir() {
		found := lists.Find([]string{"app.yaml", "app.yml"}, func(name string) bool { _, err := os.Stat(path.Join(t.appFile, name)); return err == nil })
		t.appFile = path.Join(t.appFile, cmp.Or(found, "app.yaml"))
	}
	if err == nil {
		t.appText, err = readFile(t.appFile)
	}
	if err != nil {
		t.Test, t.diags = nil, t.diags.Append(diag.Error(t.AppRange, "Cannot read the app", "The test's app is a path, but %s.", err))
	}
}

// maxFileSize only bounds the read. The parser has a lower limit of its own.
const maxFileSize = 16 << 20

// readFile looks before it opens: opening a named pipe would wait for ever.
func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s", name)
	case err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize):
		return nil, fmt.Errorf("%s is not an ordinary file of at most %d MiB", name, maxFileSize>>20)
	}
	return os.ReadFile(name)
}

func sourcesOf(tests []*test) map[string][]byte {
	sources := map[string][]byte{}
	for _, t := range tests {
		sources[t.appFile], sources[t.file] = t.appText, t.text
	}
	return sources
}

// app returns the test's app with its settings. After the mistakes of the test, or the refusals of the app, there is nothing to expand.
func (t *test) app(defaults func(string) string) (app engine.App, mistakes, refusals hcl.Diagnostics) {
	env := t.Env()
	app = engine.App{Source: t.appText, Filename: t.appFile, Env: func(name string) string {
		if value, set := env[name]; set || defaults == nil {
			return value
		}
		return defaults(name)
	}}
	parsed, refusals := t.InlineApp()
	if parsed == nil {
		parsed, refusals = registry.ParseApp(t.appFile, t.appText)
	}
	if refusals.HasErrors() {
		return app, nil, refusals
	}
	app.Parsed = parsed
	app.Project, app.Environment, mistakes = t.Project(parsed)
	return app, mistakes, nil
}
