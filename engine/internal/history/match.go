package history

import (
	"slices"

	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
)

// match gives each of a group's objects a record that ends at its address.
func match(g *group, aliases map[addr][]addr, cfg *config) {
	if len(g.records) > 0 {
		exact := func(a addr) addr { return a }
		claim(g, cfg, exact, func(o *object) []addr { return []addr{o.origin} })
		claim(g, cfg, exact, (*object).origins)
		claim(g, cfg, addr.Unindexed, (*object).origins)
		claim(g, cfg, addr.Unindexed, func(o *object) []addr { return aliased(o.origin, aliases) })
		takeBackMoves(g)
	}
	containers := indexContainers(g.records)
	for _, o := range g.objects {
		if o.record != nil && o.record.present {
			o.previous = o.record.Address()
		}
		if o.unwritten {
			continue
		}
		if o.record == nil {
			o.record = &record{Object: &manifest.Object{}, group: g, owner: o}
			g.records = append(g.records, o.record)
		}
		inherit(o, containers)
		*o.record.Object = manifest.Object{
			Origin: o.origin, Addresses: latest(append(o.record.Addresses, o.address)),
			Repeated: o.Repeated, Main: o.main, Guarded: o.Guarded,
		}
	}
	absorb(g, cfg)
}

// takeBackMoves handles a module that has gone back to a version from before one of its moves.
// No moved block says so. An object gets the free record that once had its address.
func takeBackMoves(g *group) {
	for _, o := range g.objects {
		if o.record != nil || o.unwritten {
			continue
		}
		for _, rec := range g.records {
			if rec.owner == nil && rec.present && rec.Repeated == o.Repeated && slices.Contains(rec.Addresses, o.address) &&
				rec.Origin != "" && rec.Origin.Unindexed() != o.origin.Unindexed() && sameKeys(rec.Origin, o.origin) {
				if g.Before.IsGuarded(rec.Origin) {
					g.Protected = append(g.Protected, o.origin)
				}
				o.take(rec)
				break
			}
		}
	}
}

// sameKeys reports whether two origins differ in names alone.
func sameKeys(a, b addr) bool {
	keys := func(of addr) (all []addr) {
		for _, part := range of.Parts() {
			if part.HasKey() {
				all = append(all, part)
			}
		}
		return all
	}
	return slices.Equal(keys(a), keys(b))
}

// aliased returns what an origin was before the instances that its keys name were renamed.
func aliased(origin addr, aliases map[addr][]addr) (all []addr) {
	for upTo, part := range origin.Parts() {
		for _, key := range aliases[part] {
			all = append(all, upTo[:len(upTo)-len(part)]+key+origin[len(upTo):])
		}
	}
	return all
}

// claim gives the objects that have no present record the free ones with their
// origins. Two present records are two things in the state, and never merge.
func claim(g *group, cfg *config, form func(addr) addr, origins func(*object) []addr) {
	var free map[identity][]*record
	for _, o := range g.objects {
		if o.record != nil && o.record.present {
			continue
		}
		if free == nil {
			free = map[identity][]*record{}
			for _, rec := range g.records {
				id := identity{form(rec.Origin), rec.Repeated}
				free[id] = append(free[id], rec)
			}
		}
		for _, origin := range origins(o) {
			for _, rec := range free[identity{form(origin), o.Repeated}] {
				// A taken-over file holds only what it still declares.
				if rec.owner == nil && (!o.unwritten || rec.present && cfg.isByHand(rec.Address())) {
					o.take(rec)
				}
			}
		}
	}
	g.records = slices.DeleteFunc(g.records, func(rec *record) bool { return rec.owner != nil && rec.owner.record != rec })
}

// latest keeps only the last use of each address, so that undoing a move makes no cycle.
func latest(addresses []addr) []addr {
	if len(addresses) < 2 {
		return addresses
	}
	var kept []addr
	for i, a := range addresses {
		if !slices.Contains(addresses[i+1:], a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// addEarlierAddresses adds the earlier addresses that no manifest has recorded: those before
// an item's renamed_from, those in an entry's previous_call, and the origins that the user's own moves lead to.
func addEarlierAddresses(groups []*group, byHand []tfscan.Move, cfg *config) {
	for _, g := range groups {
		if g.Before == nil && g.Now != nil {
			g.Next.AddEarlierKeys(g.Now.RenamedFrom...)
		}
		for _, o := range g.objects {
			if o.record == nil {
				continue
			}
			prepend := func(a addr) {
				if a != "" && (!o.Repeated || !a.HasKey()) && cfg.reserve(a) {
					o.record.Addresses = slices.Insert(o.record.Addresses, 0, a)
				}
			}
			if !o.unwritten && slices.ContainsFunc(byHand, func(move tfscan.Move) bool { return o.origin.Within(manifest.AddrOf(move.To)) }) {
				prepend(o.origin)
			}
			if g.Before == nil && !o.unwritten {
				for _, prefix := range slices.Backward(g.earlierPrefixes()) {
					prepend(manifest.AddrOf(reprefixed(o.Address, g.Now.Prefix, prefix)))
				}
			}
			if !o.unwritten {
				for _, a := range o.inPreviousCalls() {
					prepend(a)
				}
			}
		}
	}
}
