package schema

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// Checker compares documents with fields. One checker reports each mistake
// once, however many of the documents share it.
type Checker struct {
	// KeyNoun is what messages call a map's members: "field" or "key".
	KeyNoun string
	// Partial lets required fields be missing.
	Partial bool
	// AllowsBareKeys turns off the warning about a key with no value, except in a map of
	// strings. That is how a registry declares a constant or a channel.
	AllowsBareKeys bool
	Diags          hcl.Diagnostics
	// Items has what each collection takes from the document checked last.
	Items map[*Collection][]Item

	// root is the document's field, and list that of the current collection.
	root, list *Field
	// doc is the document, and names has those of the items in the lists that fields refer to.
	doc   *yamldoc.Node
	names map[string][]string
	// item is the current one of that collection.
	item *Item
	path []string
	// errors has an error for each node that has one in or below it.
	errors  map[*yamldoc.Node]*hcl.Diagnostic
	missing map[missingKey]*hcl.Diagnostic
	last    *hcl.Diagnostic
	// failures counts every error, repeats included. Counts has the distinct diagnostics by severity.
	failures int
	counts   [hcl.DiagWarning + 1]int
	reported map[report]*hcl.Diagnostic
	secrets  map[line]bool
}

// FormatChecker returns a checker for one of tfexpand's own formats, such as registry.yaml.
func FormatChecker() Checker { return Checker{KeyNoun: "key", AllowsBareKeys: true} }

type report struct {
	subject hcl.Range
	message string
}

// missingKey is a key that a map should have, and does not.
type missingKey struct {
	node *yamldoc.Node
	key  string
}

// inherited is what a node inherits from the fields above it.
type inherited struct {
	open, ignored, sensitive bool
}

// Check reports what does not fit in a document. Messages put the prefix
// before the paths that they name.
func (c *Checker) Check(root *Field, n *yamldoc.Node, prefix string) {
	c.root, c.path, c.Items = root, append(c.path[:0], prefix), nil
	if n.Absent() {
		n = &yamldoc.Node{Kind: yamldoc.Map, Range: n.Range}
	}
	c.doc, c.names = n, nil
	c.check(Set{root}, n, inherited{})
}

// ErrorIn returns an error that was reported for a node or a part of it, or nil.
func (c *Checker) ErrorIn(n *yamldoc.Node) *hcl.Diagnostic { return c.errors[n] }

// MissingKeyError returns the error that already explains why a map has no such key: that
// it is required, or misspelt. It is nil if there is none.
func (c *Checker) MissingKeyError(n *yamldoc.Node, key string) *hcl.Diagnostic {
	return c.missing[missingKey{n, key}]
}

// Stopped reports that there were too many errors to go on, so that the rest
// of the documents is not checked.
func (c *Checker) Stopped() bool { return c.counts[hcl.DiagError] > yamldoc.MaxErrors }

// fail reports an error, and leaves it in c.last.
func (c *Checker) fail(at hcl.Range, summary, format string, args ...any) {
	c.failures++
	c.last = c.report(diag.Error(at, summary, format, args...))
}

// report records a diagnostic. For a repeat it returns the earlier one, and past the limit nil.
func (c *Checker) report(d *hcl.Diagnostic) *hcl.Diagnostic {
	key := report{*cmp.Or(d.Subject, &diag.Nowhere), d.Summary + d.Detail}
	if c.reported[key] != nil || c.counts[d.Severity] > yamldoc.MaxErrors {
		return c.reported[key]
	}
	if key.subject.Filename == "" {
		d.Subject = nil // The value is from the command line or the environment.
	}
	if c.reported == nil {
		c.reported, c.errors = map[report]*hcl.Diagnostic{}, map[*yamldoc.Node]*hcl.Diagnostic{}
		c.missing = map[missingKey]*hcl.Diagnostic{}
	}
	if c.counts[d.Severity]++; c.Stopped() {
		d = yamldoc.TooManyErrors()
	}
	c.reported[key], c.Diags = d, append(c.Diags, d)
	return d
}

func (c *Checker) check(fields Set, n *yamldoc.Node, m inherited) {
	for _, f := range fields {
		m = inherited{m.open || f.Open || f.Ignored, m.ignored || f.Ignored, m.sensitive || f.Sensitive}
	}
	if m.sensitive {
		c.NoteSecret(n)
	}
	if n.Absent() || m.ignored && len(fields) == 0 || c.Stopped() {
		return
	}
	before := c.failures
	misfit := slices.IndexFunc(fields, func(f *Field) bool { return !f.allows(n.Kind) })
	switch {
	case n.Tag != "" && !m.ignored:
		c.fail(n.Range, "Unsupported YAML tag",
			`The value of %s starts with "!", which makes it a YAML tag. If it is text, put quotes around it.`, c.where())
	case misfit >= 0:
		c.wrongType(fields[misfit], n, m, strings.Join(fields[misfit].shapes(), " or "), "")
	case n.Kind == yamldoc.Scalar:
		c.checkScalar(fields, n, m)
	case n.Kind == yamldoc.Map:
		c.checkMap(fields, n, m)
	default:
		c.checkList(fields, n, m)
	}
	if c.failures == before {
		c.checkRules(fields, n, m)
	}
	if c.failures != before {
		c.errors[n] = c.last
	}
}

