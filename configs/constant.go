package configs

import (
	"fmt"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// constant evaluates an argument that Terraform needs before it can evaluate
// anything. It reports false if the argument is absent, null or wrong.
func (d *decoder) constant(arg *Item, want cty.Type) (cty.Value, bool) {
	if arg == nil {
		return cty.NilVal, false
	}
	value, diags := arg.Expr.Value(nil)
	if diags.HasErrors() {
		d.fail(arg.Expr.Range(), "Constant required", fmt.Sprintf("The value of %q is needed while the module is read, so it cannot use references or functions. Write the value itself.", arg.Name))
		return cty.NilVal, false
	}
	value, err := convert.Convert(value, want)
	if err != nil {
		d.fail(arg.Expr.Range(), "Wrong type", fmt.Sprintf("The value of %q must be a %s.", arg.Name, want.FriendlyName()))
		return cty.NilVal, false
	}
	return value, !value.IsNull()
}

func (d *decoder) text(arg *Item) string {
	if value, ok := d.constant(arg, cty.String); ok {
		return value.AsString()
	}
	return ""
}

func (d *decoder) flag(arg *Item, otherwise bool) bool {
	if value, ok := d.constant(arg, cty.Bool); ok {
		return value.True()
	}
	return otherwise
}

// constraint decodes a version constraint.
func (d *decoder) constraint(arg *Item) string {
	text := d.text(arg)
	if text == "" {
		return ""
	}
	if _, err := version.NewConstraint(text); err != nil {
		d.fail(arg.Expr.Range(), "Invalid version constraint", fmt.Sprintf(`%q is not a version constraint. Write one such as ">= 1.2" or "~> 5.0, != 5.3.1".`, text))
		return ""
	}
	return text
}

func (d *decoder) checkName(name string, at hcl.Range) {
	if !hclsyntax.ValidIdentifier(name) {
		d.fail(at, "Invalid name", fmt.Sprintf("%q cannot be a name. Start with a letter or an underscore, and go on with letters, digits, underscores and hyphens.", name))
	}
}
