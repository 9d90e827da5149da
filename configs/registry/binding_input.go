package registry

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
)

// These prefixes read a path in a Document, as in yaml:routing.host.
var (
	yamlPrefix     = inputPrefix(AppFile, "app", "var", "vars", "field", "input")
	itemPrefix     = inputPrefix(AppItem)
	parentPrefix   = inputPrefix(OuterItem)
	envPrefix      = inputPrefix(Environment, "environment")
	constantPrefix = inputPrefix(Constants)
)

// Document is what an Input binding reads.
type Document uint8

// The documents.
const (
	AppFile Document = iota
	AppItem
	OuterItem
	Constants
	Environment
)

var documentPrefixes = [...]string{AppFile: "yaml", AppItem: "item", OuterItem: "parent", Constants: "constant", Environment: "env"}

// IsItem reports a document that differs between the items of a collection.
func (d Document) IsItem() bool { return d == AppItem || d == OuterItem }

// Reads returns the document of an Input binding, and its path there.
func (b *Binding) Reads() (Document, []string) { return b.from, b.path }

// NamesDeployment reports a binding of one of the four variables that say where an
// app runs. They are part of the state's address, and so cannot be secrets.
func (b *Binding) NamesDeployment() bool {
	return b.from == Environment && len(b.path) == 1 && namesDeployment(b.path[0])
}

func inputPrefix(from Document, mistaken ...string) prefix {
	rule := binding.Rule{Prefix: documentPrefixes[from], Form: binding.PathWithFallback, Mistaken: mistaken}
	return prefix{rule, func(in scope, e *binding.Expr, to target) expression {
		b := in.newBinding(Input, e, to)
		b.from = from
		finishInput(in, b, to)
		return in.bind(b)
	}}
}

// finishInput gives an Input binding its type, and records its use for the schema.
func finishInput(in scope, b *Binding, to target) {
	b.ty, b.truth, b.convert = to.ty, to.truth, convertInput
	if in.entry != nil && in.entry.legacy.convert != nil {
		b.convert = in.entry.legacy.convert
	}
	b.Text = cmp.Or(b.Text, documentPrefixes[b.from]+":"+strings.Join(b.path, "."))
	if !checkInput(in, b) {
		return
	}
	if len(b.path) == 0 {
		in.uses = append(in.uses, use{from: b.from, entry: in.entry, optional: true})
		return
	}
	if preset := aws.Lookup(b.path[0]).Default; b.Else == nil && b.from == Environment && preset != "" {
		b.Else = literal(cty.StringVal(preset), b.Range)
		if to.truth {
			b.Else = literal(cty.True, b.Range)
		}
	}
	// The schema shows a literal fallback as the field's default. After default:null or omit, it shows the variable's own.
	if fallback, ok := b.Else.(*hclsyntax.LiteralValueExpr); !ok {
		to.fallback = in.bindingIn(b.Else).Default
	} else if fallback.Val.IsKnown() && !fallback.Val.IsNull() {
		to.fallback = fallback.Val
	}
	in.uses = append(in.uses, use{
		from: b.from, path: b.path, at: b.Range, to: to, entry: in.entry,
		decides: in.deciding, defines: in.defining,
		optional:    b.Else != nil || in.optional,
		conditional: in.conditional || in.item && b.from != AppItem,
	})
}

// checkInput reports whether a binding's document can be read here, and in this way.
func checkInput(in scope, b *Binding) bool {
	switch {
	case b.from == AppItem && !in.item:
		in.Fail(b.Range, "Binding out of place", `There is no item here. Only the instances of an entry with "cardinality: collection" have one.`)
	case b.from == OuterItem && (!in.item || in.entry.collection.Outer == nil):
		in.Fail(b.Range, "Binding out of place", `There is no outer item here. Only a collection with a yaml_list such as topics[].subscriptions has one. If this is text, put "const:" before it.`)
	case b.from == Environment && (len(b.path) != 1 || b.ty != cty.DynamicPseudoType && !b.ty.IsPrimitiveType()):
		in.Fail(b.Range, "Invalid binding", `An environment variable is read by its name, and is text. To make a list of one, write hcl:split(",", ${env:NAME}).`)
	case b.from == Constants && len(b.path) > 0 && !hasConstant(in, b):
		name := strings.Join(b.path, ".")
		in.Fail(b.Range, "Unknown constant", "The registry has no %q under constants.%s", name, diag.SuggestOrList(name, in.spec.constants.Keys(), "It has"))
	default:
		return true
	}
	return false
}

// hasConstant reports whether a constant is declared. A part of it may be missing if
// the binding is optional, or if the constant is null and so left to --set.
func hasConstant(in scope, b *Binding) bool {
	found, nearest := in.spec.constants.Find(b.path)
	return in.spec.constants.Get(b.path[0]) != nil && (found != nil || nearest.Absent() || b.Else != nil || in.optional)
}
