package nodes

import (
	"fmt"
	"slices"
	"strings"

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
	// demands are the depends_on that lie on the way to it.
	demands []*partial.Deps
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
	for _, b := range w.blocks {
		b.keepTiming(named)
		if w.write(len(b.hard), nil, b.at); w.stopped() {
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
	all := gather(b.uses, b.dependsOn, b.scope.dependsOn)
	if b.demands = all.demands; b.resource != nil || b.call != nil {
		b.wants = slices.DeleteFunc(all.blocks, func(other *block) bool { return other == b })
	}
	if b.resource != nil && b.isManaged() {
		b.enforce(all.rules)
	}
	for _, symbol := range syntax.SymbolsOf(b.item) {
		if other := named[symbol.Text]; other != nil && (other != b || b.feedsItself()) {
			b.needs = append(b.needs, other)
		}
	}
}

// feedsItself reports a resource that names itself outside the parts that run after it is made.
func (b *block) feedsItself() bool {
	return b.call == nil && slices.ContainsFunc(b.item.Body, func(item *syntax.Item) bool {
		after := item.Value == nil && (item.Name == "provisioner" || item.Name == "connection" || item.Name == "lifecycle")
		return !after && slices.Contains(syntax.SymbolsOf(item), b.symbol)
	})
}
