package diag

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Suggest returns a sentence, with a leading space, that offers the choice
// nearest to a mistyped name. It is empty if none is near.
func Suggest(given string, choices []string) string {
	best, nearest := "", min(3, (len(given)+1)/2)+1
	for _, choice := range choices {
		if max(len(given)-len(choice), len(choice)-len(given)) > nearest {
			continue
		}
		distance := levenshtein.Distance(strings.ToLower(given), strings.ToLower(choice), nil)
		if distance < nearest || distance == nearest && choice < best {
			best, nearest = choice, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", best)
}

// SuggestOrList is Suggest, but if no choice is near it lists them all after the lead, such as "Its entries are".
func SuggestOrList(given string, choices []string, lead string) string {
	if hint := Suggest(given, choices); hint != "" || len(choices) == 0 {
		return hint
	}
	return " " + lead + " " + Names(choices) + "."
}

// Names joins names with commas, and cuts a long list short.
func Names(names []string) string {
	const most = 25
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}

// FirstFew joins the first few names, and counts the rest.
func FirstFew[T ~string](names []T) string {
	const most = 5
	shown := lists.Map(names[:min(len(names), most)], func(name T) string { return string(name) })
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}
