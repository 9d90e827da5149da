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
		if prefix = addrs.Join(prefix, step.Call); origin.IsCall() && i == len(origin.Steps)-1 {
			return addrs.Path{Steps: []addrs.Step{{Call: prefix, Key: step.Key}}}
		}
		prefix += step.Key.Suffix()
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
		count := map[string]int{}
		for _, b := range w.blocks {
			if b.symbol != nil {
				count[b.symbol.Text]++
			}
		}
		for _, b := range w.blocks {
			if b.symbol != nil && count[b.symbol.Text] > 1 && b.origin.String() != b.symbol.Text {
				b.rename(withSuffix(b.address, "_"+addrs.Hash(b.origin.String())))
			}
		}
	}
	named := make(map[string]*block, len(w.blocks))
	checks := map[string]bool{}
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
			b.item.Labels = []string{unused(b.item.Labels[0], checks)}
		}
	}
	return named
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
	taken := map[string]bool{}
	for _, b := range w.loose {
		if b.item.Name == "locals" {
			for _, item := range b.item.Body {
				taken[item.Name] = true
			}
		}
	}
	w.locals = map[string][]*syntax.Local{}
	for _, l := range locals {
		if l.Name = addrs.Clean(l.Name); !hclsyntax.ValidIdentifier(l.Name) {
			l.Name = "_" + l.Name
		}
		l.Name = unused(l.Name, taken)
		w.locals[l.File] = append(w.locals[l.File], l)
	}
}

func unused(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}
