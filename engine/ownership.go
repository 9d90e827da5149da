package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
)

// sortOutFiles tells tfexpand's configuration files from the user's. The marker
// is needed but is not enough, since a copy of a generated file has it too.
func (c *comparison) sortOutFiles() {
	var doubtful []string
	for _, name := range c.disk.Configs {
		switch file := c.read(name); {
		case file == nil:
		case file.Special || !hasMarker(file.Data):
			c.theirs[name] = file
		case c.last.Files[name] != "" || c.generates(name) || c.adopting && c.couldGenerate(name):
			c.ours[name] = file
		default:
			doubtful = append(doubtful, name)
		}
	}
	// Without a manifest, a marked file is stale unless it repeats another one.
	declared := map[string]bool{}
	if c.adopting && len(doubtful) > 0 {
		for _, name := range c.disk.Configs {
			if c.ours[name] != nil {
				for _, block := range c.scan(name).Blocks {
					declared[block.Name] = true
				}
			}
		}
	}
	for _, name := range doubtful {
		c.ours[name] = c.read(name)
		if !c.adopting || slices.ContainsFunc(c.scan(name).Blocks, func(b tfscan.Block) bool { return declared[b.Name] }) {
			c.theirs[name] = c.ours[name]
			delete(c.ours, name)
			c.warn("File has the marker but is not generated",
				"tfexpand did not write %s, and leaves it alone. If it is yours, delete its first line; if not, delete the file.", c.at.file(name))
		}
	}
}

func (c *comparison) generates(name string) bool {
	for _, file := range c.result.Files {
		if file.Name == name {
			return true
		}
	}
	return false
}

// couldGenerate reports whether the platform has a use for a file name, with this app or another.
func (c *comparison) couldGenerate(name string) bool {
	names := []string{movesFile}
	for _, entry := range c.platform.registry.Entries {
		names = append(names, entry.File)
	}
	for _, template := range c.platform.registry.Templates {
		names = append(names, template.File)
	}
	return slices.Contains(names, strings.TrimSuffix(name, ".json"))
}

// isAsWritten reports whether a file has the digest, or had it before a checkout changed its line ends.
func isAsWritten(file *folder.File, digest string) bool {
	return digest != "" && (file.Digest == digest || folder.Digest(plainText(file.Data)) == digest)
}

func isOverride(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// scan returns what a configuration file in the folder declares.
func (c *comparison) scan(name string) *tfscan.File {
	if scanned := c.scanned[name]; scanned != nil {
		return scanned
	}
	file := c.read(name)
	scanned, diags := tfscan.Scan(name, plainText(file.Data))
	c.scanned[name] = scanned
	if !diags.HasErrors() || file.Data == nil {
		return scanned
	}
	where := c.at.file(name)
	if at := diags[0].Subject; at != nil {
		where += fmt.Sprintf(" line %d", at.Start.Line)
	}
	switch {
	case c.theirs[name] != nil:
		c.warn("File is not valid", "%s has a syntax error (%s), so what follows it was not checked against the generated files.", where, diags[0].Summary)
	case c.adopting:
		c.fail("File is not valid", "%s has a syntax error (%s). With no manifest yet, this file is the only record of its resources. "+
			"Correct it, or restore the version that was last applied.", where, diags[0].Summary)
	}
	return scanned
}
