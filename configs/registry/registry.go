package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Registry is a compiled registry.yaml. It is the same for every app, and safe
// for concurrent use.
//
// Its expressions are ordinary HCL. A binding such as yaml:name, and a reference such as
// app.name in an hcl: binding, both become binding.NAME, where NAME is a key of Bindings.
// Any other reference is to something in the output folder, and is written as it stands.
type Registry struct {
	// Root has one call for each entry, in order, named by the entry's id.
	Root     *configs.Module
	Entries  []*Entry
	Bindings map[string]*Binding
	Locals   []*Local
	// Channels holds every channel that is declared, exported to or collected.
	Channels  []*Channel
	Templates []*Template
	Asserts   []*Assert
	Uniques   []*Unique
	// NameFields are fields of the app. Each Entry has those of its items.
	NameFields []NameField
	// Gitignore is written if the output folder has none and it is not empty.
	Gitignore string
	// ProviderLock is that of the platform root.
	ProviderLock []configs.LockedProvider

	schemas
	// declared has the registry's own values of the constants.
	declared *yamldoc.Node
}

// Entry is what a registry entry has beyond its module call.
type Entry struct {
	// Call has the id as Name, vars as Arguments, and depends_on as references
	// of the form module.ID. It has neither Count nor ForEach.
	Call       *configs.Call
	Rename     string
	File       string
	Collection bool
	// Condition is nil if the entry is always there. A required binding that
	// is missing makes it false, and is no error. In a collection it is
	// evaluated for each item.
	Condition hclsyntax.Expression
	Data      Data
	// BeforeDestroy, unless nil, must have been true in the previous run for this run to destroy the data.
	BeforeDestroy *configs.Condition
	NameFields    []NameField

	// Unroll says whether a known count or for_each becomes separate blocks. Resources
	// overrides that, and the generated name, by a resource's address in the module.
	Unroll    bool
	Resources map[string]ResourceRule
	// Ignored is what resources add to their ignore_changes.
	Ignored []IgnoredChange
	// Import is the resource that an item's import field adopts, if any.
	Import addrs.Path
	// Past says where its resources were before. Its Moves are among those of its module too.
	Past Past

	// Mapped are the output_map expressions that something uses. In their
	// names, InstancePlaceholder stands for the instance's prefix.
	Mapped  []*configs.Item
	Exports []*Export
	// Undeclared are the variables that a lenient entry binds and its module uses without declaring.
	Undeclared []*configs.Variable
	// Extra are whole data blocks, written after the file's other blocks.
	Extra   []*configs.Item
	Asserts []*Assert
	Uniques []*Unique

	collection *schema.Collection
}

// Imports reports whether an item can adopt a resource.
func (e *Entry) Imports() bool { return !e.Import.IsCall() }

// IsNested reports a collection whose items are inside those of another.
func (e *Entry) IsNested() bool { return e.collection != nil && e.collection.Outer != nil }

// RuleFor returns how a resource is written, given its address in the entry's module.
func (e *Entry) RuleFor(resource addrs.Path) ResourceRule {
	if len(e.Resources) > 0 {
		if rule, ruled := e.Resources[resource.WithoutKeys().String()]; ruled {
			return rule
		}
	}
	return ResourceRule{Unroll: e.Unroll}
}

// Data says which resources of an entry's module hold data.
type Data struct {
	// Everything is set by "holds_data: true" on an entry without an import.
	Everything bool
	// Type is set by "holds_data: true" on an entry with an import, to that resource's type.
	Type string
	// Resources are the managed resources that hold data, at any depth, without keys.
	Resources []addrs.Path
}

// Any reports whether the entry holds data at all.
func (d Data) Any() bool { return d.Everything || len(d.Resources) > 0 }

// Has reports whether a resource holds data, or a call has one that does. The
// path starts in the entry's module, which need not have it any longer.
func (d Data) Has(p addrs.Path) bool {
	if d.Everything || d.Type != "" && d.Type == p.Resource.Type {
		return true
	}
	return slices.ContainsFunc(d.Resources, p.Holds)
}

