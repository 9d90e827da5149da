package syntax

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/longtext"
)

// Config is hclsyntax.ParseConfig within the limits. The body is nil after an error.
func Config(src []byte, name string, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	if diags := checkLimits(src, name, start, hclsyntax.LexConfig, true); diags != nil {
		return nil, diags
	}
	body, diags := longtext.ParseConfig(src, name, start)
	if diags.HasErrors() {
		return nil, diags
	}
	return body, diags
}

// Expression is hclsyntax.ParseExpression within the limits. Ignore the result after an error.
func Expression(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkLimits(src, name, start, hclsyntax.LexExpression, false); diags != nil {
		return nil, diags
	}
	return hclsyntax.ParseExpression(src, name, start)
}

// Template is hclsyntax.ParseTemplate within the limits. Ignore the result after an error.
func Template(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkLimits(src, name, start, hclsyntax.LexTemplate, false); diags != nil {
		return nil, diags
	}
	return longtext.ParseTemplate(src, name, start)
}

// Parser is Expression or Template.
type Parser func(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)

// Text returns the text of a quoted string that has no interpolation.
func Text(expr hclsyntax.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return "", false
	}
	value, diags := template.Value(nil)
	if diags.HasErrors() {
		return "", false
	}
	return value.AsString(), true
}

// ParseStrings parses every plain string of expr, also those in constructors,
// which it changes in place.
func ParseStrings(expr hclsyntax.Expression, parse Parser) (hclsyntax.Expression, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	replace := func(member *hclsyntax.Expression) {
		parsed, more := ParseStrings(*member, parse)
		*member, diags = parsed, append(diags, more...)
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for i := range expr.Exprs {
			replace(&expr.Exprs[i])
		}
	case *hclsyntax.ObjectConsExpr:
		for i := range expr.Items {
			replace(&expr.Items[i].KeyExpr)
			replace(&expr.Items[i].ValueExpr)
		}
	default:
		if text, ok := Text(expr); ok {
			return parseString(expr, text, parse)
		}
	}
	return expr, diags
}

func parseString(expr hclsyntax.Expression, text string, parse Parser) (hclsyntax.Expression, hcl.Diagnostics) {
	at := expr.Range()
	parsed, diags := parse([]byte(text), at.Filename, hcl.Pos{Byte: at.Start.Byte + 1, Line: at.Start.Line, Column: at.Start.Column + 1})
	if escaped := at.End.Byte-at.Start.Byte != len(text)+len(`""`); escaped {
		// Positions in the text are not those in the file, where a \n ends no line. Every part gets the whole string's.
		w := Rewriter{Move: func(hcl.Range) hcl.Range { return at }}
		parsed, diags = w.Expression(parsed), w.Diagnostics(diags)
	}
	if diags.HasErrors() {
		return expr, diags
	}
	return parsed, diags
}

// JSON parses a document into constructors and literals. Object members keep
// their order, repeated keys included. The result is nil after an error.
func JSON(src []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkJSONLimits(src, name); diags != nil {
		return nil, diags
	}
	expr, diags := json.ParseExpression(src, name)
	if diags.HasErrors() {
		return nil, diags
	}
	return fromJSON(expr), diags
}

func fromJSON(expr hcl.Expression) hclsyntax.Expression {
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: expr.Range(), OpenRange: expr.StartRange()}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: fromJSON(pair.Key), ValueExpr: fromJSON(pair.Value)})
		}
		return object
	}
	if members, diags := hcl.ExprList(expr); !diags.HasErrors() {
		return &hclsyntax.TupleConsExpr{Exprs: lists.Map(members, fromJSON), SrcRange: expr.Range(), OpenRange: expr.StartRange()}
	}
	value, _ := expr.Value(nil) // without a context a scalar is itself
	literal := &hclsyntax.LiteralValueExpr{Val: value, SrcRange: expr.Range()}
	if value.Type() == cty.String {
		// The shape that the native parser gives a quoted string.
		return &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{literal}, SrcRange: expr.Range()}
	}
	return literal
}

func checkJSONLimits(src []byte, name string) hcl.Diagnostics {
	depth, tokens, quoted := 0, 0, false
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
			quoted = c >= ' ' // the parser, too, gives up on a string at a control character
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return tooDeep(rangeAt(src, name, i))
			}
		case c == ',' || c == ':':
			// A value comes with each.
			if tokens += 2; tokens > maxTokens {
				return tooManyTokens(rangeAt(src, name, i))
			}
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		case isDigit(c):
			number := leadingNumber(src[i:])
			if !numberFits(number) {
				return numberTooLarge(rangeAt(src, name, i))
			}
			i += len(number) - 1
		}
	}
	return nil
}

func rangeAt(src []byte, name string, offset int) hcl.Range {
	before := src[:offset]
	start := hcl.Pos{Byte: offset, Line: bytes.Count(before, []byte("\n")) + 1, Column: offset - bytes.LastIndexByte(before, '\n')}
	return hcl.Range{Filename: name, Start: start, End: hcl.Pos{Byte: offset + 1, Line: start.Line, Column: start.Column + 1}}
}
