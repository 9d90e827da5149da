package secrets

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// traceRegistry visits what a registry has besides its calls. Conditions and
// the tests of asserts are left out: they may look at a secret, as they write nothing.
func (s *scope) traceRegistry() {
	r := s.registry
	asserts, uniques, fields := slices.Clone(r.Asserts), slices.Clone(r.Uniques), slices.Clone(r.NameFields)
	for _, entry := range r.Entries {
		asserts, uniques, fields = append(asserts, entry.Asserts...), append(uniques, entry.Uniques...), append(fields, entry.NameFields...)
		for _, extra := range entry.Extra {
			s.body(extra, nil, false)
		}
		for _, export := range entry.Exports {
			s.write(union(s.eval(export.Key, nil), s.eval(export.Value, nil)))
		}
		if entry.BeforeDestroy != nil {
			s.write(s.eval(entry.BeforeDestroy.Message, nil))
		}
	}
	for _, a := range asserts {
		s.write(s.eval(a.Message, nil))
	}
	for _, u := range uniques {
		s.write(s.eval(u.Expr, nil))
	}
	for _, f := range fields {
		s.write(s.eval(f.Expr, nil))
	}
	for _, t := range r.Templates {
		for _, block := range t.Blocks {
			s.body(block, nil, block.Name == "provider" || block.Name == "terraform")
			s.declared(block)
		}
	}
}

// declared returns the value of a template's output or variable.
func (s *scope) declared(block *configs.Item) value {
	item := configs.Find(block.Body, map[string]string{"output": "value", "variable": "default"}[block.Name])
	if item == nil || len(block.Labels) != 1 {
		return nil
	}
	return s.exposed(s.eval(item.Expr, nil), block)
}

func (s *scope) resolveInRegistry(t hcl.Traversal) (value, hcl.Traversal) {
	root, name := t.RootName(), addrs.NameAt(t, 1)
	if b := s.registry.Bindings[name]; root == "binding" && b != nil {
		return s.once(root, name, func() value { return union(s.binding(b), s.eval(b.Else, nil)) }), t[2:]
	}
	return s.once(root, name, func() value {
		found := s.member(s.leaf(leaf{kind: object}), name)
		for _, template := range s.registry.Templates {
			for _, block := range template.Blocks {
				if root == "local" && block.Name == "locals" {
					if item := configs.Find(block.Body, name); item != nil {
						found = union(found, s.eval(item.Expr, nil))
					}
				} else if root == "var" && block.Name == "variable" && slices.Contains(block.Labels, name) {
					found = union(found, s.declared(block))
				}
			}
		}
		return found
	}), t[2:]
}

func (s *scope) binding(b *registry.Binding) value {
	switch b.Kind {
	case registry.Input:
		return s.reading(b)
	case registry.Ref:
		child := s.children[b.Entry]
		v := child.output(child.Output(b.Output))
		if slices.ContainsFunc(s.registry.Entries, func(e *registry.Entry) bool { return e.Call == child.call && e.Collection }) {
			return collectionOf(nil, v)
		}
		return v
	case registry.Own:
		child := s.children[b.Entry]
		return child.output(child.Output(b.Output))
	case registry.Collect:
		return s.channel(b.Channel)
	case registry.Named:
		return s.once("local of "+b.Local.Entry, b.Local.Name, func() value { return s.named(s.eval(b.Local.Expr, nil), b.Local.Name, b.Local.Range) })
	default:
		return nil
	}
}

func (s *scope) reading(b *registry.Binding) value {
	if b.NamesDeployment() {
		return nil
	}
	return s.input(origin{binding: b}, nameOf(b))
}

// nameOf returns the last step of what a binding reads.
func nameOf(b *registry.Binding) string {
	if _, path := b.Reads(); len(path) > 0 {
		return path[len(path)-1]
	}
	return ""
}

func (s *scope) channel(name string) value {
	return s.once("channel", name, func() (members value) {
		for _, c := range s.registry.Channels {
			if c.Name == name && c.Seed != nil {
				members = s.reading(c.Seed)
			}
		}
		for _, entry := range s.registry.Entries {
			for _, export := range entry.Exports {
				if child := s.children[entry.Call.Name]; export.Channel == name {
					members = union(members, child.output(child.Output(export.Output)), s.eval(export.Value, nil))
				}
			}
		}
		return collectionOf(nil, members)
	})
}
