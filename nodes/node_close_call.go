package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/render"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// closeCall completes a call once everything in it is done. It writes the
// module block of a call that is not inlined, and applies an entry's own rules.
type closeCall struct{ vertex }

func (n *closeCall) connect(b *builder) {
	m, parent := n.module, n.module.parent
	if parent.parent != nil {
		b.dag.Connect(n, parent.close, "")
	} else {
		b.connectFile(n, m.file)
	}
	if entry := m.Entry; entry != nil {
		b.connect(n, parent, ruleReferences(entry.Asserts, entry.Uniques, entry.NameFields))
		if rule := entry.BeforeDestroy; rule != nil {
			b.connect(n, parent, static.References(rule.Test, rule.Message))
		}
		for _, extra := range entry.Extra {
			b.connect(n, parent, static.BlockReferences(extra))
		}
	}
	if m.keep != "" {
		b.connect(n, parent, static.ItemReferences("", m.Call.Arguments...))
		if lifecycle := m.CallLifecycle(); lifecycle != nil {
			b.connect(n, parent, static.ItemReferences("", lifecycle))
		}
		for _, passed := range m.Call.Providers {
			b.connect(n, parent, static.References(passed.Key))
		}
	}
}

func (n *closeCall) evaluate(w *walk) {
	m := n.module
	for _, parent := range w.scopes[m.parent.id] {
		c := parent.calls[m.position]
		if c.kept != nil {
			c.renderKept(c.kept)
		}
		if m.Entry == nil {
			if c.kept == nil && len(c.scopes) == 0 {
				carryAbsentRemovals(parent, []addrs.Step{{Call: m.Call.Name}}, m.Module)
			}
			continue
		}
		for _, s := range c.scopes {
			if s.kept != nil {
				c.renderKept(s.kept)
				// The module's copy lacks the registry's moves.
				for _, move := range m.Entry.Past.Moves {
					s.writeMove(move.Block, addressExpr(move.From.Under(s.steps)), addressExpr(move.To.Under(s.steps)))
				}
			}
			applyEntryRules(s)
			importItem(s)
		}
		if len(c.scopes) > 0 {
			for _, extra := range m.Entry.Extra {
				addLoose(parent.site(), extra, m.file)
			}
		}
	}
}

// renderKept writes the module block of a call that is not inlined.
func (c *callState) renderKept(b *generated) {
	m, s := c.module, b.scope
	w, call := s.w, m.Call
	if b.reason != "" && !w.KeepCalls && !w.Failed() {
		w.Warn(call.Range, "Module call kept", "%s stays a module block, because %s.", b.Origin, b.reason)
	}
	s.round = c.AnyRound()
	body := s.caller().body(b)
	body.KeepNull, body.Passes = true, !w.KeepCalls
	body.Unsure = c.Late || c.Argument != nil && len(c.Keys) == 0 || m.CallLifecycle() != nil

	b.Item = &syntax.Item{Name: "module", Comments: slices.DeleteFunc(slices.Clone(call.Comments), block.StandsInside), Body: c.source(s)}
	if c.Argument != nil {
		b.Item.Body, body.Uses = append(b.Item.Body, c.Item()), append(body.Uses, c.Value.Deps())
		if c.Late {
			body.Hidden = c.UnknownKey()
		}
	}
	if passed := passedProviders(w, m, body); passed != nil {
		b.Item.Body = append(b.Item.Body, passed)
	}
	head := len(b.Item.Body)
	for _, arg := range call.Arguments {
		if m.Entry == nil || !w.root.omits(s.caller(), arg.Expr) {
			b.Item.Body = append(b.Item.Body, body.CallArgument(arg, m.Variable(arg.Name)))
		}
	}
	if lifecycle := m.CallLifecycle(); lifecycle != nil {
		b.Item.Body = append(b.Item.Body, body.Block(lifecycle, "lifecycle."))
	}
	if len(b.Item.Body) > head {
		b.Item.Body[head].Gap = true
	}
	b.Suppress(append(s.parent.module.CallComments(), call.Comments...))
	b.uses, b.dependsOn = partial.Join(append(body.Uses, s.existence)...), c.dependsOn
	b.Providers, w.settings.Called = providers.UsedBy(m.Module), append(w.settings.Called, m.Module)
	b.HasReader = static.AnyResource(m.Module, func(r *configs.Resource) bool { return r.Addr.Mode != addrs.Managed })
}

// source writes the source and the version of a call that is kept.
func (c *callState) source(s *scope) []*syntax.Item {
	var edits []assets.Edit
	if c.module.Owner() != nil {
		for _, r := range c.module.ManagedResources() {
			for _, edit := range s.editsOf(r.Under(s.steps)) {
				edits = append(edits, assets.Edit{Resource: r, Ignore: edit.Ignore})
			}
		}
	}
	source, version := s.w.needs.Source(c.module.Use, edits)
	switch items := []*syntax.Item{{Name: "source", Value: syntax.Text(source)}}; {
	case c.computed != nil:
		return c.computed
	case version != "":
		return append(items, &syntax.Item{Name: "version", Value: syntax.Text(version)})
	default:
		return items
	}
}

