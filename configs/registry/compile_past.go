package registry

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// Past is what an entry says of the places where its resources were before.
type Past struct {
	// IDs are those that the entry had.
	IDs []string
	// Moves lie within the entry's module, and Splits come from that of another entry.
	Moves  []*configs.Move
	Splits []Split
	// Call is the pattern of the module block that each instance was, or empty.
	Call      string
	CallRange hcl.Range
}

// Split is a move from the instance of another entry that has the same name.
type Split struct {
	Entry    string
	From, To addrs.Path
}

// CallOf returns the module block that an instance was, and whether there can have been one.
func (p Past) CallOf(prefix, key string) (addrs.Path, bool) {
	name := strings.NewReplacer("{prefix}", prefix, "{key}", key, "{snake_key}", strings.ReplaceAll(key, "-", "_")).Replace(p.Call)
	call, valid := addrs.Parse("module." + strings.TrimPrefix(name, "module."))
	return call, valid && call.IsCall()
}

// compilePast reads renamed_from, moved and previous_call. It gives the entry's module the moves that are its own.
func compilePast(in scope) (past Past) {
	e := in.entry
	for _, n := range e.node.Get("renamed_from").Scalars() {
		// Filters may pass a part of a list from one entry to another.
		if other := in.spec.entry(decodeName(in.List, n)); other != nil && other != e && (!other.hasFilter() || !e.hasFilter()) {
			in.Fail(n.Range, "Entry still exists", "The entry on line %d has the id %q, so both would claim its resources. Give that one another id. To take only some resources from it, use moved.", other.at.Start.Line, n.Text)
		}
		past.IDs = append(past.IDs, n.Text)
	}
	moves := e.node.Get("moved").Maps()
	for _, n := range moves {
		past.add(in, n)
	}
	// Each entry has a module value of its own.
	e.module.Moves = slices.Concat(e.module.Moves, past.Moves)
	for _, move := range past.Moves {
		checkMove(in.List, e.module, move)
	}
	for _, n := range moves {
		if to, valid := addrs.Parse(n.Get("to").Or("")); valid {
			checkDestination(in.List, e.module, to, n.Get("to"))
		}
	}
	if n := e.node.Get("previous_call"); n.Is(yamldoc.Scalar) {
		past.Call, past.CallRange = n.Text, n.Range
		one, valid := past.CallOf("a", "a")
		other, _ := past.CallOf("b", "b")
		switch {
		case !valid || strings.ContainsAny(one.String(), "{}"):
			in.Fail(n.Range, "Invalid previous_call", `Write the name of a module block, which may have {key}, {snake_key} and {prefix}, as in bucket_{snake_key} or buckets["{key}"].`)
		case in.item && one.String() == other.String():
			in.Fail(n.Range, "Invalid previous_call", "Each item was a call of its own, so the name needs {key} or {snake_key}.")
		case !in.item && strings.Contains(n.Text, "key}"):
			in.Fail(n.Range, "Invalid previous_call", "A singleton has no key. Write the name of its module block.")
		}
	}
	return past
}

func (e *entrySpec) hasFilter() bool { return e.collection != nil && len(e.collection.Filters) > 0 }

// add reads one member of moved.
func (p *Past) add(in scope, n *yamldoc.Node) {
	start, end := n.Get("from"), n.Get("to")
	if !start.Is(yamldoc.Scalar) || !end.Is(yamldoc.Scalar) {
		return
	}
	entry, text := "", start.Text
	if rest, found := strings.CutPrefix(text, "entry."); found {
		entry, text, _ = strings.Cut(rest, ".")
	}
	address := func(text string, at hcl.Range) (addrs.Path, bool) {
		path, valid := addrs.Parse(text)
		if valid = valid && path.Resource.Mode == addrs.Managed; !valid {
			in.Fail(at, "Invalid address", `Write the address of a resource or a call inside the module, such as TYPE.NAME, TYPE.NAME[0] or module.db. Only "from" may start with entry.OLD_ID.`)
		}
		return path, valid
	}
	from, fromOK := address(text, start.Range)
	to, toOK := address(end.Text, end.Range)
	other := in.spec.entry(entry)
	switch {
	case !fromOK || !toOK:
	case from.IsCall() != to.IsCall():
		in.Fail(n.Range, "Invalid move", "One address is a module call and the other a resource. Make both the same kind.")
	case other != nil && (other.collection != nil) != in.item:
		in.Fail(start.Range, "Invalid move", "A resource can move between two singletons, or between the items of the same name in two collections, and %q is of the other kind.", entry)
	case entry != "" && other != in.entry:
		p.Splits = append(p.Splits, Split{entry, from, to})
	default:
		p.Moves = append(p.Moves, &configs.Move{From: from, To: to, Block: &configs.Item{Name: "moved", Range: start.Range}})
	}
}

// checkMove refuses what Terraform would, at the registry's line.
func checkMove(d *diag.List, m *configs.Module, move *configs.Move) {
	at, from := move.Block.Range, move.From.String()
	for _, other := range m.Moves[:slices.Index(m.Moves, move)] {
		if other.From.String() == from || other.To.String() == move.To.String() {
			d.Fail(at, "Ambiguous move", "The move at %s has the same start or the same end. Remove this one, or make the two a chain.", diag.Position(other.Block.Range))
			return
		}
	}
	sameBlock := move.From.WithoutKeys().String() == move.To.WithoutKeys().String()
	if from == move.To.String() || !sameBlock && from == move.From.WithoutKeys().String() && slices.ContainsFunc(m.ManagedResources(), move.From.Holds) {
		d.Fail(at, "Invalid move", "The module %s still has %s, so nothing can move away from there. Check that from is the old address, and to the new one.", m.Title(), from)
	}
}

// checkDestination refuses a move that leads to nothing, where Terraform would destroy what it has moved.
func checkDestination(d *diag.List, m *configs.Module, to addrs.Path, n *yamldoc.Node) {
	all := m.ManagedResources()
	if !slices.ContainsFunc(m.Follow(to), func(p addrs.Path) bool { return slices.ContainsFunc(all, p.Holds) || m.Forgets(p) }) {
		d.Add(unknownResource(m, n))
	}
}
