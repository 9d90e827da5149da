package nodes

import (
	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// closeCall completes a call once everything in it is done. It writes the
// module block of a call that is not inlined, and applies an entry's own rules.
type closeCall struct{ vertex }

func (n *closeCall) walk(w *walk) {
	m := n.module
	for _, parent := range w.scopes[m.parent.id] {
		c := parent.calls[m.position]
		if c.kept != nil {
			c.renderKept(c.kept)
		}
		if m.entry == nil {
			continue
		}
		for _, s := range c.scopes {
			if s.kept != nil {
				c.renderKept(s.kept)
			}
			s.caller().applyRules(m.entry.Asserts, m.entry.Uniques)
			s.adoptExisting()
		}
		if len(c.scopes) > 0 {
			for _, extra := range m.entry.Extra {
				w.addLoose(parent.site(), extra, m.file)
			}
		}
	}
}

// adoptExisting writes the import block that an item asks for.
func (s *scope) adoptExisting() {
	w, entry := s.w, s.module.entry
	if s.item == nil || s.item.ImportID == "" {
		return
	}
	var to syntax.Expr
	switch {
	case w.inlined != nil:
		to = &syntax.Name{Text: w.inlined.imports[s.prefix].String()}
	case s.kept != nil:
		w.imports[s.prefix] = addrs.Path{Steps: s.steps, Resource: entry.Import}
		to = &syntax.Name{Text: w.imports[s.prefix].String()}
	default:
		state := s.resources[s.module.resourceAt[entry.Import].position]
		if state.late || len(state.keys) != 1 || len(state.blocks) != 1 {
			w.fail(s.item.Range, "Nothing to import into", "An import needs exactly one instance of %s, and this item does not have that. Remove import from it.", entry.Import)
			return
		}
		w.imports[s.prefix] = addrs.Path{Steps: s.steps, Resource: entry.Import, Key: state.keys[0]}
		to = state.instanceExpr(0)
	}
	b := newBlock(s, s.module.file, s.item.Range)
	b.item = &syntax.Item{Name: "import", Body: []*syntax.Item{{Name: "to", Value: to, Static: true}, {Name: "id", Value: syntax.Text(s.item.ImportID)}}}
	s.blocks = append(s.blocks, b)
}

// instanceExpr returns the address of one of the known instances.
func (s *resourceState) instanceExpr(i int) syntax.Expr {
	if s.unrolled || s.argument == nil {
		return s.blocks[i].symbol
	}
	return &syntax.Index{Collection: s.blocks[0].symbol, Key: &syntax.Literal{Value: keyValue(s.keys[i])}}
}

// isGuarded reports whether anything in a module, at any depth, is guarded.
func isGuarded(m *configs.Module) bool {
	return anyModule(m, func(m *configs.Module) bool {
		for _, r := range m.Resources {
			if r.Guarded {
				return true
			}
		}
		return false
	})
}

func anyModule(m *configs.Module, match func(*configs.Module) bool) bool {
	if match(m) {
		return true
	}
	for _, call := range m.Calls {
		if anyModule(call.Module, match) {
			return true
		}
	}
	return false
}
