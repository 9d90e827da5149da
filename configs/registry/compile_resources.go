package registry

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

func compileResourceRules(d *diag.List, e *entrySpec, unroll bool) map[string]ResourceRule {
	rules := map[string]ResourceRule{}
	maps.Copy(rules, e.legacy.resources)
	for _, pair := range e.node.Get("resources").Members() {
		r, found := findResource(e.module, pair.Key.Text)
		if !found {
			d.Add(unknownResource(e.module, pair.Key))
			continue
		}
		address, pattern := r.WithoutKeys().String(), pair.Value.Get("name")
		if address != r.String() {
			d.Fail(pair.Key.Range, "Invalid address", "These settings are for all the instances of a block. Leave out the keys: %s.", address)
		}
		rules[address] = ResourceRule{Unroll: pair.Value.Get("unroll").Flag(unroll || rules[address].Unroll), Pattern: pattern.Or(rules[address].Pattern)}
		if sample := strings.NewReplacer("{prefix}", "x", "{label}", "x", "{key}", "x", "{snake_key}", "x").Replace(pattern.Or("x")); !schema.ValidName(sample) {
			d.Fail(pattern.Range, "Invalid name pattern",
				"A pattern starts with a letter, and has letters, digits, underscores, hyphens, {prefix}, {label}, {key} and {snake_key}.")
		}
	}
	return rules
}

func compileIgnored(in scope) (ignored []IgnoredChange) {
	for _, resource := range in.entry.node.Get("resources").Members() {
		r, found := findResource(in.entry.module, resource.Key.Text)
		for _, pair := range resource.Value.Get("ignore_changes").Members() {
			switch {
			case found && r.Resource.Mode != addrs.Managed:
				in.Fail(pair.Key.Range, "Nothing to ignore", "Only a managed resource has changes, and %s is not one.", r)
			case !addrs.IsIdentifier(pair.Key.Text):
				in.Fail(pair.Key.Range, "Invalid argument name", "Name one of the resource's own arguments or blocks, such as desired_count.")
			case !pair.Value.Absent():
				ignored = append(ignored, IgnoredChange{r, pair.Key.Text, compileCondition(in, pair.Value)})
			}
		}
	}
	return ignored
}

// compileImport returns the resource that an item's import field adopts, and gives the items that field.
func compileImport(in scope) addrs.Path {
	m, n := in.entry.module, in.entry.node.Get("import")
	if !n.Is(yamldoc.Scalar) || !in.item {
		return addrs.Path{}
	}
	r, found := findResource(m, n.Text)
	if !found {
		in.Add(unknownResource(m, n))
		return addrs.Path{}
	}
	if r.Resource.Mode != addrs.Managed {
		in.Fail(n.Range, "Invalid import", "Only a managed resource can be imported, and %s is not one.", r)
	}
	to := target{ty: cty.String, description: "The id of an existing " + r.Resource.Type + " to adopt."}
	in.uses = append(in.uses, use{from: AppItem, path: []string{schema.Import}, at: n.Range, to: to, entry: in.entry, optional: true})
	return r
}

func compileData(d *diag.List, e *entrySpec, imported addrs.Resource) (data Data) {
	n, all := e.node.Get("holds_data"), e.module.ManagedResources()
	if n.Flag(false) {
		data = Data{Everything: imported.Type == "", Type: imported.Type}
		data.Resources = lists.Filter(all, data.Has)
	}
	if !n.Is(yamldoc.List) {
		return data
	}
	for _, address := range n.Scalars() {
		p, valid := addrs.Parse(address.Text)
		found := lists.Filter(all, func(r addrs.Path) bool { return valid && p.Holds(r) })
		switch {
		case len(found) == 0:
			d.Fail(address.Range, "Unknown resource", "The module %s has no managed resource %q.%s", e.module.Title(), address.Text,
				diag.SuggestOrList(address.Text, lists.Map(all, addrs.Path.String), "It has"))
		case strings.Contains(address.Text, "["):
			d.Fail(address.Range, "Invalid address", "Terraform guards all the instances of a block or none. Leave out the keys: %s.", p.WithoutKeys())
		}
		data.Resources = append(data.Resources, found...)
	}
	return data
}

// findResource reads the address of a resource in a module, at any depth. It may have keys.
func findResource(m *configs.Module, address string) (addrs.Path, bool) {
	p, valid := addrs.Parse(address)
	return p, valid && !p.IsCall() && slices.ContainsFunc(allResources(m), p.Holds)
}

func allResources(m *configs.Module) []addrs.Path {
	return m.ResourcesWhere(func(*configs.Resource) bool { return true })
}

func unknownResource(m *configs.Module, n *yamldoc.Node) *hcl.Diagnostic {
	names := lists.Map(allResources(m), addrs.Path.String)
	return diag.Error(n.Range, "Unknown resource", "The module %s has no resource %q.%s", m.Title(), n.Text, diag.SuggestOrList(n.Text, names, "It has"))
}
