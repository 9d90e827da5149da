package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/nodes"
)

// adopt makes records of the blocks that are in generated files and not in the manifest. A block
// gets the origin of the object that has its address, or once could have had it.
func adopt(groups []*group, in Input) []*group {
	unidentified, files := unidentifiedRecords(groups, in)
	if len(unidentified) == 0 {
		return groups
	}
	inlined := map[addr]*nodes.Object{}
	for _, o := range in.Inlined {
		inlined[manifest.AddrOf(o.Origin)] = o
	}
	// All the present addresses go first, since one may be another object's earlier one.
	for _, earlier := range []bool{false, true} {
		for _, g := range groups {
			for _, o := range g.objects {
				for _, place := range placesInFiles(g, cmp.Or(inlined[o.origin], o.Object), earlier) {
					identify(o, place, unidentified)
				}
			}
		}
	}
	groups = groupByName(groups, unidentified, files, in.Entries)
	for _, g := range groups {
		g.records = slices.DeleteFunc(g.records, func(rec *record) bool { return rec.group != g })
		openCalls(g, in.Calls)
		mergeDuplicates(g)
	}
	return groups
}

// unidentifiedRecords returns the records without an origin by address, and the files that the new ones are in.
func unidentifiedRecords(groups []*group, in Input) (unidentified map[addr]*record, files map[addr]string) {
	unidentified, files = map[addr]*record{}, map[addr]string{}
	known := map[addr][]*record{}
	for _, g := range groups {
		for _, rec := range g.records {
			if rec.Origin == "" {
				unidentified[rec.Address()] = rec
			}
			if len(in.Unrecorded.Blocks)+len(in.Unrecorded.Removals) > 0 {
				for _, a := range rec.Addresses {
					known[a.Root()] = append(known[a.Root()], rec)
				}
			}
		}
	}
	for _, block := range in.Unrecorded.Blocks {
		a := addr(block.Name)
		if _, valid := addrs.Parse(block.Name); !block.Managed || block.IsEmpty() || !valid || makesNothing(a, in.Entries) {
			continue
		}
		if records := known[a]; records != nil {
			markPresent(a, records)
			continue
		}
		o := &manifest.Object{Addresses: []addr{a}, Repeated: block.Repeated, Guarded: block.Guarded || len(in.Calls[a].Guards) > 0}
		unidentified[a], files[a] = &record{Object: o, present: true, fromFile: true, keys: slices.Clone(block.Keys)}, block.Range.Filename
	}
	for _, removal := range in.Unrecorded.Removals {
		if a := manifest.AddrOf(removal.From); removal.Forget && known[a.Root()] == nil && unidentified[a] == nil {
			unidentified[a] = &record{Object: &manifest.Object{Addresses: []addr{a}, Status: manifest.Forgotten}}
		}
	}
	return unidentified, files
}

// makesNothing reports the call of an entry whose module only looks things up.
func makesNothing(a addr, entries []*registry.Entry) bool {
	return slices.ContainsFunc(entries, func(e *registry.Entry) bool {
		return a == addr("module."+e.Rename) && !e.Collection && len(e.Call.Module.ManagedResources()) == 0
	})
}

// markPresent corrects the manifest if it calls a block absent that a file still has.
func markPresent(block addr, records []*record) {
	if slices.ContainsFunc(records, func(rec *record) bool { return rec.present }) {
		return
	}
	for _, rec := range records {
		if rec.Status == manifest.Absent && rec.Address().Root() == block {
			rec.present, rec.Status = true, manifest.Present
		}
	}
}

// placesInFiles returns where a file may have an object: today, or before a module's
// own move or the item's rename.
func placesInFiles(g *group, o *nodes.Object, earlier bool) []nodes.Place {
	var all []nodes.Place
	add := func(origin, address addrs.Path, prefixes ...string) {
		for _, prefix := range prefixes {
			all = append(all, nodes.Place{Origin: origin, Address: reprefixed(address, g.Next.Prefix, prefix)})
		}
	}
	prefixes := []string{g.Next.Prefix}
	if earlier {
		for _, place := range o.Former {
			add(place.Origin, place.Address, prefixes...)
		}
		prefixes = g.earlierPrefixes()
	}
	add(o.Origin, o.Address, prefixes...)
	if g.Next.Entry != "" {
		call := addrs.Path{Steps: o.Origin.Steps[:1]}
		add(call, call, prefixes...)
		for _, previous := range g.previousCalls() {
			// One with a key is a part of its block, and so no block's address.
			if earlier && previous.String() == previous.Outermost() {
				all = append(all, nodes.Place{Origin: call, Address: previous})
			}
		}
	}
	return all
}

// reprefixed returns an address with another prefix at the start of its first name.
func reprefixed(p addrs.Path, from, to string) addrs.Path {
	name := &p.Resource.Name
	if len(p.Steps) > 0 {
		p.Steps = slices.Clone(p.Steps)
		name = &p.Steps[0].Call
	}
	if hasPrefix(*name, from) {
		*name = to + (*name)[len(from):]
	}
	return p
}

func hasPrefix(name, prefix string) bool {
	return name == prefix || strings.HasPrefix(name, prefix+"_")
}

// identify gives an object's origin to the record at a place, if there is one.
func identify(o *object, place nodes.Place, unidentified map[addr]*record) {
	origin, address := manifest.AddrOf(place.Origin), manifest.AddrOf(place.Address)
	rec := unidentified[address.Block()]
	if suffix := place.Origin.Key.Suffix(); rec == nil && suffix != "" {
		// The file may have kept the count or for_each that is now unrolled.
		if whole := unidentified[addr(strings.TrimSuffix(string(address), suffix))]; whole != nil && whole.Repeated {
			rec = whole
		}
	}
	if rec == nil {
		return
	}
	delete(unidentified, rec.Address())
	if rec.Repeated || address.HasKey() {
		origin = origin.Block()
	}
	if rec.group != o.group {
		o.group.records = append(o.group.records, rec)
	}
	rec.Origin, rec.group = origin, o.group
	if rec.Guarded && !o.Guarded && !rec.IsCall() {
		o.group.Protected = append(o.group.Protected, origin)
	}
}

