package secrets

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// Summary is that of the error for a secret that would be written.
const Summary = "Secret would be written"

// Reason says why an input is a secret, as a clause that starts with "it".
func (use *Use) Reason() string {
	if use.What == "" {
		return "it has the name of a credential, or holds one"
	}
	return fmt.Sprintf("it reaches %s at %s", use.What, diag.Position(use.Range))
}

// WhySecret says why a value of a root variable must not be written, as a
// clause that starts with "it". It is empty for a value that may be.
func (f *Findings) WhySecret(variable *configs.Variable, v cty.Value) string {
	switch use := f.Variable(variable, v); {
	case use == nil:
		return ""
	case variable.Sensitive || variable.Ephemeral:
		return "it is sensitive or ephemeral"
	case use.Range == variable.Block.Range:
		return (&Use{}).Reason()
	default:
		return use.Reason()
	}
}

// Origins says where the inputs of an app come from. A secret that git already has gains nothing from a refusal.
type Origins struct {
	Inputs *registry.Inputs
	// These tell whether git ignores the registry, and the app's file. Either may be nil.
	RegistryIgnored, AppIgnored func() bool
}

// Refusal returns the error for a binding that would write a secret which git cannot see, or nil.
func (f *Findings) Refusal(b *registry.Binding, r registry.InputValue, from Origins) *hcl.Diagnostic {
	if !f.Writes(b) {
		return nil
	}
	use := f.Binding(b, r.Value)
	if use == nil {
		return nil
	}
	var what string
	switch doc, _ := b.Reads(); {
	case doc == registry.Environment:
		what = "The environment variable " + r.Name
	case from.Inputs.IsOverridden(b):
		what = "The value that --set gives to " + r.Name
	case doc == registry.Constants && from.RegistryIgnored != nil && from.RegistryIgnored():
		what = "Git ignores this registry, and its constant " + r.Name
	case doc != registry.Constants && from.AppIgnored != nil && from.AppIgnored():
		what = fmt.Sprintf("Git ignores %s, and its field %s", r.Range.Filename, r.Name)
	default:
		return nil
	}
	return diag.Error(b.Range, Summary, "%s is a secret, as %s. Its value would be in the generated files, which get committed.\n\n%s", what, use.Reason(), f.remedy(b))
}

func (f *Findings) remedy(b *registry.Binding) string {
	name := "secret"
	if _, path := b.Reads(); len(path) > 0 {
		name = strings.ReplaceAll(addrs.Clean(strings.ToLower(strings.Join(path, "_"))), "-", "_")
	}
	instead, open, whole := "var."+name, "nonsensitive("+b.Text+")", b.Text
	if b.Else != nil {
		whole += " and its fallback"
	}
	if strings.Contains(b.Text, ":") {
		instead, open = "hcl:"+instead, "hcl:nonsensitive(${"+b.Text+"})"
	}
	fix := fmt.Sprintf("Let Terraform read it. Write %s in place of %s, set TF_VAR_%s where Terraform runs, and add this under files in the registry:\n\n"+
		"  - name: variables.tf\n    template: |\n      variable %[3]q {\n        sensitive = true\n      }", instead, whole, name)
	for _, t := range f.registry.Templates {
		for _, block := range t.Blocks {
			if arg := argumentAt(block, b.Range); block.Name == "terraform" && arg != nil {
				fix = fmt.Sprintf(`Delete the argument %s, and give it where Terraform runs: in the backend's own environment variable, or with "terraform init -backend-config=%[1]s=VALUE".`, arg.Name)
			}
		}
	}
	if b.Else != nil {
		open += ", with the fallback inside the braces"
	}
	return fmt.Sprintf("%s\n\nIf the value is no secret, write %s.", fix, open)
}

// argumentAt finds the argument, at any depth, that a place is in.
func argumentAt(item *configs.Item, at hcl.Range) *configs.Item {
	if !item.IsBlock() && item.Range.Start.Line <= at.Start.Line && at.Start.Line <= item.Range.End.Line {
		return item
	}
	for _, inner := range item.Body {
		if found := argumentAt(inner, at); found != nil {
			return found
		}
	}
	return nil
}

// Conceal takes out of diagnostics the secrets of the environment and of --set.
// A check of a type, or a function in a condition, may have quoted one.
func (f *Findings) Conceal(in *registry.Inputs, diags hcl.Diagnostics) {
	// Shorter text is replaced only in quotes, as it may be part of any word.
	const distinctive = 8
	for _, b := range f.registry.Bindings {
		doc, _ := b.Reads()
		if doc != registry.Environment && !in.IsOverridden(b) || f.Binding(b, cty.DynamicVal) == nil {
			continue
		}
		for _, text := range in.Texts(b) {
			for _, d := range diags {
				if d.Summary == Summary {
					continue
				}
				if d.Detail = strings.ReplaceAll(d.Detail, strconv.Quote(text), "(sensitive value)"); len(text) >= distinctive {
					d.Detail = strings.ReplaceAll(d.Detail, text, "(sensitive value)")
				}
			}
		}
	}
}
