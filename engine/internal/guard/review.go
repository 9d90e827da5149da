package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/nodes"
)

// Review checks a change that [Check] has seen against the folder's manifest at
// another revision. A loss there needs consent that was given since: a revert, a
// bad merge or a deleted manifest can take a guard away together with what it guards.
func Review(c *Change, base *manifest.Manifest, revision string) (diags hcl.Diagnostics, renamed map[*nodes.Instance]bool) {
	renamed = map[*nodes.Instance]bool{}
	refuse := func(format string, args ...any) {
		diags = append(diags, diag.Error(diag.Nowhere, "Loss without consent", "%s No consent to that is on record. "+
			"Run \"tfexpand generate --base %s\", which adds that revision's history to the manifest. It then either corrects this, or says what consent it needs.",
			fmt.Sprintf(format, args...), diag.ShellWord(revision)))
	}
	if changes := backends.Changes(base, c.Next.State); changes != nil && c.Next.StateSwitches <= base.StateSwitches {
		refuse("Since %s, the backend of %s has changed its %s.", revision, c.Folder.Name, strings.Join(changes, ", and its "))
	}
	for _, was := range base.Instances {
		r := reviewItem(c, was)
		if r.renamed != nil {
			renamed[r.now.Now] = true
		}
		switch {
		case r.unallowed != nil:
			refuse("At %s, %s has %s, which is guarded. Applying today's files would destroy that.", revision, c.Folder.Name, diag.FirstFew(r.unallowed))
		case r.now == nil || !r.guarded:
		case r.renamed != nil && !r.consented:
			refuse("%s That is how %s differs from %s, and Terraform would replace it.", r.renamed.describe(was), c.Folder.Name, revision)
		case r.lifted && !r.consented:
			refuse("At %s, the %s in %s has a guard that is lifted now.", revision, itemName(was), c.Folder.Name)
		case r.destroyed && was.BeforeDestroy != "":
			diags = append(diags, notYet(was, was.BeforeDestroy+" The first step is not yet in "+revision+", so give it a change of its own.").Diagnostic)
		}
	}
	return diags, renamed
}

// itemReview is what a change does to one instance of another manifest.
type itemReview struct {
	// now is nil if today's history does not know it.
	now *history.Item
	// unallowed are its guarded objects that are destroyed without consent.
	unallowed []manifest.Addr
	renamed   *nameChange
	// destroyed says that its main resource is, or may be.
	guarded, consented, lifted, destroyed bool
}

func reviewItem(c *Change, was *manifest.Instance) (r itemReview) {
	for _, o := range was.Objects {
		fate, known := c.History.Fate(o)
		if o.Status == manifest.Absent {
			continue
		}
		consented := fate.Item != nil && fate.Item.Next.Consents > was.Consents
		if fate.Item != nil && (r.now == nil || o.Main) {
			r.now, r.consented = fate.Item, consented
		}
		guarded := IsGuardedIn(c.Entries, was, o) && (o.Origin != "" || !known || fate.Reason != history.Unguarded)
		r.guarded = r.guarded || guarded
		stillGuarded := func(now *nodes.Object) bool { return fate.Item.Next.IsGuarded(manifest.AddrOf(now.Origin)) }
		if was.IsGuarded(o.Origin) && o.Status == manifest.Present && len(fate.Objects) > 0 && !slices.ContainsFunc(fate.Objects, stillGuarded) {
			r.lifted = true
		}
		if guarded && (fate.Status == manifest.Absent || fate.Opened && o.Origin != "" || losesInside(o, was, fate)) {
			r.destroyed = r.destroyed || o.Main
			if !consented {
				r.unallowed = append(r.unallowed, o.Address())
			}
		}
	}
	if r.now == nil || r.now.Now == nil || !was.IsPresent() {
		return r
	}
	for resource, lift := range r.now.Next.Lifted {
		r.lifted = r.lifted || was.Lifted[resource] != lift
	}
	if c.Folder.Own[r.now.Next.File] == nil {
		r.renamed, _ = compareNames(was.CloudNames, r.now.Now.Unique)
	}
	r.destroyed = r.destroyed || r.renamed != nil
	return r
}

// losesInside reports a call that lives on without a resource that was guarded in it.
func losesInside(call *manifest.Object, was *manifest.Instance, fate history.Fate) bool {
	if !call.IsCall() || call.Status != manifest.Present || len(fate.Objects) == 0 || fate.Item.Entry == nil {
		return false
	}
	module := fate.Item.Entry.Call.Module
	resources := module.ManagedResources()
	return slices.ContainsFunc(was.Guards, func(resource manifest.Addr) bool { return vanishesFrom(call, resource, module, resources) })
}

// IsGuardedIn reports whether an object of another manifest may be destroyed only with consent.
func IsGuardedIn(entries []*registry.Entry, i *manifest.Instance, o *manifest.Object) bool {
	declares := func(e *registry.Entry) bool { return e.Call.Name == i.Entry && e.Data.Has(o.Origin.InEntry().Path()) }
	return o.Guarded || o.Origin == "" || i.IsGuarded(o.Origin) || slices.ContainsFunc(entries, declares)
}

// Deleted checks a folder that has gone since a revision. Nothing will apply it
// again, so what it guards is left behind unless it was given up there.
func Deleted(base *output.Folder, revision string) hcl.Diagnostics {
	var guarded []manifest.Addr
	for _, instance := range base.Manifest.Instances {
		for _, o := range instance.Objects {
			if o.Status == manifest.Present && IsGuardedIn(nil, instance, o) {
				guarded = append(guarded, o.Address())
			}
		}
	}
	if guarded == nil || base.Manifest.GivenUp != nil {
		return nil
	}
	return diag.Failure("Loss without consent", "At %s, %s has %s, which is guarded, and that folder is gone. "+
		"Restore it with its app or environment, and give it up first, in a change of its own: add \"allow_destroy: ['*']\" and generate. "+
		"Once that is merged, and the resources are destroyed or managed elsewhere, the folder can go.", revision, base.Name, diag.FirstFew(guarded))
}
