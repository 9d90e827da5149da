package history

import (
	"maps"
	"slices"

	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// Rename is an instance whose name has changed, in app.yaml or in the cloud.
type Rename struct {
	Instance *nodes.Instance
	// OldKey is its name in the last run.
	OldKey string
	// From and To are a cloud name, if the registry shows that one changes.
	From, To string
	// Refused is the address to name, if that change needs the user's word and lacks it.
	Refused manifest.Addr
}

// checkNames compares an instance's names with the last run's.
func (r *run) checkNames(g *group) {
	if g.now == nil {
		return
	}
	i := slices.IndexFunc(g.objects, func(o *object) bool { return r.out.Previous[o.Object] != "" })
	if i < 0 {
		return
	}
	if g.before == nil {
		for _, key := range g.now.RenamedFrom {
			r.out.Renames = append(r.out.Renames, Rename{Instance: g.now, OldKey: key})
		}
		return
	}
	if r.TakenOver[g.next.File] {
		// The file still has the names that it had.
		g.next.CloudNames = g.before.CloudNames
		return
	}
	rename := Rename{Instance: g.now, OldKey: g.before.Key}
	for _, label := range slices.Sorted(maps.Keys(g.before.CloudNames)) {
		before, now := g.before.CloudNames[label], g.next.CloudNames[label]
		if from, to := firstNotIn(before, now), firstNotIn(now, before); from != "" && to != "" && rename.From == "" {
			rename.From, rename.To = from, to
		}
	}
	// renamed_from is the user's word already. Any other change of name may be a slip.
	if rename.From != "" && r.holdsData(g) && !r.allowDestroy.nameGroup(g) && rename.OldKey == g.now.Key {
		rename.Refused = addr(g.next.Prefix)
		if main := slices.IndexFunc(g.objects, func(o *object) bool { return o.main }); main >= 0 {
			rename.Refused = g.objects[main].address
		}
	}
	if rename.From != "" || rename.OldKey != g.now.Key {
		r.out.Renames = append(r.out.Renames, rename)
	}
}

func firstNotIn(these, those []string) string {
	for _, name := range these {
		if !slices.Contains(those, name) {
			return name
		}
	}
	return ""
}
