package yamldoc

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/diag"
)

// builder turns the parser's tree into Nodes.
type builder struct {
	source *source
	// anchors has nil for an anchor whose value is still being built.
	anchors map[*yaml.Node]*anchor
	// values counts what has been built, with aliases expanded.
	values       int
	quotedBreaks int
	stopped      bool
	diags        hcl.Diagnostics
}

type anchor struct {
	node           *Node
	values, height int
}

func (b *builder) fail(subject hcl.Range, summary, format string, args ...any) {
	if len(b.diags) < MaxErrors {
		b.diags = append(b.diags, diag.Error(subject, summary, format, args...))
	} else {
		b.stop(TooManyErrors())
	}
}

func (b *builder) stop(d *hcl.Diagnostic) {
	if !b.stopped {
		b.stopped, b.diags = true, append(b.diags, d)
	}
}

// build returns the node for y, and how many levels it has. Key is nil unless y is a value in a map.
func (b *builder) build(y *yaml.Node, key *Node, depth int) (n *Node, height int) {
	b.unmask(y)
	n = &Node{Range: b.rangeOf(y, key), source: b.source}
	switch {
	case depth == MaxDepth && (y.Kind == yaml.MappingNode || y.Kind == yaml.SequenceNode):
		b.stop(tooDeep(n.Range))
	case b.values >= MaxValues:
		b.stop(diag.Error(n.Range, "Too many values", "A YAML file may have %d keys and values at most.", MaxValues))
	case b.stopped:
	case y.Kind == yaml.AliasNode:
		return b.alias(y, n, depth)
	case y.Anchor == "":
		height = b.fill(n, y, depth)
	default:
		// The parser ends a name at a colon or the like, and takes the rest of it for the value.
		if _, rest, _ := bytes.Cut(b.source.data[b.source.at(y.Line, y.Column).Byte:], []byte("&"+y.Anchor)); len(rest) > 0 && !bytes.ContainsAny(rest[:1], " \t\r\n,]}") {
			b.stop(invalidAnchor(b.source.line(y.Line)))
		}
		before := b.values
		height = b.fill(n, y, depth)
		b.anchors[y] = &anchor{node: n, values: b.values - before, height: height}
	}
	return n, height
}

func (b *builder) alias(y *yaml.Node, here *Node, depth int) (*Node, int) {
	target := b.anchors[y.Alias]
	if target == nil {
		b.stop(diag.Error(here.Range, "Alias refers to itself",
			"The alias *%s is inside the value that it stands for, so that value would never end.", y.Value))
		return here, 0
	}
	if b.values += target.values; b.values > MaxValues {
		b.stop(diag.Error(here.Range, "Aliases expand too far",
			"With its aliases written out, the file would have more than %d values.", MaxValues))
	}
	if depth+target.height > MaxDepth {
		b.stop(tooDeep(here.Range))
	}
	target.node.Aliased = true
	n := *target.node
	// An error in a scalar is corrected at its anchor. An error in a whole map or list means that the alias is misplaced.
	if n.Kind != Scalar {
		n.Range = here.Range
	}
	return &n, target.height
}

func (b *builder) fill(n *Node, y *yaml.Node, depth int) (height int) {
	// Long text counts as several values, or aliases could multiply it freely.
	const bytesPerValue = 32
	b.values += 1 + len(y.Value)/bytesPerValue
	tagged := y.Style&yaml.TaggedStyle != 0
	if tagged && !slices.Contains(coreTags, y.Tag) {
		n.Tag = y.Tag
	}
	switch y.Kind {
	case yaml.MappingNode:
		n.Kind = Map
		return max(1, b.fillMap(n, y, depth))
	case yaml.SequenceNode:
		n.Kind, n.Items, height = List, make([]*Node, len(y.Content)), 1
		for i, child := range y.Content {
			if b.stopped {
				break
			}
			item, below := b.build(child, nil, depth+1)
			n.Items[i], height = item, max(height, below+1)
		}
	default:
		n.Text, n.Plain = y.Value, y.Style == 0 || tagged && y.Tag != "!!str"
		if y.Tag != "!!null" {
			n.Kind = Scalar
		}
		if n.Plain {
			b.checkEnds(n)
		}
	}
	return height
}

// checkEnds refuses unquoted text that starts or ends with a character which
// looks like a space, or like nothing, but which YAML keeps.
func (b *builder) checkEnds(n *Node) {
	const invisible = "\u00a0\u200b\u2060\ufeff"
	first, _ := utf8.DecodeRuneInString(n.Text)
	last, _ := utf8.DecodeLastRuneInString(n.Text)
	for _, r := range [...]rune{first, last} {
		if r >= utf8.RuneSelf && strings.ContainsRune(invisible, r) {
			b.fail(n.Range, "Invisible character",
				"This text starts or ends with %U, a special space that often comes with text from a web page. Type it again, or put quotes around the text to keep it.", r)
			return
		}
	}
}

var coreTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!timestamp", "!!merge"}

func (b *builder) fillMap(n *Node, y *yaml.Node, depth int) (height int) {
	n.Pairs = make([]Pair, 0, len(y.Content)/2)
	seen := make(map[string]*Node, len(y.Content)/2)
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, _ := b.build(y.Content[i], nil, depth+1)
		value, below := b.build(y.Content[i+1], key, depth+1)
		height = max(height, below+1)
		switch first := seen[key.Text]; {
		case b.stopped:
			return height
		case key.Kind == List || key.Kind == Map:
			b.fail(key.Range, "Invalid key", `A key must be text. If this is a value that starts with "{{", put quotes around it.`)
		case first != nil:
			b.fail(key.Range, "Duplicate key",
				"The key %q is already set on line %d, and one of the two values would be lost. Join them, or remove one.", key.Text, first.Range.Start.Line)
		case y.Content[i].Tag == "!!merge":
			seen[key.Text], merged = key, value.Many()
		default:
			seen[key.Text], n.Pairs = key, append(n.Pairs, Pair{key, value})
		}
	}
	// The map's own keys win wherever they stand, then those merged first.
	for _, other := range merged {
		if other.Kind != Map {
			b.fail(other.Range, "Invalid merge", `The key "<<" takes a map or a list of maps, usually as an alias such as *base.`)
		}
		for _, pair := range other.Pairs {
			if seen[pair.Key.Text] == nil {
				seen[pair.Key.Text], n.Pairs = pair.Key, append(n.Pairs, pair)
			}
		}
	}
	return height
}

func (b *builder) rangeOf(y *yaml.Node, key *Node) hcl.Range {
	block := (y.Kind == yaml.MappingNode || y.Kind == yaml.SequenceNode) && y.Style&yaml.FlowStyle == 0
	if key != nil && (block || y.Tag == "!!null" && y.Value == "") {
		return key.Range
	}
	s := b.source
	start := s.at(y.Line, y.Column)
	end := s.lineEnd(start.Line)
	switch {
	case y.Kind != yaml.ScalarNode:
	case y.Style == 0 && s.hasAt(start.Byte, y.Value):
		end = min(end, start.Byte+len(y.Value))
	case y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && s.hasAt(start.Byte+1, y.Value):
		end = min(end, start.Byte+len(y.Value)+len(`""`))
	}
	return s.span(start.Byte, end)
}
