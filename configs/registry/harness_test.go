package registry_test

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
)

func archive(t testing.TB, name string) []txtar.File {
	t.Helper()
	a, err := txtar.ParseFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return a.Files
}

func testModules(t testing.TB) fs.FS {
	fsys := fstest.MapFS{}
	for _, file := range archive(t, "modules.txtar") {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return fsys
}

// load compiles a registry of the test modules, in which ENTRY stands for the
// keys of an entry of modules/any.
func load(t testing.TB, src string) (*registry.Registry, hcl.Diagnostics) {
	return loadFrom(testModules(t), src)
}

func loadFrom(modules fs.FS, src string) (*registry.Registry, hcl.Diagnostics) {
	src = strings.ReplaceAll(src, "ENTRY", "module_path: modules/any, output_file: a.tf")
	return registry.Load(configs.NewLoader(modules, nil), "registry.yaml", []byte(src))
}

func mustLoad(t testing.TB, src string) *registry.Registry {
	t.Helper()
	r, diags := load(t, "version: 1\n"+src)
	if diags.HasErrors() {
		t.Fatal(diags.Errs())
	}
	return r
}

func check(r *registry.Registry, src string, s registry.Settings) (*registry.Inputs, hcl.Diagnostics) {
	app, diags := registry.ParseApp("app.yaml", []byte(src))
	if app == nil {
		return nil, diags
	}
	in, more := r.Inputs(app, s)
	return in, append(diags, more...)
}

func mustCheck(t testing.TB, r *registry.Registry, src string, s registry.Settings) *registry.Inputs {
	t.Helper()
	in, diags := check(r, src, s)
	if diags.HasErrors() {
		t.Fatal(diags.Errs())
	}
	return in
}

var mark = regexp.MustCompile(` #([!?]) (.*)$`)

// matchMarks requires a diagnostic for each mark in src, and a mark for each diagnostic.
func matchMarks(t *testing.T, src string, diags hcl.Diagnostics) {
	t.Helper()
	for i, line := range strings.Split(src, "\n") {
		m := mark.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		found := slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool {
			return d.Subject != nil && d.Subject.Start.Line == i+1 && strings.Contains(d.Detail, m[2]) && (d.Severity == hcl.DiagError) == (m[1] == "!")
		})
		if found < 0 {
			t.Errorf("line %d: nothing says %q", i+1, m[2])
		} else {
			diags = slices.Delete(diags, found, found+1)
		}
	}
	for _, diag := range diags {
		t.Errorf("unexpected: %v", diag)
	}
}

// evaluator does for known values what a walk does.
type evaluator struct {
	r    *registry.Registry
	in   *registry.Inputs
	item *registry.Item
}

// json returns an expression's value, or its first error.
func (e evaluator) json(expr hcl.Expression) string {
	value, diags := e.value(expr)
	if diags.HasErrors() {
		return "error: " + diags[0].Detail
	}
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func (e evaluator) value(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	// A binding that fails is left out, so that only what reaches it fails, as in try.
	bindings, failures := map[string]cty.Value{}, hcl.Diagnostics{}
	for _, t := range expr.Variables() {
		if name := addrs.NameAt(t, 1); t.RootName() == "binding" {
			if value, diags := e.binding(e.r.Bindings[name]); diags.HasErrors() {
				failures = append(failures, diags...)
			} else {
				bindings[name] = value
			}
		}
	}
	value, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"binding": cty.ObjectVal(bindings)},
		Functions: map[string]function.Function{"upper": stdlib.UpperFunc, "length": stdlib.LengthFunc, "try": tryfunc.TryFunc},
	})
	if diags.HasErrors() {
		return value, append(failures, diags...)
	}
	return value, nil
}

func (e evaluator) binding(b *registry.Binding) (cty.Value, hcl.Diagnostics) {
	switch b.Kind {
	case registry.Named:
		return e.value(b.Local.Expr)
	case registry.Omitted:
		return b.Default, nil
	case registry.Input:
	default:
		return cty.StringVal(fmt.Sprintf("(%s)", b.Text)), nil
	}
	input, ok := e.in.Read(b, e.item)
	switch {
	case ok:
		return input.Value, nil
	case b.Else != nil && input.Fault == nil:
		return e.value(b.Else)
	}
	return cty.NilVal, hcl.Diagnostics{e.in.Missing(b, e.item)}
}

func entry(t testing.TB, r *registry.Registry, id string) *registry.Entry {
	t.Helper()
	i := slices.IndexFunc(r.Entries, func(e *registry.Entry) bool { return e.Call.Name == id })
	if i < 0 {
		t.Fatalf("no entry %q", id)
	}
	return r.Entries[i]
}

// argument returns the value of ENTRY.VARIABLE, for each instance.
func argument(t testing.TB, r *registry.Registry, in *registry.Inputs, path string) string {
	t.Helper()
	id, name, _ := strings.Cut(path, ".")
	e, items := entry(t, r, id), []*registry.Item{nil}
	if e.Collection {
		items = in.Items(e)
	}
	var values []string
	for _, item := range items {
		values = append(values, evaluator{r, in, item}.json(configs.Find(e.Call.Arguments, name).Expr))
	}
	return strings.Join(values, " ")
}

// bindingOf returns the binding that a text compiled to.
func bindingOf(t testing.TB, r *registry.Registry, text string) *registry.Binding {
	t.Helper()
	for _, name := range lists.Keys(r.Bindings) {
		if b := r.Bindings[name]; b.Text == text {
			return b
		}
	}
	t.Fatalf("no binding %q", text)
	return nil
}

func env(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}
