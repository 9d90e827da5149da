package registry

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry/internal/schema"
	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// resourceRules reads the keys that name resources of an entry's module.
func (c *compiler) resourceRules(d *draft) {
	d.Resources = map[addrs.Resource]ResourceRule{}
	constructs := d.node.Get("constructs")
	for _, n := range constructs.Get("count_resolve").Get("resources").Scalars() {
		if r := c.hinted(d, n); r != nil {
			d.Resources[r.Addr] = ResourceRule{Unroll: true}
		}
	}
	if r := c.hinted(d, constructs.Get("for_each_expand").Get("resource")); r != nil {
		d.Resources[r.Addr] = ResourceRule{Unroll: true, Pattern: "policy_{snake_key}"}
	}
	for _, pair := range d.node.Get("resources").Members() {
		r := c.resource(d, pair.Key)
		if r == nil {
			continue
		}
		rule, hinted := d.Resources[r.Addr]
		d.Resources[r.Addr] = ResourceRule{
			Unroll:  pair.Value.Get("unroll").Flag(hinted || d.Unroll),
			Pattern: pair.Value.Get("name").Or(rule.Pattern),
		}
		c.checkPattern(pair.Value.Get("name"))
	}
	if r := c.resource(d, d.node.Get("import")); r != nil && d.Collection {
		if d.Import = r.Addr; r.Addr.Mode != addrs.Managed {
			c.fail(d.node.Get("import").Range, "Invalid import", "Only a managed resource can be imported, and %s is not one.", r.Addr)
		}
		f := d.taker.Item.Attr(schema.Import)
		f.Expect(cty.String, nil)
		f.Document("The id of an existing "+r.Addr.Type+" to adopt.", cty.NilVal)
	}
}

// resource returns the resource of the entry's module that a scalar names, or nil.
func (c *compiler) resource(d *draft, n *yamldoc.Node) *configs.Resource {
	m := d.Call.Module
	if m == nil || !n.Is(yamldoc.Scalar) {
		return nil
	}
	if r := findResource(m, n.Text); r != nil {
		return r
	}
	names := namesOf(m.Resources, func(r *configs.Resource) string { return r.Addr.String() })
	c.fail(n.Range, "Unknown resource", "The module %s has no resource %q.%s", m.Dir, n.Text, schema.Hint(n.Text, names, "It has"))
	return nil
}

// hinted is resource for the old script's constructs, which name a data source
// without "data.", and which had no effect if they named nothing.
func (c *compiler) hinted(d *draft, n *yamldoc.Node) *configs.Resource {
	if m := d.Call.Module; m != nil && findResource(m, n.Or("")) == nil {
		if r := findResource(m, "data."+n.Or("")); r != nil {
			return r
		}
	}
	before := len(c.diags)
	r := c.resource(d, n)
	if d.lenient && len(c.diags) > before {
		c.diags[before].Severity = hcl.DiagWarning
	}
	return r
}

func findResource(m *configs.Module, addr string) *configs.Resource {
	for _, r := range m.Resources {
		if r.Addr.String() == addr {
			return r
		}
	}
	return nil
}

func (c *compiler) checkPattern(n *yamldoc.Node) {
	if !n.Is(yamldoc.Scalar) {
		return
	}
	sample := n.Text
	for _, placeholder := range [...]string{"{prefix}", "{label}", "{key}", "{snake_key}"} {
		sample = strings.ReplaceAll(sample, placeholder, "x")
	}
	if !schema.ValidName(sample) {
		c.fail(n.Range, "Invalid name pattern",
			"A pattern starts with a letter, and has letters, digits, underscores, hyphens, {prefix}, {label}, {key} and {snake_key}.")
	}
}
