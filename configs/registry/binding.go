package registry

import (
	"maps"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
)

// prefixes lists every binding prefix. Each is defined in a binding_*.go file.
var prefixes = []prefix{
	yamlPrefix, itemPrefix, parentPrefix, envPrefix, constantPrefix, localPrefix, appFilePrefix,
	refPrefix, outputPrefix, collectPrefix, constPrefix, listPrefix, exprPrefix, hclPrefix,
}

// prefix is the syntax of a binding such as ref:, and the function that compiles it.
// That returns plain HCL if it can. If the value is only known in a walk, it returns
// scope.bind of a Binding, whose Kind tells the nodes package how to evaluate it.
type prefix struct {
	binding.Rule
	compile compileFunc
}

type compileFunc func(in scope, e *binding.Expr, to target) expression

// bindingRoot starts the references that bindings compile to.
const bindingRoot = "binding"

// BindingKind says where a binding's value comes from.
type BindingKind uint8

// The kinds of binding. Literals, lists, maps and templates are plain HCL.
const (
	// Input is a yaml:, item:, parent:, env: or constant: binding, read by Inputs.Read.
	Input BindingKind = iota
	// Ref is Output of the entry called Entry. Of a collection, it is a map by key.
	Ref
	// Own is Output of the current instance of Entry.
	Own
	// Collect is the map of Channel.
	Collect
	// Named is the value of Local.
	Named
	// FileText is the text of the file at Path in the app's folder, read by Inputs.ReadFile.
	FileText
	// Omitted is the fallback "omit". Its value is Default, which is what the module takes without one.
	Omitted
	// Sparse is the list or map in Else, less the members that are omitted.
	Sparse
)

// Binding is one place where the registry takes a value from elsewhere.
type Binding struct {
	Kind BindingKind
	// Text is the binding as written, without its fallbacks.
	Text          string
	Entry, Output string
	Channel       string
	Local         *Local
	Default       cty.Value
	// Path names a file. MustExist says that the app chooses it, so that no fallback may hide a misspelt name.
	Path      hclsyntax.Expression
	MustExist bool
	// MayOmit says that its fallbacks end in "omit".
	MayOmit bool
	// Else is used when the input is missing or null, or the entry absent.
	// Without it the binding is required.
	Else  hclsyntax.Expression
	Range hcl.Range

	// An Input reads path in the document from. Convert then gives it the type ty or, if truth is set, reads it as a condition.
	from    Document
	path    []string
	ty      cty.Type
	truth   bool
	convert converter
	// before is the binding that this one is the fallback of, or nil.
	before *Binding
}

// compilation is what all the scopes of one registry share.
type compilation struct {
	spec      *spec
	grammar   binding.Grammar
	compilers map[string]compileFunc

	// These collect what the bindings have added so far.
	*diag.List
	bindings map[string]*Binding
	uses     []use
	channels channelList
	locals   map[localKey]*Local
	traced   map[localUse]bool
}

// scope is a place in the registry where a binding can stand.
type scope struct {
	*compilation
	// entry is nil at the top level.
	entry *entrySpec
	// item and ownOutputs say whether item: and output: bindings are allowed.
	item, ownOutputs bool
	// conditional is set under a condition, so that only some apps need what a binding reads.
	conditional bool
	// optional is set where no app needs it, as in a fallback.
	optional bool
	// unused is set in an argument that the module does not get.
	unused bool
	// deciding is set in an entry's condition, and defining in a local.
	deciding, defining bool
	// tracing is set where a local is followed for the schema's sake, and topLocals where that is one of the top level.
	tracing, topLocals bool
	// before is the binding whose fallback this is, or nil.
	before *Binding
}

// newScope returns the scope of the registry's top level.
func newScope(s *spec) scope {
	c := &compilation{
		spec: s, List: &diag.List{}, bindings: map[string]*Binding{}, locals: map[localKey]*Local{}, traced: map[localUse]bool{},
		compilers: map[string]compileFunc{binding.Default: compileConst, binding.Omit: compileOmit},
	}
	idle := map[string]bool{localName: !s.hasLocals(), documentPrefixes[OuterItem]: !s.hasNestedCollection()}
	for _, p := range prefixes {
		p.Idle = idle[p.Prefix]
		c.grammar, c.compilers[p.Prefix] = append(c.grammar, p.Rule), p.compile
	}
	return scope{compilation: c}
}

func (in scope) maybe() scope {
	in.optional = true
	return in
}

func (in scope) binding(e *binding.Expr, to target) expression {
	return in.compilers[e.Prefix](in, e, to)
}

// newBinding starts the Binding for a prefix that takes a path, and compiles its fallback.
func (in scope) newBinding(kind BindingKind, e *binding.Expr, to target) *Binding {
	b := &Binding{Kind: kind, Text: e.Source.S, Range: e.Source.Range(), path: e.Path(), before: in.before}
	if e.Else != nil {
		in.before = b
		b.Else = in.maybe().binding(e.Else, to)
		b.MayOmit = in.bindingIn(b.Else).MayOmit
	}
	return b
}

// bind adds a Binding to the registry, and returns a reference to it.
func (in scope) bind(b *Binding) expression {
	name := "b" + strconv.Itoa(len(in.bindings))
	if in.unused || in.tracing {
		name = "_" + name
	}
	in.bindings[name] = b
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal(bindingRoot, name, b.Range), SrcRange: b.Range}
}

// bindingIn returns the Binding that is all of an expression, or else an empty one.
func (in scope) bindingIn(expr expression) *Binding {
	if t, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok && t.Traversal.RootName() == bindingRoot {
		return in.bindings[addrs.NameAt(t.Traversal, 1)]
	}
	return &Binding{}
}

// evaluated returns the bindings that a walk may need.
func (c *compilation) evaluated() map[string]*Binding {
	maps.DeleteFunc(c.bindings, func(name string, _ *Binding) bool { return name[0] == '_' })
	return c.bindings
}
