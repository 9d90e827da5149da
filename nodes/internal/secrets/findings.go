package secrets

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// Findings says how a configuration uses its inputs. It is safe for concurrent use.
type Findings struct {
	registry *registry.Registry
	sources  map[origin]*source
	// uses has, for each binding, the best use of anything that reads the same value.
	uses map[*registry.Binding]*Use
}

// Use is a reason to take an input for a secret.
type Use struct {
	// What is the thing that the input reaches, at Range. It is empty if the input's own name is the reason.
	What  string
	Range hcl.Range
	// Declared says that the configuration calls the thing sensitive or ephemeral. Otherwise a name suggests it.
	Declared bool
}

// File is a path in the platform's file system, or empty for the registry.
type File string

// InRoot follows the variables of a root module.
func InRoot(root *configs.Module) *Findings { return trace(&Findings{}, root) }

// InRegistry follows the bindings of a registry.
func InRegistry(r *registry.Registry) *Findings {
	f := trace(&Findings{registry: r, uses: map[*registry.Binding]*Use{}}, r.Root)
	var all []*registry.Binding
	for from := range f.sources {
		if from.binding != nil {
			all = append(all, from.binding)
		}
	}
	slices.SortFunc(all, func(a, b *registry.Binding) int {
		return cmp.Or(a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Column-b.Range.Start.Column)
	})
	for _, secret := range all {
		if use := f.sources[origin{binding: secret}].use; use != nil {
			for _, b := range all {
				if old := f.uses[b]; overlap(secret, b) && (old == nil || use.Declared && !old.Declared) {
					f.uses[b] = use
				}
			}
		}
	}
	return f
}

// overlap reports whether one binding reads all or part of what the other does.
func overlap(a, b *registry.Binding) bool {
	docA, pathA := a.Reads()
	docB, pathB := b.Reads()
	shared := min(len(pathA), len(pathB))
	return (docA == docB || docA.IsItem() && docB.IsItem()) && slices.Equal(pathA[:shared], pathB[:shared])
}

// Writes reports whether a binding's value goes to the output, and is not just tested.
func (f *Findings) Writes(b *registry.Binding) bool {
	from := f.sources[origin{binding: b}]
	return from != nil && from.written
}

// IsDeclared reports whether any value of a binding would be a secret.
func (f *Findings) IsDeclared(b *registry.Binding) bool {
	return f.uses[b] != nil && f.uses[b].Declared
}

// Binding returns why the value that a binding has read is a secret, or nil.
func (f *Findings) Binding(b *registry.Binding, v cty.Value) *Use {
	return judge(f.uses[b], nameOf(b), v)
}

// Variable returns why a value of a root variable is a secret, or nil.
func (f *Findings) Variable(variable *configs.Variable, v cty.Value) *Use {
	use := f.sources[origin{variable: variable}].use
	if variable.Sensitive || variable.Ephemeral {
		return use
	}
	return judge(use, variable.Name, v)
}

// Text returns how text that is written in a file is used as a secret, or nil.
func (f *Findings) Text(file File) *Use {
	if from := f.sources[origin{file: file}]; from != nil {
		return from.use
	}
	return nil
}

// judge lets the value have its say: a switch such as require_token is no credential.
func judge(use *Use, name string, v cty.Value) *Use {
	switch {
	case v.IsNull():
		return nil
	case use != nil && (use.Declared || hasText(v)):
		return use
	case holdsCredential(name, v):
		return &Use{}
	default:
		return nil
	}
}

var urlWithPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w://[^/@:\s]*:[^/@\s]+@`) })

// holdsCredential reports text under a credential's name, or a URL with a password, at any depth.
func holdsCredential(name string, v cty.Value) bool {
	if isCredential(name) {
		return hasText(v)
	}
	if v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
		return strings.Contains(v.AsString(), "@") && urlWithPassword().MatchString(v.AsString())
	}
	if v.IsKnown() && !v.IsNull() && v.CanIterateElements() {
		for key, member := range v.Elements() {
			if name = ""; key.Type() == cty.String && !v.Type().IsSetType() {
				name = key.AsString()
			}
			if holdsCredential(name, member) {
				return true
			}
		}
	}
	return false
}

