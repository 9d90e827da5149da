package configs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// ProviderRef names a provider configuration as one module knows it.
type ProviderRef struct {
	Name, Alias string
}

// Provider is a provider block.
type Provider struct {
	ProviderRef
	// Block is the whole declaration, alias included.
	Block *Item
}

var providerSchema = &schema{
	name: "provider", labels: []string{"name"}, others: anything,
	args:   args{templateForm: {"for_each"}, literalForm: {"alias", "version"}},
	blocks: []*schema{escapeSchema, reservedLocals, {name: "lifecycle", reserved: true}},
}

func (r ProviderRef) String() string {
	if r.Alias == "" {
		return r.Name
	}
	return r.Name + "." + r.Alias
}

func decodeProvider(d *diag.List, block *Item) *Provider {
	p := &Provider{ProviderRef: ProviderRef{Name: block.Labels[0], Alias: decodeString(d, block.argument("alias"))}, Block: block}
	checkName(d, p.Name, block.Range)
	if p.Alias != "" {
		checkName(d, p.Alias, block.argument("alias").Range)
	}
	for _, name := range [...]string{"count", "depends_on", "source"} {
		if arg := block.argument(name); arg != nil {
			d.Fail(arg.Range, "Reserved argument name", "Terraform reserves the name %q in a provider block for future use. Remove the argument.", name)
		}
	}
	return p
}

// decodeProviderRef decodes aws, aws.west or aws.west[key]. The key is nil if absent.
func decodeProviderRef(d *diag.List, expr hclsyntax.Expression) (ProviderRef, hclsyntax.Expression) {
	at := expr.Range()
	var key hclsyntax.Expression
	if index, ok := expr.(*hclsyntax.IndexExpr); ok {
		expr, key = index.Collection, index.Key
	}
	steps, _ := hcl.AbsTraversalForExpr(expr)
	if len(steps) == 3 && key == nil {
		if index, ok := steps[2].(hcl.TraverseIndex); ok {
			steps, key = steps[:2], &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
		}
	}
	ref := ProviderRef{Name: addrs.NameAt(steps, 0), Alias: addrs.NameAt(steps, 1)}
	if aliased := len(steps) == 2 && ref.Alias != ""; !aliased && (len(steps) != 1 || key != nil) {
		d.Fail(at, "Invalid provider reference", "Write a provider's name, and after a dot its alias if it has one, as in NAME.ALIAS.")
	}
	return ref, key
}

// Requirement is one entry of required_providers.
type Requirement struct {
	Name string
	// Source is in lower case, and "hashicorp/NAME" if none is given. It has a host only if
	// one is written, because OpenTofu and Terraform default to different hosts.
	Source   string
	Versions []string
	// Aliases are the names in configuration_aliases.
	Aliases []string
	Range   hcl.Range
}

const builtInSource = "terraform.io/builtin/terraform"

// Requirements decodes a required_providers block.
func Requirements(block *Item) ([]*Requirement, hcl.Diagnostics) {
	var d diag.List
	all := lists.Map(block.Body, func(item *Item) *Requirement { return decodeRequirement(&d, item) })
	return all, d.Diagnostics()
}

func decodeRequirement(d *diag.List, item *Item) *Requirement {
	r := &Requirement{Name: item.Name, Source: impliedSource(item.Name), Range: item.Range}
	object, ok := item.Expr.(*hclsyntax.ObjectConsExpr)
	switch {
	case item.IsBlock():
		d.Fail(item.Range, "Unknown block", "A provider requirement is an argument. Write: %s = { ... }", item.Name)
	case !ok:
		// The older form is a version constraint alone.
		r.addVersion(decodeVersions(d, item))
	default:
		for _, pair := range object.Items {
			name := decodeString(d, &Item{Name: item.Name, Expr: pair.KeyExpr})
			decodeRequirementField(d, r, &Item{Name: name, Expr: pair.ValueExpr, Range: pair.KeyExpr.Range()})
		}
	}
	return r
}

func (r *Requirement) addVersion(constraint string) {
	if constraint != "" {
		r.Versions = append(r.Versions, constraint)
	}
}

func decodeRequirementField(d *diag.List, r *Requirement, field *Item) {
	switch field.Name {
	case "source":
		r.Source = decodeProviderSource(d, field)
	case "version":
		r.addVersion(decodeVersions(d, field))
	case "configuration_aliases":
		parseStrings(d, field, syntax.Expression)
		list, ok := field.Expr.(*hclsyntax.TupleConsExpr)
		if !ok {
			d.Fail(field.Expr.Range(), "Invalid configuration alias", "Write a list in brackets, such as [%s.west].", r.Name)
			return
		}
		for _, member := range list.Exprs {
			switch ref, key := decodeProviderRef(d, member); {
			case ref.Name != r.Name || key != nil:
				d.Fail(member.Range(), "Invalid configuration alias", "These are the aliases of the provider %q, so write them like %[1]s.west.", r.Name)
			case ref.Alias != "":
				r.Aliases = append(r.Aliases, ref.Alias)
			}
		}
	default:
		d.Fail(field.Range, "Unknown argument", "A provider requirement has source, version and configuration_aliases, but no %q.%s",
			field.Name, diag.Suggest(field.Name, []string{"source", "version", "configuration_aliases"}))
	}
}

func decodeProviderSource(d *diag.List, field *Item) string {
	source := strings.ToLower(decodeString(d, field))
	parts := strings.Split(source, "/")
	if len(parts) > 3 || slices.Contains(parts, "") || strings.ContainsAny(source, " \t\n") {
		d.Fail(field.Expr.Range(), "Invalid provider source", `Write NAMESPACE/TYPE, as in "hashicorp/random", with a host name before it if the provider has a registry of its own.`)
	}
	if len(parts) == 1 {
		return "hashicorp/" + source
	}
	return source
}

func impliedSource(localName string) string {
	if localName == "terraform" {
		return builtInSource
	}
	return "hashicorp/" + localName
}

// WithoutDefaultHost drops the public registry of OpenTofu or Terraform from a source. Both have the same providers and modules.
func WithoutDefaultHost(source string) string {
	return strings.TrimPrefix(strings.TrimPrefix(source, terraformRegistry), tofuRegistry)
}

// These start the address of a provider in a public registry.
const terraformRegistry, tofuRegistry = "registry.terraform.io/", "registry.opentofu.org/"
