package syntax

import "strings"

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
