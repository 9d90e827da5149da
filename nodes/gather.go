package nodes

import "github.com/tfexpand/tfexpand/nodes/internal/partial"

// gathering collects the blocks and rules behind values.
type gathering struct {
	seen   map[*partial.Deps]bool
	has    map[partial.Fact]bool
	blocks []*block
	rules  []*rules
	// demands are the depends_on that were passed on the way.
	demands []*partial.Deps
}

func gather(all ...*partial.Deps) *gathering {
	g := &gathering{}
	for _, deps := range all {
		if deps != nil && g.seen == nil {
			g.seen, g.has = map[*partial.Deps]bool{}, map[partial.Fact]bool{}
		}
		g.visit(deps)
	}
	return g
}

func (g *gathering) visit(deps *partial.Deps) {
	deps.Visit(g.seen, func(d *partial.Deps) bool {
		switch fact := d.Fact.(type) {
		case *cause, aside, listedResource:
		case demanded:
			g.demands = append(g.demands, d)
		default:
			g.add(fact)
		}
		return true
	})
}

func (g *gathering) add(fact partial.Fact) {
	if g.has[fact] {
		return
	}
	g.has[fact] = true
	switch fact := fact.(type) {
	case *block:
		if fact.symbol != nil && !fact.nested {
			g.blocks = append(g.blocks, fact)
		}
	case *rules:
		g.rules = append(g.rules, fact)
	case *resourceState:
		for _, b := range fact.blocks {
			g.add(b)
		}
		g.visit(fact.absence)
	case *callState:
		g.addCall(fact)
	}
}

func (g *gathering) addCall(c *callState) {
	g.visit(c.deps)
	g.visit(c.dependsOn)
	if c.kept != nil {
		g.add(c.kept)
	}
	for _, s := range c.scopes {
		if s.kept != nil {
			g.add(s.kept)
		}
		for _, r := range s.resources {
			g.add(r)
		}
		for _, inner := range s.calls {
			g.add(inner)
		}
		for _, v := range s.values {
			g.visit(v.Deps())
		}
	}
}

// listedBy returns the blocks that a depends_on names, and not what those that are absent pass on.
func listedBy(dependsOn *partial.Deps, inCalls bool) []*block {
	if dependsOn == nil {
		return nil
	}
	g := &gathering{has: map[partial.Fact]bool{}}
	dependsOn.Visit(map[*partial.Deps]bool{}, func(d *partial.Deps) bool {
		switch fact := d.Fact.(type) {
		case *block:
			g.add(fact)
		case *resourceState:
			for _, b := range fact.blocks {
				g.add(b)
			}
		case *callState:
			if inCalls {
				fact.eachBlock(func(b *block) { g.add(b) })
			}
		}
		return true
	})
	return g.blocks
}
