package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Tables returns the reference of a document in Markdown: a table of its
// fields, then a section for each collection.
func Tables(root *Field) string {
	var p page
	p.table(Set{root}, "")
	// A collection's table may find further lists.
	for i := 0; i < len(p.lists); i++ {
		for _, collection := range p.lists[i].Collections {
			fmt.Fprintf(&p, "\n## %s\n\n", escape(collection.Name))
			if collection.Description != "" {
				p.WriteString(escape(collection.Description) + "\n\n")
			}
			p.WriteString("An item of " + Code(collection.List.String()))
			if len(collection.Filters) > 0 {
				p.WriteString(" whose " + escape(collection.condition()))
			}
			p.WriteString(".\n\n")
			p.table(collection.Fields(), collection.Name)
		}
	}
	return p.String()
}

type page struct {
	strings.Builder
	lists []*Field
}

func (p *page) table(fields Set, entry string) {
	p.WriteString("| Field | Type | Default | Description |\n|---|---|---|---|\n")
	p.rows(fields, "", entry, false)
}

func (p *page) rows(parent Set, prefix, entry string, sensitive bool) {
	for _, name := range parent.names() {
		fields, path := parent.Attr(name), prefix+name
		secret := sensitive || fields.some(func(f *Field) bool { return f.Sensitive })
		if list := fields.collectedList(); list != nil {
			p.lists = lists.Union(p.lists, []*Field{list})
			kinds := lists.Map(list.Collections, func(c *Collection) string { return escape(c.Name) })
			p.row(path, "list of "+strings.Join(kinds, " or ")+fields.rules(), "", fields.documentation())
			continue
		}
		// A map that only groups other fields needs no row.
		if len(fields.names()) == 0 || fields.documentation() != "" || len(fields.values()) > 0 {
			p.row(path, fields.typeName(), fields.defaultCell(entry, secret), fields.documentation())
		}
		p.rows(fields, path+".", entry, secret)
		p.rows(fields.Element(), path+"[].", entry, secret)
		p.rows(fields.values(), path+".*.", entry, secret)
	}
}

func (p *page) row(path, typeName, defaultCell, description string) {
	fmt.Fprintf(p, "| %s | %s | %s | %s |\n", Code(path), typeName, defaultCell, escape(description))
}

func (s Set) typeName() string {
	names := lists.Map(s.choices(), Code)
	if len(names) == 0 && s.some(func(f *Field) bool { return f.Scalar }) {
		names = append(names, s.scalarType().FriendlyName())
	}
	if values := s.values(); len(values) > 0 {
		names = append(names, "map of "+values.typeName())
	} else if s.some(func(f *Field) bool { return f.Map }) {
		names = append(names, "map")
	}
	if elements := s.Element(); len(elements) > 0 {
		names = append(names, "list of "+elements.typeName())
	}
	return cmp.Or(strings.Join(names, " or "), "any") + s.rules()
}

func (s Set) documentation() string {
	if advice := s.deprecation(); advice != "" {
		return "Deprecated. " + advice + " " + s.Description()
	}
	return s.Description()
}

// defaultCell says what happens if the field is left out of an entry's table.
func (s Set) defaultCell(entry string, sensitive bool) string {
	switch by := s.requiredFor(); {
	case s.required() || by != "" && by == entry && s.Preset() == nil:
		return "required"
	case by != "" && s.Preset() == nil:
		return "required for " + escape(by)
	case s.fallback().IsNull():
		return ""
	case sensitive:
		return "not shown"
	}
	return Code(valueYAML(s.fallback(), s.scalarType() == cty.String))
}

// escape returns text as one line of Markdown that shows just that text.
func escape(text string) string {
	var b strings.Builder
	runes := []rune(diag.OneLine(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>|&~#$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) || i == 0 && strings.ContainsRune("-+=", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Code returns text as a code span that can stand in a table.
func Code(text string) string {
	text = strings.ReplaceAll(diag.OneLine(text), "|", `\|`)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// valueJSON is nil for null, and for what JSON cannot hold, such as infinity.
func valueJSON(value cty.Value) json.RawMessage {
	if value.IsNull() {
		return nil
	}
	text, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return text
}

// valueYAML writes a value on one line. A field that is known to be a string
// needs no quotes to keep 16 from being a number.
func valueYAML(value cty.Value, typed bool) string {
	if value.IsNull() || value.Type() != cty.String {
		return string(valueJSON(value))
	}
	if text := value.AsString(); typed && text != "" && strings.Trim(text, "0123456789.") == "" {
		return text
	}
	return Scalar(value.AsString())
}

// Scalar writes text on one line of YAML, in quotes where it needs them.
func Scalar(text string) string {
	out, err := yaml.Marshal(text)
	if plain := strings.TrimSuffix(string(out), "\n"); err == nil && plain == text && text == diag.OneLine(text) {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\ufffd"))
}
