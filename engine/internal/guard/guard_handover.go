package guard

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// handovers refuses to move a block from a generated file to one that the user has
// taken over. tfexpand does not write that file, so the block would be in neither.
func handovers(c *Change) (findings []Finding) {
	for _, file := range c.Result.Files {
		if c.Folder.Own[file.Name] == nil {
			continue
		}
		if lost := lostOnTheWay(c, file); len(lost) > 0 {
			findings = append(findings, failure(diag.Nowhere, "Blocks would be lost", "The registry now puts %s in %s, which has no marker and is left alone. "+
				"They would leave the generated files and arrive nowhere, so Terraform could destroy resources or lose the state. "+
				"Move those blocks into it by hand, or give the file another name.", diag.FirstFew(lost), c.Folder.Path(file.Name)))
		}
	}
	return findings
}

// lostOnTheWay returns the blocks meant for a taken-over file that only a
// generated file has now, by the names that they have there.
func lostOnTheWay(c *Change, file nodes.File) (lost []string) {
	declared, _ := c.Folder.DeclaredByHand()
	meant := lists.Set(file.Declares)
	for _, it := range c.items {
		for _, d := range it.Dropped {
			sameOrigin := func(o *nodes.Object) bool { return o.File == file.Name && manifest.AddrOf(o.Origin) == d.Origin }
			meant[string(d.Address().Root())] = meant[string(d.Address().Root())] || slices.ContainsFunc(it.Objects, sameOrigin)
		}
	}
	for _, name := range c.Folder.Configs {
		if c.Folder.Generated[name] == nil {
			continue
		}
		for _, block := range c.Folder.Scan(name).Blocks {
			if meant[block.Name] && !declared[block.Name] && !writes(c, block.Name) {
				lost = append(lost, block.Name)
			}
		}
	}
	return lost
}

// writes reports whether a file that will be written declares a block.
func writes(c *Change, name string) bool {
	return slices.ContainsFunc(c.Result.Files, func(f nodes.File) bool {
		return c.Folder.Own[f.Name] == nil && slices.Contains(f.Declares, name)
	})
}