// Disposable returns the entries as a preview has them, in which nothing holds data or is taken over.
func (r *Registry) Disposable() []*Entry {
	return lists.Map(r.Entries, func(e *Entry) *Entry {
		plain := *e
		plain.Data, plain.BeforeDestroy, plain.NameFields, plain.Past.Call = Data{}, nil, nil, ""
		return &plain
	})
}

// NameField is a field of app.yaml that decides a cloud name.
type NameField struct {
	Field string
	// Expr is the value with which the field would keep the name as it is.
	Expr hclsyntax.Expression
}

// InstancePlaceholder is what {instance} in output_map compiles to.
const InstancePlaceholder = "__instance__"

// ResourceRule overrides how one resource of an entry is written.
type ResourceRule struct {
	Unroll bool
	// Pattern, unless empty, is the generated name. It may hold {prefix},
	// {label}, {key}, and {snake_key}, which has underscores for hyphens.
	Pattern string
}

// IgnoredChange is an argument whose changes Terraform ignores, in each instance of the entry that meets the condition.
type IgnoredChange struct {
	// Resource is an address in the entry's module, without keys.
	Resource  addrs.Path
	Argument  string
	Condition hclsyntax.Expression
}

// Export adds one output of each instance to a channel, or else a Value.
type Export struct {
	Channel, Output string
	Value           hclsyntax.Expression
	// Key gives the key; an instance for which it is null or empty exports
	// nothing. Nil means the rename, a hyphen and the item's name.
	Key   hclsyntax.Expression
	Range hcl.Range
}

// Channel is a named map that entries export to and collect.
type Channel struct {
	Name string
	// Seed is a map in app.yaml that the channel starts from, or nil.
	Seed *Binding
	// DistinctFrom names the channels with which it may share no key.
	DistinctFrom []string
	Range        hcl.Range
}

// Template is a part of an output file. Parts of one file keep their order.
type Template struct {
	File      string
	Condition hclsyntax.Expression // as on an Entry
	Blocks    []*configs.Item
	// Requirements are those of a required_providers block, which stays in
	// Blocks. The modules' requirements are merged into it.
	Requirements []*configs.Requirement
}

// Assert is a rule of the registry's own.
type Assert struct {
	configs.Condition
	Warning bool
}

// Unique is a value, or a list of them, that no two instances or apps may
// share under one label. Null and the empty string are never compared.
type Unique struct {
	Label string
	Expr  hclsyntax.Expression
}

// Load compiles a registry.yaml, and reads its modules through the loader.
// Name is what diagnostics call the file. The Registry is nil after an error.
func Load(l *configs.Loader, name string, src []byte) (*Registry, hcl.Diagnostics) {
	s, decoding := decode(l, name, src)
	if s == nil {
		return nil, decoding
	}
	legacy := applyLegacyRules(s)
	r, uses, compiling := compile(s, l.FS())
	legacyOutputs := applyLegacyOutputs(s, r)
	derived, deriving := derive(s, uses)
	r.schemas = derived
	var locking hcl.Diagnostics
	r.ProviderLock, locking = l.ProviderLock()

	constants := schema.FormatChecker()
	constants.Check(derived.constants, s.constants, constantLead)

	diags := inOrder(name, slices.Concat(decoding, legacy, compiling, legacyOutputs, deriving, locking, constants.Diags))
	s.checker.Conceal(diags)
	constants.Conceal(diags)
	if diags.HasErrors() {
		return nil, diags
	}
	return r, diags
}

// inOrder puts the diagnostics of one file first, by position. It drops the
// repeats that come from an alias, or from a module that is used twice.
func inOrder(file string, diags hcl.Diagnostics) hcl.Diagnostics {
	position := func(d *hcl.Diagnostic) int {
		if d.Subject == nil || d.Subject.Filename != file {
			return yamldoc.MaxBytes + 1
		}
		return d.Subject.Start.Byte
	}
	diags = diag.Distinct(diags)
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int { return position(a) - position(b) })
	return diags
}
