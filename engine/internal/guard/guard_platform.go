package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// platformSwitch refuses what a missing checkout or a wrong path would bring about.
func platformSwitch(c *Change) []Finding {
	why := otherPlatform(c)
	if why == "" || c.Options.SwitchPlatform {
		return nil
	}
	return []Finding{failure(diag.Nowhere, "Another platform",
		"%s Its resources could be destroyed or replaced. Check the platform in tfexpand.yaml, --platform-root or PLATFORM_ROOT, and that the platform is checked out. "+
			"If the switch is meant, give --switch-platform.", why).liftedBy(Platform, "")}
}

func otherPlatform(c *Change) string {
	embedded, folder := c.Next.Platform == manifest.Embedded, c.Folder
	switch {
	case c.Last.Platform == "":
		// The embedded platform writes some files for every app.
		lacks := func(e *registry.Entry) bool {
			return !e.Collection && e.Condition == nil && !slices.Contains(folder.Configs, e.File) &&
				slices.ContainsFunc(c.Result.Files, func(f nodes.File) bool { return f.Name == e.File })
		}
		if embedded && len(folder.Unrecorded.Blocks) > 0 && slices.ContainsFunc(c.Entries, lacks) {
			return fmt.Sprintf("The generated files in %s are not the embedded platform's, which this run would use.", folder.Name)
		}
		return ""
	case c.Last.Platform == manifest.Embedded && !embedded:
		return fmt.Sprintf("%s was generated with the embedded platform, and this run has a registry.", folder.Name)
	case c.Last.Platform != manifest.Embedded && embedded:
		return fmt.Sprintf("%s was generated from a registry, and this run would use the embedded platform.", folder.Name)
	}
	// A registry has no name, and its path differs between machines. Its entries tell it from another.
	known := map[string]bool{}
	for _, it := range c.items {
		was := it.Before
		if was != nil && was.Entry != "" && !known[was.Entry] && (it.Existed || len(it.Dropped) > 0) {
			known[was.Entry] = slices.ContainsFunc(c.Entries, func(e *registry.Entry) bool {
				return e.Call.Name == was.Entry || slices.Contains(e.Past.IDs, was.Entry) || e.Rename == was.Prefix || e.Collection && strings.HasPrefix(was.Prefix, e.Rename+"_")
			})
		}
	}
	unknown := slices.DeleteFunc(lists.Keys(known), func(id string) bool { return known[id] })
	if 2*len(unknown) > len(known) {
		return fmt.Sprintf("%s was generated from entries that this registry lacks: %s.", folder.Name, diag.FirstFew(unknown))
	}
	return ""
}
