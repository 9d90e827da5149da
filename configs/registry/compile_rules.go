package registry

import (
	"maps"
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

// compileRules reads the assert and unique keys of the registry or of an entry.
func compileRules(in scope, parent *yamldoc.Node) (asserts []*Assert, uniques []*Unique) {
	for _, n := range parent.Get("assert").Maps() {
		asserts = append(asserts, &Assert{Condition: *compileCheck(in, n), Warning: n.Get("severity").Or("") == "warning"})
	}
	for _, pair := range parent.Get("unique").Members() {
		if in.spec.checker.ErrorIn(pair.Value) == nil {
			uniques = append(uniques, &Unique{Label: pair.Key.Text, Expr: in.value(pair.Value, anything)})
		}
	}
	return asserts, uniques
}

// compileNameFields reads the name_fields key of the registry or of an entry.
func compileNameFields(in scope, parent *yamldoc.Node) (fields []NameField) {
	for _, pair := range parent.Get("name_fields").Members() {
		if pair.Value.Is(yamldoc.Scalar) {
			fields = append(fields, NameField{pair.Key.Text, in.maybe().value(pair.Value, target{ty: cty.String})})
		}
	}
	return fields
}

func compileBeforeDestroy(in scope) *configs.Condition {
	n := in.entry.node.Get("before_destroy")
	if !n.Is(yamldoc.Map) {
		return nil
	}
	if in.entry.module != nil && in.entry.node.Get("holds_data").Absent() {
		in.Fail(n.Range, "Entry holds no data", "before_destroy is checked only when someone confirms that data may be destroyed. Add holds_data to this entry.")
	}
	return compileCheck(in, n)
}

// compileCheck reads a map with a condition and a message.
func compileCheck(in scope, n *yamldoc.Node) *configs.Condition {
	check := &configs.Condition{Test: compileCondition(in, n.Get("condition")), Range: n.Range}
	if message := n.Get("message"); message.Is(yamldoc.Scalar) {
		check.Message = in.maybe().value(message, target{ty: cty.String})
	}
	return check
}

// compileCondition compiles a binding that is read as true or false. It is nil if there is none.
func compileCondition(in scope, n *yamldoc.Node) expression {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	_, isFlag := yamldoc.ParseBool(n.Text)
	if !in.grammar.IsBinding(n.Text) && in.grammar.CheckText(n.Located()) == nil && !isFlag && n.Text != "0" && n.Text != "1" {
		in.Warn(n.Range, "Condition is not a binding", `Without a prefix this is text, which is the same for every app. Start it with "yaml:" or "hcl:".`)
	}
	return in.maybe().value(n, target{ty: cty.DynamicPseudoType, truth: true})
}

func compileResourceRules(d *diag.List, e *entrySpec, unroll bool) map[addrs.Resource]ResourceRule {
	rules := map[addrs.Resource]ResourceRule{}
	maps.Copy(rules, e.legacy.resources)
	for _, pair := range e.node.Get("resources").Members() {
		r := findResource(e.module, pair.Key.Text)
		if r == nil {
			d.Add(unknownResource(e.module, pair.Key))
			continue
		}
		pattern := pair.Value.Get("name")
		rules[r.Addr] = ResourceRule{Unroll: pair.Value.Get("unroll").Flag(unroll || rules[r.Addr].Unroll), Pattern: pattern.Or(rules[r.Addr].Pattern)}
		if sample := strings.NewReplacer("{prefix}", "x", "{label}", "x", "{key}", "x", "{snake_key}", "x").Replace(pattern.Or("x")); !schema.ValidName(sample) {
			d.Fail(pattern.Range, "Invalid name pattern",
				"A pattern starts with a letter, and has letters, digits, underscores, hyphens, {prefix}, {label}, {key} and {snake_key}.")
		}
	}
	return rules
}

// compileImport returns the resource that an item's import field adopts, and gives the items that field.
func compileImport(in scope) addrs.Resource {
	m, n := in.entry.module, in.entry.node.Get("import")
	if !n.Is(yamldoc.Scalar) || !in.item {
		return addrs.Resource{}
	}
	r := findResource(m, n.Text)
	if r == nil {
		in.Add(unknownResource(m, n))
		return addrs.Resource{}
	}
	if r.Addr.Mode != addrs.Managed {
		in.Fail(n.Range, "Invalid import", "Only a managed resource can be imported, and %s is not one.", r.Addr)
	}
	to := target{ty: cty.String, description: "The id of an existing " + r.Addr.Type + " to adopt."}
	in.uses = append(in.uses, use{from: AppItem, path: []string{schema.Import}, at: n.Range, to: to, entry: in.entry, optional: true})
	return r.Addr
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

func findResource(m *configs.Module, addr string) *configs.Resource {
	return lists.Find(m.Resources, func(r *configs.Resource) bool { return r.Addr.String() == addr })
}

func unknownResource(m *configs.Module, n *yamldoc.Node) *hcl.Diagnostic {
	names := lists.Map(m.Resources, func(r *configs.Resource) string { return r.Addr.String() })
	return diag.Error(n.Range, "Unknown resource", "The module %s has no resource %q.%s", m.Title(), n.Text, diag.SuggestOrList(n.Text, names, "It has"))
}
