package nodes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/instances"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// expandCall decides a call's instances, once for each instance of its parent.
type expandCall struct{ vertex }

// callState is a call in one instance of its parent.
type callState struct {
	parent *scope
	module *module
	instances.Expansion
	scopes    []*scope
	dependsOn *partial.Deps
	// kept is the module block of a call that is not inlined.
	kept *generated
	// broken says that an error kept the instances from being decided.
	broken bool
	whole  *partial.Value
	// leftOut are the instances of an entry whose condition is not met.
	leftOut []registry.Instance
	// computed has the source and version, if they are not sure to be those that were loaded.
	computed []*syntax.Item
}

func declareCall(b *builder, m *module) {
	parent, call := m.parent, m.Call
	m.position = len(parent.children)
	parent.children, parent.child[call.Name] = append(parent.children, m), m
	m.address, m.file = strings.TrimPrefix(parent.address+".module."+call.Name, "."), parent.file
	if parent.parent == nil {
		b.root.declareCall(m)
	}
	m.keep = cmp.Or(m.keep, m.ReasonToKeep(b.providers.RenamesIn(m.Module)))
	m.expand = &expandCall{vertex{"expand", "", m, call.Range}}
	m.close = &closeCall{vertex{"close", "", m, call.Range}}
	b.dag.Add(m.expand)
	b.pending[m] = []node{m.expand, m.close}
}

func (n *expandCall) connect(b *builder) {
	m, call, parent := n.module, n.module.Call, n.module.parent
	b.dag.Connect(n, m.close, "")
	if parent.parent != nil {
		b.dag.Connect(parent.expand, n, "")
	}
	b.connect(n, parent, static.References(static.Expr(call.Count), static.Expr(call.ForEach), static.Expr(call.ComputedSource), static.Expr(call.ComputedVersion)))
	b.connectDependencies(n, parent, call.DependsOn)
	if m.Entry != nil {
		b.connect(n, parent, static.References(m.Entry.Condition))
		for _, change := range m.Entry.Ignored {
			b.connect(n, parent, static.References(change.Condition))
		}
	}
}

func (n *expandCall) upstream(g *upstream.Gatherer, parent *scope) upstream.Set {
	call := n.module.Call
	return upstream.Join(parent.upstreamOf(g, static.References(static.Expr(call.Count), static.Expr(call.ForEach))), parent.upstreamOfCalls(g))
}

func (n *expandCall) evaluate(w *walk) {
	m := n.module
	for _, parent := range w.scopes[m.parent.id] {
		c := &callState{parent: parent, module: m, dependsOn: parent.site().dependencies(m.Call.DependsOn)}
		parent.calls[m.position] = c
		if m.Entry != nil {
			c.expandEntry()
		} else {
			c.expandCall()
		}
	}
}

func (c *callState) expandCall() {
	w, m := c.parent.w, c.module
	c.Expansion = c.parent.expand(m.Call.Repetition, m.Call.Name, m.Call.Range)
	reason := cmp.Or(c.checkSource(), w.whyKept(m))
	switch {
	case c.IsEmpty() && len(w.passing) > 0 && passesReplacementOrder(w, m):
		reason = "it passes create_before_destroy to another call that stays"
	case c.IsEmpty() && (reason == "" || !static.IsGuarded(m.Module) && !m.ActsOnGoneInstances()):
		c.parent.noteAbsent(addrs.Path{Steps: append(slices.Clip(c.parent.steps), addrs.Step{Call: m.Call.Name})}, m.file, m.Call.Range, c.Deps)
		return
	case reason == "" && c.Late && c.Argument != nil:
		reason = "only Terraform can know its " + c.Argument.Name
	}
	if reason != "" {
		c.kept = c.keep(w.childScope(m, c.parent, addrs.Step{Call: m.Call.Name}), reason)
		return
	}
	for i, key := range c.Keys {
		s := w.newScope(m, c.parent, addrs.Step{Call: m.Call.Name, Key: key})
		s.round = c.Rounds[i]
		c.adopt(s, c.Deps)
	}
}

// passesReplacementOrder reports a module with a resource, at any depth, that passes create_before_destroy to a kept call.
func passesReplacementOrder(w *walk, m *module) bool {
	return slices.ContainsFunc(m.resources, func(r *resource) bool { return w.passing[r] }) ||
		slices.ContainsFunc(m.children, func(child *module) bool { return passesReplacementOrder(w, child) })
}

