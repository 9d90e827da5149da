package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-config-inspect/tfconfig"
	"github.com/zclconf/go-cty/cty"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/clouds"
	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

const prefixLocal = "prefix"

// draft is an entry that is about to be written.
type draft struct {
	ID string
	// Origin has the lines that say where the module is.
	Origin []string
	// Field is the path in app.yaml of the list, or of a singleton's settings.
	Field      string
	Collection bool
	// Prefixed says that the registry has the local with which an empty platform starts its cloud names.
	Prefixed bool
	// Module has the variables as Terraform sees them, and Interface the
	// documentation and every provider that is needed.
	Module    *configs.Module
	Interface *tfconfig.Module
}

// defaultID makes an id of a module's folder. That of a published module is
// terraform-PROVIDER-NAME, of which only the name says anything.
func defaultID(modulePath string) string {
	words := strings.Split(path.Base(modulePath), "-")
	if words[0] == "terraform" {
		words = words[min(2, len(words)-1):]
	}
	return strings.Join(words, "_")
}

// lines returns the entry as a member of a list, not indented.
func (d draft) lines() []string {
	lines := slices.Concat([]string{"- id: " + scalar(d.ID)}, d.Origin, []string{"  output_file: " + scalar(d.ID+".tf")})
	if d.Collection {
		lines = append(lines, "  cardinality: collection", "  yaml_list: "+scalar(d.Field))
	} else {
		// The apps that exist must not gain resources unasked.
		lines = append(lines, "  condition: "+scalar("yaml:"+d.Field+".enabled|default:false"))
	}
	if main := clouds.MainResources(d.Module); main != nil {
		key := "  holds_data"
		if clouds.Stores(d.Module) == nil {
			key = "  # holds_data" // It is only a guess.
		}
		lines = append(lines, key+": ["+strings.Join(main, ", ")+"]  # destroy these only with consent")
	}
	lines = append(lines, d.providers()...)
	lines = append(lines, d.vars()...)
	if len(d.Interface.Outputs) > 0 {
		lines = append(lines, "  # Outputs, for exports and for ref:"+d.ID+".NAME:")
		for _, name := range lists.Keys(d.Interface.Outputs) {
			lines = append(lines, "  #   "+name+summary(": ", d.Interface.Outputs[name].Description))
		}
	}
	return lines
}

// summary is the lead and the first sentence of a description, or nothing.
func summary(lead, description string) string {
	if sentence := diag.FirstSentence(description); sentence != "" {
		return lead + sentence
	}
	return ""
}

// providers passes the default configuration for each alias that the module asks for.
func (d draft) providers() []string {
	needed := func(r *configs.Requirement) bool { return len(r.Aliases) > 0 }
	if !slices.ContainsFunc(d.Module.Requirements, needed) {
		return nil
	}
	lines := []string{"  providers:"}
	for _, name := range lists.Keys(d.Interface.RequiredProviders) {
		lines = append(lines, fmt.Sprintf("    %s: %[1]s", name))
	}
	for _, r := range d.Module.Requirements {
		for _, alias := range r.Aliases {
			lines = append(lines, fmt.Sprintf("    %s.%s: %[1]s  # choose the configuration", r.Name, alias))
		}
	}
	return lines
}

func (d draft) vars() []string {
	var bound, optional []string
	for _, v := range d.Module.Variables {
		if d.binds(v) {
			bound = append(bound, "    "+scalar(v.Name)+": "+scalar(d.binding(v)))
		} else {
			optional = append(optional, "    # "+scalar(v.Name)+": "+scalar(d.binding(v)+"|omit")+summary("  # ", d.Interface.Variables[v.Name].Description))
		}
	}
	if len(optional) > 0 {
		bound = append(bound, "    # These keep the module's defaults. Uncomment one to let apps set it.")
	}
	if len(bound) == 0 {
		return nil
	}
	return slices.Concat([]string{"  vars:"}, bound, optional)
}

// binds includes an item's name, since instances would otherwise be alike.
func (d draft) binds(v *configs.Variable) bool {
	return v.Required || d.Collection && v.Name == "name" && v.Constraint == cty.String
}

func (d draft) binding(v *configs.Variable) string {
	switch {
	case d.Collection && d.Prefixed && v.Name == "name" && d.binds(v):
		return "expr:${local:" + prefixLocal + "}-${item:name}"
	case d.Collection:
		return "item:" + v.Name
	}
	return "yaml:" + d.Field + "." + v.Name
}

// usage returns what an app.yaml needs in order to use the entry.
func (d draft) usage() string {
	first := "enabled: true"
	if d.Collection {
		first = "name: example"
	}
	fields := []string{first}
	for _, v := range d.Module.Variables {
		if v.Required && !strings.HasPrefix(first, v.Name+":") {
			fields = append(fields, scalar(v.Name)+": "+sample(v.Constraint))
		}
	}
	var b strings.Builder
	indent := ""
	for step := range strings.SplitSeq(d.Field, ".") {
		b.WriteString(indent + scalar(step) + ":\n")
		indent += "  "
	}
	if d.Collection {
		b.WriteString(indent + "- " + strings.Join(fields, "\n  "+indent))
	} else {
		b.WriteString(indent + strings.Join(fields, "\n"+indent))
	}
	return b.String() + "\n"
}

// sample is a value of the type, in YAML.
func sample(t cty.Type) string {
	switch {
	case t == cty.Number:
		return "1"
	case t == cty.Bool:
		return "true"
	case t.IsListType(), t.IsSetType():
		return "[" + sample(t.ElementType()) + "]"
	case t.IsMapType():
		return "{key: " + sample(t.ElementType()) + "}"
	case t.IsTupleType():
		return "[" + strings.Join(lists.Map(t.TupleElementTypes(), sample), ", ") + "]"
	case t.IsObjectType():
		var parts []string
		for _, name := range lists.Keys(t.AttributeTypes()) {
			if !t.AttributeOptional(name) {
				parts = append(parts, scalar(name)+": "+sample(t.AttributeType(name)))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "example"
}

// scalar writes a string in YAML, quoted where it must be.
func scalar(s string) string {
	text, _ := yaml.Marshal(s) // A string always has a YAML form.
	return strings.TrimSuffix(string(text), "\n")
}