func (c *Checker) checkScalar(fields Set, n *yamldoc.Node, m inherited) {
	if read := func(f *Field) bool { return f.Scalar || f.ReadWhole || !f.TakesWords }; len(fields) > 0 && !fields.some(read) && !m.ignored {
		_ = c.report(diag.Warning(n.Range, "Value has no effect", "The platform reads %s only as %s, so it takes this for no value.", c.where(), strings.Join(fields[0].shapes(), " or ")))
	}
	// Without a type it would pass as text, which a module may then compute with.
	if n.Plain && !m.ignored && fields.scalarType() == cty.DynamicPseudoType {
		if _, err := yamldoc.ParseNumber(n.Text); errors.Is(err, yamldoc.ErrTooLarge) {
			c.fail(n.Range, "Invalid number", "The value of %s cannot be used: %s. If it is text, put quotes around it.", c.where(), err)
		}
	}
	for _, f := range fields {
		if slices.Contains(f.Types, cty.Number) {
			if _, err := yamldoc.ParseNumber(n.Text); errors.Is(err, yamldoc.ErrNotNumber) {
				c.wrongType(f, n, m, "a number", "")
			} else if err != nil {
				c.fail(n.Range, "Invalid number", "The value of %s cannot be used: %s.", c.where(), err)
			}
		}
		if slices.Contains(f.Types, cty.Bool) {
			if _, ok := yamldoc.ParseBool(n.Text); !ok {
				c.wrongType(f, n, m, "true or false", "")
			}
		}
		if f.Choices != nil && !fields.isAmong(n.Text, f.Choices) {
			c.wrongType(f, n, m, Either(f.Choices), diag.Suggest(n.Text, f.Choices))
		}
	}
}

func (c *Checker) checkMap(fields Set, n *yamldoc.Node, m inherited) {
	closed := !m.open && fields.some(func(f *Field) bool { return f.Map })
	for _, pair := range n.Pairs {
		attrs := fields.Attr(pair.Key.Text)
		if len(attrs) == 0 && closed && !c.Stopped() {
			c.unknown(fields, n, pair)
			continue
		}
		blank := pair.Value.Is(yamldoc.Null) && pair.Value.Text == "" && !c.Partial && !m.ignored
		if blank && fields.unlisted(pair.Key.Text) && (!c.AllowsBareKeys || attrs.scalarType() == cty.String) {
			_ = c.report(diag.Warning(pair.Key.Range, "Key without a value",
				"In %s, %s has no value and is left out. Write %s, or null to leave it out on purpose.", c.where(), quoteShort(pair.Key.Text), attrs.emptyValue()))
		}
		if advice := attrs.deprecation(); advice != "" && !pair.Value.Absent() {
			_ = c.report(diag.Warning(pair.Key.Range, "Deprecated field", "The field %q is deprecated. %s", pair.Key.Text, advice))
		}
		c.descend("."+pair.Key.Text, attrs, pair.Value, m)
	}
	if c.Partial {
		return
	}
	for _, f := range fields {
		for _, attr := range f.Attrs {
			if attr.Required && n.Get(attr.Name).Absent() && fields.Attr(attr.Name).Preset() == nil && c.MissingKeyError(n, attr.Name) == nil {
				c.fail(n.Range, "Missing required "+c.KeyNoun, "%s needs the %s %q.%s",
					c.noun(fields), c.KeyNoun, attr.Name, strings.TrimRight(" "+attr.Description, " "))
				c.missing[missingKey{n, attr.Name}] = c.last
			}
		}
	}
}

func (c *Checker) checkList(fields Set, n *yamldoc.Node, m inherited) {
	if list := fields.collectedList(); list != nil {
		c.checkItems(list, n, m)
		return
	}
	elements := fields.Element()
	for i, item := range n.Items {
		step := "[" + strconv.Itoa(i) + "]"
		if item.Absent() && elements.some((*Field).HasShape) {
			c.fail(item.Range, "Empty list item", "The item %s%s has no value. Give it one, or remove it.", c.where(), step)
		}
		c.descend(step, elements, item, m)
	}
}

func (c *Checker) descend(step string, fields Set, n *yamldoc.Node, m inherited) {
	c.path = append(c.path, step)
	c.check(fields, n, m)
	c.path = c.path[:len(c.path)-1]
}

// where returns the path of the current node.
func (c *Checker) where() string {
	if len(c.path) == 1 {
		return c.root.Noun
	}
	return c.path[0] + strings.TrimPrefix(strings.Join(c.path[1:], ""), ".")
}

// noun names the current map, at the start of a sentence.
func (c *Checker) noun(fields Set) string {
	if noun := fields.first(func(f *Field) bool { return f.Noun != "" }).Noun; noun != "" {
		return noun
	}
	return c.where()
}

func (f *Field) allows(kind yamldoc.Kind) bool {
	switch {
	case !f.HasShape():
		return true
	case kind == yamldoc.Scalar:
		return f.Scalar || f.TakesWords && f.Map
	case kind == yamldoc.Map:
		return f.Map
	}
	return f.Each != nil
}

type line struct {
	file   string
	number int
}

// NoteSecret records the lines that show a sensitive value.
func (c *Checker) NoteSecret(n *yamldoc.Node) {
	if c.secrets == nil {
		c.secrets = map[line]bool{}
	}
	n.Walk(func(part *yamldoc.Node) { c.secrets[line{part.Range.Filename, part.Range.Start.Line}] = true })
}

// Conceal marks the diagnostics whose snippet would show a sensitive value,
// which may belong to another field on the same line.
func (c *Checker) Conceal(diags hcl.Diagnostics) {
	for _, d := range diags {
		if d.Subject != nil && c.secrets[line{d.Subject.Filename, d.Subject.Start.Line}] {
			diag.HideSource(d)
		}
	}
}
