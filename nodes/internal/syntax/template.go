package syntax

import (
	"strconv"
	"strings"
	"unicode"
)

func (p *printer) template(e *Template, escape func(string) string) string {
	var b strings.Builder
	parts := spliced(nil, e)
	for i, part := range parts {
		text, plain := plainString(part)
		if !plain {
			b.WriteString(p.interpolation(part, Fixed))
			continue
		}
		// A final dollar sign would escape the interpolation that follows.
		if text = escape(text); i < len(parts)-1 && strings.HasSuffix(text, "$") {
			kept := strings.TrimRight(text, "$")
			text = kept + `${"` + text[len(kept):] + `"}`
		}
		b.WriteString(text)
	}
	// Alone in its quotes, a part would be neither converted nor checked for null.
	if _, plain := plainString(parts[0]); len(parts) == 1 && !plain {
		b.WriteString(`${""}`)
	}
	return b.String()
}

// spliced appends a template's parts, with those of the templates among them
// in their place and neighbouring texts joined.
func spliced(parts []Expr, e *Template) []Expr {
	for _, part := range e.Parts {
		part = resolve(part, Fixed)
		if inner, ok := part.(*Template); ok {
			parts = spliced(parts, inner)
			continue
		}
		if text, plain := plainString(part); plain && len(parts) > 0 {
			if before, plain := plainString(parts[len(parts)-1]); plain {
				parts[len(parts)-1] = Text(before + text)
				continue
			}
		}
		parts = append(parts, part)
	}
	return parts
}

func (p *printer) interpolation(e Expr, view View) string {
	text := p.inline(e, view, levelConditional)
	if strings.Contains(text, "{") {
		p.irregular = true
	}
	return "${" + text + "}"
}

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
	return "<<-" + marker + string(appendIndented(nil, "\n"+text, "  ")) + marker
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
