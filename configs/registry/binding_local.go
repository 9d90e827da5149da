package registry

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
)

const localName = "local"

// localPrefix reads one of the entry's locals, or else of the registry's, as in local:bucket_name.
var localPrefix = prefix{binding.Rule{Prefix: localName, Form: binding.PathWithFallback}, compileLocal}

// Local is a name for a binding. It has a value only where it is read, so an app needs its fields only if it needs the reader.
type Local struct {
	Name string
	// Entry is the id of the entry that has it, or empty at the top level.
	Entry string
	Expr  hclsyntax.Expression
	Range hcl.Range
}

// localUse is all about a reader of a local that matters to the schema.
type localUse struct {
	local                   *Local
	in                      scope
	ty                      string
	whole, truth, sensitive bool
}

func (s *spec) hasLocals() bool {
	return s.doc.Get("locals") != nil || slices.ContainsFunc(s.entries, func(e *entrySpec) bool { return e.node.Get("locals") != nil })
}

func compileLocal(in scope, e *binding.Expr, to target) expression {
	b, name := in.newBinding(Named, e, to), e.Arg.S
	owner, declared := in.entry, in.spec.doc.Get("locals").Members()
	var own []yamldoc.Pair
	if owner != nil && !in.topLocals {
		own = owner.node.Get("locals").Members()
	}
	declared = slices.Concat(own, declared)
	i := slices.IndexFunc(declared, func(pair yamldoc.Pair) bool { return pair.Key.Text == name })
	if i < 0 {
		names := lists.Map(declared, func(pair yamldoc.Pair) string { return pair.Key.Text })
		in.Fail(b.Range, "Unknown local", "There is no %q under locals.%s", name,
			cmp.Or(diag.SuggestOrList(name, names, "The locals are"), ` If this is text, put "const:" before it.`))
		return unknown(b.Range)
	}
	if i >= len(own) {
		owner = nil
	}
	b.Local = in.local(owner, declared[i])

	// The fields that the local reads get the type of this reader, and are as required as if it read them itself.
	reader, feeds := in, to
	reader.tracing, reader.topLocals, reader.before, reader.optional, feeds.omittable = true, owner == nil, nil, in.optional || b.Else != nil, true
	if use := (localUse{b.Local, reader, to.ty.GoString(), to.whole, to.truth, to.sensitive}); !in.traced[use] {
		in.traced[use] = true
		reader.value(declared[i].Value, feeds)
	}
	if b.Else == nil && in.bindingIn(b.Local.Expr).MayOmit {
		b.Else, b.MayOmit = in.omit(b.Range, to), true
	}
	return in.bind(b)
}

// local compiles a local the first time that it is asked for. In a cycle, which the graph reports, it has no Expr yet.
func (in scope) local(owner *entrySpec, declared yamldoc.Pair) *Local {
	key := localKey{owner, declared.Key.Text}
	if l := in.locals[key]; l != nil {
		return l
	}
	l, at := &Local{Name: decodeName(in.List, declared.Key), Range: declared.Key.Range}, scope{compilation: in.compilation, optional: true, defining: true}
	if owner != nil {
		l.Entry, at.entry, at.item, at.ownOutputs = owner.id, owner, owner.collection != nil, true
	}
	in.locals[key] = l
	l.Expr = at.value(declared.Value, target{ty: cty.DynamicPseudoType, omittable: true})
	return l
}

type localKey struct {
	owner *entrySpec
	name  string
}

// compileLocals returns all the locals, of which it compiles those that nothing reads.
func compileLocals(in scope) (locals []*Local) {
	add := func(owner *entrySpec, parent *yamldoc.Node) {
		for _, pair := range parent.Get("locals").Members() {
			locals = append(locals, in.local(owner, pair))
		}
	}
	add(nil, in.spec.doc)
	for _, e := range in.spec.entries {
		add(e, e.node)
	}
	return locals
}
