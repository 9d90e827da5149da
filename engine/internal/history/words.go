package history

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// Option is one of the ways in which the user gives their word.
type Option string

// The options that take addresses, named as on the command line.
const (
	AllowDestroy Option = "--allow-destroy"
	Forget       Option = "--forget"
	AllowReuse   Option = "--allow-reuse"
)

// Idle is an address that was given to an option and has no effect.
type Idle struct {
	Option  Option
	Address string
	// Generated says that it is something of this run's, and so no typing error.
	Generated bool
}

// words are the addresses given to one option. Asking about one marks it as used.
type words struct {
	option Option
	given  []addr
	used   map[addr]bool
}

func newWords(option Option, given []string) *words {
	w := &words{option: option, used: map[addr]bool{}}
	for _, text := range given {
		if p, ok := addrs.Parse(text); ok {
			text = p.String()
		}
		w.given = append(w.given, addr(text))
	}
	return w
}

// covers reports whether a word is an address, or a block or call that it is
// in. A bare type, or "module", is too wide to be meant.
func covers(word, a addr) bool {
	return word != "" && a.Within(word) && len(word) >= len(a.Root())
}

func (w *words) name(addresses ...addr) (named bool) {
	for _, word := range w.given {
		if slices.ContainsFunc(addresses, func(a addr) bool { return covers(word, a) }) {
			named, w.used[word] = true, true
		}
	}
	return named
}

func (w *words) nameRecord(rec *record) bool {
	if len(w.given) == 0 {
		return false
	}
	return w.name(append([]addr{rec.Origin}, rec.Addresses...)...) || rec.present && w.name(addr(rec.group.next.Prefix))
}

// nameGroup reports whether an instance is named by its prefix or its main resource.
func (w *words) nameGroup(g *group) bool { return w.nameAmong(g, g.records) }

// namesItem is nameGroup for an instance that drops some records, if it drops any now or is gone.
func (w *words) namesItem(g *group, left []*record, gone bool) bool {
	return (gone || slices.ContainsFunc(left, func(rec *record) bool { return rec.present })) && w.nameAmong(g, left)
}

func (w *words) nameAmong(g *group, records []*record) bool {
	if len(w.given) == 0 {
		return false
	}
	named := w.name(addr(g.next.Prefix)) || g.before != nil && w.name(addr(g.before.Prefix))
	for _, rec := range records {
		if rec.Main && w.nameRecord(rec) {
			named = true
		}
	}
	return named
}

func (r *run) checkWords() {
	for _, w := range []*words{r.allowDestroy, r.forget, r.allowReuse} {
		for _, word := range w.given {
			if w.used[word] {
				continue
			}
			generated := slices.ContainsFunc(r.groups, func(g *group) bool {
				return word != "" && word == addr(g.next.Prefix) || slices.ContainsFunc(g.records, func(rec *record) bool {
					return rec.Status == manifest.Present && slices.ContainsFunc(rec.Addresses, func(a addr) bool { return covers(word, a) })
				})
			})
			r.out.Idle = append(r.out.Idle, Idle{w.option, string(word), generated})
		}
	}
}
