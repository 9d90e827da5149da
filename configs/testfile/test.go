package testfile

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// Test is a checked test file.
type Test struct {
	// AppPath is empty if the app is written in the test. It uses slashes.
	AppPath string
	// AppRange is where the test gives its app.
	AppRange hcl.Range

	Assertions []Assertion
	// Errors and Warnings are those that the app must get.
	Errors, Warnings []Expected

	doc *yamldoc.Node
}

// Assertion is an expression that must be true. The ranges of Expr index Text, and Range is in the file.
type Assertion struct {
	Expr  hclsyntax.Expression
	Text  string
	Range hcl.Range
}

// Expected is a part of a message.
type Expected struct {
	Text  string
	Range hcl.Range
}

// Matches ignores how the lines of either are broken.
func (e Expected) Matches(d *hcl.Diagnostic) bool {
	flow := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return strings.Contains(flow(d.Summary+": "+d.Detail), flow(e.Text))
}

// Parse reads a test. Name is what diagnostics call the file. The Test is nil after an error.
func Parse(name string, src []byte) (*Test, hcl.Diagnostics) {
	doc, parsing := yamldoc.Parse(name, src)
	if doc == nil {
		return nil, parsing
	}
	checked := doc
	if doc.Get("app").Is(yamldoc.Map) {
		// What is wrong inside the app is the platform's to say.
		checked = doc.Without("app")
		checked.Pairs = append(checked.Pairs, pair("app", mapOf(doc.Get("app").Range)))
	}
	checker := schema.FormatChecker()
	checker.Check(format(), checked, "")
	for _, n := range lists.FlatMap([]string{"assert", "error", "warning"}, func(key string) []*yamldoc.Node { return doc.Get(key).Many() }) {
		if d := checker.ErrorIn(n); d != nil && n.Is(yamldoc.Map) {
			d.Detail += ` Text with ": " in it is a map to YAML, so put quotes around it.`
		}
	}

	var d diag.List
	d.Add(append(parsing, checker.Diags...)...)
	t := &Test{AppPath: strings.ReplaceAll(doc.Get("app").Or(""), `\`, "/"), doc: doc}
	for _, p := range doc.Members() {
		checkFilled(&d, p)
		if p.Key.Text == "app" {
			t.AppRange = p.Key.Range
		}
	}
	for _, n := range doc.Get("assert").Scalars() {
		if checker.ErrorIn(n) == nil && strings.TrimSpace(n.Text) != "" {
			t.Assertions = append(t.Assertions, decodeAssertion(&d, n))
		}
	}
	expected := func(n *yamldoc.Node) Expected { return Expected{n.Text, n.Range} }
	t.Errors, t.Warnings = lists.Map(doc.Get("error").Scalars(), expected), lists.Map(doc.Get("warning").Scalars(), expected)
	if len(t.Errors) > 0 && len(t.Assertions) > 0 {
		d.Fail(t.Errors[0].Range, "Both an error and assertions", "An app that is refused has no output to assert anything of. Move one of the two to a test of its own.")
	}
	checkSettings(&d, doc)
	if d.Failed() {
		return nil, d.Diagnostics()
	}
	return t, d.Diagnostics()
}

// checkFilled refuses a blank value. A blank error would match any, and a blank environment would quietly test another.
func checkFilled(d *diag.List, p yamldoc.Pair) {
	if !slices.Contains([]string{"app", "environment", "preview", "assert", "error", "warning"}, p.Key.Text) {
		return
	}
	isBlank := func(n *yamldoc.Node) bool { return n.Tag == "" && strings.TrimSpace(n.Text) == "" }
	if len(p.Value.Many()) == 0 && p.Key.Text != "app" && (p.Key.Text != "assert" || p.Value.Absent()) || slices.ContainsFunc(p.Value.Scalars(), isBlank) {
		d.Fail(p.Key.Range, "Key without a value", "Give %s a value, or delete it.", p.Key.Text)
	}
}

func decodeAssertion(d *diag.List, n *yamldoc.Node) Assertion {
	expr, diags := syntax.Expression([]byte(n.Text+"\n"), n.Range.Filename, hcl.InitialPos)
	if diags.HasErrors() {
		at, end := 0, len(strings.TrimRight(n.Text, " \n"))
		if diags[0].Subject != nil {
			at = min(diags[0].Subject.Start.Byte, max(end-1, 0))
		}
		d.Fail(n.Located().Slice(at, min(at+1, end)).Range(), "Invalid assertion", "%s: %s", diags[0].Summary, diags[0].Detail)
	}
	return Assertion{Expr: expr, Text: n.Text, Range: n.Located().Trim().Range()}
}

// InlineApp returns the app that is written in the test, whose errors then stand at the test's lines. It is nil if the test has a path.
func (t *Test) InlineApp() (*registry.App, hcl.Diagnostics) {
	if t.AppPath != "" {
		return nil, nil
	}
	return registry.AppOf(t.doc.Get("app"))
}

// Env returns the variables that the test sets. One without a value is empty.
func (t *Test) Env() map[string]string {
	env := map[string]string{}
	for _, p := range t.doc.Get("env").Members() {
		env[p.Key.Text] = p.Value.Or("")
	}
	return env
}

// Check reports the settings that a registry has no use for.
func (t *Test) Check(r *registry.Registry) hcl.Diagnostics {
	var d diag.List
	for _, p := range t.doc.Get("set").Members() {
		if name := p.Key.Text; !slices.Contains(r.Constants(), name) {
			d.Fail(p.Key.Range, "Unknown constant", "The registry has no constant %q to set.%s", name, diag.SuggestOrList(name, r.Constants(), "It has"))
		}
	}
	for _, p := range t.doc.Get("env").Members() {
		if name := p.Key.Text; !slices.Contains(r.Variables(), name) {
			d.Warn(p.Key.Range, "Variable is not read", "The registry never reads env:%s.%s", name, diag.Suggest(name, r.Variables()))
		}
	}
	return d.Diagnostics()
}

// Conceal marks the diagnostics whose line also holds a part of the app, if the registry has sensitive fields.
func (t *Test) Conceal(r *registry.Registry, diags hcl.Diagnostics) {
	lines := map[int]bool{}
	for _, key := range []string{"app", "env", "set"} {
		t.doc.Get(key).Walk(func(n *yamldoc.Node) { lines[n.Range.Start.Line] = lines[n.Range.Start.Line] || n.Is(yamldoc.Scalar) })
	}
	r.Conceal(lists.Filter(diags, func(d *hcl.Diagnostic) bool {
		return d.Subject != nil && d.Subject.Filename == t.AppRange.Filename && lines[d.Subject.Start.Line]
	}))
}
