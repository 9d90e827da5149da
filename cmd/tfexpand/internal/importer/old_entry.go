package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/addrs"
)

// oldEntry is a member of REGISTRY, with what the other members need to know of it.
type oldEntry struct {
	*yaml.Node
	// id is as it was written, and newID is valid and unique.
	id, newID  string
	collection bool
	// skipped says that the script never generated anything for it.
	skipped bool
}

func (e *oldEntry) String() string { return fmt.Sprintf("the entry %q", e.id) }

// readEntries reads the entries. The script took any text as an id, and of two
// entries with one id it let ref: mean the last.
func (c *converter) readEntries(members []*yaml.Node) []*oldEntry {
	entries := make([]*oldEntry, len(members))
	for i, n := range members {
		e := &oldEntry{Node: n, id: get(n, "id"), collection: get(n, "cardinality") == "collection"}
		entries[i] = e
		if e.id == "" {
			c.fail(fmt.Sprintf("member %d of REGISTRY is not a dict with an id", i+1))
		} else if cause := e.whySkipped(); cause != "" {
			e.skipped = true
			c.unused(e.String(), "the script generated nothing, as "+cause)
		}
	}
	taken := map[string]bool{}
	for _, e := range slices.Backward(entries) {
		valid := addrs.Clean(e.id)
		if strings.IndexAny(valid, "-0123456789") == 0 {
			valid = "entry_" + valid
		}
		e.newID = valid
		for n := 2; taken[e.newID]; n++ {
			e.newID = valid + "_" + strconv.Itoa(n)
		}
		taken[e.newID] = true
	}
	return entries
}

func (e *oldEntry) whySkipped() string {
	engine := member(e.Node, "engine_filter")
	switch {
	case !e.collection && get(e.Node, "cardinality") != "singleton":
		return "its cardinality is neither singleton nor collection"
	case !e.collection:
		return ""
	case get(e.Node, "yaml_list") == "":
		return "it has no yaml_list"
	case engine != nil && (engine.Tag != stringTag || engine.Value == "" || engine.Value == "postgresql" || engine.Value != strings.ToLower(engine.Value)):
		return "no engine matched its engine_filter, which had to be one name in lower case, and postgres for postgresql"
	default:
		return ""
	}
}

func (e *oldEntry) prefix() string { return cmp.Or(get(e.Node, "rename"), e.id) }

// hasConstruct reports whether the script could cut text out of the entry's module.
func (e *oldEntry) hasConstruct() bool {
	constructs := member(e.Node, "constructs")
	return member(constructs, "count_resolve") != nil || member(constructs, "dynamic_resolve") != nil
}

func (c *converter) generating() []*oldEntry {
	return slices.DeleteFunc(slices.Clone(c.entries), func(e *oldEntry) bool { return e.skipped })
}

// named returns the entry that a ref: means, or nil.
func (c *converter) named(id string) *oldEntry {
	for _, e := range slices.Backward(c.entries) {
		if e.id == id {
			return e
		}
	}
	return nil
}
