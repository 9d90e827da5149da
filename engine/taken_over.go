package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// warnTakenOver reports a taken-over file that is out of date. The digests are
// of what was last written to it, if anything, and of what would be now.
func (c *comparison) warnTakenOver(name, recorded, digest string) {
	file := c.theirs[name]
	var missing, users []string
	var data bool
	if file.Data != nil {
		missing, data = c.missingFrom(name)
		users = c.filesNaming(missing)
	}
	why, how := "has no marker", "it is not what would be generated"
	if file.Special {
		why = "is not a plain file"
	}
	switch {
	case recorded == digest && !data && len(users) == 0:
		return // What differs is the user's own doing, and harms nothing.
	case recorded != digest && recorded != "":
		how = "what would be generated has changed since it was taken over"
	}
	var lacking string
	if len(missing) > 0 {
		lacking = " It lacks " + enumerate(missing) + "."
	}
	if len(users) > 0 {
		lacking += " Until that is added, Terraform will reject the folder for the references in " + enumerate(users) + "."
	}
	c.warn("Taken-over file is out of date", "%s %s, so tfexpand leaves it alone, but %s.%s Bring it up to date by hand, or delete it to have it generated again.",
		c.at.file(name), why, how, lacking)
}

// declaredByUser returns the names of the blocks in the user's files.
func (c *comparison) declaredByUser() map[string]bool {
	declared := map[string]bool{}
	for name := range c.theirs {
		if scanned := c.scanned[name]; scanned != nil {
			for _, block := range scanned.Blocks {
				declared[block.Name] = true
			}
		}
	}
	return declared
}

// missingFrom returns the blocks meant for a taken-over file that the user has
// nowhere, and whether any is of an entry that holds data.
func (c *comparison) missingFrom(name string) (missing []string, data bool) {
	declared := c.declaredByUser()
	for _, o := range c.result.Objects {
		if o.File != name {
			continue
		}
		if block := o.Address.Outermost(); !declared[block] {
			declared[block], missing = true, append(missing, block)
			data = data || o.Instance != nil && o.Instance.HoldsData
		}
	}
	return missing, data
}

// filesNaming returns the files to be written that refer to any of the blocks.
func (c *comparison) filesNaming(blocks []string) (names []string) {
	if len(blocks) == 0 {
		return nil
	}
	quoted := make([]string, len(blocks))
	for i, block := range blocks {
		quoted[i] = regexp.QuoteMeta(block)
	}
	reference := regexp.MustCompile(`[^\w.-](` + strings.Join(quoted, "|") + `)[^\w-]`)
	for _, file := range c.result.Files {
		if c.theirs[file.Name] == nil && reference.Match(file.Data) {
			names = append(names, file.Name)
		}
	}
	return names
}

// guardHandovers refuses to take a block out of a generated file when the file
// that it is now meant for is the user's. It would then be in neither.
func (c *comparison) guardHandovers(past *history.Outcome) {
	for _, file := range c.result.Files {
		if c.theirs[file.Name] == nil {
			continue
		}
		if lost := c.lostOnTheWay(file, past.Previous); len(lost) > 0 {
			c.fail("Blocks would be lost", "The registry now puts %s in %s, which has no marker and is left alone. "+
				"They would leave the generated files and arrive nowhere, so Terraform could destroy resources or lose the state. "+
				"Move those blocks into it by hand, or give the file another name.", enumerate(lost), c.at.file(file.Name))
		}
	}
}

// lostOnTheWay returns the blocks meant for a taken-over file that only a
// generated file has now, by the names that they have there.
func (c *comparison) lostOnTheWay(file nodes.File, previous map[*nodes.Object]manifest.Addr) (lost []string) {
	meant, declared := declarations(file.Name, file.Data), c.declaredByUser()
	for o, address := range previous {
		if o.File == file.Name && !declared[o.Address.Outermost()] {
			meant[string(address.Root())] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.ours)) {
		if c.ours[name].Digest == c.next.Files[name] {
			continue
		}
		for _, block := range c.scan(name).Blocks {
			if meant[block.Name] && !declared[block.Name] {
				lost = append(lost, block.Name)
			}
		}
	}
	return lost
}
