package configs

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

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

var (
	moveSchema    = &schema{name: "moved", args: args{referenceForm: {"from", "to"}}, required: []string{"from", "to"}}
	importSchema  = &schema{name: "import", args: args{templateForm: {"id", "identity", "for_each"}, referenceForm: {"to", "provider"}}, required: []string{"to"}}
	removalSchema = &schema{
		name: "removed", args: args{referenceForm: {"from"}}, required: []string{"from"},
		blocks: []*schema{{name: "lifecycle", single: true, args: args{literalForm: {"destroy"}}}, provisionerSchema, connectionSchema},
	}
)

func decodeMove(d *diag.List, block *Item) *Move {
	from, fromOK := decodeAddress(d, block.argument("from"))
	to, toOK := decodeAddress(d, block.argument("to"))
	if fromOK && toOK && from.IsCall() != to.IsCall() {
		d.Fail(block.Range, "Invalid move", "One address is a module call and the other a resource. Make both the same kind.")
	}
	return &Move{From: from, To: to, Block: block}
}

func decodeRemoval(d *diag.List, block *Item) *Removal {
	from, _ := decodeAddress(d, block.argument("from"))
	keyed := func(step addrs.Step) bool { return step.Key != addrs.Key{} }
	if from.Key != (addrs.Key{}) || slices.ContainsFunc(from.Steps, keyed) {
		d.Fail(block.argument("from").Range, "Invalid address", "A removed block is about all the instances of a resource or module call. Take out the keys in brackets.")
	}
	r := &Removal{From: from, Destroy: true, Block: block}
	for _, lifecycle := range block.blocks("lifecycle") {
		r.Destroy = decodeBool(d, lifecycle.argument("destroy"), true)
	}
	return r
}

func decodeAddress(d *diag.List, arg *Item) (addrs.Path, bool) {
	if arg == nil {
		return addrs.Path{}, false
	}
	traversal, _ := hcl.AbsTraversalForExpr(arg.Expr)
	address, ok := addrs.FromTraversal(traversal)
	if !ok {
		d.Fail(arg.Expr.Range(), "Invalid address", `Write the address of a resource or a module call, such as TYPE.NAME["a"] or module.dns, with nothing to compute.`)
	}
	return address, ok
}

// maxFollowed ends a chain of moves that leads into itself.
const maxFollowed = 256

// Along returns this module, and then the module that each step of a path calls. It stops at a call that does not exist.
func (m *Module) Along(p addrs.Path) []*Module {
	all := []*Module{m}
	for _, step := range p.Steps {
		call := lists.Find(m.Calls, func(c *Call) bool { return c.Name == step.Call })
		if call == nil || call.Module == nil {
			break
		}
		m = call.Module
		all = append(all, m)
	}
	return all
}

// Follow returns a resource's address, and every address that moved blocks can take its
// instances to, in this module or in those that it calls. The addresses have no keys.
func (m *Module) Follow(resource addrs.Path) []addrs.Path {
	all := []addrs.Path{resource.WithoutKeys()}
	for i := 0; i < min(len(all), maxFollowed); i++ {
		p := all[i]
		for depth, module := range m.Along(p) {
			for _, move := range module.Moves {
				from, to := move.From.Under(p.Steps[:depth]), move.To.Under(p.Steps[:depth]).WithoutKeys()
				if !from.Holds(p) {
					continue
				}
				if from.IsCall() {
					to = addrs.Path{Steps: p.Steps[len(from.Steps):], Resource: p.Resource}.Under(to.Steps)
				}
				if !slices.ContainsFunc(all, to.Holds) {
					all = append(all, to)
				}
			}
		}
	}
	return all
}

// Forgets reports whether a removed block lets go of a resource without destroying it.
func (m *Module) Forgets(resource addrs.Path) bool {
	for depth, module := range m.Along(resource) {
		for _, removal := range module.Removals {
			if !removal.Destroy && removal.From.Under(resource.Steps[:depth]).Holds(resource) {
				return true
			}
		}
	}
	return false
}
