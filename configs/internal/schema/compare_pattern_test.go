package schema

import (
	"regexp"
	"testing"
)

// TestLostText holds the search against Go's own matching of every short text.
func TestLostText(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, r := range "abA-\n" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	patterns := []string{``, `a`, `^a`, `a$`, `^a+$`, `^[ab]*$`, `^(a|b){1,3}$`, `^[a-z]{1,2}$`, `(?i)^a$`, `(?m)^a$`, `\bb`, `^.*$`, `^[^-]+$`, `^a(-?b)*$`}
	for _, first := range patterns {
		for _, second := range patterns {
			before, after := regexp.MustCompile(first), regexp.MustCompile(second)
			lost := func(text string) bool { return before.MatchString(text) && !after.MatchString(text) }
			text, found, decided := lostText([]*regexp.Regexp{before}, after)
			if !decided || found && !lost(text) {
				t.Errorf("from %s to %s: %q, decided %t", first, second, text, decided)
			}
			for _, text := range texts {
				if !found && lost(text) {
					t.Fatalf("from %s to %s: %q is missed", first, second, text)
				}
			}
		}
	}
}
