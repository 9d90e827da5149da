package registry

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
	"github.com/tfexpand/tfexpand/configs/registry/internal/inline"
)

// hclPrefix is any Terraform expression, as in hcl:app.cpu * 2.
var hclPrefix = prefix{binding.Rule{Prefix: "hcl", Form: binding.Code}, compileHCL}

// hclObjects are the names by which HCL reads the documents.
var hclObjects = map[string]Document{"app": AppFile, "item": AppItem, "parent": OuterItem, "const": Constants, "env": Environment}

func compileHCL(in scope, e *binding.Expr, to target) expression {
	// A conditional or a try may never reach what the expression names.
	in = in.maybe()
	resolve := inputResolver(in, to.sensitive)
	expr, diags := withHoles(in, e.Arg, e.Holes, to.sensitive).Expression(func(t hcl.Traversal) (expression, hcl.Traversal) {
		head, rest := resolve(t)
		if head == nil {
			checkReference(in, t)
		}
		return head, rest
	})
	if !in.Add(diags...) {
		return unknown(e.Arg.Range())
	}
	// A condition that is only a field reads it as a yaml: binding would.
	if to.truth {
		in.bindingIn(expr).truth = true
	}
	return expr
}

// withHoles returns HCL text in which each ${BINDING} compiles to its expression.
func withHoles(in scope, text yamldoc.Text, holes []binding.Hole, sensitive bool) *inline.Source {
	in.before = nil
	source, at := inline.New(text), 0
	for _, hole := range holes {
		source.Copy(at, hole.Start).Hole(hole.Start, hole.End, func(quoted bool) expression {
			to := target{ty: cty.DynamicPseudoType, sensitive: sensitive}
			if quoted {
				to.ty = cty.String
			}
			return in.binding(hole.Expr, to)
		})
		at = hole.End
	}
	return source.Copy(at, len(text.S))
}

// inputResolver turns the references to app, item, parent, const and env into bindings.
func inputResolver(in scope, sensitive bool) inline.Resolver {
	return func(t hcl.Traversal) (expression, hcl.Traversal) {
		if t.RootName() == bindingRoot {
			in.Fail(t.SourceRange(), "Unknown reference", "The name %q is reserved. To use a binding in HCL, write ${BINDING}.", bindingRoot)
			return unknown(t.SourceRange()), nil
		}
		from, isInput := hclObjects[t.RootName()]
		if !isInput {
			return nil, nil
		}
		b := &Binding{from: from, Range: t.SourceRange()}
		for _, step := range t[1:] {
			key, ok := keyOf(step)
			if !ok {
				break
			}
			b.path = append(b.path, key)
		}
		b.Text = strings.Join(append([]string{t.RootName()}, b.path...), ".")
		finishInput(in.maybe(), b, target{ty: cty.DynamicPseudoType, sensitive: sensitive})
		return in.bind(b), t[1+len(b.path):]
	}
}

// keyOf returns the key of .name or ["name"].
func keyOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		key, _ := addrs.KeyOf(step.Key)
		return key.Name()
	}
	return "", false
}

// checkReference refuses a reference that could not name anything in the output folder.
func checkReference(in scope, t hcl.Traversal) {
	root, name := t.RootName(), addrs.NameAt(t, 1)
	terraform := slices.Contains([]string{"var", "local", "module", "data", "ephemeral", "path", "terraform"}, root)
	switch {
	case root == "module" && in.spec.entry(name) != nil:
		in.Fail(t.SourceRange(), "Unknown reference", "The entry %q is no module call in the output. Write ${ref:%[1]s.OUTPUT}.", name)
	case len(t) == 1 || !terraform && !strings.Contains(root, "_"):
		in.Fail(t.SourceRange(), "Unknown reference",
			"There is no %q here. Use app, item, const or env, a binding as ${BINDING}, or the address of something in the output folder. Text needs quotes.", root)
	}
}
