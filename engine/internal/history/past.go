package history

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// This file applies what an entry says of its past: renamed_from, previous_call, and moves from another entry.

// entryIDs returns the id of the group's entry, and then the earlier ones.
func (g *group) entryIDs() []string {
	if g.Entry == nil {
		return []string{g.Next.Entry}
	}
	return append([]string{g.Next.Entry}, g.Entry.Past.IDs...)
}

// previousCalls returns the module blocks that an instance may have been, under its name and then its earlier ones.
func (g *group) previousCalls() (calls []addrs.Path) {
	if g.Now == nil || g.Entry == nil || g.Entry.Past.Call == "" {
		return nil
	}
	prefixes := append([]string{g.Now.Prefix}, g.earlierPrefixes()...)
	for i, key := range g.Now.Names() {
		if call, valid := g.Entry.Past.CallOf(prefixes[i], key); valid {
			calls = append(calls, call)
		}
	}
	return calls
}

// inPreviousCalls returns the addresses that an object may have had in those blocks, the latest first.
func (o *object) inPreviousCalls() (all []addr) {
	for _, call := range o.group.previousCalls() {
		for _, origin := range o.origins() {
			all = append(all, inCall(call, origin))
		}
	}
	for _, d := range o.group.splits {
		for _, origin := range d.originsOf(o) {
			for _, call := range d.old.previousCalls() {
				all = append(all, inCall(call, origin))
			}
		}
	}
	return all
}

func inCall(call addrs.Path, origin addr) addr {
	return manifest.AddrOf(call) + origin[len(origin.Root()):]
}

// splitMove is a move out of another entry, between the origins of two instances.
type splitMove struct {
	link
	old *group
}

// originsOf returns those that an object may have had in the old entry, which no longer makes it.
func (d splitMove) originsOf(o *object) (all []addr) {
	for _, own := range o.origins() {
		rest, moved := link{d.to, d.from, d.whole}.takes(own)
		mayHave := func(call *object) bool { return (d.from + rest).Within(call.origin) }
		if !moved || d.old.makes(d.from+rest) || slices.ContainsFunc(d.old.objects, mayHave) {
			continue
		}
		all = append(all, d.from+rest)
		if rest == first {
			all = append(all, d.from) // It may have had no count there.
		}
	}
	return all
}

// split hands records to the entries that have moved them out of another. A record stays where it is, and so
// stays guarded, if its own entry still makes the object or the other does not.
func split(groups []*group) {
	takes := func(g *group) bool { return g.Now != nil && g.Entry != nil && len(g.Entry.Past.Splits) > 0 }
	if !slices.ContainsFunc(groups, takes) {
		return
	}
	oldGroups := map[[2]string][]*group{}
	for _, g := range groups {
		for _, id := range g.entryIDs() {
			for _, key := range g.Next.Keys() {
				oldGroups[[2]string{id, key}] = append(oldGroups[[2]string{id, key}], g)
			}
		}
	}
	for _, g := range lists.Filter(groups, takes) {
		for _, move := range g.Entry.Past.Splits {
			for _, key := range g.Now.Names() {
				for _, old := range oldGroups[[2]string{move.Entry, key}] {
					g.takeFrom(old, move)
				}
			}
		}
	}
}

func (g *group) takeFrom(old *group, move registry.Split) {
	l := newLink(move.From, move.To)
	l.from, l.to = addr("module."+old.Next.Prefix+".")+l.from, addr("module."+g.Next.Prefix+".")+l.to
	g.splits = append(g.splits, splitMove{l, old})
	for _, rec := range slices.Clone(old.records) {
		rest, moves := l.takes(rec.Origin)
		origin := l.to + rest
		has := func(other *record) bool { return other.present && other.Origin.Unindexed() == origin.Unindexed() }
		if !moves || !rec.present || old == g || old.makes(rec.Origin) || !g.makes(origin) || slices.ContainsFunc(g.records, has) {
			continue
		}
		if old.Before.IsGuarded(rec.Origin) {
			g.Protected = append(g.Protected, origin)
		}
		rec.Origin, rec.group = origin, g
		old.records, g.records = lists.Without(old.records, rec), append(g.records, rec)
	}
}

// makes reports whether one of the group's objects has an origin, or once had it.
func (g *group) makes(origin addr) bool {
	return slices.ContainsFunc(g.objects, func(o *object) bool {
		return slices.ContainsFunc(o.origins(), func(own addr) bool { return own.Unindexed() == origin.Unindexed() })
	})
}
