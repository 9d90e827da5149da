package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// gather makes a group of each of this run's instances. The first group is for what belongs to no entry.
func gather(result *nodes.Result, entries map[string]*registry.Entry) (groups []*group) {
	byInstance := map[*nodes.Instance]*group{}
	for _, instance := range append([]*nodes.Instance{nil}, result.Instances...) {
		now := cmp.Or(instance, &nodes.Instance{})
		g := &group{Item: Item{Now: now, Next: &manifest.Instance{Entry: now.Entry, Key: now.Key, Prefix: now.Prefix, HoldsData: now.HoldsData}}}
		byInstance[instance], groups = g, append(groups, g)
	}
	for _, source := range result.Objects {
		if source.Address.Resource.Mode == addrs.Managed {
			g := byInstance[source.Instance]
			o := &object{Object: source, group: g, origin: manifest.AddrOf(source.Origin), address: manifest.AddrOf(source.Address)}
			g.objects, g.Next.File = append(g.objects, o), cmp.Or(g.Next.File, o.File)
		}
	}
	for _, g := range groups {
		g.Entry = entries[g.Next.Entry]
		markMain(g, g.Entry)
	}
	return groups
}

// markMain marks the resource that the entry imports. Without one, it prefers
// a resource that holds data, then one labelled "this", then the first.
func markMain(g *group, entry *registry.Entry) {
	switch {
	case entry != nil && entry.Imports():
		for _, o := range g.objects {
			o.main = !o.Origin.IsCall() && entry.Import.Holds(addrs.Path{Steps: o.Origin.Steps[1:], Resource: o.Origin.Resource})
		}
	case len(g.objects) > 0 && g.Next.Entry != "":
		rank := func(o *object) (n int) {
			if entry != nil && entry.Data.Has(addrs.Path{Steps: o.Origin.Steps[1:], Resource: o.Origin.Resource}) {
				n += 2
			}
			if o.Origin.Resource.Name == "this" {
				n++
			}
			return n
		}
		slices.MaxFunc(g.objects, func(a, b *object) int { return rank(a) - rank(b) }).main = true
	}
}

// pairing hands the manifest's instances out to the groups, each once.
type pairing struct {
	free map[[2]string]*manifest.Instance
	// aliases has the earlier keys of each renamed instance. Other modules use them as for_each keys.
	aliases map[addr][]addr
}

// pair finds each group's past, and makes groups of the instances that are left.
func pair(groups []*group, last []*manifest.Instance) (all []*group, aliases map[addr][]addr, merges []Merge) {
	p := &pairing{free: map[[2]string]*manifest.Instance{}, aliases: map[addr][]addr{}}
	for _, old := range last {
		p.free[[2]string{old.Entry, old.Key}] = old
	}
	// A rename comes first, or a new item with the old name would get the old objects.
	for _, g := range groups {
		if own := p.named(g, g.Now.Key); own == nil || !own.IsPresent() {
			for _, key := range slices.Backward(g.Now.RenamedFrom) {
				if old := p.named(g, key); old != nil && old.IsPresent() && g.Before == nil {
					p.give(g, old)
				}
			}
		}
	}
	for _, g := range groups {
		p.give(g, p.named(g, g.Now.Key))
		for _, id := range g.entryIDs() {
			if old := p.free[[2]string{id, g.Now.Key}]; old != nil && !old.IsPresent() {
				p.give(g, old)
			}
		}
	}
	for _, g := range groups {
		for _, key := range g.Now.RenamedFrom {
			if old := p.named(g, key); old != nil && old.IsPresent() {
				merges = append(merges, Merge{g.Now, key})
			} else {
				p.give(g, old)
			}
		}
	}
	p.pairTheRest(groups, last)
	for _, old := range last {
		if p.isFree(old) {
			next := *old
			next.Objects = nil
			g := &group{Item: Item{Next: &next}}
			p.give(g, old)
			groups = append(groups, g)
		}
	}
	return groups, p.aliases, merges
}

// pairTheRest recognises a rename that is taken back, and an entry whose id has changed.
func (p *pairing) pairTheRest(groups []*group, last []*manifest.Instance) {
	byEarlierKey, byPrefix := map[[2]string]*manifest.Instance{}, map[string]*manifest.Instance{}
	for _, old := range last {
		if p.isFree(old) && old.Entry != "" {
			byPrefix[old.Prefix] = old
			for _, key := range old.EarlierKeys {
				byEarlierKey[[2]string{old.Entry, key}] = old
			}
		}
	}
	for _, g := range groups {
		candidates := []*manifest.Instance{byEarlierKey[[2]string{g.Now.Entry, g.Now.Key}], byPrefix[g.Now.Prefix]}
		for _, id := range g.entryIDs() {
			for _, key := range g.Now.Names() {
				candidates = append(candidates, byEarlierKey[[2]string{id, key}])
			}
		}
		for _, old := range candidates {
			if old != nil && p.isFree(old) && (g.Before == nil || !g.Before.IsPresent()) {
				p.give(g, old)
			}
		}
	}
}

// named returns the free instance with a key, under the entry's id or an earlier one. It prefers one that is present.
func (p *pairing) named(g *group, key string) (found *manifest.Instance) {
	for _, id := range g.entryIDs() {
		old := p.free[[2]string{id, key}]
		if old != nil && old.IsPresent() {
			return old
		}
		found = cmp.Or(found, old)
	}
	return found
}

func (p *pairing) isFree(old *manifest.Instance) bool {
	return p.free[[2]string{old.Entry, old.Key}] != nil
}

func (p *pairing) give(g *group, old *manifest.Instance) {
	if old == nil {
		return
	}
	delete(p.free, [2]string{old.Entry, old.Key})
	next := g.Next
	if g.Before == nil || old.IsPresent() {
		g.Before = old
	}
	next.File, next.Consents = cmp.Or(next.File, old.File), max(next.Consents, old.Consents)
	next.AddEarlierKeys(old.Keys()...)

	oldCall := addr("module." + old.Prefix)
	for _, o := range old.Objects {
		if o.Origin.Within(oldCall) {
			o.Origin = addr("module."+next.Prefix) + o.Origin[len(oldCall):]
		}
		g.records = append(g.records, &record{Object: o, group: g, present: o.Status == manifest.Present, forgotten: o.Status == manifest.Forgotten})
	}
	p.alias(next.Key, old.Key)
	p.alias(channelKey(next), channelKey(old))
}

func (p *pairing) alias(now, before string) {
	if now != before {
		key := addr(addrs.StringKey(now).String())
		p.aliases[key] = append(p.aliases[key], addr(addrs.StringKey(before).String()))
	}
}

// channelKey is the key of an instance's exports, unless the registry gives another.
func channelKey(i *manifest.Instance) string {
	if i.Key == "" {
		return i.Prefix
	}
	return strings.TrimSuffix(i.Prefix, "_"+addrs.Clean(i.Key)) + "-" + i.Key
}

// Merge is an item whose renamed_from names another that has resources of its own.
type Merge struct {
	Instance *nodes.Instance
	OldKey   string
}
