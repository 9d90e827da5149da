package nodes

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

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

// isPart reports something inside a block that stands for what only Terraform knows.
func (l location) isPart() bool {
	return l.rest != "" && (l.block.call != nil || l.block.resource.late)
}

// enter follows calls as far as they are inlined, and returns what is left of
// the path. The scope is nil if one of them has no such instance.
func (s *scope) enter(p addrs.Path) (*scope, addrs.Path) {
	for s != nil && len(p.Steps) > 0 {
		c := s.call(p.Steps[0].Call)
		if c == nil || c.kept != nil {
			break
		}
		s, p.Steps = c.instance(p.Steps[0].Key), p.Steps[1:]
	}
	return s, p
}

// call returns the call of that name, or nil.
func (s *scope) call(name string) *callState {
	if child := s.module.child[name]; child != nil {
		return s.calls[child.position]
	}
	return nil
}

// resource returns the resource with that address, or nil.
func (s *scope) resource(addr addrs.Resource) *resourceState {
	if r := s.module.resourceAt[addr]; r != nil {
		return s.resources[r.position]
	}
	return nil
}

// instance returns an instance that is inlined, or nil.
func (c *callState) instance(key addrs.Key) *scope {
	if i := slices.Index(c.keys, key); i >= 0 && i < len(c.scopes) {
		return c.scopes[i]
	}
	return nil
}

// resourceAt returns the inlined resource that a path names, whatever its last key, or nil.
func (s *scope) resourceAt(p addrs.Path) *resourceState {
	if s, p = s.enter(p); s == nil || len(p.Steps) > 0 {
		return nil
	}
	return s.resource(p.Resource)
}

// locate finds a resource's instance, or anything in a call that is kept.
func (s *scope) locate(p addrs.Path) (location, bool) {
	if state := s.resourceAt(p); state != nil {
		return state.locate(p.Key)
	}
	if s, p = s.enter(p); s == nil || len(p.Steps) == 0 || s.call(p.Steps[0].Call) == nil {
		return location{}, false
	}
	step := p.Steps[0]
	found := location{s.call(step.Call).kept, step.Key.String()}
	if p.Steps = p.Steps[1:]; len(p.Steps) > 0 || !p.IsCall() {
		found.rest += "." + p.String()
	}
	return found, true
}

func (s *resourceState) locate(key addrs.Key) (location, bool) {
	switch i := slices.Index(s.keys, key); {
	case len(s.blocks) == 0:
	case !s.unrolled:
		return location{s.blocks[0], key.String()}, true
	case i >= 0:
		return location{s.blocks[i], ""}, true
	}
	return location{}, false
}
