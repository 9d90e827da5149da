package history

import (
	"cmp"
	"slices"

	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// inside returns what a member adds to the address of its container, and
// whether it is a member at all.
func inside(container, member identity) (addr, bool) {
	if container == member || !member.origin.Within(container.origin) {
		return "", false
	}
	rest := member.origin[len(container.origin):]
	keyed := rest != "" && rest[0] == '['
	switch {
	case !container.repeated:
		return rest, rest != "" && !keyed
	case keyed:
		return rest, true
	default:
		// What had no count is the first instance of what has one.
		return "[0]" + rest, true
	}
}

func (r *record) identity() identity { return identity{r.Origin, r.Repeated} }

// indexContainers returns the containers that no object has claimed, by origin.
func indexContainers(records []*record) map[addr][]*record {
	index := map[addr][]*record{}
	for _, rec := range records {
		if rec.owner == nil && rec.Origin != "" && rec.isContainer() {
			index[rec.Origin] = append(index[rec.Origin], rec)
		}
	}
	return index
}

// inherit gives an object the addresses that it had while it was in a container.
func (r *run) inherit(o *object, containers map[addr][]*record) {
	if len(containers) == 0 {
		return
	}
	for _, origin := range o.origins() {
		for upTo := range origin.Parts() {
			for _, c := range containers[upTo] {
				rest, ok := inside(c.identity(), identity{origin, o.Repeated})
				if !ok {
					continue
				}
				if c.present && !c.opened && c.Repeated && o.group.next.HoldsData && !o.address.HasKey() {
					r.out.Opened = append(r.out.Opened, c.Address())
				}
				c.opened, c.Status = true, manifest.Absent
				if c.present || !o.record.present {
					for _, a := range c.Addresses {
						o.record.Addresses = append(o.record.Addresses, a+rest)
					}
				}
				if c.present {
					r.out.Previous[o.Object] = c.Address() + rest
				}
			}
		}
	}
}

// absorb makes the records that are left members of the objects that now contain them.
func (r *run) absorb(g *group) {
	closed := map[addr]*object{}
	for _, o := range g.objects {
		if r.containers[o.address] == o {
			for _, origin := range o.origins() {
				closed[origin] = o
			}
		}
	}
	if len(closed) == 0 {
		return
	}
	var absorbed []*record
	for _, rec := range g.records {
		if !rec.isLeft() || rec.Status == manifest.Forgotten {
			continue
		}
		for upTo := range rec.Origin.Parts() {
			o := closed[upTo]
			if o == nil {
				continue
			}
			if _, ok := inside(identity{upTo, o.Repeated}, rec.identity()); ok {
				if _, known := r.out.Previous[o.Object]; rec.present && !known {
					r.out.Previous[o.Object] = rec.Address()
				}
				rec.Origin, rec.container, rec.Status = o.origin+rec.Origin[len(upTo):], o, manifest.Absent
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
		for upTo := range rec.Origin.Parts() {
			for _, c := range containers[upTo] {
				if _, ok := inside(c.identity(), rec.identity()); ok {
					parent = c
				}
			}
		}
		parent.members = append(parent.members, rec)
	}
}
