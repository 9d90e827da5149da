package configs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
)

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Addr addrs.Resource
	Repetition
	// Provider is the provider argument, or else what the type implies.
	Provider ProviderRef
	// Guarded reports a prevent_destroy that is not plainly false, a destroy that is not
	// plainly true, or a destroy-time provisioner: things that only work while the block exists.
	Guarded bool
	// CreatesFirst reports create_before_destroy.
	CreatesFirst bool
	// Directives are the scanner directives of the arguments that Block lacks.
	Directives []string
	// Check names the check block that the data source belongs to, if any.
	Check string
	// Block is the declaration less count, for_each, depends_on and provider.
	// A "_" block stays. The lifecycle, provisioner, connection and dynamic
	// blocks of a JSON body are decoded as blocks, and their keywords and
	// references are in native form.
	Block *Item
}

var (
	resourceLabels = []string{"type", "name"}
	resourceArgs   = args{templateForm: {"count", "for_each"}, referenceForm: {"depends_on", "provider"}}

	connectionSchema  = &schema{name: "connection", others: anyArgument, single: true}
	provisionerSchema = &schema{
		name: "provisioner", labels: []string{"type"}, others: anything,
		args:   args{referenceForm: {"when", "on_failure"}},
		blocks: []*schema{connectionSchema, escapeSchema, {name: "lifecycle", reserved: true}},
	}
	lifecycleSchema = &schema{
		name: "lifecycle", single: true,
		args: args{
			templateForm:  {"create_before_destroy", "prevent_destroy", "enabled", "destroy"},
			referenceForm: {"ignore_changes", "replace_triggered_by"},
		},
		blocks: []*schema{conditionSchema("precondition"), conditionSchema("postcondition"), {
			name: "action_trigger", others: anyArgument,
			args: args{referenceForm: {"events", "actions", "on_failure"}},
		}},
	}
	reservedLocals = &schema{name: "locals", reserved: true}

	managedSchema = &schema{
		name: "resource", labels: resourceLabels, args: resourceArgs, others: anything,
		blocks: []*schema{lifecycleSchema, provisionerSchema, connectionSchema, escapeSchema, reservedLocals},
	}
	readOnlyBlocks = []*schema{escapeSchema, reservedLocals, {
		name: "lifecycle", single: true,
		args: args{templateForm: {"enabled"}}, blocks: []*schema{conditionSchema("precondition"), conditionSchema("postcondition")},
	}}
	dataSchema      = &schema{name: "data", labels: resourceLabels, args: resourceArgs, blocks: readOnlyBlocks, others: anything}
	ephemeralSchema = &schema{name: "ephemeral", labels: resourceLabels, args: resourceArgs, blocks: readOnlyBlocks, others: anything}
)

func decodeResource(d *diag.List, m *Module, block *Item, mode addrs.Mode) *Resource {
	r := &Resource{
		Addr:         addrs.Resource{Mode: mode, Type: block.Labels[0], Name: block.Labels[1]},
		Repetition:   decodeRepetition(d, block),
		Guarded:      mode == addrs.Managed && IsGuarded(block),
		CreatesFirst: lifecycleFlag(block, "create_before_destroy", false),
	}
	checkName(d, r.Addr.Type, block.Range)
	checkName(d, r.Addr.Name, block.Range)

	r.Provider.Name, _, _ = strings.Cut(r.Addr.Type, "_")
	if arg := block.argument("provider"); arg != nil {
		var key hclsyntax.Expression
		if r.Provider, key = decodeProviderRef(d, arg.Expr); key != nil {
			m.Opaque = append(m.Opaque, block)
		}
	}

	r.Block = block.without(func(item *Item) bool {
		drop := !item.IsBlock() && isMeta(item, managedSchema)
		if drop {
			r.Directives = append(r.Directives, Directives(item.Comments)...)
		}
		return drop
	})
	return r
}

// lifecycleFlag reports whether a lifecycle argument is true. It returns ifUnclear for one that is not a constant.
func lifecycleFlag(block *Item, name string, ifUnclear bool) bool {
	return slices.ContainsFunc(block.blocks("lifecycle"), func(lifecycle *Item) bool {
		var quiet diag.List
		arg := lifecycle.argument(name)
		return arg != nil && decodeBool(&quiet, arg, ifUnclear)
	})
}

// IsGuarded reports what [Resource.Guarded] does, for a block that is not decoded.
func IsGuarded(block *Item) bool {
	forgets := slices.ContainsFunc(block.blocks("lifecycle"), func(lifecycle *Item) bool { return lifecycle.argument("destroy") != nil }) &&
		!lifecycleFlag(block, "destroy", false)
	return forgets || lifecycleFlag(block, "prevent_destroy", true) || RunsAtDestroy(block)
}

// RunsAtDestroy reports whether a resource or removed block has a destroy-time provisioner.
func RunsAtDestroy(block *Item) bool {
	return slices.ContainsFunc(block.blocks("provisioner"), func(provisioner *Item) bool {
		when := provisioner.argument("when")
		return when != nil && hcl.ExprAsKeyword(when.Expr) == "destroy"
	})
}

// Repetition holds the meta-arguments that resources and calls share.
type Repetition struct {
	// Count and ForEach are nil when absent. At most one is set.
	Count, ForEach *Item
	DependsOn      []hcl.Traversal
}

func decodeRepetition(d *diag.List, block *Item) Repetition {
	r := Repetition{Count: block.argument("count"), ForEach: block.argument("for_each"), DependsOn: decodeDependsOn(d, block)}
	if r.Count != nil && r.ForEach != nil {
		d.Fail(r.ForEach.Range, "Both count and for_each", "This block also has count, at %s. A block can have count or for_each, but not both. Remove one of the two.", diag.Position(r.Count.Range))
		r.ForEach = nil
	}
	return r
}

func decodeDependsOn(d *diag.List, block *Item) []hcl.Traversal {
	arg := block.argument("depends_on")
	if arg == nil {
		return nil
	}
	members, diags := hcl.ExprList(arg.Expr)
	if diags.HasErrors() {
		d.Fail(arg.Expr.Range(), "Invalid depends_on", "This must be a list of references in brackets, such as [TYPE.NAME, module.dns].")
	}
	var references []hcl.Traversal
	for _, member := range members {
		reference, diags := hcl.AbsTraversalForExpr(member)
		if diags.HasErrors() || len(reference) < 2 {
			d.Fail(member.Range(), "Invalid depends_on", "Each member must be a plain reference, such as TYPE.NAME, with nothing to compute. Name the whole resource or module call.")
			continue
		}
		references = append(references, reference)
	}
	return references
}
