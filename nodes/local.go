package nodes

import "github.com/tfexpand/tfexpand/configs"

// local computes a local value.
type local struct {
	vertex
	item *configs.Item
	slot int
}

func (b *builder) declareLocal(m *module, item *configs.Item) {
	n := &local{vertex: vertex{"local", "local." + item.Name, m, item.Range}, item: item}
	m.locals[item.Name] = m.name(n)
	n.slot = m.locals[item.Name].slot
	b.add(n, func() { b.connect(n, m, references(item.Expr)) })
}

func (n *local) walk(w *walk) {
	for _, s := range w.scopes[n.module.id] {
		s.values[n.slot] = s.bind(s.site().Eval(n.item.Expr), "local", n.item.Name, n.at)
	}
}
