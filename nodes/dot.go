package nodes

import (
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/graph"
)

// DOT draws the graph in Graphviz's language: every node, or else the entries,
// channels and files with the bindings between them.
func (g *Graph) DOT(all bool) ([]byte, error) {
	dag := g.dag
	if !all {
		dag = g.overview()
	}
	return dag.DOT("tfexpand", graph.Style[node, string]{
		Label: func(n node) string {
			v := n.describe()
			switch {
			case v.module != nil && v.name == "" && all:
				return v.kind
			case v.module != nil && all:
				return strings.TrimPrefix(v.kind+" "+v.name, "resource ")
			default:
				return v.kind + "\n" + v.String()
			}
		},
		Shape: func(n node) string { return looks[n.describe().kind][0] },
		Color: func(n node) string {
			if _, isChannel := n.(*closeChannel); isChannel {
				return "#fde2b8"
			}
			return looks[n.describe().kind][1]
		},
		Cluster: func(n node) string {
			if m := n.describe().module; m != nil && all {
				return m.address
			}
			return ""
		},
		EdgeLabel: func(e graph.Edge[node, string]) string { return e.Label },
		EdgeLine: func(e graph.Edge[node, string]) string {
			if e.Label == "" && !all {
				return "dashed"
			}
			return ""
		},
	})
}

// looks has the shape and colour of each kind of node.
var looks = map[string][2]string{
	"expand": {"box", "#d6e6f8"}, "close": {"box", "#dcefd6"}, "emit": {"note", "#eeeeee"},
	"variable": {"ellipse"}, "local": {"ellipse"}, "output": {"ellipse"},
}

// overview folds each entry into its expand and close nodes. Entries may feed
// each other, so a binding runs from the one's expand to the other's close, and
// only a true cycle is drawn as one.
func (g *Graph) overview() *graph.Graph[node, string] {
	_, cycles := g.dag.Sort()
	type pair struct{ from, to node }
	var pairs []pair
	labels := map[pair][]string{}
	note := func(from, to node, label string) {
		p := pair{from, to}
		if labels[p] == nil {
			pairs, labels[p] = append(pairs, p), []string{}
		}
		if label != "" && !slices.Contains(labels[p], label) {
			labels[p] = append(labels[p], label)
		}
	}
	for _, m := range g.root().children {
		note(m.expand, m.close, "")
	}
	for _, edge := range g.dag.Edges() {
		from, to := g.outermost(edge.From), g.outermost(edge.To)
		_, written := edge.To.(*emit)
		cyclic := slices.ContainsFunc(cycles, func(cycle []graph.Edge[node, string]) bool { return slices.Contains(cycle, edge) })
		switch {
		case from[0] == nil || to[0] == nil || from == to && edge.Label == "":
		case cyclic || written || edge.Label == "depends_on":
			note(from[1], to[0], edge.Label)
		default:
			note(from[0], to[1], edge.Label)
		}
	}
	overview := graph.New[node, string]()
	for _, p := range pairs {
		if p.from != p.to {
			overview.Connect(p.from, p.to, joinLabels(labels[p]))
		}
	}
	return overview
}

// outermost returns the nodes that stand for a node in the overview, as a source and as a target.
func (g *Graph) outermost(n node) [2]node {
	m := n.describe().module
	switch n := n.(type) {
	case *appRules:
		return [2]node{}
	case *template:
		file := g.emits[slices.IndexFunc(g.emits, func(e *emit) bool { return e.name == n.File })]
		return [2]node{file, file}
	}
	if m == nil || m.parent == nil {
		return [2]node{n, n}
	}
	for m.parent.parent != nil {
		m = m.parent
	}
	return [2]node{m.expand, m.close}
}

// joinLabels writes the bindings of one edge a line each, naming their entry once.
func joinLabels(labels []string) string {
	lines := slices.Clone(labels)
	for i := 1; i < len(lines); i++ {
		entry, _, _ := strings.Cut(labels[0], ".")
		if rest, same := strings.CutPrefix(labels[i], entry+"."); same {
			lines[i] = "." + rest
		}
	}
	return strings.Join(lines, "\n")
}

// DOT draws the generated resources, grouped by the entry that they come from.
func (r *Result) DOT() ([]byte, error) {
	dag := graph.New[*Object, string]()
	for _, object := range r.Objects {
		dag.Add(object)
	}
	for _, object := range r.Objects {
		for _, before := range object.Needs {
			dag.Connect(before, object, "")
		}
	}
	return dag.DOT("resources", graph.Style[*Object, string]{
		Label: func(o *Object) string { return o.Address.String() },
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
