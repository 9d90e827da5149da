package block

import (
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Declarations returns the names of what a top-level block declares, each of which a folder may have
// only once. A resource or a call has its address. Other things are named as in `output "url"`.
func Declarations(item *syntax.Item) (names []string) {
	switch item.Name {
	case "resource":
		return []string{strings.Join(item.Labels, ".")}
	case "data", "ephemeral", "module":
		return []string{item.Name + "." + strings.Join(item.Labels, ".")}
	case "provider":
		name := strings.Join(item.Labels, ".")
		if alias := ArgumentText(item, "alias"); alias != "" {
			name += "." + strings.Trim(alias, `"`)
		}
		return []string{addrs.Declaration(item.Name, name)}
	case "output", "variable", "check":
		names = []string{addrs.Declaration(item.Name, strings.Join(item.Labels, "."))}
	}
	for _, inner := range item.Body {
		switch kind := item.Name + "." + inner.Name; {
		case item.Name == "locals":
			names = append(names, addrs.Declaration("local", inner.Name))
		case kind == "check.data":
			names = append(names, Declarations(inner)...)
		case kind == "terraform.backend", kind == "terraform.cloud":
			names = append(names, "backend")
		case kind == "terraform.required_providers":
			names = append(names, inner.Name)
		}
	}
	return names
}

// ArgumentText returns the text of one of a block's arguments, or nothing.
func ArgumentText(item *syntax.Item, name string) string {
	if i := slices.IndexFunc(item.Body, func(inner *syntax.Item) bool { return inner.Name == name && inner.Value != nil }); i >= 0 {
		return syntax.String(item.Body[i].Value, syntax.Fixed)
	}
	return ""
}

// EachReference visits the addresses that a top-level block names and a folder must declare, such as var.x.
func EachReference(item *syntax.Item, visit func(address string)) {
	if item.Name == "terraform" || item.Name == "moved" || item.Name == "removed" {
		return
	}
	eachReference(item, visit)
}

func eachReference(item *syntax.Item, visit func(address string)) {
	for _, inner := range item.Body {
		eachReference(inner, visit)
	}
	if item.Value == nil || item.Static && !slices.Contains([]string{"depends_on", "replace_triggered_by", "to"}, item.Name) {
		return
	}
	syntax.Walk(item.Value, item.View, func(e syntax.Expr) {
		switch e := e.(type) {
		case *syntax.Symbol:
			visit(e.Text)
		case *syntax.Suffixed:
			visit(e.Symbol.Text)
		case *syntax.Local:
			visit("local." + e.Name)
		case *syntax.Name:
			if p, ok := addrs.Parse(e.Text); ok && item.Static {
				visit(p.Outermost())
			} else if isDeclarable(e.Text) {
				visit(e.Text)
			}
		}
	})
}

// Aliases returns the provider configurations with an alias that a top-level block uses, such as aws.west.
func Aliases(item *syntax.Item) (used []string) {
	for _, inner := range item.Body {
		var named []syntax.Expr
		switch passed, isMap := inner.Value.(*syntax.Object); {
		case item.Name == "check":
			used = append(used, Aliases(inner)...)
		case item.Name == "module" && inner.Name == "providers" && isMap:
			named = passed.Values
		case inner.Name == "provider" && inner.Value != nil && slices.Contains([]string{"resource", "data", "ephemeral", "import"}, item.Name):
			named = []syntax.Expr{inner.Value}
		}
		for _, e := range named {
			if name, _, _ := strings.Cut(syntax.String(e, syntax.Fixed), "["); strings.Contains(name, ".") {
				used = append(used, strings.Trim(name, `"`))
			}
		}
	}
	return used
}

// isDeclarable tells an address from the language's own words, such as count.index.
func isDeclarable(text string) bool {
	root, _, dotted := strings.Cut(text, ".")
	// A resource's type has its provider's name and an underscore.
	return dotted && (slices.Contains([]string{"var", "local", "module", "data", "ephemeral"}, root) || strings.Contains(root, "_"))
}
