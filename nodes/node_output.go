package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// output computes an output of a called module.
type output struct {
	vertex
	*configs.Output
	slot int
	// refs is what it names in its module.
	refs []hcl.Traversal
	// mapped says that the expression is the registry's, from output_map.
	mapped bool
}

func declareOutputs(b *builder, m *module) {
	declare := func(o *configs.Output, refs []hcl.Traversal, mapped bool) {
		n := &output{vertex: vertex{"output", "output." + o.Name, m, o.Block.Range}, Output: o, refs: refs, mapped: mapped}
		n.slot = m.name(m.outputs, o.Name, n)
		b.add(n)
	}
	if m.Entry != nil {
		for _, item := range m.Entry.Mapped {
			declare(&configs.Output{Name: item.Name, Expr: item.Expr, Block: item}, nil, true)
		}
	}
	for _, o := range m.Outputs {
		if m.outputs[o.Name] == nil {
			declare(o, slices.Concat(static.References(o.Expr), static.ConditionReferences(o.Preconditions), o.DependsOn), false)
		}
	}
}

func (n *output) connect(b *builder) {
	in := n.module
	if n.mapped {
		in = in.parent
	}
	b.connect(n, in, append(static.References(n.Expr), static.ConditionReferences(n.Preconditions)...))
	b.connectDependencies(n, in, n.DependsOn)
}

func (n *output) upstream(g *upstream.Gatherer, s *scope) upstream.Set {
	return upstream.Join(s.upstreamOf(g, n.refs), s.upstreamOfCalls(g))
}

func (n *output) evaluate(w *walk) {
	preconditions := lists.Map(n.Preconditions, func(c *configs.Condition) condition { return condition{Condition: c} })
	for _, s := range w.scopes[n.module.id] {
		at := s.site()
		if n.mapped {
			at = s.caller()
		}
		rules := &block.Rules{}
		if !checkConditions(at, preconditions, n.Name, report.Complaint{Summary: "Precondition not met", At: n.at}, rules) {
			s.values[n.slot] = report.Broken()
			continue
		}
		v := at.Eval(n.Expr)
		if n.Sensitive && v.Failure() == nil {
			v = v.Sensitive()
		}
		after := partial.Join(at.dependencies(n.DependsOn), at.Touch(static.ConditionReferences(n.Preconditions)), s.dependsOn)
		if len(rules.Late) > 0 {
			after = partial.Join(after, &partial.Deps{Fact: rules})
		}
		if n.module.Entry != nil {
			// A registry's expressions are followed by value, so the value brings what the output names.
			after = partial.Join(after, &partial.Deps{Fact: namedValue{s, n}})
		}
		s.values[n.slot] = s.bind(v, "output", n.Name, n.at).After(partial.Join(after, report.WithoutCauses(s.existence)))
	}
}

// callOutput stands for an output in all the instances of a call, which to Terraform is one thing.
type callOutput struct {
	call *callState
	name string
}

func (callOutput) IsFact() {}

func (o callOutput) Upstream(g *upstream.Gatherer) upstream.Set {
	c := o.call
	if c.kept != nil && c.Argument == nil && c.module.CallLifecycle() == nil && c.module.Output(o.name) != nil {
		return upstream.Set{Blocks: []*block.Block{c.kept.Output(o.name)}}
	}
	var parts []upstream.Set
	for _, s := range c.scopes {
		if n := c.module.outputs[o.name]; n != nil && s.kept == nil {
			parts = append(parts, g.From(namedValue{s, n.node}), g.Behind(s.values[n.slot].Deps()))
		}
	}
	return upstream.Join(parts...)
}