// passedProviders writes the providers argument of a call that is kept, or nil if it inherits the right ones.
func passedProviders(w *walk, m *module, body *render.Body) *syntax.Item {
	passed, stuck := w.providers.Passed(m.Use)
	if stuck != "" {
		w.keepCall(m.parent, "it has a call that stays and needs the provider configuration "+stuck+", which that call can only inherit")
	}
	if passed == nil {
		return nil
	}
	object := &syntax.Object{}
	for _, p := range passed {
		var value syntax.Expr = &syntax.Name{Text: p.InParent.String()}
		if p.Key != nil {
			value = &syntax.Index{Collection: value, Key: body.Value(p.Key).Expr()}
		}
		object.Keys, object.Values = append(object.Keys, &syntax.Key{Text: p.InChild.String()}), append(object.Values, value)
		w.settings.Named = append(w.settings.Named, p.InParent.Name)
	}
	return &syntax.Item{Name: "providers", Value: object, Static: true}
}

// The rest of this file is a call as others see it.

func (*callState) IsFact() {}

func (*callState) IsCall() bool { return true }

func (c *callState) eachBlock(visit func(*generated)) {
	if c.kept != nil {
		visit(c.kept)
	}
	for _, s := range c.scopes {
		s.eachBlock(visit)
	}
}

func (c *callState) EachBlock(visit func(*block.Block)) {
	c.eachBlock(func(b *generated) { visit(b.Block) })
}

// resolve evaluates a reference to the call. One that names an output must not
// look at the others, which may not have been computed yet.
func (c *callState) resolve(t hcl.Traversal) (partial.Value, hcl.Traversal) {
	if c.kept != nil {
		return c.keptValue(), t[2:]
	}
	if name, key, rest := static.OutputNamed(c.module.Call, t); name != "" {
		var d *hcl.Diagnostic
		switch m, s := c.module, c.instance(key); {
		case m.outputs[name] == nil:
			d = m.undeclaredOutput(t, name)
		case s == nil:
			d = diag.Error(t.SourceRange(), "No such instance", "The call %q has no instance %s.", m.Call.Name, key)
		default:
			return s.output(name, t.SourceRange()), rest
		}
		return partial.Fail(d).After(&partial.Deps{Fact: c}), nil
	}
	if c.whole == nil {
		values := lists.Map(c.scopes, outputsOf)
		whole := c.Gather(values).After(c.Deps).WholeAfter(&partial.Deps{Fact: c})
		c.whole = &whole
	}
	return *c.whole, t[2:]
}

func outputsOf(s *scope) partial.Value {
	return outputObject(s.module, func(name string) partial.Value { return s.values[s.module.outputs[name].slot] })
}

func outputObject(m *module, value func(name string) partial.Value) partial.Value {
	names := lists.Map(m.Outputs, func(o *configs.Output) string { return o.Name })
	return partial.Object(names, lists.Map(names, value))
}

func keptOutput(b *generated, name string) partial.Value {
	return partial.Opaque(b.Output(name).Reference).After(b.fact)
}

func (c *callState) keptValue() partial.Value {
	if c.Argument != nil || c.module.CallLifecycle() != nil {
		return partial.Opaque(c.kept.Symbol).After(c.kept.fact)
	}
	return outputObject(c.module, func(name string) partial.Value { return keptOutput(c.kept, name) }).WrittenAs(c.kept.Symbol).After(c.kept.fact)
}

// Upstream returns all that is in the call, and all that it waits for.
func (c *callState) Upstream(g *upstream.Gatherer) upstream.Set {
	var parts []upstream.Set
	if c.kept != nil {
		parts = append(parts, upstream.Of(c.kept.Block))
	} else if len(c.scopes) == 0 || c.scopes[0].kept == nil {
		// A module block would wait for these itself.
		parts = append(parts, g.BehindAll(c.Deps, c.dependsOn))
	}
	for _, s := range c.scopes {
		if s.kept != nil {
			parts = append(parts, upstream.Of(s.kept.Block))
			continue
		}
		for _, r := range s.resources {
			parts = append(parts, g.From(r))
		}
		for _, inner := range s.calls {
			parts = append(parts, g.From(inner))
		}
		for _, v := range s.module.Variables {
			parts = append(parts, s.upstreamOfValue(g, s.module.variables[v.Name]))
		}
		for _, v := range s.values {
			parts = append(parts, g.Behind(v.Deps()))
		}
	}
	// Rules cross one call. Along a chain of calls, each would otherwise repeat all the earlier ones.
	all := upstream.Join(parts...)
	all.Rules, all.CallRules = nil, all.Rules
	return all
}
