package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// Call is a module block, or a registry entry compiled to one.
type Call struct {
	Name            string
	Source, Version string
	// Local reports that Source is a path.
	Local bool
	// ComputedSource and ComputedVersion are those arguments if they are not constants, and otherwise nil.
	// Source and Version then hold the values that were assumed in order to load the module.
	ComputedSource, ComputedVersion *Item
	Repetition
	// Providers is nil when the call inherits its parent's default providers.
	Providers []PassedProvider
	// Arguments includes those of the "_" block.
	Arguments []*Item
	Module    *Module
	Comments  []string
	Range     hcl.Range

	sourceRange hcl.Range
}

// PassedProvider is one entry of a call's providers argument.
type PassedProvider struct {
	InChild, InParent ProviderRef
	// Key selects an instance of a provider that has for_each, or is nil.
	Key   hclsyntax.Expression
	Range hcl.Range
}

var callSchema = &schema{
	name: "module", labels: []string{"name"}, required: []string{"source"}, others: anyArgument,
	args: args{
		templateForm:  {"source", "version", "count", "for_each"},
		referenceForm: {"depends_on", "providers"},
		literalForm:   {"ignore_nested_deprecations"}, // It only silences warnings.
	},
	blocks: []*schema{
		{name: "_", others: anyArgument, single: true},
		{name: "lifecycle", args: args{templateForm: {"enabled"}}, required: []string{"enabled"}, single: true},
		{name: "provider", reserved: true},
		reservedLocals,
	},
}

func decodeCall(d *diag.List, m *Module, block *Item) *Call {
	c := &Call{
		Name:       block.Labels[0],
		Repetition: decodeRepetition(d, block),
		Providers:  decodePassedProviders(d, block.argument("providers")),
		Comments:   slices.Concat(block.Comments, Directives(block.Closing)),
		Range:      block.Range,
	}
	checkName(d, c.Name, block.Range)
	decodeSource(d, c, block)
	for _, item := range block.Body {
		switch {
		case isEscape(item):
			for _, arg := range item.Body {
				if plain := block.argument(arg.Name); plain != nil && !isMeta(plain, callSchema) {
					failDuplicate(d, "argument", fmt.Sprintf("the argument %q of this call", arg.Name), plain.Range, arg.Range)
				}
			}
			c.Arguments = append(c.Arguments, item.Body...)
		case item.IsBlock():
			// OpenTofu's lifecycle block, for which a Call has no place.
			m.Opaque = append(m.Opaque, block)
		case isMeta(item, callSchema):
			c.Comments = append(c.Comments, Directives(item.Comments)...)
		default:
			c.Arguments = append(c.Arguments, item)
		}
	}
	return c
}

func decodeSource(d *diag.List, c *Call, block *Item) {
	source, version := block.argument("source"), block.argument("version")
	if isComputed(source) {
		c.ComputedSource = source
	} else {
		c.setSource(decodeString(d, source))
	}
	if isComputed(version) {
		c.ComputedVersion = version
	} else {
		c.Version = decodeVersions(d, version)
	}
	if source != nil {
		c.sourceRange = source.Expr.Range()
	}
	if c.Local && c.Version != "" {
		d.Fail(block.argument("version").Range, "Version of a local module", "Only a module from a registry has versions to choose from. Remove this argument.")
	}
}

func (c *Call) setSource(source string) {
	slashed := strings.ReplaceAll(source, `\`, "/")
	c.Source, c.Local = source, strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../")
}

func decodePassedProviders(d *diag.List, arg *Item) []PassedProvider {
	if arg == nil {
		return nil
	}
	object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		d.Fail(arg.Expr.Range(), "Invalid providers argument", "Write a map in braces from the called module's providers to this module's, such as { NAME = NAME.ALIAS }.")
		return nil
	}
	// It stays nil for an empty map, with which Terraform still passes the defaults.
	var all []PassedProvider
	for _, pair := range object.Items {
		name := pair.KeyExpr
		if wrapped, ok := name.(*hclsyntax.ObjectConsKeyExpr); ok {
			name, _ = syntax.ParseStrings(wrapped.Wrapped, syntax.Expression)
		}
		passed := PassedProvider{Range: hcl.RangeBetween(pair.KeyExpr.Range(), pair.ValueExpr.Range())}
		var key hclsyntax.Expression
		if passed.InChild, key = decodeProviderRef(d, name); key != nil {
			d.Fail(name.Range(), "Invalid provider reference", "The called module receives one configuration under this name. Take out the key in brackets.")
		}
		passed.InParent, passed.Key = decodeProviderRef(d, pair.ValueExpr)
		if i := slices.IndexFunc(all, func(p PassedProvider) bool { return p.InChild == passed.InChild }); i >= 0 {
			failDuplicate(d, "passed provider", fmt.Sprintf("the entry for %s", passed.InChild), all[i].Range, passed.Range)
		}
		all = append(all, passed)
	}
	return all
}

// checkCall checks a call against the interface of the module that it calls.
func checkCall(d *diag.List, c *Call, called *Module) {
	names := lists.Map(called.Variables, func(v *Variable) string { return v.Name })
	for _, v := range called.Variables {
		if v.Required && Find(c.Arguments, v.Name) == nil {
			d.Fail(c.Range, "Missing required argument", "The variable %q, declared at %s, has no default. Give it a value in this call.", v.Name, diag.Position(v.Block.Range))
		}
	}
	for _, arg := range c.Arguments {
		if !slices.Contains(names, arg.Name) {
			d.Fail(arg.Range, "Unknown argument", "The module %q has no variable %q.%s", source.Redact(c.Source), arg.Name, diag.Suggest(arg.Name, names))
		}
	}
	for _, r := range called.Requirements {
		for _, alias := range r.Aliases {
			ref := ProviderRef{Name: r.Name, Alias: alias}
			if !slices.ContainsFunc(c.Providers, func(p PassedProvider) bool { return p.InChild == ref }) {
				d.Fail(c.Range, "Missing provider configuration", "The module asks for the configuration %s, at %s. Pass one in this call's providers argument.", ref, diag.Position(r.Range))
			}
		}
	}
}

// WithoutVersion returns the text of a configuration file in which a call has no version.
func WithoutVersion(filename string, src []byte, call string) []byte {
	inJSON := tffile.IsJSON(filename)
	file, _ := hclsyntax.ParseConfig(src, filename, hcl.InitialPos)
	if inJSON {
		file, _ = json.Parse(src, filename)
	}
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "module", LabelNames: []string{"name"}}}})
	for _, block := range slices.Backward(content.Blocks) {
		arguments, _, _ := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "version"}}})
		if version := arguments.Attributes["version"]; version != nil && block.Labels[0] == call {
			// A member with this name is a comment in JSON, and needs no care for the commas.
			comment, at := `"//"`, version.NameRange
			if !inJSON {
				comment, at = "/* a copy has no version */", version.Range
			}
			src = slices.Concat(src[:at.Start.Byte], []byte(comment), src[at.End.Byte:])
		}
	}
	return src
}
