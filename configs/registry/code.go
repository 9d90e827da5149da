package registry

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
	"github.com/tfexpand/tfexpand/configs/registry/internal/inline"
	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// bindingRoot starts the references that bindings compile to.
const bindingRoot = "binding"

// code compiles an HCL expression.
func (c *compiler) code(text yamldoc.Text, holes []binding.Hole, w want, in scope) expression {
	// Whether a part is reached is up to the expression.
	in = in.maybe()
	objects := c.objects(in, w.sensitive)
	expr, diags := c.source(text, holes, w.sensitive, in).Expression(func(t hcl.Traversal) (expression, hcl.Traversal) {
		head, rest := objects(t)
		if head == nil {
			c.foreignReference(t)
		}
		return head, rest
	})
	if c.diags = append(c.diags, diags...); diags.HasErrors() {
		return unknown(text.Range())
	}
	// A condition that is only a field reads it as a yaml: binding would.
	if t, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok && w.truth && t.Traversal.RootName() == bindingRoot {
		c.Bindings[addrs.NameAt(t.Traversal, 1)].truth = true
	}
	return expr
}

// source returns HCL text whose holes compile to bindings.
func (c *compiler) source(text yamldoc.Text, holes []binding.Hole, sensitive bool, in scope) *inline.Source {
	in.before = nil
	source, at := inline.New(text), 0
	for _, hole := range holes {
		source.Copy(at, hole.Start).Hole(hole.Start, hole.End, func(quoted bool) expression {
			w := want{ty: cty.DynamicPseudoType, sensitive: sensitive}
			if quoted {
				w.ty = cty.String
			}
			return c.term(hole.Term, w, in)
		})
		at = hole.End
	}
	return source.Copy(at, len(text.S))
}

// objects turns the references to app, item, const and env into bindings.
func (c *compiler) objects(in scope, sensitive bool) inline.Resolver {
	return func(t hcl.Traversal) (expression, hcl.Traversal) {
		b := &Binding{Range: t.SourceRange()}
		switch t.RootName() {
		case "app":
			b.from = binding.YAML
		case "item":
			b.from = binding.Item
		case "const":
			b.from = binding.Constant
		case "env":
			b.from = binding.Env
		case bindingRoot:
			c.fail(b.Range, "Unknown reference", "The name %q is reserved. To use a binding in HCL, write ${BINDING}.", bindingRoot)
			return unknown(b.Range), nil
		default:
			return nil, nil
		}
		for _, step := range t[1:] {
			key, ok := keyOf(step)
			if !ok {
				break
			}
			b.path = append(b.path, key)
		}
		b.Text = strings.Join(append([]string{t.RootName()}, b.path...), ".")
		c.input(b, want{ty: cty.DynamicPseudoType, sensitive: sensitive}, in.maybe())
		return c.bind(b, in), t[1+len(b.path):]
	}
}

// keyOf returns the key of .name or ["name"].
func keyOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && !step.Key.IsNull() {
			return step.Key.AsString(), true
		}
	}
	return "", false
}

// foreignReference refuses what could not be in the output folder either.
func (c *compiler) foreignReference(t hcl.Traversal) {
	root, name := t.RootName(), addrs.NameAt(t, 1)
	terraform := slices.Contains([]string{"var", "local", "module", "data", "ephemeral", "path", "terraform"}, root)
	switch {
	case root == "module" && c.entry(name) != nil:
		c.fail(t.SourceRange(), "Unknown reference", "The entry %q is no module call in the output. Write ${ref:%[1]s.OUTPUT}.", name)
	case len(t) == 1 || !terraform && !strings.Contains(root, "_"):
		c.fail(t.SourceRange(), "Unknown reference",
			"There is no %q here. Use app, item, const or env, a binding as ${BINDING}, or the address of something in the output folder. Text needs quotes.", root)
	}
}