// hasText reports a value that may hold more than nulls, switches and empty strings.
func hasText(v cty.Value) bool {
	switch {
	case !v.IsKnown():
		return true
	case v.IsNull() || v.Type() == cty.Bool:
		return false
	case v.Type() == cty.String:
		return v.AsString() != "" && v.AsString() != "true" && v.AsString() != "false"
	case v.CanIterateElements():
		return slices.ContainsFunc(v.AsValueSlice(), hasText)
	default:
		return true
	}
}

// tracer is the state of one search.
type tracer struct {
	*Findings
	leaves map[leaf]value
}

// source is where a value enters the configuration.
type source struct {
	// name is that of the variable, constant or field. The text of a file has none.
	name string
	// use is the best reason to take it for a secret, or nil.
	use *Use
	// written says that a registry's binding gives its value to the output.
	written bool
}

// origin tells sources apart. It has a binding, a root's variable, or else a file.
type origin struct {
	binding  *registry.Binding
	variable *configs.Variable
	file     File
}

func (t *tracer) input(from origin, name string) value {
	if t.sources[from] == nil {
		t.sources[from] = &source{name: name}
	}
	return t.leaf(leaf{kind: input, source: t.sources[from]})
}

// literal stands for text in a platform's files, which git may ignore too.
func (s *scope) literal(v cty.Value, at hcl.Range) value {
	if s.registry == nil || !hasText(v) {
		return nil
	}
	var file File
	if s.parent != nil {
		file = File(path.Join(s.Dir, path.Base(at.Filename)))
	}
	return s.input(origin{file: file}, "")
}

// compare notes a test. It writes its operands only if Terraform has to finish it.
func (s *scope) compare(operands ...value) {
	if s.parent != nil {
		return
	}
	if all := union(operands...); slices.ContainsFunc(all.flat(true), func(p *piece) bool { return p.kind != input }) {
		s.write(all)
	}
}

// write notes that a registry gives a value to the output.
func (s *scope) write(v value) {
	if s.parent != nil || s.registry == nil {
		return
	}
	for _, p := range v.flat(true) {
		if p.kind == input {
			p.source.written = true
		}
	}
}

// sensitive notes that a value is declared sensitive. An input that is all of it
// is a secret. So is one inside it, unless its name or a neighbour says otherwise.
func (t *tracer) sensitive(v value, what string, at hcl.Range) value {
	use := &Use{What: what, Range: at, Declared: true}
	for _, p := range v.flat(false) {
		if p.kind == input && !p.covered && !isLocator(p.source.name) {
			p.source.note(use)
		}
	}
	for _, p := range v {
		if p.kind == input && !p.embedded {
			p.source.note(use)
		}
	}
	return union(v, t.leaf(leaf{kind: cover}))
}

// named notes the inputs that become, as they are, something with a credential's name.
func (t *tracer) named(v value, name string, at hcl.Range) value {
	if v == nil || !isCredential(name) {
		return v
	}
	// A secret's name is often put together from parts. A header has the word Bearer before its token.
	var whole value
	for _, p := range v {
		if _, last := lastWords(name); !p.embedded || last == "authorization" {
			whole = append(whole, p)
		}
	}
	return union(v, t.credential(whole, fmt.Sprintf("%q", name), at))
}

// credential notes that a value stands where a credential does.
func (t *tracer) credential(v value, what string, at hcl.Range) value {
	for _, p := range v {
		if p.kind == input && !p.covered && !isLocator(p.source.name) {
			p.source.note(&Use{What: what, Range: at})
		}
	}
	return union(v, t.leaf(leaf{kind: cover}))
}

func (s *source) note(use *Use) {
	if s.use == nil || use.Declared && !s.use.Declared {
		s.use = use
	}
}

func trace(f *Findings, root *configs.Module) *Findings {
	f.sources = map[origin]*source{}
	s := (&tracer{Findings: f, leaves: map[leaf]value{}}).newScope(root, nil, nil)
	if s.trace(); f.registry != nil {
		s.traceRegistry()
	}
	return f
}
