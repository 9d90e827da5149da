package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// first is the key that an object gets when its block gains a count.
const first addr = "[0]"

// inside returns what a member adds to the address of its container, and
// whether it is a member at all.
func inside(container, member identity) (addr, bool) {
	outer := container.origin.Unindexed()
	for upTo := range member.origin.Parts() {
		if upTo.Unindexed() != outer {
			continue
		}
		rest := member.origin[len(upTo):]
		switch keyed := strings.HasPrefix(string(rest), "["); {
		case !container.repeated:
			after := strings.TrimPrefix(string(rest), string(first))
			return addr(after), strings.HasPrefix(after, ".")
		case keyed:
			return rest, true
		default:
			return first + rest, rest != "" || !member.repeated
		}
	}
	return "", false
}

// indexContainers returns the containers that no object has claimed, by Unindexed origin.
func indexContainers(records []*record) map[addr][]*record {
	index := map[addr][]*record{}
	for _, rec := range records {
		if rec.owner == nil && rec.Origin != "" && rec.isContainer() {
			origin := rec.Origin.Unindexed()
			index[origin] = append(index[origin], rec)
		}
	}
	return index
}

// inherit gives an object the addresses that it had while it was in a container.
func inherit(o *object, containers map[addr][]*record) {
	if len(containers) == 0 {
		return
	}
	for _, origin := range o.origins() {
		for upTo := range origin.Unindexed().Parts() {
			for _, c := range containers[upTo] {
				rest, ok := inside(c.identity(), identity{origin, o.Repeated})
				if !ok {
					continue
				}
				c.keys = slices.DeleteFunc(c.keys, func(key addrs.Key) bool { return rest.Within(addr(key.String())) })
				c.opened, c.Status, c.heirs = true, manifest.Absent, append(c.heirs, o.Object)
				if c.present || !o.record.present {
					for _, a := range c.Addresses {
						o.record.Addresses = append(o.record.Addresses, a+rest)
					}
				}
				if c.present {
					o.previous = c.Address() + rest
				}
			}
		}
	}
}

// absorb makes the records that are left members of the objects that now contain them.
func absorb(g *group, cfg *config) {
	closed := map[addr]*object{}
	var moves []moveInto
	for _, o := range g.objects {
		if cfg.containers[o.address] == o {
			for _, origin := range o.origins() {
				closed[origin.Unindexed()] = o
			}
			o.movesIn = movesInto(o)
			moves = append(moves, o.movesIn...)
		}
	}
	if len(closed) == 0 {
		return
	}
	var absorbed []*record
	// An item that is put back takes back what was forgotten with it.
	stayed := g.hadAny()
	for _, rec := range g.records {
		if !rec.isLeft() || rec.Status == manifest.Forgotten && stayed {
			continue
		}
		rec.Origin = afterMoves(rec.Origin, moves)
		for upTo := range rec.Origin.Unindexed().Parts() {
			o := closed[upTo]
			if o == nil {
				continue
			}
			if rest, ok := inside(identity{upTo, o.Repeated}, rec.identity()); ok {
				if rec.present && o.previous == "" {
					o.previous = rec.Address()
				}
				rec.Origin, rec.container, rec.Status = o.origin+rest, o, manifest.Absent
				absorbed = append(absorbed, rec)
				break
			}
		}
	}
	nest(absorbed)
}

// nest hangs each absorbed record on the innermost container that it is in.
func nest(absorbed []*record) {
	slices.SortStableFunc(absorbed, func(a, b *record) int { return cmp.Compare(a.Origin, b.Origin) })
	containers := indexContainers(absorbed)
	for _, rec := range absorbed {
		parent := rec.container.record
		for upTo := range rec.Origin.Unindexed().Parts() {
			for _, c := range containers[upTo] {
				if _, ok := inside(c.identity(), rec.identity()); ok {
					parent = c
				}
			}
		}
		parent.members = append(parent.members, rec)
	}
}

// moveInto is a module's own move, between origins, whose chain ends inside a container.
type moveInto struct {
	link
	end addr
}

// movesInto finds the moves that end inside a container. They are not among its
// Former places, since each concerns only a part of it.
func movesInto(o *object) (into []moveInto) {
	moves := movesAround(o.group.Entry, o.Origin)
	for i, move := range moves {
		if end := chainEnd(move.to, slices.Concat(moves[:i], moves[i+1:])); end != o.origin && end.Within(o.origin) {
			into = append(into, moveInto{move, end})
		}
	}
	return into
}

// movesAround returns the moves of the modules that an origin is in.
func movesAround(entry *registry.Entry, origin addrs.Path) (moves []link) {
	steps := origin.Steps
	if entry == nil || len(steps) == 0 {
		return nil
	}
	for i, module := range entry.Call.Module.Along(addrs.Path{Steps: steps[1:]}) {
		for _, move := range module.Moves {
			moves = append(moves, newLink(move.From.Under(steps[:i+1]), move.To.Under(steps[:i+1])))
		}
	}
	return moves
}

// chainEnd follows an origin through moves, each of which counts once.
func chainEnd(origin addr, moves []link) addr {
	for i, move := range moves {
		if rest, ok := move.takes(origin); ok {
			return chainEnd(move.to+rest, slices.Concat(moves[:i], moves[i+1:]))
		}
	}
	return origin
}

// afterMoves returns where the first move that concerns an origin finally takes it.
func afterMoves(origin addr, moves []moveInto) addr {
	for _, move := range moves {
		if rest, ok := move.takes(origin); ok {
			return move.end + rest
		}
	}
	return origin
}

// takes reports whether a move applies to an address, and what the address adds to its start.
func (l link) takes(a addr) (addr, bool) {
	rest, ok := strings.CutPrefix(string(a), string(l.from))
	return addr(rest), ok && (rest == "" || rest[0] == '.' || rest[0] == '[' && l.whole)
}
