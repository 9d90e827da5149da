package view

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// snippetWidth is how many characters of a source line are shown.
const snippetWidth = 160

// Problem is a diagnostic together with its source line.
type Problem struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Snippet  string `json:"snippet,omitempty"`
	// App and Environment are set in a run that has several.
	App         string `json:"app,omitempty"`
	Environment string `json:"environment,omitempty"`

	// others counts the apps and environments whose repeats [Fold] has dropped.
	others int
}

// Fold keeps only the first of a problem that many apps have, such as a missing
// environment variable, so that it does not bury the rest.
func Fold(problems []Problem) []Problem {
	const many = 4
	anywhere := func(p Problem) Problem {
		p.App, p.Environment = "", ""
		return p
	}
	counts := map[Problem]int{}
	for _, p := range problems {
		counts[anywhere(p)]++
	}
	var folded []Problem
	for _, p := range problems {
		n := counts[anywhere(p)]
		if n >= many {
			counts[anywhere(p)], p.others = 0, n-1
		}
		if n > 0 {
			folded = append(folded, p)
		}
	}
	return folded
}

// Identity is the same for repeats of a problem: in several environments of
// one app, or for a warning about the platform, in several apps.
func (p Problem) Identity() Problem {
	p.Environment = ""
	if !p.IsError() && p.File != "" {
		p.App = ""
	}
	return p
}

// Problems looks up the diagnostics' source lines, and sorts them.
// The function textOf returns nil for a file that it does not know. No credential in a URL is shown.
func Problems(diags hcl.Diagnostics, textOf func(name string) []byte) []Problem {
	type place struct {
		file string
		line int
	}
	// A secret must not show through another diagnostic on its line.
	secret := map[place]bool{}
	for _, d := range diags {
		if d.Subject != nil && diag.SourceIsHidden(d) {
			secret[place{d.Subject.Filename, d.Subject.Start.Line}] = true
		}
	}
	lines := map[string][][]byte{}
	problems := []Problem{}
	for _, d := range diags {
		p := problemOf(d)
		if p.Line > 0 && textOf != nil && !secret[place{p.File, p.Line}] {
			if _, ok := lines[p.File]; !ok {
				lines[p.File] = splitLines(textOf(p.File))
			}
			if p.Line <= len(lines[p.File]) {
				p.Snippet = excerpt(source.Redact(string(lines[p.File][p.Line-1])), p.Column)
			}
		}
		problems = append(problems, p)
	}
	inReadingOrder(problems)
	return problems
}

// inReadingOrder sorts each file's problems by line, and keeps the order of the files.
func inReadingOrder(problems []Problem) {
	rank := map[string]int{}
	for i, p := range slices.Backward(problems) {
		rank[p.File] = i
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(rank[a.File]-rank[b.File], a.Line-b.Line)
	})
}

func problemOf(d *hcl.Diagnostic) Problem {
	p := Problem{Severity: "error", Summary: d.Summary, Detail: source.Redact(d.Detail)}
	if d.Severity == hcl.DiagWarning {
		p.Severity = "warning"
	}
	if at := d.Subject; at != nil && at.Filename != "" {
		p.File, p.Line, p.Column = at.Filename, at.Start.Line, at.Start.Column
	}
	return p
}

func splitLines(src []byte) [][]byte {
	if bytes.IndexByte(src, 0) >= 0 {
		return nil // UTF-16, or no text at all
	}
	return bytes.Split(bytes.ReplaceAll(tffile.Normalize(src), []byte("\r"), []byte("\n")), []byte("\n"))
}

// excerpt returns the line, or of a long one the part around the column.
func excerpt(line string, column int) string {
	runes := []rune(strings.TrimRight(line, " \t"))
	start := max(0, min(column-snippetWidth/2, len(runes)-snippetWidth))
	end := min(len(runes), start+snippetWidth)
	text := string(runes[start:end])
	if start > 0 {
		text = "..." + text
	}
	if end < len(runes) {
		text += "..."
	}
	return text
}

// IsError tells an error from a warning.
func (p Problem) IsError() bool { return p.Severity == "error" }

// WriteProblems writes each problem as a paragraph.
func WriteProblems(s *Stream, problems []Problem) {
	for _, p := range problems {
		if p.IsError() {
			s.styled(alarm, "Error: "+p.Summary)
		} else {
			s.styled(notice, "Warning: "+p.Summary)
		}
		s.blank()
		if where := p.where(); where != "" {
			if p.Snippet != "" {
				where += ":"
			}
			s.Line("  %s", where)
			if p.Snippet != "" {
				s.styled(bold, fmt.Sprintf("%4d: %s", p.Line, p.Snippet))
			}
			s.blank()
		}
		if p.Detail != "" {
			s.paragraph(p.Detail)
		}
	}
}

func (p Problem) where() string {
	var parts []string
	if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("on %s line %d", p.File, p.Line))
	} else if p.File != "" {
		parts = append(parts, "in "+p.File)
	}
	if p.App != "" && p.App != p.File {
		parts = append(parts, "for "+p.App)
	}
	if p.Environment != "" {
		parts = append(parts, "in environment "+p.Environment)
	}
	if p.others > 0 {
		parts = append(parts, fmt.Sprintf("and for %d more", p.others))
	}
	return strings.Join(parts, ", ")
}

// Annotations writes each problem as a GitHub Actions workflow command. The
// function locate gives a file's path in the workspace, or "" if it has none.
func Annotations(s *Stream, problems []Problem, locate func(name string) string) {
	message := strings.NewReplacer("%", "%25", "\n", "%0A", "##[", "## [")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", "##[", "## [", ":", "%3A", ",", "%2C")
	for _, p := range problems {
		properties := "title=" + property.Replace(printable(p.Summary))
		text, file := cmp.Or(p.Detail, p.Summary), ""
		if p.File != "" {
			file = locate(p.File)
		}
		if file != "" {
			properties += ",file=" + property.Replace(printable(filepath.ToSlash(file)))
			properties += fmt.Sprintf(",line=%d,col=%d", max(p.Line, 1), max(p.Column, 1))
		}
		if where := p.where(); where != "" && (file == "" || p.Environment != "" || p.App != "" && p.App != p.File) {
			text += "\n(" + where + ")"
		}
		s.write("::" + p.Severity + " " + properties + "::" + message.Replace(printable(text)) + "\n")
	}
}
