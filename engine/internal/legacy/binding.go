package legacy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// prefixOf returns a binding's prefix if the script knew it.
func prefixOf(binding string) (prefix, rest string) {
	prefix, rest, ok := strings.Cut(binding, ":")
	if !ok || !slices.Contains([]string{"yaml", "item", "const", "env", "ref", "list", "expr", "collect"}, prefix) {
		return "", binding
	}
	return prefix, rest
}

// binding returns the binding that now means what old meant to the script.
func (c *converter) binding(where, old string) string {
	switch prefix, rest := prefixOf(old); prefix {
	case "yaml", "item":
		path, fallback, ok := c.cutDefault(where, rest)
		if prefix == "yaml" {
			c.read = append(c.read, path)
		}
		if ok {
			path += "|default:" + unescaped(fallback)
		}
		return prefix + ":" + path
	case "env":
		if !slices.Contains([]string{"AWS_ACCOUNT_ID", "AWS_REGION", "APP_SERVICE"}, rest) {
			c.unused(where, fmt.Sprintf("the script always saw %s as empty", old))
			return "const:"
		}
		return old
	case "list":
		return c.list(where, rest)
	case "expr":
		return "expr:" + c.interpolation(where, rest)
	case "const", "":
		return literal(prefix, rest)
	default:
		return old
	}
}

// cutDefault takes the last default, and nothing else, from after the bars.
func (c *converter) cutDefault(where, rest string) (path, fallback string, found bool) {
	parts := strings.Split(rest, "|")
	for _, part := range parts[1:] {
		if value, ok := strings.CutPrefix(part, "default:"); ok {
			fallback, found = value, true
		} else {
			c.unused(where, fmt.Sprintf("the script skipped %q", "|"+part))
		}
	}
	return parts[0], fallback, found
}

func (c *converter) list(where, member string) string {
	if prefix, _ := prefixOf(member); prefix != "" {
		return "list:" + c.binding(where, member)
	}
	if _, diags := hclsyntax.ParseTraversalAbs([]byte(member), "", hcl.InitialPos); diags.HasErrors() || !strings.Contains(member, ".") {
		// The script put any text between the brackets, such as several references.
		return "hcl:[" + member + "]"
	}
	return "list:" + member
}

// literal minds that the script pasted text between quotes, where Terraform
// then read the escapes and interpolations in it.
func literal(prefix, pasted string) string {
	quoted := `"` + pasted + `"`
	if expr, diags := hclsyntax.ParseExpression([]byte(quoted), "", hcl.InitialPos); !diags.HasErrors() {
		if template, ok := expr.(*hclsyntax.TemplateExpr); !ok || !template.IsStringLiteral() {
			return "hcl:" + quoted
		}
	}
	// Only const: is sure not to be taken for a prefix, new or mistyped.
	if value := unescaped(pasted); prefix == "" && !strings.Contains(value, ":") {
		return value
	}
	return "const:" + unescaped(pasted)
}

// unescaped returns what Terraform made of text between quotes, or the text
// itself if that was no constant string.
func unescaped(pasted string) string {
	expr, diags := hclsyntax.ParseExpression([]byte(`"`+pasted+`"`), "", hcl.InitialPos)
	if diags.HasErrors() {
		return pasted
	}
	if value, diags := expr.Value(nil); !diags.HasErrors() && value.Type() == cty.String && !value.IsNull() {
		return value.AsString()
	}
	return pasted
}

// interpolation converts the text of an expr: binding, in which the script
// replaced everything from a dollar and a brace to the next closing brace.
func (c *converter) interpolation(where, old string) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(old, "${")
		inner, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + unescaped(old)
		}
		before, old = unescaped(before), after
		switch prefix, _ := prefixOf(inner); {
		case prefix == "":
			c.unused(where, fmt.Sprintf("the script took ${%s} as the text between the braces", inner))
			out.WriteString(before + inner)
		case strings.HasSuffix(before, "$"):
			// Two dollars would now be an escape.
			out.WriteString(strings.TrimSuffix(before, "$") + "${const:$}${" + c.binding(where, inner) + "}")
		default:
			out.WriteString(before + "${" + c.binding(where, inner) + "}")
		}
	}
}
