package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
)

// rename moves a field, in the app itself or in each item of the lists within.
type rename struct {
	within   schema.Path
	from, to []string
	// keys are the fields that name the items of those lists, as far as environments merge them.
	keys []string
}

// orderRenames gives a list or a map its new name before its fields get theirs, and has those start from the new name.
func orderRenames(all []rename) {
	slices.SortStableFunc(all, func(a, b rename) int { return cmp.Or(len(a.within)-len(b.within), len(a.from)-len(b.from)) })
	for i := range all {
		for _, outer := range all[:i] {
			if r := &all[i]; outer.within.String() == r.within.String() && startsWith(r.from, outer.from) {
				r.from = slices.Concat(outer.to, r.from[len(outer.from):])
			}
		}
	}
}

func startsWith(path, start []string) bool {
	return len(path) > len(start) && slices.Equal(path[:len(start)], start)
}

// withRenames returns the app with each field at the path that it has now. It leaves out the environments of other platforms.
func (r *Registry) withRenames(a *App, elsewhere []string) (*App, hcl.Diagnostics) {
	if len(r.renames) == 0 {
		return a, nil
	}
	var d diag.List
	for _, each := range lists.Filter(r.renames, func(each rename) bool { return !slices.Equal(each.from, each.to) }) {
		renamed := &App{base: each.apply(&d, a.base, nil, 0), environments: slices.Clone(a.environments)}
		for i, env := range a.environments {
			beneath := []*yamldoc.Node{a.base}
			if project.IsPattern(env.Key.Text) {
				// Previews lie on the environment that they are like.
				beneath = append(beneath, lists.Map(a.environments, func(other yamldoc.Pair) *yamldoc.Node { return other.Value })...)
			}
			if !slices.Contains(elsewhere, env.Key.Text) {
				renamed.environments[i].Value = each.apply(&d, env.Value, beneath, 0)
			}
		}
		a = renamed
	}
	return a, d.Diagnostics()
}

// apply renames the field in the app, or in an item that is so many lists deep. If n is an overlay, beneath has what it may be laid on.
func (r rename) apply(d *diag.List, n *yamldoc.Node, beneath []*yamldoc.Node, depth int) *yamldoc.Node {
	if depth == len(r.within) {
		return r.move(d, r.keepRemovals(n, beneath))
	}
	return n.WithEach(r.within[depth], func(item *yamldoc.Node) *yamldoc.Node {
		namesakes := lists.FlatMap(beneath, func(holder *yamldoc.Node) []*yamldoc.Node {
			list, _ := holder.Find(r.within[depth])
			return lists.Filter(list.Many(), func(other *yamldoc.Node) bool {
				return depth < len(r.keys) && other.Get(r.keys[depth]).Or("") == item.Get(r.keys[depth]).Or("")
			})
		})
		return r.apply(d, item, namesakes, depth+1)
	})
}

// keepRemovals lets an overlay that removes a map around either path remove the field.
func (r rename) keepRemovals(n *yamldoc.Node, beneath []*yamldoc.Node) *yamldoc.Node {
	removal := func(path []string) *yamldoc.Node {
		found, nearest := n.Find(path)
		if found != nil || len(beneath) == 0 || !nearest.Is(yamldoc.Null) || nearest.Text == "" || nearest == n {
			return nil
		}
		return nearest
	}
	hasOld := func(holder *yamldoc.Node) bool { old, _ := holder.Find(r.from); return !old.Absent() }
	if removal(r.to) != nil {
		n, _ = n.Cut(r.from)
	} else if null := removal(r.from); null != nil && slices.ContainsFunc(beneath, hasOld) {
		if with, inTheWay := n.Put(r.to, yamldoc.Pair{Key: null, Value: null}); inTheWay == nil {
			return with
		}
	}
	return n
}

func (r rename) move(d *diag.List, n *yamldoc.Node) *yamldoc.Node {
	rest, old := n.Cut(r.from)
	if old.Key == nil {
		return n
	}
	from, to := strings.Join(r.from, "."), strings.Join(r.to, ".")
	moved, inTheWay := rest.Put(r.to, old)
	if inTheWay != nil {
		if !old.Value.Absent() {
			d.Fail(old.Key.Range, "Field given twice", "%s is the old name of %s, which line %d has too. Keep only the new one.", from, to, inTheWay.Range.Start.Line)
		}
		return rest
	}
	d.Warn(old.Key.Range, "Field has a new name", "%s is now %s. It still works, and changing it changes no resource.", from, to)
	return moved
}
