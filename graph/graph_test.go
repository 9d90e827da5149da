package graph_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/graph"
)

// build reads words such as "a" (a node) and "a>b" (an edge, labelled with that word).
func build(spec string) *graph.Graph[string, string] {
	g := graph.New[string, string]()
	for word := range strings.FieldsSeq(spec) {
		if from, to, ok := strings.Cut(word, ">"); ok {
			g.Connect(from, to, word)
		} else {
			g.Add(word)
		}
	}
	return g
}

func TestInsertionOrderAndRepeats(t *testing.T) {
	g := build("c b>a c c>a")
	g.Connect("b", "a", "again")
	want := []graph.Edge[string, string]{{From: "b", To: "a", Label: "b>a"}, {From: "c", To: "a", Label: "c>a"}}
	if got := g.Edges(); !slices.Equal(got, want) {
		t.Errorf("edges: %v", got)
	}
}

func TestSort(t *testing.T) {
	tests := []struct {
		name, spec, order string
		cycles            []string
	}{
		{"empty", "", "", nil},
		{"no edges", "c a b", "c a b", nil},
		{"ties", "a b c d d>a b>c", "b c d a", nil},
		{"freed node goes before later ones", "a b c b>a", "b a c", nil},
		{"self-edge", "a>a a>b", "a b", []string{"a>a"}},
		{"shortest path", "a>b b>c c>d d>a a>c", "a b c d", []string{"a>c c>d d>a"}},
		{"two cycles", "z a>b b>a x>y y>x y>a b>z", "x y a b z", []string{"a>b b>a", "x>y y>x"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			order, cycles := build(tt.spec).Sort()
			if got := strings.Join(order, " "); got != tt.order {
				t.Errorf("order %q, want %q", got, tt.order)
			}
			var paths []string
			for _, cycle := range cycles {
				var labels []string
				for _, e := range cycle {
					labels = append(labels, e.Label)
				}
				paths = append(paths, strings.Join(labels, " "))
			}
			if !reflect.DeepEqual(paths, tt.cycles) {
				t.Errorf("cycles %q, want %q", paths, tt.cycles)
			}
		})
	}
}

// randomDAG has a chain through all its nodes, which is the deepest that a search can go.
func randomDAG(size int) (g *graph.Graph[int, int], order []int) {
	random := rand.New(rand.NewPCG(1, 2))
	g, order = graph.New[int, int](), random.Perm(size)
	for n := range size {
		g.Add(n)
	}
	for i := 1; i < size; i++ {
		g.Connect(order[i-1], order[i], 0)
		for range 3 {
			g.Connect(order[random.IntN(i)], order[i], 0)
		}
	}
	return g, order
}

func TestSortLargeGraph(t *testing.T) {
	g, want := randomDAG(20_000)
	if order, cycles := g.Sort(); !slices.Equal(order, want) || cycles != nil {
		t.Fatalf("wrong order, with %d cycles", len(cycles))
	}
	g.Connect(want[len(want)-1], want[0], 0)
	_, cycles := g.Sort()
	if len(cycles) != 1 {
		t.Fatalf("%d cycles, want 1", len(cycles))
	}
	for i, e := range cycles[0] {
		if next := cycles[0][(i+1)%len(cycles[0])]; e.To != next.From {
			t.Fatalf("the path breaks between %v and %v", e, next)
		}
	}
}

func BenchmarkSort(b *testing.B) {
	g, _ := randomDAG(20_000)
	for b.Loop() {
		g.Sort()
	}
}

func BenchmarkDOT(b *testing.B) {
	g, _ := randomDAG(20_000)
	for b.Loop() {
		if _, err := g.DOT("g", graph.Style[int, int]{}); err != nil {
			b.Fatal(err)
		}
	}
}
