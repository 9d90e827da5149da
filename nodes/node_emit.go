package nodes

import (
	"cmp"
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// emit prints one output file, and beside it the blocks that have to stay JSON.
type emit struct{ vertex }

func newEmit(file string) *emit { return &emit{vertex{kind: "emit", name: file}} }

// connect has nothing to do: the nodes that go in a file connect themselves to it.
func (*emit) connect(*builder) {}

// file is what goes in one output file.
type file struct {
	blocks []*generated
	locals *syntax.Item
}

func sortIntoFiles(blocks []*generated, locals []*syntax.Local) map[string]*file {
	files := map[string]*file{}
	named := func(name string) *file {
		if files[name] == nil {
			files[name] = &file{locals: &syntax.Item{Name: "locals"}}
		}
		return files[name]
	}
	for _, b := range slices.SortedStableFunc(slices.Values(blocks), func(a, b *generated) int { return cmp.Compare(a.position, b.position) }) {
		if !b.Nested {
			named(b.File).blocks = append(named(b.File).blocks, b)
		}
	}
	for _, l := range locals {
		item := named(l.File).locals
		item.Body = append(item.Body, &syntax.Item{Name: l.Name, Value: l.Value, View: l.View()})
	}
	return files
}

func (n *emit) evaluate(w *walk) {
	native := lists.Filter(w.files[n.name].blocks, func(b *generated) bool { return !b.JSON })
	inJSON := lists.Filter(w.files[n.name].blocks, func(b *generated) bool { return b.JSON })
	if locals := w.files[n.name].locals; len(locals.Body) > 0 {
		// They come after the settings and the variables.
		i := slices.IndexFunc(native, func(b *generated) bool {
			return !slices.Contains([]string{"terraform", "provider", "variable"}, b.Item.Name)
		})
		if i < 0 {
			i = len(native)
		}
		native = slices.Insert(native, i, &generated{Block: &block.Block{Item: locals}})
	}
	n.add(w, n.name, native, printNative)
	n.add(w, n.name+".json", inJSON, printJSON)
}

func (*emit) add(w *walk, name string, blocks []*generated, printAll func([]*generated) []byte) {
	if len(blocks) == 0 {
		return
	}
	f := File{Name: name, Data: printAll(blocks), Contents: contentsOf(w, blocks)}
	if slices.Contains(w.ignoredFiles, name) {
		f.Ignored, f.Perm = true, 0o600
	}
	for _, b := range blocks {
		b.File = name
	}
	w.result.Files = append(w.result.Files, f)
}

func printNative(blocks []*generated) []byte {
	const usualBlock = 512
	out, ends := make([]byte, 0, usualBlock*len(blocks)), make([]int, len(blocks))
	for i, b := range blocks {
		out = syntax.AppendSeparated(out, b.Item)
		ends[i] = len(out)
	}
	start := 0
	for i, b := range blocks {
		b.text, start = out[start:ends[i]:ends[i]], ends[i]+len("\n")
	}
	return out
}

func printJSON(blocks []*generated) []byte {
	members := make([]string, len(blocks))
	for i, b := range blocks {
		members[i] = syntax.JSONBlock(b.Item)
		b.text = []byte(members[i])
	}
	return syntax.JSONFile(members)
}

func contentsOf(w *walk, blocks []*generated) (c Contents) {
	seen := map[string]bool{}
	for _, b := range blocks {
		c.Declares = append(c.Declares, block.Declarations(b.Item)...)
		block.EachReference(b.Item, func(address string) {
			if !seen[address] {
				seen[address], c.References = true, append(c.References, Reference{address, addrs.DeclarationOf(address)})
			}
		})
		for _, alias := range block.Aliases(b.Item) {
			if w.noteOutside(alias, b.At); !seen[alias] {
				seen[alias], c.References = true, append(c.References, Reference{alias, addrs.Declaration("provider", alias)})
			}
		}
		address := func(argument string) addrs.Path {
			p, _ := addrs.Parse(block.ArgumentText(b.Item, argument))
			return p
		}
		switch b.Item.Name {
		case "moved":
			c.Moves = append(c.Moves, Move{From: address("from"), To: address("to")})
		case "removed":
			c.Removals = append(c.Removals, address("from"))
		}
	}
	return c
}
