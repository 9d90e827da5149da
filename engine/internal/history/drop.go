package history

import (
	"cmp"
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
)

// drop decides whether each record that no object continues is destroyed or forgotten.
func drop(g *group, given consentGiven, released map[addr]bool, cfg *config, in Input) {
	var left []*record
	for _, rec := range g.records {
		// One that the user's files declare lives on there.
		if rec.isLeft() && (!cfg.isByHand(rec.Address()) || rec.Status == manifest.Forgotten) {
			left = append(left, rec)
		}
	}
	named, gone := given.allowDestroy.namingItem(g), g.isGone()
	g.Consent = cmp.Or(given.allowDestroy.naming(Everything), named)
	forgetAll := (gone && len(left) > 0 || slices.ContainsFunc(left, func(rec *record) bool { return rec.present })) && given.forget.namingItem(g) != nil
	for _, rec := range left {
		if wasOpened(rec, left) {
			continue
		}
		destroy := given.allowDestroy.namingRecord(rec)
		// For an item that stays, its consent covers only what this run drops. Consent that names this very record wins over that.
		forget := given.forget.namingRecord(rec) != nil || forgetAll && (gone || rec.present && destroy == nil) || moduleForgets(rec, in.Result.Forgotten)
		if rec.present {
			destroy = cmp.Or(destroy, g.Consent)
		} else if gone {
			destroy = cmp.Or(destroy, named)
		}
		forget = forget || destroy == nil && filesForget(rec, in.Unrecorded)
		dropped := Dropped{rec.Object, reasonOf(rec), destroy}
		if was := rec.Status == manifest.Forgotten; !rec.present && (forget == was || was && destroy == nil) {
			if destroy != nil && !forget {
				g.DroppedEarlier = append(g.DroppedEarlier, dropped)
			}
			continue
		}
		rec.Status = manifest.Absent
		if forget {
			rec.Status = manifest.Forgotten
			forgetMembers(rec, left)
		} else if within(rec.Address(), released) {
			continue // The user's own moved or removed block says what becomes of it.
		}
		g.Dropped = append(g.Dropped, dropped)
	}
}

// wasOpened reports a container whose addresses an earlier run handed on to some of these records. It needs no consent of its own.
func wasOpened(r *record, records []*record) bool {
	return r.Status == manifest.Absent && r.isContainer() && slices.ContainsFunc(records, func(heir *record) bool {
		inside := func(a addr) bool { return a != r.Address() && a.Within(r.Address()) }
		return (heir.present || heir.forgotten) && slices.ContainsFunc(heir.Addresses, inside)
	})
}

// reasonOf says why a record may not be destroyed without consent.
func reasonOf(rec *record) Reason {
	g, entry := rec.group, rec.group.Entry
	switch {
	case rec.Origin == "":
		return reasonWithoutOrigin(rec, entry)
	case g.Before.IsGuarded(rec.Origin) || entry != nil && entry.Data.Has(rec.Origin.InEntry().Path()):
		return HoldsData
	case rec.Guarded:
		return GuardsItself
	}
	return Unguarded
}

// reasonWithoutOrigin judges a block whose entry is only a guess from its name. The guess
// counts if the folder has no manifest, and the entry's module makes resources of that type.
func reasonWithoutOrigin(rec *record, entry *registry.Entry) Reason {
	sameType := func(p addrs.Path) bool { return rec.IsCall() || p.Resource.Type == rec.Address().Type() }
	switch {
	case entry == nil || !rec.group.noManifest || !slices.ContainsFunc(entry.Call.Module.ManagedResources(), sameType):
		if !rec.Guarded {
			return Unaccounted
		}
	case slices.ContainsFunc(entry.Data.Resources, sameType):
		return HoldsData
	case !rec.Guarded:
		return Unguarded
	}
	return GuardsItself
}

func moduleForgets(rec *record, forgotten []addrs.Path) bool {
	return slices.ContainsFunc(forgotten, func(origin addrs.Path) bool { return rec.Origin.Unkeyed().Within(manifest.AddrOf(origin)) })
}

// filesForget reports a removed block that the manifest does not know of, as after a merge.
func filesForget(rec *record, unrecorded tfscan.File) bool {
	for _, removal := range unrecorded.Removals {
		for _, a := range rec.Addresses {
			if removal.Forget && chainEnd(a, linksOf(unrecorded.Moves)).Unkeyed().Within(manifest.AddrOf(removal.From)) {
				return true
			}
		}
	}
	return false
}

// forgetMembers extends the consent for a container to the addresses that its
// members had before it closed.
func forgetMembers(container *record, records []*record) {
	if container.Origin == "" || !container.isContainer() {
		return
	}
	for _, rec := range records {
		if _, ok := inside(container.identity(), rec.identity()); ok && !rec.present {
			rec.Status = manifest.Forgotten
		}
	}
}

// releasedByHand returns the addresses that the user's own moved and removed blocks take
// care of. A move that leads to nothing does not count, since Terraform destroys what it moves.
func releasedByHand(groups []*group, byHand tfscan.File, cfg *config) map[addr]bool {
	released := map[addr]bool{}
	for _, removal := range byHand.Removals {
		released[manifest.AddrOf(removal.From)] = true
	}
	moves := linksOf(byHand.Moves)
	for _, move := range moves {
		if end := chainEnd(move.from, moves); cfg.isByHand(end) || within(end.Unkeyed(), released) || reachesObject(end, groups) {
			released[move.from] = true
		}
	}
	return released
}

// reachesObject reports whether what is moved to an address ends up in a generated object.
func reachesObject(end addr, groups []*group) bool {
	overlaps := func(a addr) bool { return a != "" && (a.Within(end) || end.Within(a)) }
	return slices.ContainsFunc(groups, func(g *group) bool {
		return slices.ContainsFunc(g.objects, func(o *object) bool {
			return o.record != nil && (overlaps(o.origin) || slices.ContainsFunc(o.record.Addresses, overlaps))
		})
	})
}

func linksOf(moves []tfscan.Move) []link {
	return lists.Map(moves, func(move tfscan.Move) link { return newLink(move.From, move.To) })
}
