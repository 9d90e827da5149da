package configs

import (
	"io/fs"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
)

// Module is one folder of configuration, with its override files merged in.
// Every list is in file name order, then source order.
type Module struct {
	// FS holds the module. Dir is its folder there, and Package the folder
	// that its file functions may read in: Dir or a parent.
	FS           fs.FS
	Dir, Package string
	// Pinned is what the lock calls that package, or nil if get did not fetch it.
	Pinned *source.Key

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
	// Disputes are the places that OpenTofu and Terraform read differently. The other fields hold what OpenTofu reads.
	Disputes []Dispute

	// blocks are all the top-level blocks, for Loader.Interface.
	blocks []*Item
}

// Title is what messages call the module: its folder, or its source if it is pinned.
func (m *Module) Title() string {
	if m.Pinned == nil {
		return m.Dir
	}
	if folder, inside := strings.CutPrefix(m.Dir, m.Package+"/"); inside {
		return folder + " of " + m.Pinned.Source
	}
	return m.Pinned.Source
}

// Variable returns the variable of that name, or nil.
func (m *Module) Variable(name string) *Variable {
	return lists.Find(m.Variables, func(v *Variable) bool { return v.Name == name })
}

// Output returns the output of that name, or nil.
func (m *Module) Output(name string) *Output {
	return lists.Find(m.Outputs, func(o *Output) bool { return o.Name == name })
}

// ManagedResources returns the addresses, without keys, of the managed resources in the module and in all that it calls.
func (m *Module) ManagedResources() []addrs.Path {
	return m.ResourcesWhere(func(r *Resource) bool { return r.Addr.Mode == addrs.Managed })
}

// ResourcesWhere is like ManagedResources, for the resources that match.
func (m *Module) ResourcesWhere(match func(*Resource) bool) (all []addrs.Path) {
	for _, r := range m.Resources {
		if match(r) {
			all = append(all, addrs.Path{Resource: r.Addr})
		}
	}
	for _, call := range m.Calls {
		for _, inner := range call.Module.ResourcesWhere(match) {
			all = append(all, inner.Under([]addrs.Step{{Call: call.Name}}))
		}
	}
	return all
}

// ProviderSource returns the source address that a local provider name stands for.
func (m *Module) ProviderSource(localName string) string {
	if r := lists.Find(m.Requirements, func(r *Requirement) bool { return r.Name == localName }); r != nil {
		return r.Source
	}
	return impliedSource(localName)
}

// decodeModule decodes a folder's blocks, once the overrides are merged in.
func decodeModule(d *diag.List, blocks []*Item) *Module {
	m := &Module{blocks: blocks}
	for _, block := range blocks {
		switch block.Name {
		case "terraform":
			decodeSettings(d, m, block)
		case "variable":
			m.Variables = append(m.Variables, decodeVariable(d, block))
		case "locals":
			m.Locals = append(m.Locals, block.Body...)
		case "output":
			m.Outputs = append(m.Outputs, decodeOutput(d, m, block))
		case "provider":
			m.Providers = append(m.Providers, decodeProvider(d, block))
		case "module":
			m.Calls = append(m.Calls, decodeCall(d, m, block))
		case "resource":
			m.Resources = append(m.Resources, decodeResource(d, m, block, addrs.Managed))
		case "data":
			m.Resources = append(m.Resources, decodeResource(d, m, block, addrs.Data))
		case "ephemeral":
			m.Resources = append(m.Resources, decodeResource(d, m, block, addrs.Ephemeral))
		case "moved":
			m.Moves = append(m.Moves, decodeMove(d, block))
		case "removed":
			m.Removals = append(m.Removals, decodeRemoval(d, block))
		case "import":
			m.Imports = append(m.Imports, block)
		case "check":
			decodeCheck(d, m, block)
		default:
			m.Opaque = append(m.Opaque, block)
		}
	}
	return m
}
