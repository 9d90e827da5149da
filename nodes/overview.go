package nodes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/graph"
)

// span stands for a node in the overview: the first and last node of its entry, or itself twice.
type span struct{ first, last node }

// link is all the edges from one span to another.
type link struct {
	from, to span
	labels   []string
	cyclic   bool
}

// overview folds each entry into its expand and close nodes. A binding runs from
// the one's close to the other's expand. Between entries that feed each other it
// runs from expand to close, so that only a true cycle is drawn as one.
func (g *Graph) overview() *graph.Graph[node, string] {
	overview := graph.New[node, string]()
	for _, m := range g.root().children {
		overview.Connect(m.expand, m.close, "")
	}
	links := g.links()
	for _, l := range links {
		if !l.cyclic && leads(links, l.to, l.from, map[span]bool{}) {
			overview.Connect(l.from.first, l.to.last, l.label())
		} else {
			overview.Connect(l.from.last, l.to.first, l.label())
		}
	}
	return overview
}

func (g *Graph) links() (links []*link) {
	_, cycles := g.dag.Sort()
	cyclic := slices.Concat(cycles...)
	between := map[[2]span]*link{}
	for _, edge := range g.dag.Edges() {
		from, to := g.spanOf(edge.From), g.spanOf(edge.To)
		onCycle := slices.Contains(cyclic, edge)
		if from.first == nil || to.first == nil || from == to && edge.Label == "" && (!onCycle || from.first == from.last || leavesSpan(cycles, edge)) {
			continue
		}
		l := between[[2]span{from, to}]
		if l == nil {
			l = &link{from: from, to: to}
			between[[2]span{from, to}], links = l, append(links, l)
		}
		l.cyclic = l.cyclic || onCycle
		if edge.Label != "" && !strings.HasPrefix(edge.Label, "export:") && !slices.Contains(l.labels, edge.Label) {
			l.labels = append(l.labels, edge.Label)
		}
	}
	return links
}

// leavesSpan reports whether the cycle that an edge is on goes through a binding, which then shows it.
func leavesSpan(cycles [][]graph.Edge[node, string], edge graph.Edge[node, string]) bool {
	return slices.ContainsFunc(cycles, func(cycle []graph.Edge[node, string]) bool {
		return slices.Contains(cycle, edge) && slices.ContainsFunc(cycle, func(e graph.Edge[node, string]) bool { return e.Label != "" })
	})
}

func leads(links []*link, from, to span, seen map[span]bool) bool {
	if from == to {
		return true
	}
	seen[from] = true
	return slices.ContainsFunc(links, func(l *link) bool { return l.from == from && !seen[l.to] && leads(links, l.to, to, seen) })
}

func (l *link) label() string {
	if len(l.labels) > 2 {
		return fmt.Sprintf("%s\nand %d more", l.labels[0], len(l.labels)-1)
	}
	return strings.Join(l.labels, "\n")
}

func (g *Graph) spanOf(n node) span {
	switch n := n.(type) {
	case *appRules:
		return span{}
	case *template:
		file := g.emits[slices.IndexFunc(g.emits, func(e *emit) bool { return e.name == n.File })]
		return span{file, file}
	}
	m := n.describe().module
	if m == nil || m.parent == nil {
		return span{n, n}
	}
	for m.parent.parent != nil {
		m = m.parent
	}
	return span{m.expand, m.close}
}
