package nodes

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// closeChannel gathers what the instances export to one channel. It waits for
// the exported outputs and their keys alone, so an entry can both export and collect.
type closeChannel struct {
	vertex
	*registry.Channel
	graph   *RegistryGraph
	exports []export
}

type export struct {
	*registry.Export
	from *module
}

// channel is a channel's content in one walk.
type channel struct {
	value   partial.Value
	members map[string]partial.Value
	// places says where each key was given.
	places map[string]hcl.Range
}

func declareChannel(b *builder, g *RegistryGraph, c *registry.Channel) *closeChannel {
	n, root := &closeChannel{vertex: vertex{"close", c.Name, nil, c.Range}, Channel: c, graph: g}, b.rootModule()
	for _, m := range root.children {
		for _, e := range m.Entry.Exports {
			if e.Channel == c.Name {
				n.exports = append(n.exports, export{e, m})
			}
		}
	}
	b.dag.Add(n)
	b.pending[root] = append(b.pending[root], n)
	return n
}

func (n *closeChannel) connect(b *builder) {
	for _, e := range n.exports {
		b.dag.Connect(e.from.outputNode(e.Output), n, "export:"+cmp.Or(e.Output, "value"))
		b.connect(n, b.rootModule(), static.References(e.Key, e.Value))
	}
}

func (n *closeChannel) evaluate(w *walk) {
	c := &channel{members: map[string]partial.Value{}, places: map[string]hcl.Range{}}
	w.channels[n] = c
	root := w.rootScope()
	put := func(key string, v partial.Value, at hcl.Range, why ...*partial.Deps) {
		if w.Explain {
			v = v.After(report.Because("key", key, at, why...))
		}
		if first, taken := c.places[key]; taken {
			w.Add(givenTwice(key, at, n.Name, first))
		}
		c.members[key], c.places[key] = v, at
	}
	if n.Seed != nil {
		for _, pair := range w.Inputs.Pairs(n.Seed) {
			put(pair.Key, n.graph.seed(root.site(), n.Seed, pair), pair.Range, report.Because("input", pair.Name, pair.Range))
		}
	}
	for _, e := range n.exports {
		for _, s := range root.calls[e.from.position].scopes {
			if key, why, at := e.keyFor(s); key != "" && !n.graph.omits(s.caller(), e.Value) {
				put(key, e.valueFor(s).After(why), at, e.causeFor(s), why)
			}
		}
	}
	keys := lists.Keys(c.members)
	values := lists.Map(keys, func(key string) partial.Value { return c.members[key] })
	c.value = partial.Object(keys, values)
}

func (e export) valueFor(s *scope) partial.Value {
	if e.Value == nil {
		return s.output(e.Output, e.Range)
	}
	return s.bind(s.caller().Eval(e.Value), "", e.Channel, e.Range).After(report.WithoutCauses(s.existence))
}

// causeFor says which instance exports, in a walk that explains.
func (e export) causeFor(s *scope) *partial.Deps {
	if !s.w.Explain {
		return nil
	}
	return report.Because("binding", strings.TrimSpace("entry "+s.instance.Entry+" "+s.instance.Key)+", which exports to "+e.Channel, e.Range)
}

// keyFor returns the key under which an instance exports, or nothing.
func (e export) keyFor(s *scope) (key string, why *partial.Deps, at hcl.Range) {
	if at = s.instance.Range; e.Key == nil {
		return e.from.Entry.Rename + "-" + s.instance.Key, nil, at
	}
	v, why := s.caller().decide(e.Key)
	if input := report.Blame(v.Deps()); input != nil && input.At.Filename != "" {
		at = input.At
	}
	if !s.w.Succeeds(v) {
		return "", nil, at
	}
	text := partial.Convert(v, cty.String, nil)
	switch val := text.Certain(); {
	case text.Failure() != nil || v.IsSensitive():
		s.w.AddAbout(v, diag.Error(e.Key.Range(), "Invalid key", "The key of an export must be a string that is not sensitive."))
	case !val.IsKnown():
		s.w.MustBeKnown(e.Key.Range(), "The key of an export")
	case !val.IsNull():
		return val.AsString(), why, at
	}
	return "", nil, at
}

// checkDistinct reports the keys that the channel may not share with others. All channels must be evaluated.
func (n *closeChannel) checkDistinct(w *walk) {
	own := w.channels[n].places
	for _, name := range n.DistinctFrom {
		for _, key := range lists.Keys(own) {
			if first, shared := w.channels[n.graph.channels[name]].places[key]; shared {
				w.Add(givenTwice(key, own[key], name, first))
			}
		}
	}
}

func givenTwice(key string, at hcl.Range, channel string, first hcl.Range) *hcl.Diagnostic {
	return diag.Error(at, "Name given twice", "%q is already in %s, from %s. Give one of them another name.", key, channel, diag.Position(first))
}
