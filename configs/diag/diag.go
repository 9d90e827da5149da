package diag

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Nowhere is the place of a diagnostic that has no source line.
var Nowhere hcl.Range

// Error returns an error at a place.
func Error(at hcl.Range, summary, format string, args ...any) *hcl.Diagnostic {
	d := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...)}
	if at != Nowhere {
		d.Subject = &at
	}
	return d
}

// Warning returns a warning at a place.
func Warning(at hcl.Range, summary, format string, args ...any) *hcl.Diagnostic {
	d := Error(at, summary, format, args...)
	d.Severity = hcl.DiagWarning
	return d
}

// Failure returns a list of one error that has no source line.
func Failure(summary, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{Error(Nowhere, summary, format, args...)}
}

// Position names a place inside a sentence.
func Position(at hcl.Range) string { return fmt.Sprintf("%s line %d", at.Filename, at.Start.Line) }

type secret struct{}

// HideSource marks diagnostics whose source line may hold a sensitive value, and so must not be shown.
func HideSource(diags ...*hcl.Diagnostic) {
	for _, d := range diags {
		d.Extra = secret{}
	}
}

// SourceIsHidden reports a diagnostic that HideSource has marked.
func SourceIsHidden(d *hcl.Diagnostic) bool {
	_, hidden := hcl.DiagnosticExtra[secret](d)
	return hidden
}

// List collects the diagnostics of a job that carries on after an error. It
// keeps each once, however many calls or instances share it. The zero value is empty.
type List struct {
	all    hcl.Diagnostics
	seen   map[identity]bool
	failed bool
}

type identity struct {
	at              hcl.Range
	summary, detail string
}

// Add records diagnostics, and reports whether they are free of errors.
func (l *List) Add(diags ...*hcl.Diagnostic) (ok bool) {
	ok = !hcl.Diagnostics(diags).HasErrors()
	l.failed = l.failed || !ok
	for _, d := range diags {
		key := identity{summary: d.Summary, detail: d.Detail}
		if d.Subject != nil {
			key.at = *d.Subject
		}
		if l.seen[key] {
			continue
		}
		if l.seen == nil {
			l.seen = map[identity]bool{}
		}
		l.seen[key], l.all = true, append(l.all, d)
	}
	return ok
}

// Fail records an error.
func (l *List) Fail(at hcl.Range, summary, format string, args ...any) {
	l.Add(Error(at, summary, format, args...))
}

// Warn records a warning.
func (l *List) Warn(at hcl.Range, summary, format string, args ...any) {
	l.Add(Warning(at, summary, format, args...))
}

// Failed reports whether an error has been recorded.
func (l *List) Failed() bool { return l.failed }

// Diagnostics returns all that were recorded, in order.
func (l *List) Diagnostics() hcl.Diagnostics { return l.all }

// Distinct drops the diagnostics that repeat an earlier one.
func Distinct(diags hcl.Diagnostics) hcl.Diagnostics {
	var l List
	l.Add(diags...)
	return l.all
}

// IsError tells an error from a warning.
func IsError(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError }

// Errors leaves out the warnings.
func Errors(diags hcl.Diagnostics) hcl.Diagnostics { return lists.Filter(diags, IsError) }
