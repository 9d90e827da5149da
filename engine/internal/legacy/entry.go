package legacy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// entry keeps what the script acted on. The rest would now be an error or,
// worse, have a meaning.
func (c *converter) entry(index int, old *yaml.Node) *yaml.Node {
	id := get(old, "id")
	if id == "" {
		c.fail(fmt.Sprintf("member %d of REGISTRY is not a dict with an id", index+1))
	}
	where := fmt.Sprintf("the entry %q", id)
	collection := get(old, "cardinality") == "collection"

	entry := mapping()
	set(entry, "id", text(id))
	for key, value := range pairs(old) {
		switch key {
		case "id":
		case "description", "module_path", "output_file", "cardinality", "rename", "output_map":
			set(entry, key, value)
		case "yaml_list", "instance_key", "engine_filter":
			if collection {
				set(entry, key, value)
			}
		case "condition":
			set(entry, key, c.condition(where, value))
		case "vars":
			set(entry, key, c.vars(where, value))
		case "exports":
			set(entry, key, c.exports(where, old, value))
		case "constructs":
			set(entry, key, c.constructs(where, value, collection))
		case "extra_data_sources":
			set(entry, key, value)
		default:
			c.unused(where, fmt.Sprintf("the script never read the key %q", key))
		}
	}
	set(entry, "unroll", bare("false"))
	set(entry, "lenient", bare("true"))
	return entry
}

func (c *converter) vars(where string, old *yaml.Node) *yaml.Node {
	vars := mapping()
	for name, value := range pairs(old) {
		if value.Tag == stringTag {
			value = text(c.binding(fmt.Sprintf("the variable %q of %s", name, where), value.Value))
		}
		vars.Content = append(vars.Content, text(name), value)
	}
	return vars
}

// condition minds that the script tested it once, with no item and no outputs at hand.
func (c *converter) condition(where string, old *yaml.Node) *yaml.Node {
	where = "the condition of " + where
	switch prefix, rest, _ := strings.Cut(old.Value, ":"); {
	case !truthy(old):
		return nil
	case prefix == "ref" || prefix == "collect":
		c.unused(where, "the script took every "+prefix+": binding as true")
		return nil
	case prefix == "item":
		c.unused(where, "the script had no item to look at, and took the default or else false")
		if _, fallback, ok := c.cutDefault(where, rest); ok {
			return text("const:" + fallback)
		}
		return text("const:false")
	default:
		return text(c.binding(where, old.Value))
	}
}

func (c *converter) exports(where string, entry, old *yaml.Node) *yaml.Node {
	exports := mapping()
	for key, value := range pairs(old) {
		target := get(value, "target")
		switch {
		case !truthy(value):
		case get(entry, "cardinality") != "collection":
			c.unused(where, fmt.Sprintf("the script did not export %s, as this is no collection", key))
		case key == "access_policy_json":
			set(exports, key, bare("true"))
		case key != "env_var":
			c.unused(where, fmt.Sprintf("the script never read the export %q", key))
		case target != "environment" && target != "secrets" || get(entry, "instance_key") == "":
			c.unused(where, "the script did not export env_var, which needs an instance_key, and environment or secrets as its target")
			c.ignored = append(c.ignored, get(entry, "yaml_list")+"[]."+cmp.Or(get(value, "yaml_field"), "env"))
		default:
			set(exports, key, c.only(where, value, "output", "yaml_field", "target"))
		}
	}
	return exports
}

func (c *converter) constructs(where string, old *yaml.Node, collection bool) *yaml.Node {
	constructs := mapping()
	for key, value := range pairs(old) {
		switch {
		case key == "count_resolve":
			set(constructs, key, c.only(where, value, "variable", "condition", "resources"))
		case key == "for_each_expand" && !collection:
			set(constructs, key, c.only(where, value, "resource", "variable"))
		case key == "dynamic_resolve":
			// A dynamic block is in no address, and needs no hint to be evaluated.
		default:
			c.unused(where, fmt.Sprintf("the script did not act on the construct %q", key))
		}
	}
	return constructs
}

func (c *converter) only(where string, old *yaml.Node, keys ...string) *yaml.Node {
	kept := mapping()
	for key, value := range pairs(old) {
		if slices.Contains(keys, key) {
			set(kept, key, value)
		} else {
			c.unused(where, fmt.Sprintf("the script never read the key %q", key))
		}
	}
	return kept
}
