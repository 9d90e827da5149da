package nodes

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/instances"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/render"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// rootImport is a root module's import block, whose target may be inlined.
type rootImport struct {
	// rest is the block less to.
	rest, to *configs.Item
	target   static.Target
}

func declareImport(b *builder, m *module, source *configs.Item) {
	to := configs.Find(source.Body, "to")
	im := rootImport{static.Without(source, "to"), to, static.ReadTarget(to.Expr)}
	if len(im.target) < 2 || im.target[0].Name == "module" && m.child[im.target[1].Name] == nil {
		b.Fail(to.Range, "Invalid import target", "The target must be the address of a resource, in a module call that is declared.")
		return
	}
	n := declareBlock(b, m, source, append(static.BlockReferences(im.rest), im.target.References()...), im.write)
	if im.target[0].Name == "module" {
		b.dag.Connect(m.child[im.target[1].Name].close, n, "")
	}
}

// write gives each instance a block, if they are known and inlined, as each may have a name of its own.
func (im rootImport) write(root *scope) {
	forEach := configs.Find(im.rest.Body, "for_each")
	if forEach != nil && im.target[0].Name == "module" && root.call(im.target[1].Name).kept == nil {
		if elements, form := root.bind(root.site().Eval(forEach.Expr), "", "import", forEach.Range).Instances(); form != partial.Undecided {
			single := static.Without(im.rest, "for_each")
			for _, element := range elements {
				at := root.newSite()
				at.round = instances.EachRound(element)
				im.writeOne(at, single)
			}
			return
		}
	}
	im.writeOne(root.site(), im.rest)
}

func (im rootImport) writeOne(at *site, source *configs.Item) {
	b := wholeBlock(at, source, block.RootFile(source.Range))
	if to := im.resolve(at, at.scope, im.target); to != nil {
		b.Item.Body = slices.Insert(b.Item.Body, 0, &syntax.Item{Name: "to", Value: to, Static: true})
		at.write(b)
	}
}

// resolve writes what is left of the target from within a module's instance. It returns nil after an error.
func (im rootImport) resolve(at *site, in *scope, t static.Target) syntax.Expr {
	if in == nil || len(t) < 2 {
		return im.nothing(at)
	}
	key, known := render.Key(&at.Evaluator, &at.w.List, t[1])
	if t[0].Name == "module" {
		switch c := in.call(t[1].Name); {
		case c == nil:
			return im.nothing(at)
		case c.kept != nil:
			return render.Address(&at.Evaluator, &at.w.List, c.kept.Symbol, t[1:])
		case known:
			return im.resolve(at, c.instance(key), t[2:])
		default:
			at.w.keepCall(c.module, "an import picks its instances by a key that only Terraform can know")
		}
		return nil
	}
	switch r := in.resource(addrs.Resource{Type: t[0].Name, Name: t[1].Name}); {
	case in.isRoot():
		return render.Address(&at.Evaluator, &at.w.List, nil, t)
	case r == nil || len(t) > 2:
	case !known && !at.w.keyed[r.resource] && r.Argument != nil && !r.Late:
		at.w.keepKeys(r.resource)
		return nil
	case !r.unrolled && len(r.blocks) > 0:
		return render.Address(&at.Evaluator, &at.w.List, r.blocks[0].Symbol, t[1:])
	case !known && r.Argument != nil:
		return nil // It has no instances, so Terraform could accept no key.
	default:
		if place, found := r.locate(key); found {
			return place.expr()
		}
	}
	return im.nothing(at)
}

func (im rootImport) nothing(at *site) syntax.Expr {
	at.w.Fail(im.to.Range, "Nothing to import into", "The configuration has no %s. Correct the address, or remove the block.", syntax.String(render.Address(&at.Evaluator, &at.w.List, nil, im.target), syntax.Exact))
	return nil
}

// importItem writes the import block that an app's item asks for.
func importItem(s *scope) {
	w, entry := s.w, s.module.Entry
	if s.item == nil || s.item.ImportID == "" {
		return
	}
	var to syntax.Expr
	switch {
	case w.inlined != nil:
		to = addressExpr(w.inlined.imports[s.prefix])
	case s.kept != nil:
		w.imports[s.prefix] = entry.Import.Under(s.steps)
		to = addressExpr(w.imports[s.prefix])
	default:
		found := s.instancesAt(entry.Import)
		if len(found) != 1 {
			w.Fail(s.item.Range, "Nothing to import into", "An import needs exactly one instance of %s, and this item does not have that. Remove import from it.", entry.Import)
			return
		}
		w.imports[s.prefix] = found[0].Under(s.steps)
		place, _ := s.locate(found[0])
		to = place.expr()
	}
	b := s.newBlock(s.module.file, s.item.Range)
	b.Item = &syntax.Item{Name: "import", Body: []*syntax.Item{{Name: "to", Value: to, Static: true}, {Name: "id", Value: syntax.Text(s.item.ImportID)}}}
	s.write(b)
}

// instancesAt returns the instances of a resource that an address stands for. Where only Terraform knows them, it must have their keys.
func (s *scope) instancesAt(p addrs.Path) (found []addrs.Path) {
	fits := func(written, key addrs.Key) bool { return written == addrs.Key{} || written == key }
	if len(p.Steps) == 0 {
		state := s.resource(p.Resource)
		if state.Late && p.Key != (addrs.Key{}) {
			return []addrs.Path{p}
		}
		for _, key := range state.Keys {
			if !state.Late && len(state.blocks) > 0 && fits(p.Key, key) {
				found = append(found, addrs.Path{Resource: p.Resource, Key: key})
			}
		}
		return found
	}
	c, rest := s.call(p.Steps[0].Call), p
	if c.kept != nil {
		return []addrs.Path{p}
	}
	rest.Steps = p.Steps[1:]
	for _, inner := range c.scopes {
		if step := inner.steps[len(s.steps):]; fits(p.Steps[0].Key, step[0].Key) {
			found = append(found, lists.Map(inner.instancesAt(rest), func(at addrs.Path) addrs.Path { return at.Under(step) })...)
		}
	}
	return found
}
