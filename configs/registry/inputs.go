package registry

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry/internal/aws"
)

// Inputs is one app in one environment, checked against the registry's schema.
// It is safe for concurrent use.
type Inputs struct {
	registry            *Registry
	checker             schema.Checker
	app, constants, env *yamldoc.Node
	// setByApp has the path in app.yaml for each environment variable that the app sets.
	setByApp map[string]string
	taken    map[*schema.Collection][]schema.Item
	items    map[*Entry][]*Item
}

// Item is one member of a list that a collection entry takes.
type Item struct {
	Key         string
	RenamedFrom []string
	// ImportID is the existing resource to adopt, if any.
	ImportID string
	Range    hcl.Range

	node       *yamldoc.Node
	collection *schema.Collection
	// name is its path in app.yaml.
	name string
}

// Inputs checks an app against the schema. After errors in single fields it
// still returns Inputs, so that a walk can find the others in the same run.
// It is nil for an unknown environment, and after too many errors.
func (r *Registry) Inputs(a *App, s Settings) (*Inputs, hcl.Diagnostics) {
	chosen, d := a.environment(s.Environment)
	if d != nil {
		return nil, hcl.Diagnostics{d}
	}
	in := &Inputs{registry: r, checker: schema.Checker{KeyNoun: "field"}, items: map[*Entry][]*Item{}}
	in.checkApp(a, chosen)
	diags := slices.Concat(in.readVariables(s, chosen), in.readConstants(s.Constants), r.checkNames(a, chosen))
	for _, e := range r.Entries {
		in.takeItems(e)
	}
	diags = inOrder(a.base.Range.Filename, slices.Concat(in.checker.Diags, diags))
	if in.Conceal(diags); in.checker.Stopped() {
		// Lines that were not checked may hold secrets too.
		r.Conceal(diags)
		return nil, diags
	}
	return in, diags
}

func (in *Inputs) takeItems(e *Entry) {
	for _, taken := range in.taken[e.collection] {
		item := &Item{
			Key: taken.Key, RenamedFrom: taken.RenamedFrom, Range: taken.Node.Get(e.collection.Key).Range,
			node: taken.Node, collection: e.collection, name: strings.Join(e.collection.List, ".") + "[" + taken.Key + "]",
		}
		if e.Import.Type != "" {
			item.ImportID = cty.NormalizeString(taken.Node.Get(schema.Import).Or(""))
		}
		in.items[e] = append(in.items[e], item)
	}
}

// Items returns the items that pass a collection's filters, in app.yaml's order.
func (in *Inputs) Items(e *Entry) []*Item { return in.items[e] }

// Conceal marks the diagnostics whose line in app.yaml holds a sensitive value,
// which may belong to another field than the one that is wrong.
func (in *Inputs) Conceal(diags hcl.Diagnostics) { in.checker.Conceal(diags) }

// Conceal marks all the diagnostics of ParseApp if app.yaml can hold a
// sensitive value, since in a file that does not parse any line may show one.
func (r *Registry) Conceal(diags hcl.Diagnostics) {
	if r.app.HasSensitive() {
		diag.HideSource(diags...)
	}
}

// Path is the item's place in app.yaml, as in resources.buckets[uploads].
func (i *Item) Path() string { return i.name }

// ConsentLine is one member of an app's allow_destroy or forget.
type ConsentLine struct {
	Address string
	Range   hcl.Range
}

// Consent returns what the app's allow_destroy and forget name.
func (in *Inputs) Consent() (allowDestroy, forget []ConsentLine) {
	read := func(field string) (lines []ConsentLine) {
		if slices.Contains(in.registry.consentFields, field) {
			for _, n := range in.app.Get(field).Scalars() {
				lines = append(lines, ConsentLine{n.Text, n.Range})
			}
		}
		return lines
	}
	return read(allowDestroyField), read(forgetField)
}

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
	// Environment names one of the app's environments, or is empty for the base app.
	Environment string
	// ServiceFromName makes APP_SERVICE default to the app's name.
	ServiceFromName bool
}

// readVariables makes a document of the environment variables that the
// registry reads. An empty one counts as missing.
func (in *Inputs) readVariables(s Settings, chosen *yamldoc.Pair) (diags hcl.Diagnostics) {
	in.env, in.setByApp = &yamldoc.Node{Kind: yamldoc.Map}, map[string]string{}
	for _, f := range in.registry.env.Attrs {
		value := &yamldoc.Node{Kind: yamldoc.Scalar}
		// An APP_ENVIRONMENT left over in the shell must not move an app to another state.
		if s.Env != nil && f.Name != environmentVariable {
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
		case chosen == nil:
		case f.Name == environmentVariable:
			setFromApp(chosen.Key, path)
		case field != "":
			setFromApp(chosen.Value.Get(field), path+"."+field)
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

// readConstants lays the run's constants over the registry's.
func (in *Inputs) readConstants(overrides map[string]string) (diags hcl.Diagnostics) {
	r := in.registry
	if in.constants = r.declared; len(overrides) == 0 {
		return nil
	}
	in.constants = &yamldoc.Node{Kind: yamldoc.Map, Pairs: slices.Clone(r.declared.Pairs)}
	names := r.declared.Keys()
	for _, name := range lists.Keys(overrides) {
		i := slices.Index(names, name)
		if i < 0 {
			diags = diags.Append(diag.Error(diag.Nowhere, "Unknown constant", "The registry has no constant %q to set.%s", name, diag.SuggestOrList(name, names, "It has")))
			continue
		}
		value, ok := override(r.declared.Pairs[i].Value, r.constants.Lookup(name), overrides[name])
		if !ok {
			diags = diags.Append(diag.Error(diag.Nowhere, "Invalid value", "The constant %s is a list or a map, so set it in YAML, as in [a, b] or {a: 1}.", name))
			continue
		}
		in.constants.Pairs[i].Value = value
	}
	in.checker.Check(r.constants, in.constants, constantLead)
	return diags
}

// override reads text as the same kind of value as the one that it replaces.
// The field is nil if nothing reads the constant.
func override(declared *yamldoc.Node, f *schema.Field, text string) (*yamldoc.Node, bool) {
	if declared.Kind == yamldoc.List || declared.Kind == yamldoc.Map || f != nil && f.HasShape() && !f.Scalar {
		n, diags := yamldoc.Parse("", []byte(text))
		return n, !diags.HasErrors() && strings.IndexAny(strings.TrimSpace(text), "[{") == 0
	}
	typed := declared.Absent() || declared.Untyped().Type() != cty.String
	return &yamldoc.Node{Kind: yamldoc.Scalar, Text: text, Plain: typed}, true
}
