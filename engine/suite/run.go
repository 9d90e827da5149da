package suite

import (
	"context"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/testfile"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/nodes/assertion"
)

func runTest(ctx context.Context, opts Options, t *test) (r Result) {
	start, registry := time.Now(), opts.Platform.Registry()
	r = Result{Name: t.name, File: t.file, Diags: slices.Clone(t.diags)}
	defer func() {
		// The cause is not shown, as it may quote a sensitive value.
		if recover() != nil {
			r.Diags = r.Diags.Append(diag.Error(diag.Nowhere, "Internal error", "This is a fault in tfexpand. Please report it, with %s.", t.file))
		}
		r.Took = time.Since(start)
	}()
	if t.Test == nil {
		registry.Conceal(r.Diags)
		return r
	}
	app, mistakes, given := t.app(opts.Env)
	registry.Conceal(given)
	if r.Diags = slices.Concat(r.Diags, t.Check(registry), mistakes); !r.Diags.HasErrors() {
		var x *engine.Expansion
		if !given.HasErrors() {
			x, given = opts.Platform.Expand(ctx, app)
		}
		r.Diags = append(r.Diags, t.judge(given)...)
		if x != nil && len(t.Errors) == 0 {
			r.reach.Entries, r.reach.Fields = x.Reach()
			r.checkOutput(ctx, t, x.Files(), opts.Update)
		}
	}
	t.Conceal(registry, lists.Filter(r.Diags, func(d *hcl.Diagnostic) bool { return !slices.Contains(given, d) }))
	return r
}

// judge compares what the platform says of the app with what the test expects. It returns what was not expected, and what was missed.
func (t *test) judge(given hcl.Diagnostics) (diags hcl.Diagnostics) {
	expected := map[*hcl.Diagnostic]bool{}
	match := func(wanted []testfile.Expected, severity hcl.DiagnosticSeverity, noun string) (all bool) {
		candidates := lists.Filter(given, func(d *hcl.Diagnostic) bool { return d.Severity == severity && !isAboutTheRun(d) })
		missed := len(diags)
		for _, want := range wanted {
			matches := lists.Filter(candidates, want.Matches)
			for _, d := range matches {
				expected[d] = true
			}
			switch {
			case len(matches) > 0:
			case len(candidates) == 0:
				diags = diags.Append(diag.Error(want.Range, "Expected "+noun+" is missing", "The app gets no %s.", noun))
			default:
				diags = diags.Append(diag.Error(want.Range, "Expected "+noun+" is missing", "No %s of the app has this text.", noun))
			}
		}
		return len(wanted) > 0 && len(diags) == missed
	}
	refused := match(t.Errors, hcl.DiagError, "error")
	match(t.Warnings, hcl.DiagWarning, "warning")
	for _, d := range given {
		// One mistake in an app may be the cause of several errors.
		if expected[d] || refused && diag.IsError(d) && !isAboutTheRun(d) {
			continue
		}
		diags = diags.Append(t.placed(d))
	}
	return diags
}

// isAboutTheRun reports an error that says nothing of the app, so no test can expect it.
func isAboutTheRun(d *hcl.Diagnostic) bool {
	return d.Summary == "Internal error" || d.Summary == "Interrupted"
}

// placed puts a diagnostic that has no line, such as one about a variable, at the test's app.
func (t *test) placed(d *hcl.Diagnostic) *hcl.Diagnostic {
	if d.Subject != nil && d.Subject.Filename != "" {
		return d
	}
	here := *d
	here.Subject = &t.AppRange
	return &here
}

func (r *Result) checkOutput(ctx context.Context, t *test, files []engine.File, update bool) {
	r.Diags = append(r.Diags, t.assert(files)...)
	stored := storeOf(t)
	var diags hcl.Diagnostics
	switch {
	case update:
		r.Updated, diags = stored.update(ctx, files)
	case stored.exists():
		r.Diff, diags = stored.compare(files)
	case len(t.Assertions)+len(t.Warnings) == 0:
		diags = hcl.Diagnostics{diag.Error(t.AppRange, "Test checks nothing",
			`Give it "assert" or "error", or store its output with: tfexpand test --update --run %s`, diag.ShellQuote("^"+regexp.QuoteMeta(t.name)+"$"))}
	}
	r.Diags = append(r.Diags, lists.Map(diags, t.placed)...)
}

func (t *test) assert(files []engine.File) (diags hcl.Diagnostics) {
	if len(t.Assertions) == 0 {
		return nil
	}
	texts := map[string][]byte{}
	for _, f := range files {
		if !f.Perm.IsDir() {
			texts[path.Clean(f.Name)] = f.Data
		}
	}
	output, unread := assertion.Read(texts)
	if unread.HasErrors() {
		return lists.Map(unread, func(d *hcl.Diagnostic) *hcl.Diagnostic {
			return diag.Error(t.AppRange, "Invalid output", "Terraform could not read the generated files. %s", d.Error())
		})
	}
	for _, a := range t.Assertions {
		if d := output.Check(a); d != nil {
			diags = diags.Append(d)
		}
	}
	return diags
}
