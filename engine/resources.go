package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/nodes"
)

// earlierBlocks returns the resources and calls in the generated files that are about to change.
func (c *comparison) earlierBlocks() map[string]tfscan.Block {
	blocks := map[string]tfscan.Block{}
	for _, change := range c.plan.Files {
		if c.ours[change.Name] != nil && change.Action != Unchanged {
			for _, block := range c.scan(change.Name).Blocks {
				if block.Managed || block.Data {
					blocks[block.Name] = block
				}
			}
		}
	}
	return blocks
}

func (c *comparison) planResources(past *history.Outcome, before map[string]tfscan.Block) {
	files := map[string]Action{}
	for _, change := range c.plan.Files {
		files[change.Name] = change.Action
	}
	replaced := map[*nodes.Instance]bool{}
	for _, rename := range past.Renames {
		replaced[rename.Instance] = rename.From != ""
	}
	changes := make([]ResourceChange, 0, len(c.result.Objects)+len(past.Dropped))
	for _, o := range c.result.Objects {
		change := ResourceChange{Address: o.Address.String(), File: o.File, Managed: o.Address.Resource.Mode == addrs.Managed, Guarded: o.Guarded}
		previous, known := past.Previous[o]
		if i := o.Instance; i != nil {
			change.Entry, change.Key, change.HoldsData, change.Replaced = i.Entry, i.Key, i.HoldsData, known && replaced[i]
		}
		switch {
		case files[o.File] == Skipped:
			change.Action = Skipped
		case known && string(previous) != change.Address:
			change.Action, change.From = Moved, string(previous)
		case change.Managed && !known:
			change.Action = Added
		case files[o.File] == Unchanged:
			change.Action = Unchanged
		default:
			change.Action = c.compareText(o, before)
		}
		changes = append(changes, change)
	}
	for _, d := range past.Dropped {
		change := ResourceChange{
			Action: Removed, Address: string(d.Address), File: cmp.Or(before[string(d.Address.Root())].Range.Filename, d.Instance.File),
			Entry: d.Instance.Entry, Managed: true, HoldsData: d.HoldsData, Guarded: d.Guarded,
		}
		if change.Entry != "" {
			change.Key = d.Instance.Key
		}
		if d.Forgotten {
			change.Action = Forgotten
		}
		changes = append(changes, change)
	}
	changes = append(changes, c.removedData(before)...)
	slices.SortStableFunc(changes, func(a, b ResourceChange) int { return strings.Compare(a.File, b.File) })
	c.plan.Resources = changes
}

func (c *comparison) compareText(o *nodes.Object, before map[string]tfscan.Block) Action {
	old, ok := before[o.Address.Outermost()]
	if !ok {
		return Added
	}
	text := bytes.TrimSpace(o.Text)
	same := bytes.HasSuffix(text, old.Text) // Only the new text has the comments above it.
	if old.Text == nil {
		// A block in JSON is a member of the file's object, and indented there.
		same = bytes.Contains(plainText(c.ours[old.Range.Filename].Data), bytes.ReplaceAll(text, []byte("\n"), []byte("\n  ")))
	}
	if same {
		return Unchanged
	}
	return Changed
}

// removedData lists the data sources that go. The manifest has none, as they need no moves.
func (c *comparison) removedData(before map[string]tfscan.Block) (changes []ResourceChange) {
	if len(before) == 0 {
		return nil
	}
	stays := map[string]bool{}
	for _, o := range c.result.Objects {
		stays[o.Address.Outermost()] = true
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if !before[name].Data || stays[name] {
			continue
		}
		// An entry's extra data sources are written, but are no objects.
		parts := strings.Split(name, ".")
		header := fmt.Appendf(nil, "%s %q %q {", parts[0], parts[1], parts[2])
		if !slices.ContainsFunc(c.result.Files, func(f nodes.File) bool { return bytes.Contains(f.Data, header) }) {
			changes = append(changes, ResourceChange{Action: Removed, Address: name, File: before[name].Range.Filename})
		}
	}
	return changes
}
