package registry

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
)

// What messages put before the name of a constant or a variable.
const (
	constantLead = "the constant "
	variableLead = "the environment variable "
)

// Settings is what a run takes from outside app.yaml.
type Settings struct {
	// Env looks up an environment variable. Nil means that none is set.
	Env func(name string) string
	// Constants override the registry's own.
	Constants map[string]string
	// Folder has the app's own files. Nil means that there are none.
	Folder Folder
	// Project is nil if the app has no tfexpand.yaml.
	Project *project.Project
	// Environment names one of the project's environments or the app's, or is empty for the base app.
	Environment string
	// Elsewhere are the project's environments in which the app has another platform.
	Elsewhere []string
	// ServiceFromName makes APP_SERVICE default to the app's name.
	ServiceFromName bool
}

// readVariables makes a document of the environment variables that the
// registry reads. An empty one counts as missing.
func (in *Inputs) readVariables(s Settings) (diags hcl.Diagnostics) {
	chosen := in.environment
	in.env, in.setByApp = &yamldoc.Node{Kind: yamldoc.Map}, map[string]string{}
	for _, f := range in.registry.env.Attrs {
		value := &yamldoc.Node{Kind: yamldoc.Scalar}
		// A variable left over in the shell must not move an app to another state, or make its data disposable.
		if s.Env != nil && f.Name != environmentVariable && f.Name != previewVariable {
			value.Text = s.Env(f.Name)
		}
		setFromApp := func(n *yamldoc.Node, name string) {
			if n.Or("") != "" {
				value, in.setByApp[f.Name] = &yamldoc.Node{Kind: yamldoc.Scalar, Text: n.Text, Range: n.Range}, name
			}
		}
		switch path, field := environmentsField+"."+s.Environment, aws.Lookup(f.Name).Field; {
		case f.Name == serviceVariable && value.Text == "" && s.ServiceFromName:
			in.setByApp[f.Name] = nameField
			setFromApp(in.app.Get(nameField), nameField)
		case f.Name == environmentVariable && !chosen.isBase():
			setFromApp(chosen.name, path)
		case f.Name == previewVariable && in.IsPreview():
			setFromApp(&yamldoc.Node{Kind: yamldoc.Scalar, Text: "true", Range: chosen.name.Range}, path)
		case field != "":
			setFromApp(chosen.setting(field), path+"."+field)
		}
		if r, found := strayCharacter(f.Name, value.Text); found && in.setByApp[f.Name] == "" {
			diags = diags.Append(diag.Error(diag.Nowhere, "Invalid environment variable",
				"The value of %s starts or ends with the invisible character %+q, which would become part of the output. If a file sets it, save that with Unix line ends and no byte-order mark.", f.Name, r))
			// The field's own rules would only repeat this.
			value.Text = strings.Trim(value.Text, string(r))
		}
		if value.Text != "" {
			in.env.Pairs = append(in.env.Pairs, yamldoc.Pair{Key: &yamldoc.Node{Text: f.Name}, Value: value})
		}
	}
	in.checker.Check(in.registry.env, in.env, variableLead)
	return diags
}

// strayCharacter finds a carriage return or byte-order mark at either end of a value, as a file from
// Windows leaves them. Other white space may be meant, except in the variables that say where the state is.
func strayCharacter(name, value string) (rune, bool) {
	stray := "\r\ufeff"
	if namesDeployment(name) {
		stray += " \t\n\u00a0"
	}
	for _, r := range stray {
		if strings.Trim(value, string(r)) != value {
			return r, true
		}
	}
	return 0, false
}

// readConstants lays the project's constants over the registry's, and the run's over those.
func (in *Inputs) readConstants(overrides map[string]string) (diags hcl.Diagnostics) {
	r, shared := in.registry, in.project.Constants(in.environment.shared)
	in.constants = r.declared
	if len(overrides)+len(shared) == 0 {
		return nil
	}
	in.constants = &yamldoc.Node{Kind: yamldoc.Map, Pairs: slices.Clone(r.declared.Pairs)}
	names := r.Constants()
	for _, pair := range shared {
		// The project may have other platforms, with other constants.
		if i := slices.Index(names, pair.Key.Text); i >= 0 {
			value := *pair.Value
			value.Plain = value.Plain && isTyped(r.declared.Pairs[i].Value)
			if r.needsShape(i) && value.Kind == yamldoc.Scalar {
				diags = diags.Append(needsYAML(names[i], value.Range))
			} else {
				in.constants.Pairs[i].Value = &value
			}
		}
	}
	for _, name := range lists.Keys(overrides) {
		i, text := slices.Index(names, name), overrides[name]
		switch {
		case i < 0:
			diags = diags.Append(diag.Error(diag.Nowhere, "Unknown constant", "The registry has no constant %q to set.%s", name, diag.SuggestOrList(name, names, "It has")))
		case !r.needsShape(i):
			in.constants.Pairs[i].Value = &yamldoc.Node{Kind: yamldoc.Scalar, Text: text, Plain: isTyped(r.declared.Pairs[i].Value)}
		default:
			if n, failed := yamldoc.Parse("", []byte(text)); failed.HasErrors() || strings.IndexAny(strings.TrimSpace(text), "[{") != 0 {
				diags = diags.Append(needsYAML(name, diag.Nowhere))
			} else {
				in.constants.Pairs[i].Value = n
			}
		}
	}
	in.checker.Check(r.constants, in.constants, constantLead)
	return diags
}

// Constants returns the names of the registry's constants.
func (r *Registry) Constants() []string { return r.declared.Keys() }

// needsShape reports that the constant at an index is a list or a map.
func (r *Registry) needsShape(i int) bool {
	declared := r.declared.Pairs[i]
	f := r.constants.Lookup(declared.Key.Text) // It is nil if nothing reads the constant.
	return declared.Value.Kind == yamldoc.List || declared.Value.Kind == yamldoc.Map || f != nil && f.HasShape() && !f.Scalar
}

func needsYAML(constant string, at hcl.Range) *hcl.Diagnostic {
	return diag.Error(at, "Invalid value", "The constant %s is a list or a map, so set it in YAML, as in [a, b] or {a: 1}.", constant)
}

// isTyped reports a constant whose replacement may be a number or a boolean. One that the registry has as text stays text.
func isTyped(declared *yamldoc.Node) bool {
	return !declared.Is(yamldoc.Scalar) || declared.Untyped().Type() != cty.String
}
