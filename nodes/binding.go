package nodes

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
)

func (s *site) resolveInRegistry(t hcl.Traversal) (partial.Value, hcl.Traversal) {
	b := s.w.registry.Bindings[addrs.NameAt(t, 1)]
	if t.RootName() != "binding" || b == nil {
		return s.asWritten(t)
	}
	v := s.binding(b)
	if s.w.Explain {
		v = v.Through(&cause{kind: "binding", name: b.Text, at: b.Range})
	}
	return v, t[2:]
}

func withInstance(text, prefix string) string {
	return strings.ReplaceAll(text, registry.InstancePlaceholder, prefix)
}

func (s *site) input(r registry.Reading) partial.Value {
	if r.Fault != nil {
		s.w.failed = true
		return broken()
	}
	return partial.Known(r.Value).After(&partial.Deps{Fact: &cause{kind: "input", name: r.Name, at: r.Range}})
}

func (s *site) binding(b *registry.Binding) partial.Value {
	switch b.Kind {
	case registry.Ref:
		return s.ref(b)
	case registry.Own:
		return s.own.output(b.Output, b.Range)
	case registry.Collect:
		return s.w.channelValues[s.w.channels[b.Channel]].value
	default:
		return s.read(b)
	}
}

func (s *site) read(b *registry.Binding) partial.Value {
	reading, found := s.w.Inputs.Read(b, s.item)
	switch {
	case found || reading.Fault != nil:
		return s.input(reading)
	case b.Else == nil:
		s.missing = true
		return partial.Fail(s.w.Inputs.Missing(b, s.item))
	case s.w.Explain:
		return s.Eval(b.Else).After(&partial.Deps{Fact: &cause{kind: "default", name: reading.Name, at: b.Range}})
	default:
		return s.Eval(b.Else)
	}
}

func (s *site) ref(b *registry.Binding) partial.Value {
	m := s.module.child[b.Entry]
	call := s.calls[m.position]
	switch {
	case call.broken:
		return broken()
	case len(call.scopes) == 0 && b.Else != nil:
		return s.Eval(b.Else)
	case m.entry.Collection:
		keys, values := make([]string, len(call.scopes)), make([]partial.Value, len(call.scopes))
		for i, instance := range call.scopes {
			keys[i], values[i] = instance.item.Key, instance.output(b.Output, b.Range)
		}
		return partial.Object(keys, values)
	case len(call.scopes) == 0:
		s.missing = true
		return partial.Fail(problem(b.Range, "Reference to an absent entry",
			"The entry %q is absent from this app, as its condition is not met, so %s has no value. Add |default: to the binding, or give what uses it the same condition.", b.Entry, b.Text))
	default:
		return call.scopes[0].output(b.Output, b.Range)
	}
}
