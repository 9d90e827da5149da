package nodes

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// declareImport adds a root module's import block, whose target may be inlined.
func (b *builder) declareImport(m *module, source *configs.Item) {
	to := configs.Find(source.Body, "to")
	root, keys := targetParts(to.Expr)
	rest := *source
	rest.Body = slices.DeleteFunc(slices.Clone(source.Body), func(item *configs.Item) bool { return item == to })
	n := b.addDeclaration(m, source, append(bodyReferences(&rest), references(keys...)...), func(s *scope) {
		if root.RootName() == "module" && s.calls[m.child[addrs.NameAt(root, 1)].position].kept == nil {
			s.importInlined(&rest, to)
			return
		}
		at := s.site()
		block := at.wholeBlock(&rest, rootFile(source.Range))
		block.item.Body = slices.Insert(block.item.Body, 0, &syntax.Item{Name: "to", Value: at.target(to.Expr), Static: true})
		s.keep(block)
	})
	b.later(m, func() {
		if child := m.child[addrs.NameAt(root, 1)]; len(root) > 0 && root.RootName() == "module" && child != nil {
			b.dag.Connect(child.close, n, "")
		} else if len(root) == 0 || root.RootName() == "module" {
			b.fail(to.Range, "Invalid import target", "The target must be the address of a resource, in a module call that is declared.")
		}
	})
}

// targetParts returns how an address starts, and the expressions that give its keys.
func targetParts(expr hclsyntax.Expression) (root hcl.Traversal, keys []hclsyntax.Expression) {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal, nil
	case *hclsyntax.RelativeTraversalExpr:
		return targetParts(expr.Source)
	case *hclsyntax.IndexExpr:
		root, keys = targetParts(expr.Collection)
		return root, append(keys, expr.Key)
	default:
		return nil, nil
	}
}

// target writes an address as it stands, with its keys evaluated.
func (s *site) target(expr hclsyntax.Expression) syntax.Expr {
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		base := syntax.String(s.target(expr.Source), syntax.Exact)
		return written(append(hcl.Traversal{hcl.TraverseRoot{Name: base}}, expr.Traversal...))
	case *hclsyntax.IndexExpr:
		return &syntax.Index{Collection: s.target(expr.Collection), Key: s.Eval(expr.Key).Expr()}
	default:
		root, _ := targetParts(expr)
		return written(root)
	}
}

// importInlined writes one import block for each instance, as each has a name of its own.
func (s *scope) importInlined(source, to *configs.Item) {
	rounds := []round{{}}
	single := *source
	if forEach := configs.Find(source.Body, "for_each"); forEach != nil {
		single.Body = slices.DeleteFunc(slices.Clone(source.Body), func(item *configs.Item) bool { return item == forEach })
		elements, form := s.bind(s.site().Eval(forEach.Expr), "", "import", forEach.Range).Instances()
		if rounds = nil; form == partial.Undecided {
			s.w.lateImport(forEach.Range)
		}
		for _, element := range elements {
			rounds = append(rounds, eachRound(element))
		}
	}
	for _, r := range rounds {
		at := s.site()
		at.round = r
		origin, known := addrs.Parse(syntax.String(at.target(to.Expr), syntax.Exact))
		if !known {
			s.w.lateImport(to.Range)
			return
		}
		place, found := s.locate(origin)
		if !found {
			s.w.fail(to.Range, "Nothing to import into", "The configuration has no %s. Correct the address, or remove the block.", origin)
			continue
		}
		block := at.wholeBlock(&single, rootFile(source.Range))
		block.item.Body = slices.Insert(block.item.Body, 0, &syntax.Item{Name: "to", Value: place.expr(), Static: true})
		if r := place.block.resource; r != nil && r.resource.provider != nil && configs.Find(source.Body, "provider") == nil {
			block.item.Body = append(block.item.Body, &syntax.Item{Name: "provider", Value: r.resource.provider, Static: true})
		}
		s.keep(block)
	}
}

func (w *walk) lateImport(at hcl.Range) {
	if !w.failed {
		w.fail(at, "Import target not known yet", "Once inlined, each instance has a name of its own, so the target must be known before Terraform runs. Fix the variables that it depends on with --var, or apply the import first and remove it.")
	}
}
