package graph_test

import (
	"bytes"
	"encoding/xml"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/graph"
)

type style = graph.Style[string, string]

func draw(t *testing.T, g *graph.Graph[string, string], name string, s style) []byte {
	t.Helper()
	text, err := g.DOT(name, s)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestDOT(t *testing.T) {
	text := draw(t, build("a>b b>c c>b d>d"), "g", style{
		Shape:     func(n string) string { return map[string]string{"a": "note"}[n] },
		Color:     func(n string) string { return map[string]string{"a": "#eeeeff"}[n] },
		Cluster:   func(n string) string { return map[string]string{"a": "one", "c": "one"}[n] },
		EdgeLabel: func(e graph.Edge[string, string]) string { return e.Label },
		EdgeLine:  func(e graph.Edge[string, string]) string { return map[string]string{"a": "dashed"}[e.From] },
	})
	got := strings.Join(strings.Fields(string(text)), " ")
	const red = `color="red" fontcolor="red" penwidth="2"`
	for _, want := range []string{
		`rankdir="LR"`,
		`subgraph cluster_0 { graph [ label="one"`,
		`0; 2; }`,
		`0 [ label="a" shape="note" fillcolor="#eeeeff" ];`,
		`1 [ label="b" ` + red,
		`2 [ label="c" ` + red,
		`3 [ label="d" ` + red,
		`0 -> 1 [ label="a>b" style="dashed" ];`,
		`1 -> 2 [ label="b>c" ` + red,
		`2 -> 1 [ label="c>b" ` + red,
		`3 -> 3 [ label="d>d" ` + red,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in:\n%s", want, text)
		}
	}
}

func TestGraphvizShowsTextAsTyped(t *testing.T) {
	dot, err := exec.LookPath("dot")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("Graphviz is not installed")
	}
	for typed, shown := range map[string][]string{
		`queue["jobs"]`: {`queue["jobs"]`},
		`"quoted"`:      {`"quoted"`},
		`<b>bold</b>`:   {`<b>bold</b>`},
		`C:\New\lib\`:   {`C:\New\lib\`},
		`R&D &lt; blå`:  {`R&D &lt; blå`},
		`node`:          {`node`},
		"one\ntwo":      {"one", "two"},
		"a\x00b\xff":    {`a\u0000b` + "\ufffd"},
	} {
		g := graph.New[string, string]()
		g.Connect(typed, typed, typed)
		cmd := exec.Command(dot, "-Tsvg")
		cmd.Stdin = bytes.NewReader(draw(t, g, typed, style{
			Cluster:   func(n string) string { return n },
			EdgeLabel: func(e graph.Edge[string, string]) string { return e.Label },
		}))
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("dot on %q: %v", typed, err)
		}
		var svg struct {
			Text []string `xml:"g>g>text"`
		}
		if err := xml.Unmarshal(out, &svg); err != nil {
			t.Fatalf("SVG of %q: %v", typed, err)
		}
		if want := slices.Repeat(shown, 3); !slices.Equal(svg.Text, want) {
			t.Errorf("cluster, node and edge show %q, want %q", svg.Text, want)
		}
	}
}
