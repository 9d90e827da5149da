package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// Change is what a release does to one resource.
type Change struct {
	plans.ResourceChange
	// Arguments names those that change, if the resource is guarded. Only its provider knows whether that replaces it.
	Arguments []string `json:"arguments,omitempty"`
}

// changesIn returns the changes that a platform's team must know of.
func changesIn(plan *plans.Plan) (changes []Change) {
	before := blocksIn(plan.Files, func(f plans.FileChange) []byte { return f.Before })
	after := blocksIn(plan.Files, func(f plans.FileChange) []byte { return f.After })
	moved := map[string]string{}
	for _, c := range plan.Resources {
		if c.From != "" {
			moved[blockOf(c.From)] = blockOf(c.Address)
		}
	}
	for _, c := range plan.Resources {
		change := Change{ResourceChange: c}
		if was, now := before[blockOf(cmp.Or(c.From, c.Address))], after[blockOf(c.Address)]; (c.HoldsData || c.Guarded) && was != nil && now != nil {
			change.Arguments = was.differences(now, moved)
		}
		if c.Managed && (c.Replaced || c.Action == plans.Moved || c.Action == plans.Removed || c.Action == plans.Forgotten || len(change.Arguments) > 0) {
			changes = append(changes, change)
		}
	}
	return changes
}

func blockOf(address string) string { return string(manifest.Addr(address).Root()) }

// arguments has the text of a block's arguments by their paths, such as rule[0].id.
type arguments map[string]string

// blocksIn reads the resources and the module calls in one side of a plan's files.
func blocksIn(files []plans.FileChange, side func(plans.FileChange) []byte) map[string]arguments {
	fsys := fstest.MapFS{}
	for _, f := range files {
		if text := side(f); text != nil && tffile.IsConfig(f.Name) {
			fsys[f.Name] = &fstest.MapFile{Data: text}
		}
	}
	loader := configs.NewLoader(fsys, nil)
	items, _ := loader.Blocks(".") // Planning has read them all.
	blocks, sources := map[string]arguments{}, loader.Sources()
	for _, item := range items {
		if item.Name == "resource" || item.Name == "module" {
			all := arguments{}
			all.add("", lists.Filter(item.Body, func(i *configs.Item) bool { return i.Name != "lifecycle" && i.Name != "depends_on" }), sources)
			blocks[strings.TrimPrefix(item.Name+"."+strings.Join(item.Labels, "."), "resource.")] = all
		}
	}
	return blocks
}

func (a arguments) add(path string, body []*configs.Item, sources map[string][]byte) {
	seen := map[string]int{}
	for _, item := range body {
		if !item.IsBlock() {
			at := item.Expr.Range()
			a[path+item.Name] = layout().ReplaceAllString(string(at.SliceBytes(sources[at.Filename])), "$1")
			continue
		}
		nested := fmt.Sprintf("%s%s[%d]", path, item.Name, seen[item.Name])
		seen[item.Name]++
		a[nested] = "{}"
		a.add(nested+".", item.Body, sources)
	}
}

var (
	// layout matches a string, or the spaces and commas outside one, which depend on the lengths of names.
	layout    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`("(?:[^"\\]|\\.)*")|[\s,]+`) })
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w-]+\.[\w-]+`) })
)

// differences returns the paths whose text differs, other than by naming a block that has moved.
func (a arguments) differences(next arguments, moved map[string]string) []string {
	follow := func(block string) string { return cmp.Or(moved[block], block) }
	return lists.Filter(lists.SortedSet(lists.Keys(a), lists.Keys(next)), func(path string) bool {
		return a[path] != next[path] && reference().ReplaceAllStringFunc(a[path], follow) != next[path]
	})
}
