package addrs

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Parse reads an address from text, and reports whether it is one.
func Parse(text string) (Path, bool) {
	if traversal, ok := splitPlain(text); ok {
		return FromTraversal(traversal)
	}
	return parseHCL(text)
}

func parseHCL(text string) (Path, bool) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return Path{}, false
	}
	return FromTraversal(traversal)
}

// splitPlain reads an address whose names and keys are plain words, as nearly all in a manifest are.
// HCL's parser takes ten times as long.
func splitPlain(text string) (hcl.Traversal, bool) {
	steps := make(hcl.Traversal, 0, strings.Count(text, ".")+strings.Count(text, "[")+1)
	for part := range strings.SplitSeq(text, ".") {
		name, rest, keyed := strings.Cut(part, "[")
		if !isPlainName(name) {
			return nil, false
		}
		if steps = append(steps, hcl.TraverseAttr{Name: name}); !keyed {
			continue
		}
		key, ok := plainKey(rest)
		if !ok {
			return nil, false
		}
		steps = append(steps, hcl.TraverseIndex{Key: key})
	}
	return steps, true
}

// plainKey reads what follows an opening bracket.
func plainKey(text string) (cty.Value, bool) {
	text, closed := strings.CutSuffix(text, "]")
	if word := strings.Trim(text, `"`); isWord(word) && text == `"`+word+`"` {
		return cty.StringVal(word), closed
	}
	index, err := strconv.ParseUint(text, 10, 31)
	return cty.NumberUIntVal(index), closed && err == nil
}

// IsIdentifier is HCL's check of a name, and much faster for one in ASCII.
func IsIdentifier(text string) bool { return isPlainName(text) || hclsyntax.ValidIdentifier(text) }

// isPlainName reports an identifier in ASCII.
func isPlainName(text string) bool {
	return isWord(text) && text[0] != '-' && (text[0] < '0' || text[0] > '9')
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isWordCharacter(r) })
}

func isWordCharacter(r rune) bool {
	return r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}
