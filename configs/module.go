package configs

import (
	"io/fs"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
)

// Module is one folder of configuration, with its override files merged in.
// Every list is in file name order, then source order.
type Module struct {
	// FS holds the module. Dir is its folder there, and Package the folder
	// that its file functions may read in: Dir or a parent.
	FS           fs.FS
	Dir, Package string

	Variables []*Variable
	Locals    []*Item
	Outputs   []*Output
	Resources []*Resource
	Calls     []*Call
	Providers []*Provider
	Moves     []*Move
	Removals  []*Removal
	// Imports and Checks are whole blocks. A check's own data source is in
	// its Body and also in Resources, where Check is set.
	Imports []*Item
	Checks  []*Item
	// Settings are the terraform blocks, less required_providers and
	// required_version. A block that held only those has an empty Body.
	Settings []*Item

	Requirements []*Requirement
	// Versions are the required_version constraints.
	Versions []string
	// Opaque are the blocks that Terraform may know and this package does not.
	// A module that has any cannot be inlined.
	Opaque []*Item
}

// Variable is a variable block.
type Variable struct {
	Name        string
	Description string
	// Constraint is the type with its optional attributes, and Defaults holds
	// their defaults, if any. Without a type it is cty.DynamicPseudoType.
	Constraint cty.Type
	Defaults   *typeexpr.Defaults
	// Default is converted already. It means nothing if Required is set.
	Default     cty.Value
	Required    bool
	Nullable    bool
	Sensitive   bool
	Ephemeral   bool
	Validations []*Condition
	// Block is the whole declaration, in native syntax even if read from JSON.
	Block *Item
}

// Condition is a validation or precondition block.
type Condition struct {
	Test, Message hclsyntax.Expression
	Range         hcl.Range
}

// Output is an output block.
type Output struct {
	Name          string
	Description   string
	Expr          hclsyntax.Expression
	Sensitive     bool
	DependsOn     []hcl.Traversal
	Preconditions []*Condition
	// Block is the whole declaration, in native syntax even if read from JSON.
	Block *Item
}

// Repetition holds the meta-arguments that resources and calls share.
type Repetition struct {
	// Count and ForEach are nil when absent. At most one is set.
	Count, ForEach *Item
	DependsOn      []hcl.Traversal
}

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Addr addrs.Resource
	Repetition
	// Provider is the provider argument, or else what the type implies.
	Provider ProviderRef
	// Guarded reports a prevent_destroy that is not plainly false, or a
	// destroy-time provisioner: things that only work while the block exists.
	Guarded bool
	// Check names the check block that the data source belongs to, if any.
	Check string
	// Block is the declaration less count, for_each, depends_on and provider.
	// A "_" block stays. The lifecycle, provisioner, connection and dynamic
	// blocks of a JSON body are decoded as blocks, and their keywords and
	// references are in native form.
	Block *Item
}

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

// Requirement is one entry of required_providers.
type Requirement struct {
	Name string
	// Source is in lower case, without a default registry's host. It is
	// "hashicorp/" and Name when not given.
	Source   string
	Versions []string
	// Aliases are the names in configuration_aliases.
	Aliases []string
	Range   hcl.Range
}

// Call is a module block, or a registry entry compiled to one.
type Call struct {
	Name            string
	Source, Version string
	// Local reports that Source is a path.
	Local bool
	Repetition
	// Providers is nil when the call inherits its parent's default providers.
	Providers []PassedProvider
	// Arguments includes those of the "_" block.
	Arguments []*Item
	Module    *Module
	Comments  []string
	Range     hcl.Range
}

// PassedProvider is one entry of a call's providers argument.
type PassedProvider struct {
	InChild, InParent ProviderRef
	// Key selects an instance of a provider that has for_each, or is nil.
	Key   hclsyntax.Expression
	Range hcl.Range
}

// Move is a moved block. Its addresses are relative to its module.
type Move struct {
	From, To addrs.Path
	Block    *Item
}

// Removal is a removed block.
type Removal struct {
	From addrs.Path
	// Destroy is false when the objects are only to be forgotten.
	Destroy bool
	// Block is the whole declaration.
	Block *Item
}
