package nodes

import (
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// restoreEdges writes depends_on. All that the block waits for has had its turn.
func (b *block) restoreEdges() {
	listed := union(b.told, b.unnamedHard())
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

// missing returns the fewest blocks that give back the edges that are no longer implied.
func (b *block) missing() []*block {
	reached := setOf(b.needs)
	var wanted []*block
	asked := map[*block]bool{}
	// Without a depends_on, waiting for the whole of a kept call would be more than the module did.
	demanded := gather(b.demands...).has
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
			case other.call == nil || demanded[other]:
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
	if a = slices.Clip(a); len(b) == 0 {
		return a
	}
	has := setOf(a)
	for _, block := range b {
		if !has[block] {
			has[block], a = true, append(a, block)
		}
	}
	return a
}
