package history

import (
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/nodes"
)

// Item is what becomes of an instance of an entry: the last run's, this one's, or both.
type Item struct {
	// Before is nil if the manifest had none, and Now if the app no longer has it.
	// The Objects of Before are those of Next, so they do not show the past.
	Before, Next *manifest.Instance
	Now          *nodes.Instance
	// Entry is nil if the registry no longer has it, and for what belongs to none.
	Entry *registry.Entry
	// Objects are this run's managed ones. Existed says that the last run had any of them.
	Objects []*nodes.Object
	Existed bool
	// Dropped are the objects that leave the configuration in this run.
	Dropped []Dropped
	// Opened are the blocks and calls whose contents only Terraform knew until this run.
	Opened []*manifest.Object
	// DroppedEarlier are the objects that left earlier, and are named for destruction once more.
	DroppedEarlier []Dropped
	// Protected are the origins of the resources that have prevent_destroy in files which no manifest describes.
	Protected []manifest.Addr
	// Consent allows the loss of anything in the item. It may be nil.
	Consent *Consent
}

// Dropped is an object that leaves the configuration.
type Dropped struct {
	*manifest.Object
	Reason Reason
	// Consent is what allows it to be destroyed, or nil.
	Consent *Consent
}

// Reason says why an object may not be destroyed without consent.
type Reason uint8

// The reasons.
const (
	Unguarded Reason = iota
	// HoldsData is a resource that the registry, now or earlier, said holds data.
	HoldsData
	// GuardsItself is a resource with prevent_destroy or a destroy-time provisioner.
	GuardsItself
	// Unaccounted is a resource in a generated file that no entry explains.
	Unaccounted
)

// IsLoss reports whether Terraform will destroy something guarded.
func (d Dropped) IsLoss() bool { return d.Reason != Unguarded && d.Status != manifest.Forgotten }

// group is an Item while it is worked out: the objects that this run generates for
// it, and the records of those that the state may have. Each step of Follow refines the groups.
type group struct {
	Item
	objects []*object
	records []*record
	// splits are its entry's moves out of other entries.
	splits []splitMove
	// noManifest says that only generated files record the folder's past.
	noManifest bool
}

// hadAny reports whether the last run had any of its objects.
func (g *group) hadAny() bool {
	return slices.ContainsFunc(g.records, func(rec *record) bool { return rec.present })
}

func (g *group) isGone() bool {
	return !slices.ContainsFunc(g.objects, func(o *object) bool { return o.record != nil })
}

func (g *group) earlierPrefixes() []string {
	return lists.Map(g.Now.RenamedFrom, func(key string) string {
		return strings.TrimSuffix(g.Now.Prefix, addrs.Clean(g.Now.Key)) + addrs.Clean(key)
	})
}

// object is a managed object of this run.
type object struct {
	*nodes.Object
	group           *group
	origin, address addr
	main            bool
	// unwritten marks one that belongs in a taken-over file, which does not declare it.
	unwritten bool
	record    *record
	// previous is its address in the last run, if it had one.
	previous addr
	// movesIn are the moves of its module that end inside it, if it is a container.
	movesIn []moveInto
}

// origins returns the origin, and then the earlier ones from the latest back.
func (o *object) origins() []addr {
	all := []addr{o.origin}
	for _, place := range slices.Backward(o.Former) {
		all = append(all, manifest.AddrOf(place.Origin))
	}
	return all
}

// take makes a record the object's own, and merges it with any that the object has.
func (o *object) take(rec *record) {
	older := o.record
	if older != nil && older.present {
		if rec.present {
			return
		}
		rec, older = older, rec
	}
	if older != nil {
		rec.Addresses, older.owner = latest(slices.Concat(older.Addresses, rec.Addresses)), o
	}
	o.record, rec.owner, rec.Origin = rec, o, o.origin
}

// record is an object that the state may have, according to the manifest or a generated file.
type record struct {
	*manifest.Object
	group *group
	// present and forgotten are its status before this run.
	present, forgotten bool
	// fromFile marks one that is in a generated file and not in the manifest.
	fromFile bool
	// owner is the object that it has become.
	owner *object
	// opened marks a container whose members are now objects of their own: its heirs.
	opened bool
	heirs  []*nodes.Object
	// keys are the instances that no heir has taken. They are nil unless a file gives the block a constant count or for_each.
	keys []addrs.Key
	// container is the object that it is now a member of.
	container *object
	members   []*record
}

// isLeft reports that nothing in this run continues it.
func (r *record) isLeft() bool { return r.owner == nil && !r.opened && r.container == nil }

func (r *record) isContainer() bool { return r.Repeated || r.IsCall() }

func (r *record) identity() identity { return identity{r.Origin, r.Repeated} }

// identity is what makes a record and an object the same thing.
type identity struct {
	origin   addr
	repeated bool
}
