package tfscan

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// These pick one thing out of a body in either syntax. Whatever else is wrong
// with the body is for Terraform to report.

func argument(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if arg := content.Attributes[name]; arg != nil {
		return arg.Expr
	}
	return nil
}

// arguments returns them as written.
func arguments(body hcl.Body) []*hcl.Attribute {
	all, _ := body.JustAttributes()
	return slices.SortedFunc(maps.Values(all), func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
}

func blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}
