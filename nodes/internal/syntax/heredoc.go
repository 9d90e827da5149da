package syntax

import (
	"strconv"
	"strings"
	"unicode"
)

// member writes the value of an argument or of an object's key. Nothing follows
// it on its line, so that a text of several lines can be written as it reads.
func (p *printer) member(e Expr, view View) string {
	e = resolve(e, view)
	if p.oneLine || !isDocument(e) {
		return p.whole(e, view)
	}
	template, ok := e.(*Template)
	if !ok {
		template = &Template{Parts: []Expr{e}}
	}
	text := p.template(template, escapeTemplate)
	marker := "EOT"
	for n := 2; strings.Contains(text, marker); n++ {
		marker = "EOT" + strconv.Itoa(n)
	}
	p.irregular = true
	return "<<-" + marker + indented("\n"+text, "  ") + marker
}

// isDocument reports a string of two or more whole lines that an indented heredoc gives back unchanged.
func isDocument(e Expr) bool {
	text, plain := plainString(e)
	if template, ok := e.(*Template); ok {
		text, plain = outline(template)
	}
	if !plain || !strings.HasSuffix(text, "\n") || strings.Count(text, "\n") < 2 {
		return false
	}
	// HCL's scanner misreads a run of signs before a brace, and a heredoc has no escape for the rest.
	if strings.Contains(text, "$${") || strings.Contains(text, "%%{") ||
		strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }) {
		return false
	}
	flush := false
	for line := range strings.Lines(text) {
		// Indentation is not taken off a line of blanks, and would take a combining mark with it.
		rest := strings.TrimLeft(line, " \t")
		if rest == "\n" && line != rest || rest[0] > unicode.MaxASCII {
			return false
		}
		flush = flush || rest == line && line != "\n"
	}
	return flush
}

// outline returns a template's text with a letter for each interpolation,
// unless a sign stands before one.
func outline(e *Template) (string, bool) {
	var b strings.Builder
	for _, part := range spliced(nil, e) {
		text, plain := plainString(part)
		if !plain {
			text = "x"
		}
		if strings.HasSuffix(text, "$") || strings.HasSuffix(text, "%") {
			return "", false
		}
		b.WriteString(text)
	}
	return b.String(), true
}
