package registry

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
	"github.com/tfexpand/tfexpand/configs/registry/internal/inline"
	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// bindingRoot starts the references that bindings compile to.
const bindingRoot = "binding"

// objects are the names under which HCL in the registry sees the inputs.
var objects = map[string]binding.Prefix{"app": binding.YAML, "item": binding.Item, "const": binding.Constant, "env": binding.Env}

// code compiles an HCL expression.
func (c *compiler) code(text yamldoc.Text, holes []binding.Hole, w want, in scope) expression {
	// Whether a part is reached is up to the expression.
	in = in.maybe()
	expr, diags := c.source(text, holes, w.sensitive, in).Expression(func(t hcl.Traversal) {
		if !c.objectReference(t, in, w.sensitive) {
			c.foreignReference(t)
		}
	})
	if c.diags = append(c.diags, diags...); diags.HasErrors() {
		return unknown(text.Range())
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

// objectReference adds what a reference reads to the schema, and reports
// whether it is to one of the objects.
func (c *compiler) objectReference(t hcl.Traversal, in scope, sensitive bool) bool {
	from, ok := objects[t.RootName()]
	if t.RootName() == bindingRoot {
		c.fail(t.SourceRange(), "Unknown reference", "The name %q is reserved. To use a binding in HCL, write ${BINDING}.", bindingRoot)
		return true
	}
	if !ok {
		return false
	}
	b := &Binding{from: from, Range: t.SourceRange()}
	for _, step := range t[1:] {
		key, ok := keyOf(step)
		if !ok {
			break
		}
		b.path = append(b.path, key)
	}
	c.input(b, want{ty: cty.DynamicPseudoType, sensitive: sensitive}, in.maybe())
	return true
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
