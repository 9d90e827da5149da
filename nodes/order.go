package nodes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// ordering is what a block waits for. Inlining must neither lose an edge that
// Terraform had, nor put off the reading of a data source with a new one.
type ordering struct {
	// wants is what it waited for in the module, and needs what it does as written.
	wants, needs []*block
	// told are those that its own depends_on lists. Hard are all that put off a reader.
	told, hard []*block
	// unmet is what a reader cannot wait for itself, and leaves to those who use it.
	unmet []*block
	// rank is its place in an order that puts it after all that it wants.
	rank     int
	visiting bool
}

// orderBlocks works out what each block waits for, and returns the blocks with each after those.
func (w *walk) orderBlocks(named map[string]*block) []*block {
	for _, b := range w.blocks {
		b.gatherEdges(named)
		if w.write(len(b.wants)+len(b.told), nil, b.at); w.stopped() {
			return nil
		}
	}
	var order, path []*block
	var visit func(b *block)
	visit = func(b *block) {
		if b.visiting {
			w.cycleAmong(path[slices.Index(path, b):])
		}
		if b.visiting || b.rank > 0 {
			return
		}
		b.visiting, path = true, append(path, b)
		for _, before := range slices.Concat(b.wants, b.needs) {
			// What is inside a call that is kept may run at different times.
			if before.call == nil {
				visit(before)
			}
		}
		b.visiting, path, order = false, path[:len(path)-1], append(order, b)
		b.rank = len(order)
	}
	for _, b := range w.blocks {
		visit(b)
	}
	return order
}

func (w *walk) cycleAmong(cycle []*block) {
	var steps []string
	for _, b := range cycle {
		steps = append(steps, fmt.Sprintf("  %s (%s)", b.address, position(b.at)))
	}
	w.fail(cycle[0].at, "Dependency cycle", "Each of these waits for the next, and the last for the first:\n\n%s\n\nRemove one of the references.", strings.Join(steps, "\n"))
}

func (b *block) gatherEdges(named map[string]*block) {
	b.told = listedBy(b.dependsOn, !b.isManaged())
	if b.resource == nil && b.call == nil {
		b.needs = b.names(named)
		return
	}
	all := gather(b.uses, b.dependsOn, b.scope.dependsOn)
	b.wants = slices.DeleteFunc(all.blocks, func(other *block) bool { return other == b })
	if b.isManaged() {
		b.enforce(all.rules)
	}
	if b.needs = b.names(named); !b.isReader() {
		return
	}
	b.hard = listedBy(partial.Join(b.dependsOn, b.scope.dependsOn), true)
	for _, direct := range b.namedDirectly() {
		if all.has[direct] && !slices.Contains(b.hard, direct) {
			b.hard = append(b.hard, direct)
		}
	}
	if b.call == nil {
		b.item.MayName = func(s *syntax.Symbol) bool { return slices.Contains(b.hard, named[s.Text]) }
	}
	b.carry(slices.DeleteFunc(gather(all.demands...).blocks, func(other *block) bool {
		return other == b || slices.Contains(b.hard, other) || slices.Contains(b.needs, other)
	}))
}

// names returns the blocks that the block names, directly or through locals.
func (b *block) names(named map[string]*block) (blocks []*block) {
	for _, symbol := range syntax.SymbolsOf(b.item) {
		if other := named[symbol.Text]; other != nil && (other != b || b.call == nil) {
			blocks = append(blocks, other)
		}
	}
	return blocks
}

// carry makes a reader wait for blocks through a local, which unlike depends_on does not put it off.
func (b *block) carry(before []*block) {
	if len(before) == 0 {
		return
	}
	i := slices.IndexFunc(b.item.Body, func(item *syntax.Item) bool {
		return item.Value != nil && !item.Static && item.Name != "source" && item.Name != "version" && syntax.IsClosed(item.Value)
	})
	if i < 0 {
		return
	}
	argument := b.item.Body[i]
	list := &syntax.Tuple{Items: []syntax.Expr{argument.Value}}
	for _, other := range before {
		list.Items = append(list.Items, other.symbol)
	}
	l := b.scope.w.newLocal(addrs.Join(b.scope.prefix, argument.Name+"_once_ready"), b.file)
	l.Value, l.Pinned = &syntax.Index{Collection: list, Key: &syntax.Literal{Value: cty.Zero}}, true
	argument.Value, b.needs = l, append(b.needs, before...)
}

