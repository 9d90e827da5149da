package diag

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FirstSentence returns the start of a description, on one line. An abbreviation such as "e.g." ends no sentence.
func FirstSentence(description string) string {
	words := strings.Fields(OneLine(description))
	for i, word := range words[:max(len(words)-1, 0)] {
		stem, stops := strings.CutSuffix(strings.ToLower(strings.TrimLeft(word, "(")), ".")
		next, _ := utf8.DecodeRuneInString(words[i+1])
		if stops && !unicode.IsLower(next) && !slices.Contains([]string{"e.g", "i.e", "eg", "ie", "ex", "vs", "cf", "approx", "incl", "max", "min"}, stem) {
			return strings.Join(words[:i+1], " ")
		}
	}
	return strings.Join(words, " ")
}

// OneLine joins the words of a text with single spaces.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
