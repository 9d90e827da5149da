package diag

import (
	"strings"
	"unicode"
)

// ShellWord returns text as one argument of a command that a message tells the user to run. It has quotes only if it needs them.
func ShellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@%+,^~", r)
	}
	if text == "" || text[0] == '~' || strings.ContainsFunc(text, special) {
		return ShellQuote(text)
	}
	return text
}

// ShellQuote is like [ShellWord], and always has quotes.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
