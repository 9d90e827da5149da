package nodes

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/secrets"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// A registry's expressions name their bindings as binding.NAME. This file says, for
// each kind of binding, what it waits for, what its value is and what lies behind it.

// binding returns the binding that a reference names, or nil.
func (g *RegistryGraph) binding(t hcl.Traversal) *registry.Binding {
	if t.RootName() != "binding" {
		return nil
	}
	return g.registry.Bindings[addrs.NameAt(t, 1)]
}

func (g *RegistryGraph) connect(b *builder, n node, t hcl.Traversal) {
	binding := g.binding(t)
	if binding == nil {
		return
	}
	switch binding.Kind {
	case registry.Ref:
		b.dag.Connect(b.rootModule().child[binding.Entry].outputNode(binding.Output), n, binding.Text)
	case registry.Own:
		b.dag.Connect(b.rootModule().child[binding.Entry].outputNode(binding.Output), n, "")
	case registry.Named:
		b.dag.Connect(g.locals[binding.Local], n, binding.Text)
	case registry.Collect:
		b.dag.Connect(g.channels[binding.Channel], n, binding.Text)
	case registry.Input, registry.FileText, registry.Omitted, registry.Sparse:
	}
	for _, inner := range static.References(binding.Path, binding.Else) {
		g.connect(b, n, inner)
	}
}

func (g *RegistryGraph) resolve(s *site, t hcl.Traversal) (partial.Value, hcl.Traversal) {
	b := g.binding(t)
	if b == nil {
		return s.asWritten(t)
	}
	var v partial.Value
	switch b.Kind {
	case registry.Input:
		v = g.read(s, b)
	case registry.Ref:
		v = ref(s, b)
	case registry.Own:
		s.Varies()
		v = s.own.output(b.Output, b.Range)
	case registry.Collect:
		v = s.w.channels[g.channels[b.Channel]].value
	case registry.Named:
		v = g.locals[b.Local].read(s, b)
	case registry.FileText:
		v = appFile(s, b)
	case registry.Omitted:
		v, s.omitted = partial.Known(b.Default), true
	case registry.Sparse:
		return s.Eval(g.withoutOmitted(s, b.Else)), t[2:]
	}
	if s.w.Explain {
		v = v.Through(&report.Cause{Kind: "binding", Name: b.Text, At: b.Range})
	}
	return v, t[2:]
}

// upstream follows a ref: to an entry that has one instance, also through locals. The other bindings go by value.
func (g *RegistryGraph) upstream(gatherer *upstream.Gatherer, root *scope, t hcl.Traversal) upstream.Set {
	switch b := g.binding(t); {
	case b == nil:
	case b.Kind == registry.Named:
		return gatherer.From(namedValue{root, g.locals[b.Local]})
	case b.Kind == registry.Sparse:
		return root.upstreamOf(gatherer, static.References(b.Else))
	case b.Kind == registry.Ref:
		if c := root.call(b.Entry); !c.module.Entry.Collection && len(c.scopes) > 0 {
			return gatherer.From(callOutput{c, b.Output})
		}
	}
	return upstream.Set{}
}

// read evaluates a binding to app.yaml, the constants or the environment.
func (g *RegistryGraph) read(s *site, b *registry.Binding) partial.Value {
	if doc, _ := b.Reads(); doc.IsItem() {
		s.Varies()
	}
	reading, found := s.w.Inputs.Read(b, s.item)
	switch {
	case found && g.refuses(s.w, b, reading):
		return report.Broken()
	case found || reading.Fault != nil:
		return inputValue(s, reading)
	case b.Else == nil:
		return s.lacks(partial.Fail(g.missing(s, b, reading)).After(report.Because("default", reading.Name, b.Range)))
	case s.w.Explain:
		return s.Eval(b.Else).After(report.Because("default", reading.Name, b.Range))
	default:
		return s.Eval(b.Else)
	}
}

// lacks returns the failure of a required binding that found nothing.
func (s *site) lacks(failure partial.Value) partial.Value {
	s.Varies() // Each reader must learn that it is missing.
	s.missing = true
	return failure
}

