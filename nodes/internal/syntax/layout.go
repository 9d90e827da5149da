package syntax

import (
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Past these widths an expression is spread over several lines.
const (
	lineWidth   = 90
	objectWidth = 60
)

// scratch is the size of a buffer that holds most expressions, and that needs no allocation.
const scratch = 1024

func isTall(text string) bool { return strings.Contains(text, "\n") }

func (p *printer) fits(width int, parts ...string) bool {
	for _, part := range parts {
		width -= len(part) + len(", ")
	}
	return p.oneLine || width >= 0 && !slices.ContainsFunc(parts, isTall)
}

// appendIndented moves all lines but the first. Empty lines, which are a heredoc's, stay empty.
func appendIndented(out []byte, text, by string) []byte {
	for {
		line, rest, more := strings.Cut(text, "\n")
		if out, text = append(out, line...), rest; !more {
			return out
		}
		if out = append(out, '\n'); rest != "" && rest[0] != '\n' {
			out = append(out, by...)
		}
	}
}

// stack puts each line between the brackets, one level deeper.
func stack(open string, lines []string, suffix, closing string) string {
	out := append(make([]byte, 0, scratch), open...)
	for _, line := range lines {
		out = append(appendIndented(append(out, "\n  "...), line, "  "), suffix...)
	}
	return string(append(append(out, '\n'), closing...))
}

func (p *printer) tuple(e *Tuple, view View) string {
	items := lists.Map(e.Items, func(item Expr) string { return p.whole(item, view.inner()) })
	if p.fits(lineWidth, items...) || len(items) == 1 && !isTall(items[0]) {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return stack("[", items, ",", "]")
}

// object writes a constructor. Spread asks for a line for each member.
func (p *printer) object(e *Object, view View, spread bool) string {
	if len(e.Keys) == 0 {
		return "{}"
	}
	pairs := make([]assignment, len(e.Keys))
	width, tall := 0, false
	for i, key := range e.Keys {
		pairs[i] = assignment{name: p.key(key), value: p.member(e.Values[i], view.inner())}
		width += len(pairs[i].name) + len(" = , ") + len(pairs[i].value)
		tall = tall || isTall(pairs[i].value)
	}
	if p.oneLine || !spread && !tall && width <= objectWidth {
		return "{ " + strings.Join(lists.Map(pairs, func(a assignment) string { return a.name + " = " + a.value }), ", ") + " }"
	}
	align(pairs)
	out := append(make([]byte, 0, scratch), '{')
	for _, pair := range pairs {
		out = pair.appendTo(append(out, "\n  "...), "  ")
	}
	return string(append(out, "\n}"...))
}

func (p *printer) key(e Expr) string {
	name, plain := plainString(e)
	if plain && isBareKey(name) {
		return name
	}
	text := p.inline(e, Exact, levelConditional)
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r == '=' }) {
		p.irregular = true
	}
	switch e.(type) {
	case *Template, *Key:
		return text
	}
	if plain {
		return text
	}
	return "(" + text + ")"
}

func isBareKey(name string) bool {
	for i, r := range name {
		letter := r == '_' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		if !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return name != "" && name != "for" && name != "null" && name != "true" && name != "false"
}

// assignment is a line "name = value", or a break in a run of them.
type assignment struct {
	name, value string
	// apart says that something stands between this line and the one before.
	apart   bool
	padding int
}

// appendTo writes it, with its further lines indented.
func (a assignment) appendTo(out []byte, indent string) []byte {
	out = append(appendIndented(out, a.name, indent), strings.Repeat(" ", a.padding)...)
	return appendIndented(append(out, " = "...), a.value, indent)
}

// align lines up the signs as "terraform fmt" does: in each run of neighbours
// whose values take one line.
func align(lines []assignment) {
	for start := 0; start < len(lines); {
		end, width := start, 0
		for end < len(lines) && !isTall(lines[end].value) && (end == start || !lines[end].apart) {
			width = max(width, len(lines[end].name))
			end++
		}
		for i := start; i < end; i++ {
			lines[i].padding = width - len(lines[i].name)
		}
		start = max(end, start+1)
	}
}

func (p *printer) call(e *Call) string {
	if e.Name == "templatestring" && len(e.Args) == 2 && !p.isReference(e.Args[0], e.view(0)) {
		// Terraform takes the template only from a reference.
		template := &Var{Name: "template"}
		loop := &For{ValueVar: template, Collection: &Tuple{Items: e.Args[:1]}, Value: &Call{Name: e.Name, Args: []Expr{template, e.Args[1]}, Expand: e.Expand}}
		return p.loop(loop, Exact) + "[0]"
	}
	was := p.caught
	p.caught = was || e.catches()
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		if e.Expand && i == len(args)-1 {
			args[i] = p.operand(arg, e.view(i), levelTerm) + "..."
		} else {
			args[i] = p.whole(arg, e.view(i))
		}
	}
	p.caught = was
	if len(args) <= 1 || p.fits(lineWidth, args...) {
		return e.Name + "(" + strings.Join(args, ", ") + ")"
	}
	p.irregular = true
	if last := len(args) - 1; isTall(args[last]) && p.fits(objectWidth, args[:last]...) &&
		!strings.Contains(strings.Join(args[:last], ""), "=") {
		return e.Name + "(" + strings.Join(args, ", ") + ")"
	}
	for i := range len(args) - 1 {
		args[i] += ","
	}
	return stack(e.Name+"(", args, "", ")")
}

func (p *printer) conditional(e *Conditional) (string, level) {
	test := p.inline(e.Test, Exact, levelOr)
	then := p.operand(e.Then, Exact, levelOr)
	otherwise := p.operand(e.Else, Exact, levelOr)
	if p.fits(lineWidth, test, then, otherwise) {
		return test + " ? " + then + " : " + otherwise, levelConditional
	}
	p.irregular = true
	return stack("(", []string{test, "? " + then, ": " + otherwise}, "", ")"), levelTerm
}

func (p *printer) loop(e *For, view View) string {
	p.irregular = true
	collection := p.operand(e.Collection, e.collectionView(view), levelOr)
	head := "for "
	if e.KeyVar != nil {
		head += p.declare(e.KeyVar, e, view) + ", "
	}
	head += p.declare(e.ValueVar, e, view) + " in " + collection + " :"

	var result string
	if e.Group {
		result = p.operand(e.Value, view.inner(), levelTerm) + "..."
	} else {
		result = p.whole(e.Value, view.inner())
	}
	open, pad, closing := "[", "", "]"
	if e.Key != nil {
		open, pad, closing = "{", " ", "}"
		result = p.inline(e.Key, Exact, levelOr) + " => " + result
	}
	lines := []string{head, result}
	if e.Test != nil {
		lines = append(lines, "if "+p.inline(e.Test, Exact, levelConditional))
	}
	if p.fits(lineWidth, lines...) {
		return open + pad + strings.Join(lines, " ") + pad + closing
	}
	return stack(open, lines, "", closing)
}

// argument writes the whole value of an argument.
func (p *printer) argument(e Expr, view View) string {
	e = resolve(e, view)
	if lit, ok := e.(*Literal); ok && !lit.Value.Type().IsPrimitiveType() {
		if _, spelled := spell(lit.Value, view); spelled != nil {
			e = spelled
		}
	}
	if object, ok := e.(*Object); ok {
		return p.object(object, view, true)
	}
	return p.member(e, view)
}