// checkSource holds a computed source and version against those that the module
// was loaded by. If they may differ, it returns why the call has to stay as it is written.
func (c *callState) checkSource() string {
	w, m := c.parent.w, c.module
	if m.Call.ComputedSource == nil && m.Call.ComputedVersion == nil {
		return ""
	}
	var items []*syntax.Item
	sure := true
	compare := func(name string, computed *configs.Item, loaded string) {
		v := partial.Known(cty.StringVal(loaded))
		if computed != nil {
			v = c.parent.site().Eval(computed.Expr)
			sure = w.Succeeds(v) && sure && v.IsKnown() && (v.Cty().RawEquals(cty.StringVal(loaded)) || v.IsNull() && loaded == "")
		}
		if computed != nil || loaded != "" {
			items = append(items, &syntax.Item{Name: name, Value: v.Expr(), View: syntax.Fixed})
		}
	}
	compare("source", m.Call.ComputedSource, m.Call.Source)
	if compare("version", m.Call.ComputedVersion, m.Call.Version); sure {
		return ""
	}
	switch {
	case m.Owner() != nil:
		w.Fail(m.Call.Range, "Module source varies", "A platform's modules are read once for all apps, so this source cannot depend on the entry's inputs. Write it from locals and defaults alone.")
	case !c.parent.isRoot():
		// A relative source means what it does only in the module that has it.
		w.keepCall(m.parent, "the source of a call in it depends on a variable")
	}
	c.computed = items
	return "its source depends on a variable"
}

// expandEntry applies the condition, to the entry or to each of its items.
func (c *callState) expandEntry() {
	w, m, entry := c.parent.w, c.module, c.module.Entry
	items := []*registry.Item{nil}
	if entry.Collection {
		items = w.Inputs.Items(entry)
	}
	for _, item := range items {
		at := c.parent.newSite()
		at.item = item
		holds, why, decided := at.holds(entry.Condition, "An entry's condition")
		instance := &Instance{Entry: m.Call.Name, Prefix: entry.Rename, HoldsData: entry.Data.Any() && !w.Inputs.IsPreview(), Unique: map[string][]string{}, Range: m.Call.Range}
		if item != nil {
			instance.Key, instance.RenamedFrom, instance.Range = item.Key, item.RenamedFrom, item.Range
			instance.Prefix += "_" + addrs.Clean(item.Key)
		}
		if c.broken = c.broken || !decided; !holds {
			s := w.childScope(m, c.parent, addrs.Step{Call: instance.Prefix})
			s.instance, c.leftOut = instance, append(c.leftOut, registry.Instance{Entry: entry, Item: item})
			s.noteAbsent(addrs.Path{Steps: s.steps}, m.file, m.Call.Range, why)
			continue
		}
		if !w.budget.MakeInstances(1, instance.Range, nil) {
			c.broken = true
			return
		}
		c.addInstance(instance, item, why)
	}
}

func (c *callState) addInstance(instance *Instance, item *registry.Item, why *partial.Deps) {
	w, m := c.parent.w, c.module
	inlined, enter := w.whyKept(m) == "" && !w.KeepCalls, w.childScope
	if inlined {
		enter = w.newScope
	}
	s := enter(m, c.parent, addrs.Step{Call: instance.Prefix})
	s.item, s.instance = item, instance
	for _, change := range m.Entry.Ignored {
		at := c.parent.newSite()
		at.item = item
		if holds, _, _ := at.holds(change.Condition, "The condition of ignore_changes"); holds {
			s.ignored = append(s.ignored, assets.Edit{Resource: change.Resource.Under(s.steps), Ignore: change.Argument})
		}
	}
	if w.Explain {
		why = report.Because("binding", "entry "+instance.Entry, m.Call.Range, why)
		if item != nil {
			why.Parts = append(why.Parts, report.Because("input", item.Path(), item.Range))
		}
	}
	c.adopt(s, why)
	for _, passed := range m.Call.Providers {
		w.noteOutside(passed.InParent.String(), passed.Range)
	}
	if !inlined {
		s.kept = c.keep(s, w.whyKept(m))
		for _, v := range m.Entry.Undeclared {
			w.Fail(v.Block.Range, "Variable not declared", "The entry is written as a module block, and Terraform would reject its argument %q. Add a variable block to %s.", v.Name, m.Title())
		}
	}
	w.result.Instances = append(w.result.Instances, instance)
}

func (c *callState) adopt(s *scope, existence *partial.Deps) {
	s.existence, s.dependsOn = partial.Join(s.existence, existence), partial.Join(s.dependsOn, c.dependsOn)
	c.scopes = append(c.scopes, s)
}

// keep makes the module block for a call. The scope names it, and is never entered.
func (c *callState) keep(s *scope, reason string) *generated {
	m, file := c.module, c.module.file
	if c.parent.isRoot() && m.Entry == nil {
		file = block.RootFile(m.Call.Range)
	}
	s.w.needs.Keep(m.Use)
	b, origin := s.newBlock(file, m.Call.Range), addrs.Path{Steps: s.steps}
	b.Kind, b.call, b.reason = block.Call, c, reason
	b.Identify(origin, block.AddressOf(nil, origin, false))
	return b
}

// instance returns an instance that is inlined, or nil.
func (c *callState) instance(key addrs.Key) *scope {
	if i := slices.Index(c.Keys, key); i >= 0 && i < len(c.scopes) {
		return c.scopes[i]
	}
	return nil
}