// groupByName puts the records that still have no origin in the groups that their
// names suggest. One consent then covers a whole item.
func groupByName(groups []*group, unidentified map[addr]*record, files map[addr]string, entries []*registry.Entry) []*group {
	nameOf := func(a addr) string { return string(a[strings.LastIndex(string(a.Unkeyed()), ".")+1:]) }
	byPrefix := map[[2]string]*group{}
	for _, g := range groups {
		byPrefix[[2]string{g.Next.Entry, g.Next.Prefix}] = g
	}
	// An item's main resource has the shortest name, so it comes first and names the group.
	for _, a := range slices.SortedFunc(maps.Keys(unidentified), func(a, b addr) int {
		return cmp.Or(cmp.Compare(nameOf(a), nameOf(b)), cmp.Compare(a, b))
	}) {
		rec, name := unidentified[a], nameOf(a)
		if rec.group != nil {
			continue
		}
		next := &manifest.Instance{Key: name, Prefix: name, File: files[a], HoldsData: true}
		var mainType string
		if entry := guessEntry(entries, a.Type(), name); entry != nil {
			next.Entry, next.HoldsData, mainType = entry.Call.Name, entry.Data.Any(), entry.Import.Resource.Type
			next.Key = strings.TrimPrefix(name, entry.Rename+"_")
			if !entry.Collection {
				next.Key, next.Prefix = "", entry.Rename
			}
		}
		g := byPrefix[[2]string{next.Entry, next.Prefix}]
		for end := len(name); g == nil && end > 0 && a.Type() != "module"; end = strings.LastIndex(name[:end], "_") {
			g = byPrefix[[2]string{next.Entry, name[:end]}]
		}
		rec.Main = a.Type() == mainType || a.Type() == "module" || mainType == "" && g == nil
		if g == nil {
			at := slices.IndexFunc(groups, func(g *group) bool { return g.Next.Entry == next.Entry && g.Next.Key == next.Key })
			if at < 0 {
				at, groups = len(groups), append(groups, &group{Item: Item{Next: next}})
			}
			g = groups[at]
			byPrefix[[2]string{next.Entry, next.Prefix}] = g
		}
		rec.group, g.records = g, append(g.records, rec)
	}
	return groups
}

// guessEntry guesses the entry that wrote a resource: the one with the longest
// prefix of its name, or one that has a name pattern for its type.
func guessEntry(entries []*registry.Entry, kind, name string) (best *registry.Entry) {
	for _, entry := range entries {
		if hasPrefix(name, entry.Rename) && (best == nil || len(entry.Rename) > len(best.Rename)) {
			best = entry
		}
	}
	for _, entry := range entries {
		for resource, rule := range entry.Resources {
			if best == nil && addr(resource).Type() == kind && rule.Pattern != "" {
				best = entry
			}
		}
	}
	return best
}

// openCalls replaces the record of an entry's call by those of the objects in it, as a manifest would have them.
func openCalls(g *group, calls map[addr]output.Call) {
	var members []*record
	g.records = slices.DeleteFunc(g.records, func(rec *record) bool {
		call := calls[rec.Address()]
		if !rec.fromFile || rec.Origin == "" {
			return false
		}
		for _, resource := range call.Guards {
			g.Protected = append(g.Protected, rec.Origin+"."+resource)
		}
		if rec.Origin.InEntry() != "" || rec.Repeated || len(call.Objects) == 0 || slices.ContainsFunc(g.objects, func(o *object) bool { return o.origin == rec.Origin }) {
			return false
		}
		for _, o := range call.Objects {
			if a := manifest.AddrOf(o.Origin); o.Origin.Resource.Mode == addrs.Managed {
				member := &manifest.Object{
					Origin: rec.Origin + addr(strings.TrimPrefix(string(a), string(rec.Address()))), Addresses: []addr{a},
					Repeated: o.Repeated, Guarded: slices.ContainsFunc(call.Guards, a.InEntry().Holds),
				}
				for _, place := range slices.Backward(o.Former) {
					member.Addresses = slices.Insert(member.Addresses, 0, manifest.AddrOf(place.Origin))
				}
				members = append(members, &record{Object: member, group: g, present: true, fromFile: true})
			}
		}
		return true
	})
	g.records = append(g.records, members...)
}

// mergeDuplicates makes one record of an object that the manifest has at one address and a file at another, as after a merge.
func mergeDuplicates(g *group) {
	latestOf := func(rec *record) identity {
		for _, o := range g.objects {
			if slices.Contains(o.origins(), rec.Origin) {
				return identity{o.origin, rec.Repeated}
			}
		}
		return rec.identity()
	}
	merged := map[*record]bool{}
	for _, rec := range g.records {
		if !rec.fromFile || rec.Origin == "" {
			continue
		}
		id := latestOf(rec)
		if i := slices.IndexFunc(g.records, func(known *record) bool { return !known.fromFile && known.present && latestOf(known) == id }); i >= 0 {
			merged[rec], g.records[i].Addresses = true, latest(slices.Concat(rec.Addresses, g.records[i].Addresses))
		}
	}
	g.records = slices.DeleteFunc(g.records, func(rec *record) bool { return merged[rec] })
}
