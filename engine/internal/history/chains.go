package history

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// link is a move. A whole one takes all the instances of a block along.
type link struct {
	from, to addr
	whole    bool
}

// newLink returns the link of a moved block, which is whole if neither side has a key.
func newLink(from, to addrs.Path) link {
	l := link{from: manifest.AddrOf(from), to: manifest.AddrOf(to)}
	l.whole = !l.from.HasKey() && !l.to.HasKey()
	return l
}

// start is where a move starts. A block and its one instance without a key
// have the same address, and each may have a move.
type start struct {
	from  addr
	whole bool
}

// chains collects links. Terraform wants no two to share a start or an end,
// and that goes for the user's and the modules' own moves too.
type chains struct {
	links   []link
	started map[start]bool
	// foreign leads from the end of a move that others wrote to its start.
	foreign map[addr]addr
}

// chainsOf links each record's addresses, around the moves that the user and the modules have written.
func chainsOf(records []*record, released map[addr]bool, cfg *config, in Input) *chains {
	c := &chains{started: map[start]bool{}, foreign: map[addr]addr{}}
	leaveBoth := func(from, to addrs.Path) {
		c.leave(manifest.AddrOf(from), manifest.AddrOf(to), false)
		c.leave(manifest.AddrOf(from), manifest.AddrOf(to), true)
	}
	for _, move := range in.ByHand.Moves {
		leaveBoth(move.From, move.To)
	}
	for _, file := range in.Result.Files {
		for _, move := range file.Moves {
			if !in.TakenOver[file.Name] {
				leaveBoth(move.From, move.To)
			}
		}
	}
	for _, rec := range records {
		c.leaveInnerMoves(rec)
	}
	for _, rec := range records {
		if rec.owner != nil || rec.isLeft() && (rec.Status == manifest.Present || within(rec.Address(), released)) {
			c.follow(rec, c.route(rec, cfg, in.KeepsCalls), nil)
		}
	}
	return c
}

// leaveInnerMoves notes the moves that concern a member of a call that stays, which are in the module's copy.
func (c *chains) leaveInnerMoves(member *record) {
	call := member.container
	if call == nil || !call.Address.IsCall() {
		return
	}
	for _, move := range movesAround(member.group.Entry, member.Origin.Path()) {
		if move.from.Within(call.origin) && move.to.Within(call.origin) {
			c.leave(call.address+move.from[len(call.origin):], call.address+move.to[len(call.origin):], member.Repeated)
		}
	}
}

// route returns a record's addresses, after those that its module's own moves imply.
func (c *chains) route(rec *record, cfg *config, keepsCalls bool) []addr {
	o := rec.owner
	if o == nil || o.unwritten || len(o.Former)+len(o.movesIn) == 0 {
		return rec.Addresses
	}
	if keepsCalls {
		for _, move := range o.movesIn {
			c.leave(move.from, move.to, false)
		}
		origins := o.origins()
		for i, from := range origins[1:] {
			c.leave(from, origins[i], o.Repeated)
		}
		slices.Reverse(origins)
		return latest(slices.Concat(rec.Addresses, origins))
	}
	var stops []addr
	for _, place := range o.Former {
		if a := manifest.AddrOf(place.Address); cfg.reserve(a) {
			stops = append(stops, a)
		}
	}
	return append(stops, rec.Addresses...)
}

// leave notes a move that is written elsewhere.
func (c *chains) leave(from, to addr, whole bool) {
	c.started[start{from, whole}], c.foreign[to] = true, from
}

// follow links a record's stops, and those of its members. Carried are the
// addresses that containers further out move away from.
func (c *chains) follow(rec *record, stops, carried []addr) {
	c.chain(stops, rec.Repeated)
	earlier, last := stops[:len(stops)-1], stops[len(stops)-1]
	for _, member := range rec.members {
		rest, _ := inside(rec.identity(), member.identity())
		// A member at an earlier address of its container takes its key there,
		// and then travels with it. Terraform would see a shortcut as a cycle.
		others := slices.DeleteFunc(slices.Clone(member.Addresses), func(a addr) bool { return slices.ContainsFunc(carried, a.Within) })
		for _, stop := range earlier {
			var here []addr
			here, others = partition(others, func(a addr) bool { return a.Within(stop) })
			c.chain(latest(append(here, stop+rest)), member.Repeated)
		}
		here, others := partition(others, func(a addr) bool { return a.Within(last) })
		c.follow(member, latest(slices.Concat(others, here, []addr{last + rest})), slices.Concat(carried, earlier))
	}
}

func partition(addresses []addr, belongs func(addr) bool) (in, out []addr) {
	for _, a := range addresses {
		if belongs(a) {
			in = append(in, a)
		} else {
			out = append(out, a)
		}
	}
	return in, out
}

// chain links stops, the last of which is where the object is to be. If moves
// by others end there too, the chain leads into the first of those.
func (c *chains) chain(stops []addr, whole bool) {
	end := stops[len(stops)-1]
	// Skip the stops that other moves start from, or lead to from the end.
	stops = slices.DeleteFunc(slices.Clone(stops[:len(stops)-1]), func(a addr) bool {
		return c.started[start{a, whole}] || slices.Contains(c.backFrom(a), end)
	})
	for _, to := range c.backFrom(end) {
		// An object that is in the block which such a move leads into must not go
		// back out of it, or the two moves would form a cycle.
		var here []addr
		if from, ok := c.foreign[to]; !ok {
			here, stops = stops, nil
		} else if from.Unkeyed() != to.Unkeyed() {
			here, stops = partition(stops, func(a addr) bool { return a.Unkeyed() == to.Unkeyed() })
		}
		for i, from := range here {
			next := to
			if i+1 < len(here) {
				way := c.backFrom(here[i+1])
				next = way[len(way)-1]
			}
			c.started[start{from, whole}], c.links = true, append(c.links, link{from, next, whole})
		}
	}
}

// backFrom returns an address, and then the starts of the moves by others that lead to it.
func (c *chains) backFrom(a addr) []addr {
	all := []addr{a}
	// The user's moves may run in a circle.
	for from, ok := c.foreign[a]; ok && !slices.Contains(all, from); from, ok = c.foreign[from] {
		all = append(all, from)
	}
	return all
}
