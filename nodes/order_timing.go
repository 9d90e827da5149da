package nodes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// keepTiming is for the blocks that cannot simply be given a depends_on: a reader,
// which that would put off, and a provider or a template's block. It finds what
// put a reader off in the module, and has the block wait for the rest another way.
func (b *block) keepTiming(named map[string]*block) {
	switch inlined := b.resource != nil || b.call != nil; {
	case inlined && b.isReader():
		b.hard = puttingOff(partial.Join(b.dependsOn, b.scope.dependsOn), b)
		b.hard = union(b.hard, b.namedDirectly())
		if b.call == nil {
			hard := setOf(b.hard)
			b.item.MayName = func(s *syntax.Symbol) bool { return hard[named[s.Text]] }
		}
	case inlined, b.symbol == nil && b.item.Name != "provider" && b.item.Name != "module":
		return
	}
	if len(b.demands) > 0 {
		met := setOf(slices.Concat(b.hard, b.needs))
		b.carry(slices.DeleteFunc(gather(b.demands...).blocks, func(other *block) bool { return other == b || met[other] }))
	}
}

// puttingOff returns the blocks whose pending changes put off a reader with this depends_on.
// For anything but a resource, Terraform counts all the managed resources that lead to it.
func puttingOff(dependsOn *partial.Deps, reader *block) []*block {
	if dependsOn == nil {
		return nil
	}
	var indirect []*partial.Deps
	dependsOn.Visit(map[*partial.Deps]bool{}, func(d *partial.Deps) bool {
		for _, part := range d.Parts {
			if _, listing := d.Fact.(demanded); listing && part != nil {
				if _, direct := part.Fact.(listedResource); !direct {
					indirect = append(indirect, part)
				}
			}
		}
		return false
	})
	upstream := gather(indirect...).blocks
	seen := setOf(upstream)
	for i := 0; i < len(upstream); i++ {
		if upstream[i].call != nil {
			continue // Terraform sees for itself what leads to a call that is kept.
		}
		for _, before := range upstream[i].wants {
			if !seen[before] {
				seen[before], upstream = true, append(upstream, before)
			}
		}
	}
	upstream = slices.DeleteFunc(upstream, func(b *block) bool { return b == reader || !b.isManaged() })
	return union(listedBy(dependsOn, true), upstream)
}

// namedDirectly returns the managed blocks that the block uses, of the resources that its source names.
func (b *block) namedDirectly() []*block {
	if b.resource == nil {
		return nil
	}
	r, named := b.resource.resource, map[*resourceState]bool{}
	for _, t := range slices.Concat(r.refs, references(exprOf(r.Count), exprOf(r.ForEach))) {
		if addr, _, _ := addrs.CutResource(t); addr.Mode == addrs.Managed {
			named[b.scope.resource(addr)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(b.wants), func(other *block) bool { return other.resource == nil || !named[other.resource] })
}

// unnamedHard returns what has to put off a reader and no longer does.
func (b *block) unnamedHard() []*block {
	direct := map[syntax.Expr]bool{}
	if b.call == nil && len(b.hard) > 0 {
		b.item.EachExpr(func(e syntax.Expr, view syntax.View) { syntax.Walk(e, view, func(e syntax.Expr) { direct[e] = true }) })
	}
	return slices.DeleteFunc(slices.Clone(b.hard), func(other *block) bool { return direct[other.symbol] })
}

// carry makes a block wait for others through a local, which unlike depends_on puts nothing off.
func (b *block) carry(before []*block) {
	argument := carrier(b.item.Body)
	if i := slices.IndexFunc(b.item.Body, isRepetition); argument == nil && i >= 0 && b.symbol != nil {
		argument = b.item.Body[i]
	}
	if len(before) == 0 || argument == nil {
		return
	}
	list := &syntax.Tuple{Items: []syntax.Expr{argument.Value}}
	for _, other := range before {
		list.Items = append(list.Items, other.symbol)
	}
	l := b.scope.w.newLocal(addrs.Join(b.scope.prefix, argument.Name+"_once_ready"), b.file)
	l.Value, l.Pinned = &syntax.Index{Collection: list, Key: &syntax.Literal{Value: cty.Zero}}, true
	argument.Value, b.needs = l, append(b.needs, before...)
}

// carrier returns an argument whose value could as well come from a local, or nil.
func carrier(items []*syntax.Item) *syntax.Item {
	for _, item := range items {
		fixed := item.Static || isRepetition(item) || item.Name == "source" || item.Name == "version" || item.Name == "alias"
		if item.Value != nil && !fixed && syntax.IsClosed(item.Value) {
			return item
		}
	}
	for _, item := range items {
		if item.Name != "dynamic" && item.Name != "lifecycle" && item.Name != "provisioner" {
			if found := carrier(item.Body); found != nil {
				return found
			}
		}
	}
	return nil
}

func isRepetition(item *syntax.Item) bool { return item.Name == "count" || item.Name == "for_each" }

func setOf(blocks []*block) map[*block]bool {
	set := make(map[*block]bool, len(blocks))
	for _, b := range blocks {
		set[b] = true
	}
	return set
}
