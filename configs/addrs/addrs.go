package addrs

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Mode tells managed resources from data sources and ephemeral resources.
type Mode uint8

// The modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
)

// Keyword is the type of the block that declares a resource of this mode.
func (m Mode) Keyword() string {
	return [...]string{"resource", "data", "ephemeral"}[m]
}

// Resource is a resource block's address within its module.
type Resource struct {
	Mode       Mode
	Type, Name string
}

func (r Resource) String() string {
	if r.Mode == Managed {
		return r.Type + "." + r.Name
	}
	return r.Mode.Keyword() + "." + r.Type + "." + r.Name
}

// Key picks one instance. The zero Key is that of a block with neither count
// nor for_each.
type Key struct {
	kind  keyKind
	index int
	name  string
}

type keyKind uint8

const (
	noKey keyKind = iota
	intKey
	stringKey
)

// IntKey is the key of an instance made by count.
func IntKey(index int) Key { return Key{kind: intKey, index: index} }

// StringKey is the key of an instance made by for_each.
func StringKey(name string) Key { return Key{kind: stringKey, name: name} }

// Index returns the count index, if that is what k is.
func (k Key) Index() (int, bool) { return k.index, k.kind == intKey }

// Name returns the for_each key, if that is what k is.
func (k Key) Name() (string, bool) { return k.name, k.kind == stringKey }

// String returns the key in brackets, or nothing for the zero Key.
func (k Key) String() string {
	switch k.kind {
	case intKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case stringKey:
		return `["` + Escape(k.name) + `"]`
	default:
		return ""
	}
}

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// Escape returns s as it is written between the quotes of an HCL string.
func Escape(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '{' }) {
		return s
	}
	var b strings.Builder
	for i, r := range s {
		switch {
		case escapes[r] != "":
			b.WriteString(escapes[r])
		case (r == '$' || r == '%') && strings.HasPrefix(s[i+1:], "{") && (i == 0 || s[i-1] != s[i]):
			b.WriteRune(r)
			b.WriteRune(r)
		case r == '{' && i > 1 && s[i-1] == s[i-2] && (s[i-1] == '$' || s[i-1] == '%'):
			// HCL's scanner misreads a run of signs before a brace.
			b.WriteString(`\u007b`)
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// Step is one call, or one instance of it, on the way to a resource.
type Step struct {
	Call string
	Key  Key
}

// Path is the address of a call, a resource, or an instance of either, as
// moved blocks and state write it.
type Path struct {
	Steps []Step
	// Resource is the zero value in the address of a call.
	Resource Resource
	Key      Key
}

// IsCall reports whether p ends at a call.
func (p Path) IsCall() bool { return p.Resource.Type == "" }

// Outermost returns the address of the root module's block that p is, or is in.
func (p Path) Outermost() string {
	if len(p.Steps) > 0 {
		return "module." + p.Steps[0].Call
	}
	return p.Resource.String()
}

// Under returns p as seen from outside the given calls.
func (p Path) Under(steps []Step) Path {
	p.Steps = slices.Concat(steps, p.Steps)
	return p
}

func (p Path) String() string {
	var b strings.Builder
	for _, step := range p.Steps {
		b.WriteString("module.")
		b.WriteString(step.Call)
		b.WriteString(step.Key.String())
		b.WriteByte('.')
	}
	if p.IsCall() {
		return strings.TrimSuffix(b.String(), ".")
	}
	return b.String() + p.Resource.String() + p.Key.String()
}

// WithoutKeys returns the address of the block that p is an instance of, in every instance of the calls around it.
func (p Path) WithoutKeys() Path {
	p.Steps, p.Key = slices.Clone(p.Steps), Key{}
	for i := range p.Steps {
		p.Steps[i].Key = Key{}
	}
	return p
}

// Holds reports whether p and other name the same block, or p is a call that contains other. It ignores keys.
func (p Path) Holds(other Path) bool {
	if len(p.Steps) > len(other.Steps) || !p.IsCall() && (len(p.Steps) < len(other.Steps) || p.Resource != other.Resource) {
		return false
	}
	return slices.EqualFunc(p.Steps, other.Steps[:len(p.Steps)], func(a, b Step) bool { return a.Call == b.Call })
}

// FromTraversal reads an address, and reports whether the traversal is one.
func FromTraversal(t hcl.Traversal) (Path, bool) {
	var p Path
	for NameAt(t, 0) == "module" && NameAt(t, 1) != "" {
		step := Step{Call: NameAt(t, 1)}
		step.Key, t = cutKey(t[2:])
		p.Steps = append(p.Steps, step)
	}
	if len(t) == 0 {
		return p, len(p.Steps) > 0
	}
	resource, rest, ok := CutResource(t)
	if !ok {
		return Path{}, false
	}
	p.Resource = resource
	p.Key, rest = cutKey(rest)
	return p, len(rest) == 0
}

// CutResource reads the resource address that t starts with.
func CutResource(t hcl.Traversal) (r Resource, rest hcl.Traversal, ok bool) {
	switch NameAt(t, 0) {
	case "data":
		r.Mode, t = Data, t[1:]
	case "ephemeral":
		r.Mode, t = Ephemeral, t[1:]
	case "resource":
		t = t[1:]
	}
	r.Type, r.Name = NameAt(t, 0), NameAt(t, 1)
	if r.Type == "" || r.Name == "" {
		return Resource{}, nil, false
	}
	return r, t[2:], true
}

// NameAt returns the name at step i of t, or "" if there is an index or nothing.
func NameAt(t hcl.Traversal, i int) string {
	if i < len(t) {
		switch step := t[i].(type) {
		case hcl.TraverseRoot:
			return step.Name
		case hcl.TraverseAttr:
			return step.Name
		}
	}
	return ""
}

// KeyOf returns the key that a known index value stands for, if any.
func KeyOf(v cty.Value) (Key, bool) {
	switch {
	case v.IsMarked() || !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		return StringKey(v.AsString()), true
	case v.Type() == cty.Number:
		if i, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact && i >= 0 {
			return IntKey(int(i)), true
		}
	}
	return Key{}, false
}

func cutKey(t hcl.Traversal) (Key, hcl.Traversal) {
	if len(t) > 0 {
		if index, ok := t[0].(hcl.TraverseIndex); ok {
			if key, ok := KeyOf(index.Key); ok {
				return key, t[1:]
			}
		}
	}
	return Key{}, t
}
