package static

import (
	"fmt"
	"slices"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// Use is the root module, or one call together with the module that it calls.
type Use struct {
	*configs.Module
	// Caller and Call are nil for the root.
	Caller *Use
	Call   *configs.Call
	// Entry is set if the call is a registry's entry.
	Entry *registry.Entry
	// Templates says that the module renders templates, which may call the functions of any provider that it requires.
	Templates bool
}

// NewUse returns the use of a module by a call, or of the root if both caller and call are nil.
func NewUse(m *configs.Module, caller *Use, call *configs.Call) *Use {
	templates := len(m.Requirements) > 0 && callsFunction(m, "templatefile", "templatestring")
	return &Use{Module: m, Caller: caller, Call: call, Templates: templates}
}

// Outermost returns the root's call that this is, or is inside. For the root it returns the root.
func (u *Use) Outermost() *Use {
	for u.Caller != nil && u.Caller.Caller != nil {
		u = u.Caller
	}
	return u
}

// Owner returns the entry that the module is, or is inside. It is nil under an ordinary root module.
func (u *Use) Owner() *registry.Entry { return u.Outermost().Entry }

// CallLifecycle returns the lifecycle block that OpenTofu allows in a call, or nil.
func (u *Use) CallLifecycle() *configs.Item {
	for _, item := range u.Caller.Opaque {
		if item.Name == "module" && item.Labels[0] == u.Call.Name {
			return configs.Find(item.Body, "lifecycle")
		}
	}
	return nil
}

// ReasonToKeep says why a call cannot be inlined whatever its arguments are, or is empty.
func (u *Use) ReasonToKeep(renamesProviders bool) string {
	switch {
	case len(u.Providers) > 0:
		return "it has a provider block of its own"
	case len(u.Opaque) > 0:
		return fmt.Sprintf("tfexpand cannot inline the %s block at %s", u.Opaque[0].Name, diag.Position(u.Opaque[0].Range))
	case len(u.Disputes) > 0:
		return u.Disputes[0].What
	case u.CallLifecycle() != nil:
		return "the call has a lifecycle block"
	case slices.ContainsFunc(u.Call.Providers, func(p configs.PassedProvider) bool { return p.Key != nil }):
		return "the call picks an instance of a provider"
	case u.Templates && renamesProviders:
		return "its templates may call a provider's functions by a name that the output does not have"
	case u.showsEphemeral():
		return "ephemeralasnull is used on its ephemeral variables or outputs, and a local cannot be made ephemeral"
	case u.ActsOnGoneInstances():
		return "it has a guard, a destroy provisioner or a removed block that also applies to instances of the call that have gone"
	default:
		return ""
	}
}

// ActsOnGoneInstances reports a call with count or for_each whose module has a say in what
// becomes of an instance that is dropped. Only the state knows those, so no inlined block can stand for them.
func (u *Use) ActsOnGoneInstances() bool {
	if u.Call.Count == nil && u.Call.ForEach == nil {
		return false
	}
	// An app's manifest knows what has gone, and guards and follows it. It cannot run a provisioner.
	remembered := u.Owner() != nil
	return AnyModule(u.Module, func(inner *configs.Module) bool {
		return slices.ContainsFunc(inner.Resources, func(r *configs.Resource) bool {
			return r.Guarded && (!remembered || configs.RunsAtDestroy(r.Block))
		}) || slices.ContainsFunc(inner.Removals, func(r *configs.Removal) bool {
			leadsHere := func(move *configs.Move) bool { return r.From.Holds(move.To) }
			return configs.RunsAtDestroy(r.Block) || !remembered && !r.Destroy && slices.ContainsFunc(inner.Moves, leadsHere)
		})
	})
}

// showsEphemeral reports a module that makes a value ephemeral where something can tell. An ephemeral
// value crosses a call only through a variable or an output that says so, and the same test holds there.
func (u *Use) showsEphemeral() bool {
	observes := func(m *configs.Module) bool { return callsFunction(m, "ephemeralasnull") }
	return slices.ContainsFunc(u.Variables, func(v *configs.Variable) bool { return v.Ephemeral }) && AnyModule(u.Module, observes) ||
		slices.ContainsFunc(u.Outputs, func(o *configs.Output) bool { return o.Ephemeral }) && observes(u.Caller.Module)
}

// CallComments returns the comments on the calls that lead to the module, outermost first.
func (u *Use) CallComments() []string {
	if u.Caller == nil {
		return nil
	}
	return slices.Concat(u.Caller.CallComments(), u.Call.Comments, Comments(u.Call.Arguments...))
}
