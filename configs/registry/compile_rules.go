package registry

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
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
