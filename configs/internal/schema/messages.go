package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

func (c *Checker) wrongType(f *Field, n *yamldoc.Node, m inherited, expected, hint string) {
	given := "a map"
	switch {
	case n.Kind == yamldoc.List:
		given = "a list"
	case n.Kind == yamldoc.Scalar && (m.sensitive || f.HasSensitive()):
		given, hint = "what is given (which is sensitive, and not shown)", ""
		c.NoteSecret(n)
	case n.Kind == yamldoc.Scalar:
		given = quoteShort(n.Text)
		if _, flag := yamldoc.ParseBool(n.Text); flag && f.Lookup("enabled") != nil {
			hint = fmt.Sprintf(" Did you mean {enabled: %s}?", n.Text)
		} else if f.Map && strings.Contains(n.Text, ":\u00a0") {
			hint = " " + yamldoc.NoBreakAfterColon
		} else if f.Map && strings.Contains(n.Text, ":") && !strings.Contains(n.Text, ": ") {
			hint = " A key needs a space after its colon."
		}
	case f.Each != nil:
		hint = ` Start each item with "- ".`
	}
	c.fail(n.Range, "Invalid value", "The value of %s must be %s, not %s.%s", c.where(), expected, given, hint)
}

var scalarShapes = map[cty.Type]string{cty.Number: "a number", cty.Bool: "true or false"}

// shapes says in words what the field allows.
func (f *Field) shapes() []string {
	var shapes []string
	if f.Scalar {
		shapes = append(shapes, cmp.Or(scalarShapes[Set{f}.scalarType()], "a string"))
	}
	if names := (Set{f}).names(); len(names) > 0 && f.Values == nil {
		shapes = append(shapes, "a map (with "+diag.Names(names)+")")
	} else if f.Map {
		shapes = append(shapes, "a map")
	}
	if f.Each != nil {
		shapes = append(shapes, "a list")
	}
	return shapes
}

func (c *Checker) unknown(fields Set, parent *yamldoc.Node, pair yamldoc.Pair) {
	name, names := pair.Key.Text, fields.names()
	hint := diag.Suggest(name, names)
	// A top-level key may be there only to hold anchors.
	if len(c.path) == 1 && (strings.HasPrefix(name, "x-") || pair.Value.Aliased && hint == "") {
		return
	}
	// The value may be a secret under a misspelt or misplaced key.
	if fields.some((*Field).HasSensitive) || c.root.find(name, "", true) != "" {
		c.NoteSecret(pair.Value)
	}
	if owner := c.otherCollection(name); owner != "" {
		hint = " Only " + owner + " has it."
	} else if key, _, glued := strings.Cut(name, ":"); glued && slices.Contains(names, key) {
		name, hint = key+":...", " A key needs a space after its colon."
	} else if place := c.root.find(name, "", false); hint == "" && place != "" {
		hint = fmt.Sprintf(" Did you mean %s? Check the indentation.", place)
	} else if hint == "" && len(names) > 0 {
		hint = fmt.Sprintf(" Its %ss are %s.", c.KeyNoun, diag.Names(names))
	}
	c.fail(pair.Key.Range, "Unknown "+c.KeyNoun, "%s has no %s %s.%s", c.noun(fields), c.KeyNoun, quoteShort(name), hint)
	for _, meant := range names {
		if hint == diag.Suggest(meant, []string{meant}) {
			c.missing[missingKey{parent, meant}] = c.last
		}
	}
}

// find returns the path of the first field with a name, or "".
func (f *Field) find(name, path string, sensitive bool) string {
	if attr := f.Lookup(name); attr != nil && (!sensitive || attr.HasSensitive()) {
		return strings.TrimPrefix(path+"."+name, ".")
	}
	for _, attr := range f.Attrs {
		if found := attr.find(name, path+"."+attr.Name, sensitive); found != "" {
			return found
		}
	}
	for _, element := range (Set{f}).Element() {
		if found := element.find(name, path+"[]", sensitive); found != "" {
			return found
		}
	}
	return ""
}

// Either lists the choices, in quotes, with "or" before the last.
func Either(choices []string) string {
	quoted := lists.Map(choices, strconv.Quote)
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
	}
	return strings.Join(quoted, "")
}

// WithArticle returns a name with its article, for the start of a sentence.
func WithArticle(name string) string {
	name = strings.ReplaceAll(name, "_", " ")
	word, _, _ := strings.Cut(strings.ToLower(name), " ")
	// A word without vowels is said letter by letter: an rds, an sqs queue.
	spelled := !strings.ContainsAny(word, "aeiouy")
	if strings.IndexAny(word, "aeio") == 0 || spelled && strings.IndexAny(word, "fhlmnrsx") == 0 {
		return "An " + name
	}
	return "A " + name
}

func quoteShort(text string) string {
	const most = 60
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "..."
	}
	return strconv.Quote(text)
}
