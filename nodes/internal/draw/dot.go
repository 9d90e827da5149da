package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/graph"
)

// Node is what a drawing shows of a node.
type Node struct {
	Kind, Name string
	// Module is the address of the call that it is in, and InModule says that it is in one, or in the root.
	Module   string
	InModule bool
}

// looks has the shape and colour of each kind of node.
var looks = map[string][2]string{
	"expand": {"box", "#d6e6f8"}, "close": {"box", "#dcefd6"}, "emit": {"note", "#eeeeee"},
	"variable": {"ellipse"}, "local": {"ellipse"}, "output": {"ellipse"},
}

// DOT draws a graph. With all set, each call is a box around its nodes, which therefore need no full address.
func DOT[N comparable](dag *graph.Graph[N, string], describe func(N) Node, all bool) ([]byte, error) {
	return dag.DOT("tfexpand", graph.Style[N, string]{
		Label: func(n N) string {
			switch v := describe(n); {
			case v.InModule && v.Name == "":
				return v.Kind
			case v.InModule && all:
				return strings.TrimPrefix(v.Kind+" "+v.Name, "resource ")
			default:
				return v.Kind + "\n" + strings.TrimPrefix(v.Module+"."+v.Name, ".")
			}
		},
		Shape: func(n N) string { return looks[describe(n).Kind][0] },
		Color: func(n N) string {
			if v := describe(n); v.Kind != "close" || v.InModule {
				return looks[v.Kind][1]
			}
			return "#fde2b8" // A channel.
		},
		Cluster:   func(n N) string { return describe(n).Module },
		EdgeLabel: func(e graph.Edge[N, string]) string { return e.Label },
		EdgeLine: func(e graph.Edge[N, string]) string {
			if describe(e.To).Kind == "emit" && e.Label == "" {
				return "dashed"
			}
			return ""
		},
	})
}

// Span stands for a node in the overview: the first and last node of its entry, or itself twice. The zero value leaves the node out.
type Span[N comparable] struct{ First, Last N }

// bundle is all the edges from one span to another.
type bundle[N comparable] struct {
	from, to Span[N]
	labels   []string
	cyclic   bool
}

// Overview folds each entry into its expand and close nodes. A binding runs from
// the one's close to the other's expand. Between entries that feed each other it
// runs from expand to close, so that only a true cycle is drawn as one.
func Overview[N comparable](dag *graph.Graph[N, string], entries []Span[N], spanOf func(N) Span[N]) *graph.Graph[N, string] {
	overview := graph.New[N, string]()
	for _, entry := range entries {
		overview.Connect(entry.First, entry.Last, "")
	}
	all := bundles(dag, spanOf)
	for _, b := range all {
		if !b.cyclic && leads(all, b.to, b.from, map[Span[N]]bool{}) {
			overview.Connect(b.from.First, b.to.Last, b.label())
		} else {
			overview.Connect(b.from.Last, b.to.First, b.label())
		}
	}
	return overview
}

func bundles[N comparable](dag *graph.Graph[N, string], spanOf func(N) Span[N]) (all []*bundle[N]) {
	_, cycles := dag.Sort()
	cyclic := slices.Concat(cycles...)
	between := map[[2]Span[N]]*bundle[N]{}
	for _, edge := range dag.Edges() {
		from, to := spanOf(edge.From), spanOf(edge.To)
		onCycle := slices.Contains(cyclic, edge)
		if from == to && strings.HasPrefix(edge.Label, "local:") && !onCycle {
			continue
		}
		if from == (Span[N]{}) || to == (Span[N]{}) || from == to && edge.Label == "" && (!onCycle || from.First == from.Last || leavesSpan(cycles, edge)) {
			continue
		}
		b := between[[2]Span[N]{from, to}]
		if b == nil {
			b = &bundle[N]{from: from, to: to}
			between[[2]Span[N]{from, to}], all = b, append(all, b)
		}
		b.cyclic = b.cyclic || onCycle
		if edge.Label != "" && !strings.HasPrefix(edge.Label, "export:") && !slices.Contains(b.labels, edge.Label) {
			b.labels = append(b.labels, edge.Label)
		}
	}
	return all
}

// leavesSpan reports whether the cycle that an edge is on goes through a binding, which then shows it.
func leavesSpan[N comparable](cycles [][]graph.Edge[N, string], edge graph.Edge[N, string]) bool {
	return slices.ContainsFunc(cycles, func(cycle []graph.Edge[N, string]) bool {
		return slices.Contains(cycle, edge) && slices.ContainsFunc(cycle, func(e graph.Edge[N, string]) bool { return e.Label != "" })
	})
}

func leads[N comparable](all []*bundle[N], from, to Span[N], seen map[Span[N]]bool) bool {
	if from == to {
		return true
	}
	seen[from] = true
	return slices.ContainsFunc(all, func(b *bundle[N]) bool { return b.from == from && !seen[b.to] && leads(all, b.to, to, seen) })
}

func (b *bundle[N]) label() string {
	if len(b.labels) > 2 {
		return fmt.Sprintf("%s\nand %d more", b.labels[0], len(b.labels)-1)
	}
	return strings.Join(b.labels, "\n")
}