// omits reports an expression whose fallbacks have come to "omit".
func (g *RegistryGraph) omits(s *site, expr hclsyntax.Expression) bool {
	t, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || !cmp.Or(g.binding(t.Traversal), &registry.Binding{}).MayOmit {
		return false
	}
	s.omitted = false
	s.Eval(expr)
	defer func() { s.omitted = false }()
	return s.omitted
}

// withoutOmitted returns a list or a map without the members that are omitted.
func (g *RegistryGraph) withoutOmitted(s *site, whole hclsyntax.Expression) hclsyntax.Expression {
	if list, isList := whole.(*hclsyntax.TupleConsExpr); isList {
		less := *list
		less.Exprs = lists.Filter(list.Exprs, func(member hclsyntax.Expression) bool { return !g.omits(s, member) })
		return &less
	}
	less := *whole.(*hclsyntax.ObjectConsExpr)
	less.Items = lists.Filter(less.Items, func(member hclsyntax.ObjectConsItem) bool { return !g.omits(s, member.ValueExpr) })
	return &less
}

// appFile evaluates a binding to a file in the app's folder.
func appFile(s *site, b *registry.Binding) partial.Value {
	wasMissing := s.missing
	s.missing = false
	path, _ := s.decide(b.Path)
	path = partial.Convert(path, cty.String, nil)
	missing := path.Failure() != nil && s.missing
	s.missing = wasMissing
	fail := func(summary, format string, args ...any) partial.Value {
		return partial.Fail(diag.Error(b.Range, summary, format, args...)).Blaming(path)
	}
	fallback := func() partial.Value {
		if s.w.Explain {
			return s.Eval(b.Else).After(path.Deps())
		}
		return s.Eval(b.Else)
	}
	switch {
	case (missing || path.IsNull()) && b.Else != nil:
		return fallback()
	case missing:
		return s.lacks(path)
	case path.Failure() != nil:
		return path
	case !path.IsKnown():
		s.w.MustBeKnown(b.Range, "The path of an app's file")
		return report.Broken()
	case path.IsNull() || path.IsSensitive():
		return fail("Invalid path", "The path of an app's file must be a string that is not sensitive.")
	}
	name := path.Certain().AsString()
	switch text, err := s.w.Inputs.ReadFile(name); {
	case err == nil:
		return inputValue(s, registry.InputValue{Value: cty.StringVal(text), Name: name, Range: s.w.Inputs.PlaceOf(name)}).After(path.Deps())
	case !errors.Is(err, fs.ErrNotExist):
		return fail("Cannot read the app's file", "The path %q %s.", name, err)
	case b.Else != nil && !b.MustExist:
		return fallback().After(report.Because("default", name, b.Range))
	}
	failure := fail("No such file", "The app's folder has no file %q.", name)
	if b.MustExist {
		return failure
	}
	return s.lacks(failure)
}

func inputValue(s *site, r registry.InputValue) partial.Value {
	if r.Fault != nil {
		s.w.BadInput()
		return report.Broken()
	}
	v := partial.Known(r.Value)
	s.Budget.Spend(v.Size(), r.Range)
	if r.Preset {
		return v.After(report.Because("default", r.Name, r.Range))
	}
	return v.After(report.Because("input", r.Name, r.Range))
}

// seed reads one member of the map that a channel starts from.
func (g *RegistryGraph) seed(s *site, b *registry.Binding, pair registry.InputValue) partial.Value {
	keyed := pair
	if keyed.Value = cty.ObjectVal(map[string]cty.Value{pair.Key: pair.Value}); g.refuses(s.w, b, keyed) {
		return report.Broken()
	}
	return inputValue(s, pair)
}

// refusal returns the error for a binding that would write a secret which git cannot see, or nil.
func (g *RegistryGraph) refusal(w *walk, b *registry.Binding, r registry.InputValue) *hcl.Diagnostic {
	return g.secrets().Refusal(b, r, secrets.Origins{Inputs: w.Inputs, RegistryIgnored: g.ignored.Registry, AppIgnored: w.AppIgnored})
}

