package nodes

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// maxFormer bounds the places of one object. Renames at several levels multiply.
const maxFormer = 256

// formerPlaces follows the moved blocks of the modules around an object back from its origin.
func (b *block) formerPlaces(object *Object) []Place {
	if len(object.Origin.Steps) == 0 || b.call != nil && b.call.parent.isRoot() && b.scope.w.registry == nil {
		return nil // The root module's own moved blocks are written as they stand.
	}
	innermost := b.scope
	if b.call != nil {
		innermost = b.scope.parent
	}
	var places []Place
	for _, origin := range slices.Backward(innermost.history(object.Origin, object.Repeated)[1:]) {
		unrolled := b.resource != nil && (b.resource.unrolled || b.resource.argument == nil && b.resource.resource.unrolls())
		places = append(places, Place{Origin: origin, Address: generatedAddress(b.scope.module.owner(), origin, unrolled)})
	}
	return places
}

// history returns an origin and then those before it, newest first. A module's
// moves apply wherever the module itself has been, so each level is undone in
// turn, from this one out.
func (s *scope) history(now addrs.Path, repeated bool) []addrs.Path {
	origins := []addrs.Path{now}
	var seen map[string]bool
	for ; s != nil; s = s.parent {
		for i := 0; i < len(origins) && len(origins) < maxFormer; i++ {
			for _, move := range s.module.Moves {
				if seen == nil {
					seen = map[string]bool{now.String(): true}
				}
				if earlier, ok := undo(move, s.steps, origins[i], repeated); ok && !seen[earlier.String()] {
					seen[earlier.String()], origins = true, append(origins, earlier)
				}
			}
		}
	}
	return origins
}

// undo returns where an object was before a move that is written under the given calls.
func undo(move *configs.Move, under []addrs.Step, now addrs.Path, repeated bool) (addrs.Path, bool) {
	from, to := move.From.Under(under), move.To.Under(under)
	if len(now.Steps) < len(to.Steps) {
		return now, false
	}
	if !to.IsCall() {
		whole := from.Key == addrs.Key{} && to.Key == addrs.Key{}
		if whole {
			from.Key, to.Key = now.Key, now.Key
		}
		return from, (whole || !repeated) && slices.Equal(now.Steps, to.Steps) && now.Resource == to.Resource && now.Key == to.Key
	}
	last, before := len(to.Steps)-1, len(from.Steps)-1
	whole := from.Steps[before].Key == addrs.Key{} && to.Steps[last].Key == addrs.Key{}
	if whole {
		from.Steps[before].Key, to.Steps[last].Key = now.Steps[last].Key, now.Steps[last].Key
	}
	if !slices.Equal(now.Steps[:last+1], to.Steps) || !whole && repeated && now.IsCall() && len(now.Steps) == last+1 {
		return now, false
	}
	now.Steps = slices.Concat(from.Steps, now.Steps[last+1:])
	return now, true
}

// location is where something in a module ended up: a block, and what follows its address.
type location struct {
	block *block
	rest  string
}

func (l location) expr() syntax.Expr {
	if l.rest == "" {
		return l.block.symbol
	}
	return &syntax.Suffixed{Symbol: l.block.symbol, Suffix: l.rest}
}

// locate finds a resource's instance, or anything in a call that is kept.
func (s *scope) locate(p addrs.Path) (location, bool) {
	if len(p.Steps) > 0 {
		step, child := p.Steps[0], s.module.child[p.Steps[0].Call]
		if child == nil {
			return location{}, false
		}
		c := s.calls[child.position]
		p.Steps = p.Steps[1:]
		if c.kept != nil {
			if rest := p.String(); rest != "" {
				return location{c.kept, step.Key.String() + "." + rest}, true
			}
			return location{c.kept, step.Key.String()}, true
		}
		if i := slices.Index(c.keys, step.Key); i >= 0 && i < len(c.scopes) {
			return c.scopes[i].locate(p)
		}
		return location{}, false
	}
	r := s.module.resourceAt[p.Resource]
	if r == nil || len(s.resources[r.position].blocks) == 0 {
		return location{}, false
	}
	state := s.resources[r.position]
	if !state.unrolled {
		return location{state.blocks[0], p.Key.String()}, true
	}
	if i := slices.Index(state.keys, p.Key); i >= 0 {
		return location{state.blocks[i], ""}, true
	}
	return location{}, false
}

// carryMoves writes the moved blocks that no object's history can hold: the
// root's own, and those that end inside a block whose instances are late.
func (w *walk) carryMoves() {
	for _, m := range w.modules {
		for _, s := range w.scopes[m.id] {
			for _, move := range m.Moves {
				s.carryMove(move)
			}
		}
	}
}

func (s *scope) carryMove(move *configs.Move) {
	write := func(from addrs.Path, to syntax.Expr) {
		b := newBlock(s, s.fileAt(move.Block.Range), move.Block.Range)
		b.item = &syntax.Item{Name: "moved", Comments: move.Block.Comments, Body: []*syntax.Item{keyword("from", from.String()), {Name: "to", Value: to, Static: true}}}
		s.keep(b)
	}
	target, found := s.locate(move.To)
	switch {
	case s.isRoot() && !s.leadsIntoModules(move):
		write(move.From, &syntax.Name{Text: move.To.String()})
	case !found || !target.hides(move):
	case s.w.registry != nil:
		// An app's state holds generated names, and a root module's holds origins.
		write(generatedAddress(s.module.owner(), move.From.Under(s.steps), false), target.expr())
	default:
		for _, place := range s.parent.history(addrs.Path{Steps: s.steps}, false) {
			write(move.From.Under(place.Steps), &syntax.Name{Text: move.To.Under(place.Steps).String()})
		}
	}
}

// hides reports whether a move is about a part of a block that stands for many.
func (l location) hides(move *configs.Move) bool {
	keyed := lastKey(move.From) != addrs.Key{} || lastKey(move.To) != addrs.Key{}
	if l.block.call != nil {
		return l.rest != "" || keyed && l.block.call.argument != nil
	}
	return l.block.resource.late && keyed
}

func lastKey(p addrs.Path) addrs.Key {
	if p.IsCall() {
		return p.Steps[len(p.Steps)-1].Key
	}
	return p.Key
}

// leadsIntoModules reports a root's move that later ones continue into an
// inlined call, where it is part of an object's history.
func (s *scope) leadsIntoModules(move *configs.Move) bool {
	for range s.module.Moves {
		next := slices.IndexFunc(s.module.Moves, func(other *configs.Move) bool {
			return other != move && withoutKeys(other.From).String() == withoutKeys(move.To).String()
		})
		if next < 0 {
			break
		}
		move = s.module.Moves[next]
	}
	if len(move.To.Steps) == 0 {
		return false
	}
	child := s.module.child[move.To.Steps[0].Call]
	return child != nil && s.calls[child.position].kept == nil
}
