package graph

import (
	"fmt"
	"strings"
	"unicode"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
)

// DOT draws the graph from left to right in Graphviz's language. Every node and edge that lies
// on a cycle is red.
func (g *Graph[N, L]) DOT(name string, style Style[N, L]) ([]byte, error) {
	d := &drawing[N, L]{view: view[N, L]{g}, style: style, components: g.components()}
	text, err := dot.Marshal(d, quote(name), "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encoding the graph as DOT: %w", err)
	}
	return append(text, '\n'), nil
}

// drawing is a graph whose nodes and edges carry their DOT attributes.
type drawing[N comparable, L comparable] struct {
	view[N, L]
	style      Style[N, L]
	components components
}

type drawnNode struct {
	id
	attributes
}

type drawnEdge struct {
	arc
	attributes
}

func (d *drawing[N, L]) DOTAttributers() (graph, node, edge encoding.Attributer) {
	font := func(size string) attributes {
		return attributes{}.with("fontname", "Helvetica").with("fontsize", size)
	}
	// Without newrank, dot gives up on some graphs whose clusters have edges both ways.
	return font("12").with("rankdir", "LR").with("newrank", "true"),
		font("11").with("shape", "box").with("style", "filled").with("fillcolor", "white"),
		font("9").with("color", "gray40")
}

func (d *drawing[N, L]) Nodes() gonum.Nodes {
	nodes := make([]drawnNode, len(d.g.nodes))
	for i, n := range d.g.nodes {
		nodes[i] = drawnNode{id(i), d.style.node(n)}
		if d.g.onCycle(id(i), d.components) {
			nodes[i].attributes = nodes[i].inCycle()
		}
	}
	return iterate(nodes)
}

func (d *drawing[N, L]) Edge(from, to int64) gonum.Edge {
	if !d.HasEdgeFromTo(from, to) {
		return nil
	}
	a := arc{id(from), id(to)}
	e := drawnEdge{a, d.style.edge(d.g.edge(a))}
	if d.components.first[from] == d.components.first[to] {
		e.attributes = e.inCycle()
	}
	return e
}

// Structure returns the clusters, in the order of their first nodes.
func (d *drawing[N, L]) Structure() []dot.Graph {
	var clusters []dot.Graph
	byTitle := map[string]*cluster{}
	for i, n := range d.g.nodes {
		title := ask(d.style.Cluster, n)
		if title == "" {
			continue
		}
		c := byTitle[title]
		if c == nil {
			c = &cluster{Directed: d.view, number: len(clusters), title: title}
			byTitle[title] = c
			clusters = append(clusters, c)
		}
		c.members = append(c.members, id(i))
	}
	return clusters
}

// cluster only names its members. Their attributes and edges are written once, by the drawing.
type cluster struct {
	gonum.Directed
	number  int
	title   string
	members []id
}

func (c *cluster) DOTID() string          { return fmt.Sprintf("cluster_%d", c.number) }
func (c *cluster) Nodes() gonum.Nodes     { return iterate(c.members) }
func (c *cluster) From(int64) gonum.Nodes { return gonum.Empty }

func (c *cluster) DOTAttributers() (graph, node, edge encoding.Attributer) {
	return attributes{}.with("label", c.title).with("labeljust", "l").with("style", "rounded").with("color", "gray70"), nil, nil
}

// Style says how DOT draws a graph. A nil function, or an empty result, gives the default.
// Labels and cluster names are plain text, in which a newline starts a new line.
type Style[N comparable, L comparable] struct {
	// Label is a node's text. The default is fmt.Sprint of the node.
	Label func(N) string
	// Shape is a Graphviz shape such as "ellipse" or "note". The default is "box".
	Shape func(N) string
	// Color is a node's fill, as a Graphviz name or "#rrggbb". The default is white.
	Color func(N) string
	// Cluster is the title of the frame that a node is drawn in. The default is no frame.
	Cluster func(N) string
	// EdgeLabel is an edge's text. The default is none.
	EdgeLabel func(Edge[N, L]) string
	// EdgeLine is a Graphviz line style such as "dashed". The default is a solid line.
	EdgeLine func(Edge[N, L]) string
}

func (s Style[N, L]) node(n N) attributes {
	label := ask(s.Label, n)
	if label == "" {
		label = fmt.Sprint(n)
	}
	return attributes{}.with("label", label).with("shape", ask(s.Shape, n)).with("fillcolor", ask(s.Color, n))
}

func (s Style[N, L]) edge(e Edge[N, L]) attributes {
	return attributes{}.with("label", ask(s.EdgeLabel, e)).with("style", ask(s.EdgeLine, e))
}

func ask[T any](f func(T) string, about T) string {
	if f == nil {
		return ""
	}
	return f(about)
}

type attributes []encoding.Attribute

func (a attributes) Attributes() []encoding.Attribute { return a }

func (a attributes) with(key, value string) attributes {
	if value == "" {
		return a
	}
	return append(a, encoding.Attribute{Key: key, Value: quote(value)})
}

func (a attributes) inCycle() attributes {
	return a.with("color", "red").with("fontcolor", "red").with("penwidth", "2")
}

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '&': "&amp;"}

// quote writes text as a DOT string. Left alone, gonum would pass "<b>" on as HTML, and Graphviz
// would expand \N and &lt;.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case escapes[r] != "":
			b.WriteString(escapes[r])
		case !unicode.IsGraphic(r):
			fmt.Fprintf(&b, `\\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