// restoreEdges writes depends_on. All that the block waits for has had its turn.
func (b *block) restoreEdges() {
	listed := slices.Clone(b.told)
	if b.isReader() {
		listed = append(listed, b.unnamedHard()...)
	}
	b.needs = union(b.needs, listed)
	if missing := b.missing(); b.isManaged() {
		listed, b.needs = append(listed, missing...), append(b.needs, missing...)
	} else {
		b.unmet = missing
	}
	if len(listed) == 0 {
		return
	}
	list := &syntax.Tuple{}
	for _, other := range slices.SortedFunc(slices.Values(listed), func(x, y *block) int { return strings.Compare(x.symbol.Text, y.symbol.Text) }) {
		list.Items = append(list.Items, other.symbol)
	}
	b.item.Body = append(b.item.Body, &syntax.Item{Name: "depends_on", Value: list, Static: true, Gap: true})
}

// unnamedHard returns what has to put off a reader and no longer does.
func (b *block) unnamedHard() []*block {
	direct := map[syntax.Expr]bool{}
	if b.call == nil && len(b.hard) > 0 {
		b.item.EachExpr(func(e syntax.Expr, view syntax.View) { syntax.Walk(e, view, func(e syntax.Expr) { direct[e] = true }) })
	}
	return slices.DeleteFunc(slices.Clone(b.hard), func(other *block) bool { return direct[other.symbol] || slices.Contains(b.told, other) })
}

// missing returns the fewest blocks that give back the edges that are no longer implied.
func (b *block) missing() []*block {
	reached := make(map[*block]bool, len(b.needs))
	for _, other := range b.needs {
		reached[other] = true
	}
	var wanted []*block
	asked := map[*block]bool{}
	var want func(blocks []*block)
	want = func(blocks []*block) {
		for _, other := range blocks {
			if asked[other] {
				continue
			}
			asked[other] = true
			switch {
			case reached[other]:
				want(other.unmet)
			case other.isInert():
				want(other.wants)
			case other.call == nil || slices.Contains(b.demandedCalls(), other):
				wanted = append(wanted, other)
				want(other.unmet)
			}
		}
	}
	want(b.wants)
	if len(wanted) == 0 {
		return nil
	}
	clear(reached)
	reach(b.needs, reached)
	slices.SortFunc(wanted, func(x, y *block) int { return y.rank - x.rank })
	return slices.DeleteFunc(wanted, func(other *block) bool {
		implied := reached[other] || other == b
		reach([]*block{other}, reached)
		return implied
	})
}

// demandedCalls returns what some depends_on on the way to the block names. Without
// that, waiting for the whole of a kept call would be more than the module did.
func (b *block) demandedCalls() []*block {
	return gather(gather(b.uses, b.dependsOn, b.scope.dependsOn).demands...).blocks
}

// isInert reports a block that changes nothing and checks nothing, so that it
// matters to a block that does not read it only for what it waits for.
func (b *block) isInert() bool {
	return b.resource != nil && !b.isManaged() && !slices.ContainsFunc(b.item.Body, func(item *syntax.Item) bool { return item.Name == "lifecycle" })
}

func reach(blocks []*block, reached map[*block]bool) {
	for _, b := range blocks {
		if !reached[b] {
			if reached[b] = true; b.call == nil {
				reach(b.needs, reached)
			}
		}
	}
}

func union(a, b []*block) []*block {
	if len(b) == 0 {
		return a
	}
	has := make(map[*block]bool, len(a))
	for _, block := range a {
		has[block] = true
	}
	for _, block := range b {
		if !has[block] {
			has[block], a = true, append(a, block)
		}
	}
	return a
}
