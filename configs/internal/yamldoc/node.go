package yamldoc

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Kind is the shape of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a YAML value. Aliases share nodes, so none may be changed. The
// methods accept a nil node, which stands for a value that is not there.
type Node struct {
	Kind Kind
	// Plain reports a scalar without quotes, which may be a number or a boolean.
	Plain bool
	// Aliased reports that the node has an anchor which an alias uses.
	Aliased bool
	// Text is a scalar's content, or the way that a null is spelled.
	Text string
	// Tag is a tag that YAML itself gives no meaning, such as !Ref.
	Tag   string
	Items []*Node
	Pairs []Pair
	// Range lies on one line. For a block under a key, it is the key's.
	Range hcl.Range

	source *source
}

// Pair is one member of a map.
type Pair struct {
	Key, Value *Node
}

// Absent reports whether n is missing or null.
func (n *Node) Absent() bool { return n == nil || n.Kind == Null }

// Is reports whether n is there and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns a map's value for the key, or nil.
func (n *Node) Get(key string) *Node {
	for _, pair := range n.Members() {
		if pair.Key.Text == key {
			return pair.Value
		}
	}
	return nil
}

// Find follows a path of keys. It also returns the last node on the way that
// exists, which is the same node if the path leads somewhere.
func (n *Node) Find(path []string) (found, nearest *Node) {
	for _, key := range path {
		next := n.Get(key)
		if next == nil {
			return nil, n
		}
		n = next
	}
	return n, n
}

// Members returns the pairs of a map, and nothing for any other node.
func (n *Node) Members() []Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

// Keys returns the keys of a map.
func (n *Node) Keys() []string {
	return lists.Map(n.Members(), func(pair Pair) string { return pair.Key.Text })
}

// Many returns the items of a list, or any other present node as a list of one.
func (n *Node) Many() []*Node {
	switch {
	case n.Absent():
		return nil
	case n.Kind == List:
		return n.Items
	default:
		return []*Node{n}
	}
}

// Walk visits n and the values at any depth in it.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.Items {
		item.Walk(visit)
	}
	for _, pair := range n.Pairs {
		pair.Value.Walk(visit)
	}
}

// Maps returns the maps among Many.
func (n *Node) Maps() []*Node { return n.only(Map) }

// Scalars returns the scalars among Many.
func (n *Node) Scalars() []*Node { return n.only(Scalar) }

func (n *Node) only(kind Kind) []*Node {
	return lists.Filter(n.Many(), func(item *Node) bool { return item.Kind == kind })
}

// Or returns a scalar's text, or the fallback for any other node.
func (n *Node) Or(fallback string) string {
	if n.Is(Scalar) {
		return n.Text
	}
	return fallback
}

// Flag returns a scalar as a boolean, or the fallback if it is none.
func (n *Node) Flag(fallback bool) bool {
	if value, ok := ParseBool(n.Or("")); ok {
		return value
	}
	return fallback
}

// The limits on a number. Terraform keeps about 150 digits exactly.
const (
	MaxDigits   = 100
	MaxExponent = 308
)

// precision is that of the numbers that HCL parses, so that arithmetic agrees.
const precision = 512

// ErrNotNumber is ParseNumber's error for text that does not look like a number.
var ErrNotNumber = errors.New("not a number")

// ErrTooLarge is ParseNumber's error for a number past the limits.
var ErrTooLarge = fmt.Errorf("a number may have at most %d digits and an exponent of at most %d", MaxDigits, MaxExponent)

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "y": true, "false": false, "no": false, "off": false, "n": false}

// ParseBool reads the words that any version of YAML takes for a boolean.
func ParseBool(text string) (value, ok bool) {
	value, ok = booleans[strings.ToLower(text)]
	return value, ok
}

// ParseNumber reads a number exactly. An error other than ErrNotNumber is a
// clause that says why the number is refused, without showing it.
func ParseNumber(text string) (cty.Value, error) {
	unsigned := trimSign(text)
	if len(unsigned) > 2 && unsigned[0] == '0' && (unsigned[1] == 'x' || unsigned[1] == 'o') {
		i, err := strconv.ParseInt(text, 0, 64)
		if err != nil {
			return cty.NilVal, ErrNotNumber
		}
		return integer(i), nil
	}
	if unsigned != "" && unsigned[0] != '_' {
		text, unsigned = strings.ReplaceAll(text, "_", ""), strings.ReplaceAll(unsigned, "_", "")
	}
	if err := checkDecimal(unsigned); err != nil {
		return cty.NilVal, err
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integer(i), nil
	}
	return cty.ParseNumberVal(text)
}

func checkDecimal(text string) error {
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, pointed := strings.Cut(mantissa, ".")
	if exponent = trimSign(exponent); !digits(whole+fraction) || scaled && !digits(exponent) {
		return ErrNotNumber
	}
	if size, _ := strconv.Atoi(exponent); size > MaxExponent || len(whole)+len(fraction) > MaxDigits {
		return ErrTooLarge
	}
	if !pointed && !scaled && whole[0] == '0' && len(strings.TrimLeft(whole, "0")) > 1 && !strings.ContainsAny(whole, "89") {
		return errors.New("a leading zero means octal to some programs and nothing to others; leave it out, or start with 0o for octal")
	}
	return nil
}

// Untyped returns a scalar's value where nothing says what type it should
// have. Text is a number only if it would be written back the same, so 0123
// and 15.10 stay strings, which Terraform converts where it needs a number.
func (n *Node) Untyped() cty.Value {
	if !n.Plain {
		return cty.StringVal(n.Text)
	}
	switch n.Text {
	case "true", "True", "TRUE":
		return cty.True
	case "false", "False", "FALSE":
		return cty.False
	}
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(n.Text, "-"), ".")
	if digits(whole) && (whole == "0" || whole[0] != '0') && n.Text != "-0" &&
		(!pointed || digits(fraction) && !strings.HasSuffix(fraction, "0")) {
		if value, err := ParseNumber(n.Text); err == nil {
			return value
		}
	}
	return cty.StringVal(n.Text)
}

// As returns a scalar's value for a primitive type, and reports whether it has one.
func (n *Node) As(ty cty.Type) (cty.Value, bool) {
	switch ty {
	case cty.String:
		return cty.StringVal(n.Text), true
	case cty.Number:
		value, err := ParseNumber(n.Text)
		return value, err == nil
	case cty.Bool:
		value, ok := ParseBool(n.Text)
		return cty.BoolVal(value), ok
	}
	return cty.NilVal, false
}

func integer(i int64) cty.Value {
	return cty.NumberVal(new(big.Float).SetPrec(precision).SetInt64(i))
}

func trimSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func digits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
