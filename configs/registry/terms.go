package registry

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
	"github.com/tfexpand/tfexpand/configs/registry/internal/schema"
	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// scope is where in the registry a binding stands.
type scope struct {
	// entry is nil at the top level.
	entry *draft
	// item and outputs say whether the item, and the entry's own outputs, are at hand.
	item, outputs bool
	// conditional says that a condition guards the place, and optional that an
	// app may lack what the binding reads even where that holds.
	conditional, optional bool
	// dropped is for a binding that feeds nothing. Apps may still have its fields.
	dropped bool
	// before is the binding whose fallback this is, or nil.
	before *Binding
}

func (in scope) maybe() scope {
	in.optional = true
	return in
}

// term compiles a parsed binding.
func (c *compiler) term(t *binding.Term, w want, in scope) expression {
	switch t.Prefix {
	case binding.Const, binding.Default, binding.Text:
		return c.constant(t.Arg, w, in)
	case binding.List:
		return c.list(t, w, in)
	case binding.Expr:
		return c.interpolation(t, w, in)
	case binding.HCL:
		return c.code(t.Arg, t.Holes, w, in)
	}
	b := &Binding{Text: t.Source.S, Range: t.Source.Range(), from: t.Prefix, path: t.Path(), before: in.before}
	if t.Else != nil {
		next := in.maybe()
		next.before = b
		b.Else = c.term(t.Else, w, next)
	}
	switch t.Prefix {
	case binding.Ref:
		c.ref(b, in)
	case binding.Output:
		if b.Kind, b.Output = Own, t.Arg.S; in.outputs {
			c.needOutput(in.entry, b.Output, b.Range)
		} else {
			c.fail(b.Range, "Binding out of place", "Only an entry's assert and unique can read its own outputs. Use ref:ID.OUTPUT for another entry's.")
		}
	case binding.Collect:
		b.Kind, b.Channel = Collect, t.Arg.S
		if !in.dropped && c.fits(w.takesMap(), b.Range, w, "a channel, which is a map,") {
			c.collect(b.Channel, b.Range, w)
		}
	default:
		c.input(b, w, in)
	}
	return c.bind(b, in)
}

// bind returns a reference to a binding, and adds that to the registry.
func (c *compiler) bind(b *Binding, in scope) expression {
	name := "b" + strconv.Itoa(len(c.Bindings))
	if !in.dropped {
		c.Bindings[name] = b
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal(bindingRoot, name, b.Range), SrcRange: b.Range}
}

func (c *compiler) ref(b *Binding, in scope) {
	b.Kind = Ref
	switch {
	case in.dropped && in.entry.lenient:
	case len(b.path) != 2:
		c.fail(b.Range, "Invalid binding", "A ref: names an entry and one of its outputs, as in ref:service.name. For a part of an output, write hcl:${ref:ID.OUTPUT}.PART.")
	default:
		b.Entry, b.Output = b.path[0], b.path[1]
		if d := c.needEntry(b.Entry, b.Range); d != nil {
			c.needOutput(d, b.Output, b.Range)
		}
	}
}

// constant compiles the text after const: or default:.
func (c *compiler) constant(text yamldoc.Text, w want, in scope) expression {
	word := strings.TrimSpace(text.S)
	empty := word == "[]" || word == "{}"
	switch {
	case word == "null":
		return literal(cty.NullVal(cty.DynamicPseudoType), text.Range())
	case w.dynamic() && empty && (in.entry == nil || !in.entry.lenient),
		!w.dynamic() && !w.ty.IsPrimitiveType() && strings.IndexAny(word, "[{") == 0:
		return c.code(text, nil, w, in)
	}
	// YAML would also take True and FALSE for booleans.
	n := &yamldoc.Node{Kind: yamldoc.Scalar, Text: text.S, Plain: text.S == strings.ToLower(text.S), Range: text.Range()}
	if w.ty == cty.Number || w.ty == cty.Bool {
		n.Text = word
	}
	return c.scalar(n, w)
}

func (c *compiler) list(t *binding.Term, w want, in scope) expression {
	at := t.Source.Range()
	tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: at}
	c.fits(w.takesList(), at, w, "a list")
	member := w.part(schema.ElementType(w.ty, 0), "")
	member.description = w.description
	switch {
	case t.Inner != nil:
		tuple.Exprs = []expression{c.term(t.Inner, member, in)}
	case t.Arg.S != "":
		tuple.Exprs = []expression{c.code(t.Arg, nil, member, in)}
	}
	return tuple
}

// interpolation compiles an expr: binding. As in HCL, one that is a single
// hole and nothing else has that hole's value.
func (c *compiler) interpolation(t *binding.Term, w want, in scope) expression {
	in.before = nil
	if len(t.Holes) == 1 && t.Holes[0].End-t.Holes[0].Start == len(t.Arg.S) {
		return c.term(t.Holes[0].Term, w, in)
	}
	template := &hclsyntax.TemplateExpr{SrcRange: t.Source.Range()}
	c.fits(w.dynamic() || w.ty.IsPrimitiveType(), template.SrcRange, w, "text")
	add := func(text yamldoc.Text) {
		if text.S != "" || len(t.Holes) == 0 {
			template.Parts = append(template.Parts, literal(cty.StringVal(strings.ReplaceAll(text.S, "$${", "${")), text.Range()))
		}
	}
	at := 0
	for _, hole := range t.Holes {
		add(t.Arg.Slice(at, hole.Start))
		template.Parts = append(template.Parts, c.term(hole.Term, want{ty: cty.String, sensitive: w.sensitive}, in))
		at = hole.End
	}
	add(t.Arg.From(at))
	return template
}
