package addrs

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/unicode/rangetable"
)

// Join returns the generated name for a label under a prefix. The label
// "this" adds nothing.
func Join(prefix, label string) string {
	switch {
	case prefix == "":
		return label
	case label == "this":
		return prefix
	default:
		return prefix + "_" + label
	}
}

// Suffix returns what the key adds to a generated name. Index 0 adds nothing,
// so that a count can grow from one without moving its first instance.
func (k Key) Suffix() string {
	switch {
	case k.kind == stringKey:
		return "_" + Clean(k.name)
	case k.index > 0:
		return "_" + strconv.Itoa(k.index)
	default:
		return ""
	}
}

// Clean returns text unchanged if it can be part of a name. Otherwise it keeps
// what it can and adds a hash, so that texts which differ stay apart.
func Clean(text string) string {
	foreign := func(r rune) bool {
		if r > unicode.MaxASCII {
			return !isPortable(r)
		}
		return !isWordCharacter(r)
	}
	if text != "" && !strings.ContainsFunc(text, foreign) {
		return text
	}
	return strings.Join(append(strings.FieldsFunc(text, foreign), Hash(text)), "_")
}

// isPortable reports a character that every Terraform takes in a name. Most still go by
// Unicode 9, and Unicode 15.1 let two joiners and two middle dots into identifiers.
func isPortable(r rune) bool {
	return unicode.Is(rangetable.Assigned("9.0.0"), r) && !strings.ContainsRune("\u200c\u200d\u30fb\uff65", r) && hclsyntax.ValidIdentifier("_"+string(r))
}

// Hash returns a short digest of text, for use in a name.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:3])
}
