package nodes

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/graph"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// describeObjects lists what the blocks stand for in the state.
func (w *walk) describeObjects() {
	causes := causes{}
	for _, b := range w.blocks {
		if w.result.Constructs[b.Item.Name] = true; !isObject(b) {
			continue
		}
		w.result.Objects = append(w.result.Objects, objectsOf(b, causes.arguments(b))...)
		if b.reason != "" {
			w.result.Kept = append(w.result.Kept, KeptCall{Origin: b.Origin, Address: b.Address, Reason: b.reason, Late: b.call.Late})
		}
	}
	if w.linked.Preconditions {
		w.result.Constructs["precondition"] = true
	}
	if w.Explain {
		for _, b := range w.absent {
			object := objectsOf(b, causes.arguments(b))[0]
			object.Absent, w.result.Absent = true, append(w.result.Absent, object)
		}
	}
	if w.inlined != nil {
		w.describeAsModules()
	}
}

// noteAbsent records why a resource, or a call, has no instance in the scope.
func (s *scope) noteAbsent(origin addrs.Path, file string, at hcl.Range, why *partial.Deps) {
	if s.w.Explain {
		b := s.newBlock(file, at)
		b.Origin, b.Address = origin, block.AddressOf(s.module.Owner(), origin, true)
		b.Arguments, s.w.absent = []block.Argument{{Deps: why, At: at}}, append(s.w.absent, b)
	}
}

func isObject(b *generated) bool {
	return b.Symbol != nil && !b.Nested && b.Address.Resource.Mode != addrs.Ephemeral
}

func objectsOf(b *generated, arguments []Argument) []*Object {
	template := Object{
		Instance: b.scope.instance, Origin: b.Origin, Address: b.Address, Guarded: b.guarded,
		File: b.File, Text: b.text, Definition: b.text, Arguments: arguments, Range: b.At,
	}
	keys := []addrs.Key{{}}
	switch {
	case b.call != nil:
		template.Guarded, template.Repeated = static.IsGuarded(b.call.module.Module), b.call.Argument != nil
	case b.resource != nil:
		state := b.resource
		template.Guarded, template.Repeated = state.resource.Guarded, state.Late
		if !state.unrolled && !state.Late && state.Argument != nil {
			keys = state.Keys
		}
	}
	objects := make([]*Object, len(keys))
	for i, key := range keys {
		object := template
		if key != (addrs.Key{}) {
			object.Origin.Key, object.Address.Key = key, key
		}
		if b.IsManaged() && b.resource != nil || b.call != nil {
			object.Former = formerPlaces(b, &object)
		}
		objects[i] = &object
	}
	return objects
}

// formerPlaces follows the moved blocks of the modules around an object back from its origin.
func formerPlaces(b *generated, object *Object) []Place {
	innermost := b.scope
	if b.call != nil {
		innermost = b.scope.parent
	}
	var places []Place
	for _, origin := range slices.Backward(innermost.asInstance().History(object.Origin, object.Repeated)[1:]) {
		unrolled := b.resource != nil && (b.resource.unrolled || b.resource.Argument == nil && b.resource.resource.unrolls())
		places = append(places, Place{Origin: origin, Address: block.AddressOf(b.scope.module.Owner(), origin, unrolled)})
	}
	return places
}

// describeAsModules replaces each entry's module block by what inlining found in it.
func (w *walk) describeAsModules() {
	calls := map[string]*Object{}
	var others []*Object
	for _, object := range w.result.Objects {
		if object.Instance != nil {
			calls[object.Instance.Prefix] = object
		} else {
			others = append(others, object)
		}
	}
	inlined := w.inlined.result
	objects := slices.DeleteFunc(inlined.Objects, func(object *Object) bool { return object.Instance == nil })
	for _, object := range objects {
		call := calls[object.Instance.Prefix]
		object.Address, object.File, object.Text = object.Origin, call.File, call.Text
	}
	w.result.Objects, w.result.Kept = slices.Concat(objects, others), nil
	w.result.Instances, w.result.Claims, w.result.Forgotten = inlined.Instances, inlined.Claims, inlined.Forgotten
	w.result.NameFields, w.result.Absent = inlined.NameFields, inlined.Absent
	for _, object := range w.result.Absent {
		object.Address = object.Origin
	}
}

// causes makes each Cause once, as the chains share their links.
type causes map[*partial.Deps]*Cause

func (c causes) arguments(b *generated) []Argument {
	var all []Argument
	for _, arg := range b.Arguments {
		out := Argument{Name: arg.Name, From: c.behind(arg.Deps), Range: arg.At}
		if arg.Sensitive {
			out.Text = "(sensitive value)"
		} else if arg.Item != nil {
			out.Text = syntax.String(arg.Item.Value, arg.Item.View)
		}
		all = append(all, out)
	}
	return all
}

func (c causes) behind(all ...*partial.Deps) (found []*Cause) {
	seen := map[*partial.Deps]bool{}
	for _, deps := range all {
		deps.Visit(seen, func(d *partial.Deps) bool {
			if step, ok := d.Fact.(*report.Cause); ok {
				if c[d] == nil {
					c[d] = &Cause{Kind: step.Kind, Name: step.Name, Range: step.At, From: c.behind(d.Parts...)}
				}
				found = append(found, c[d])
			}
			return false
		})
	}
	return found
}

// drawObjects draws the objects, grouped by the entry that they come from. In the modules style an entry's objects have their origins as addresses.
func (w *walk) drawObjects(asModules bool) ([]byte, error) {
	dag, objects := graph.New[*Object, string](), map[*block.Block][]*Object{}
	blocks := lists.Filter(w.blocks, isObject)
	for _, b := range blocks {
		objects[b.Block] = objectsOf(b, nil)
		for _, object := range objects[b.Block] {
			dag.Add(object)
		}
	}
	for _, b := range blocks {
		for _, object := range objects[b.Block] {
			for _, needed := range w.linked.Needs(b.Block) {
				for _, before := range objects[needed] {
					dag.Connect(before, object, "")
				}
			}
		}
	}
	return dag.DOT("resources", graph.Style[*Object, string]{
		Label: func(o *Object) string {
			if asModules {
				return o.Origin.String()
			}
			return o.Address.String()
		},
		Color: func(o *Object) string {
			if o.Address.Resource.Mode == addrs.Data {
				return "#eeeeee"
			}
			return "#d6e6f8"
		},
		Cluster: func(o *Object) string {
			if o.Instance == nil {
				return ""
			}
			return strings.TrimSpace(o.Instance.Entry + " " + o.Instance.Key)
		},
	})
}