// refuses reports a binding that must not be read.
func (g *RegistryGraph) refuses(w *walk, b *registry.Binding, r registry.InputValue) bool {
	d := g.refusal(w, b, r)
	if d != nil {
		w.Add(d)
	}
	return d != nil
}

// missing explains a required binding that found nothing. It does not ask for a value that would be refused.
func (g *RegistryGraph) missing(s *site, b *registry.Binding, r registry.InputValue) *hcl.Diagnostic {
	if doc, _ := b.Reads(); doc == registry.Environment && g.secrets().IsDeclared(b) {
		r.Value = cty.DynamicVal
		if d := g.refusal(s.w, b, r); d != nil {
			return d
		}
	}
	return s.w.Inputs.Missing(b, s.item)
}

// ref evaluates a binding to another entry's output.
func ref(s *site, b *registry.Binding) partial.Value {
	m := s.module.child[b.Entry]
	call := s.calls[m.position]
	switch {
	case call.broken:
		return report.Broken()
	case len(call.scopes) == 0 && b.Else != nil:
		return s.Eval(b.Else)
	case m.Entry.Collection:
		keys, values := make([]string, len(call.scopes)), make([]partial.Value, len(call.scopes))
		for i, instance := range call.scopes {
			keys[i], values[i] = instance.item.Key, instance.output(b.Output, b.Range)
		}
		s.Budget.Spend(len(keys), b.Range)
		return partial.Object(keys, values)
	case len(call.scopes) == 0:
		return s.lacks(partial.Fail(absentEntry(s, b)))
	default:
		return call.scopes[0].output(b.Output, b.Range)
	}
}

// absentEntry explains a ref: to an entry that the app does not have, at the item that needs it if there is one.
func absentEntry(s *site, b *registry.Binding) *hcl.Diagnostic {
	const summary = "Reference to an absent entry"
	entry := s.module.child[b.Entry].Entry
	if s.item == nil {
		return diag.Error(b.Range, summary, "The entry %q is absent from this app, as its condition at %s is not met, so %s has no value. Add |default: to the binding, or give what uses it the same condition.",
			b.Entry, diag.Position(entry.Condition.Range()), b.Text)
	}
	return diag.Error(s.item.Range, summary, "This item needs the entry %q, for %s at %s. That entry is absent from this app, as its condition at %s is not met. Meet the condition, or remove the item.",
		b.Entry, b.Text, diag.Position(b.Range), diag.Position(entry.Condition.Range()))
}

// decide evaluates a registry's expression that must be known before Terraform
// runs. A module block's outputs are not, so the inlined walk answers for them.
func (s *site) decide(expr hclsyntax.Expression) (v partial.Value, why *partial.Deps) {
	v = s.Eval(expr)
	if v.IsKnown() || s.w.inlined == nil {
		return v, v.Deps()
	}
	inlined := s.w.inlined.rootScope().newSite()
	if inlined.item = s.item; s.own != nil {
		position := s.own.module.position
		inlined.own = inlined.calls[position].scopes[slices.Index(s.calls[position].scopes, s.own)]
	}
	known := inlined.Eval(expr)
	s.missing = inlined.missing
	return known, v.Deps()
}

// holds evaluates a registry's condition, which is not met by false, 0, null,
// anything empty, or anything missing.
func (s *site) holds(condition hclsyntax.Expression, what string) (holds bool, why *partial.Deps, decided bool) {
	if condition == nil {
		return true, nil, true
	}
	v, why := s.decide(condition)
	if v.Failure() != nil && s.missing {
		return false, why, true
	}
	if !s.w.Succeeds(v) {
		return false, nil, false
	}
	switch val := v.Certain(); {
	case !val.IsKnown():
		s.w.MustBeKnown(condition.Range(), what)
		return false, nil, false
	case val.IsNull():
	case val.CanIterateElements():
		holds = val.LengthInt() > 0
	default:
		holds = !val.RawEquals(cty.False) && !val.RawEquals(cty.Zero) && !val.RawEquals(cty.StringVal(""))
	}
	return holds, why, true
}
