package nodes

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// generatedAddress applies the naming rules to an origin. It depends on nothing
// else, so that no neighbour can change an address.
func generatedAddress(entry *registry.Entry, origin addrs.Path, unrolled bool) addrs.Path {
	if len(origin.Steps) == 0 {
		return origin
	}
	prefix := ""
	for i, step := range origin.Steps {
		if origin.IsCall() && i == len(origin.Steps)-1 {
			// Even "this" is kept, or the name would be that of the call around it.
			if prefix != "" {
				step.Call = prefix + "_" + step.Call
			}
			return addrs.Path{Steps: []addrs.Step{step}}
		}
		prefix = addrs.Join(prefix, step.Call) + step.Key.Suffix()
	}
	address, key := addrs.Path{Resource: origin.Resource}, origin.Key
	if !unrolled {
		address.Key, key = key, addrs.Key{}
	}
	address.Resource.Name = addrs.Join(prefix, origin.Resource.Name) + key.Suffix()
	if entry != nil && len(origin.Steps) == 1 && entry.Resources[origin.Resource].Pattern != "" {
		address.Resource.Name = patterned(entry.Resources[origin.Resource].Pattern, prefix, origin.Resource.Name, key)
	}
	return address
}

func patterned(pattern, prefix, label string, key addrs.Key) string {
	text := strings.TrimPrefix(key.Suffix(), "_")
	if index, numbered := key.Index(); numbered {
		text = strconv.Itoa(index)
	}
	name := strings.NewReplacer("{prefix}", prefix, "{label}", label, "{key}", text, "{snake_key}", strings.ReplaceAll(text, "-", "_")).Replace(pattern)
	if !strings.Contains(pattern, "key}") {
		name += key.Suffix()
	}
	if name == "" || name[0] == '-' || name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// settleNames resolves, or reports, two origins with one address.
func (w *walk) settleNames() map[string]*block {
	if w.registry == nil {
		w.separateNames()
	}
	named := make(map[string]*block, len(w.blocks))
	checks := names{}
	for _, b := range w.blocks {
		switch {
		case b.symbol != nil:
			if first := named[b.symbol.Text]; first != nil {
				w.fail(b.place(), "Two things with one address", "Both %s (%s) and %s would be written as %s. Rename one of them.", first.origin, position(first.place()), b.origin, b.address)
			}
			named[b.symbol.Text] = b
			if b.item.Labels = []string{b.address.Resource.Type, b.address.Resource.Name}; b.address.IsCall() {
				b.item.Labels = []string{b.address.Steps[0].Call}
			}
		case b.item.Name == "check" && len(b.item.Labels) == 1:
			b.item.Labels = []string{checks.unused(b.item.Labels[0])}
		}
	}
	return named
}

// separateNames adds a hash to the generated names that clash in a root module. A
// name clashes also with a call that is inlined, and with what the root has moved
// or removed, since the state may still have something there.
func (w *walk) separateNames() {
	root := w.root()
	count, left := map[string]int{}, map[string]int{}
	for _, b := range w.blocks {
		if b.symbol != nil {
			count[b.symbol.Text]++
		}
	}
	for _, call := range root.Calls {
		left["module."+call.Name]++
	}
	for _, move := range root.Moves {
		left[move.From.Outermost()]++
	}
	for _, removal := range root.Removals {
		left[removal.From.Outermost()]++
	}
	for _, b := range w.blocks {
		if b.symbol == nil || b.origin.String() == b.symbol.Text {
			continue
		}
		others := count[b.symbol.Text] - 1 + left[b.symbol.Text]
		if r := b.resource; r != nil && r.lastMove != nil && isWhole(r.lastMove) && r.lastMove.From.String() == b.symbol.Text {
			others-- // It goes back to where it came from.
		}
		if others > 0 {
			b.rename(withSuffix(b.address, "_"+addrs.Hash(b.origin.String())))
		}
	}
}

// place is the line to change in order to rename a block.
func (b *block) place() hcl.Range {
	if b.scope.instance != nil {
		return b.scope.instance.Range
	}
	return b.at
}

func withSuffix(p addrs.Path, suffix string) addrs.Path {
	if p.IsCall() {
		return addrs.Path{Steps: []addrs.Step{{Call: p.Steps[0].Call + suffix}}}
	}
	p.Resource.Name += suffix
	return p
}

// nameLocals gives the locals that are written valid names that differ. Nothing is stored under them.
func (w *walk) nameLocals(locals []*syntax.Local) {
	taken := names{}
	for _, b := range w.loose {
		if b.item.Name == "locals" {
			for _, item := range b.item.Body {
				taken.unused(item.Name)
			}
		}
	}
	w.locals = map[string][]*syntax.Local{}
	for _, l := range locals {
		if l.Name = addrs.Clean(l.Name); !hclsyntax.ValidIdentifier(l.Name) {
			l.Name = "_" + l.Name
		}
		l.Name = taken.unused(l.Name)
		w.locals[l.File] = append(w.locals[l.File], l)
	}
}

// names has those that are taken, each with the last number that was tried after it.
type names map[string]int

func (taken names) unused(name string) string {
	free := name
	for taken[free] > 0 {
		taken[name]++
		free = name + "_" + strconv.Itoa(taken[name])
	}
	taken[free] = 1
	return free
}
