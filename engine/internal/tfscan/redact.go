package tfscan

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const placeholder = "(sensitive value)"

var jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`) })

// Redact returns a file's text with a placeholder for each call of sensitive.
// It works on tokens, so a file that no longer parses is redacted too.
func Redact(src []byte, inJSON bool) string {
	if !bytes.Contains(src, []byte("sensitive")) {
		return string(src)
	}
	if inJSON {
		return string(jsonString().ReplaceAllFunc(src, redactString))
	}
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos)
	return redactTokens(src, tokens)
}

// redactString redacts the template in one JSON string.
func redactString(quoted []byte) []byte {
	if !bytes.Contains(quoted, []byte("sensitive")) {
		return quoted
	}
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		return []byte(`"` + placeholder + `"`)
	}
	tokens, _ := hclsyntax.LexTemplate([]byte(text), "", hcl.InitialPos)
	redacted := redactTokens([]byte(text), tokens)
	if redacted == text {
		return quoted
	}
	quoted, _ = json.Marshal(redacted) // a string always can be
	return quoted
}

func redactTokens(src []byte, tokens hclsyntax.Tokens) string {
	var b strings.Builder
	done := 0
	for i := 0; i+1 < len(tokens); i++ {
		if tokens[i].Type != hclsyntax.TokenIdent || string(tokens[i].Bytes) != "sensitive" || tokens[i+1].Type != hclsyntax.TokenOParen {
			continue
		}
		b.Write(src[done:tokens[i].Range.Start.Byte])
		b.WriteString(placeholder)
		i = closing(tokens, i+1)
		done = tokens[i].Range.End.Byte
	}
	b.Write(src[done:])
	return b.String()
}

// closing returns the parenthesis that matches the one at open, or else the last token.
func closing(tokens hclsyntax.Tokens, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		if tokens[i].Type == hclsyntax.TokenOParen {
			depth++
		} else if tokens[i].Type == hclsyntax.TokenCParen {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}
