package schema

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// maxPatternSteps bounds the search of lostText.
const maxPatternSteps = 500_000

// lostText looks for a shortest text that all the earlier patterns match and the next one does not.
// It runs them side by side over every text, of which it needs only one for each state that they can be in.
func lostText(earlier []*regexp.Regexp, next *regexp.Regexp) (text string, found, decided bool) {
	programs := lists.Map(append(slices.Clip(earlier), next), func(pattern *regexp.Regexp) *syntax.Prog {
		// The pattern has been compiled once already.
		parsed, _ := syntax.Parse(pattern.String(), syntax.Perl)
		program, _ := syntax.Compile(parsed.Simplify())
		return program
	})
	type position struct {
		text    string
		last    rune
		matches []match
	}
	const edge = -1 // the start or the end of the text
	alphabet, seen, steps := alphabetOf(programs), map[string]bool{}, 0
	for queue := []position{{"", edge, make([]match, len(programs))}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		after := func(r rune) (matches []match) {
			for i, m := range at.matches {
				matches = append(matches, m.step(programs[i], at.last, r))
			}
			return matches
		}
		if slices.IndexFunc(after(edge), func(m match) bool { return !m.done }) == len(earlier) {
			return at.text, true, true
		}
		for _, r := range alphabet {
			if steps++; steps > maxPatternSteps {
				return "", false, false
			}
			matches := after(r)
			if state := fmt.Sprint(matches, r == '\n', syntax.IsWordChar(r)); !seen[state] && !matches[len(earlier)].done {
				seen[state], queue = true, append(queue, position{at.text + string(r), r, matches})
			}
		}
	}
	return "", false, true
}

// match is how far a pattern has come. It may match any part of the text, so once it is done it stays so.
type match struct {
	waiting []uint32
	done    bool
}

func (m match) step(program *syntax.Prog, last, r rune) (next match) {
	context, seen := syntax.EmptyOpContext(last, r), map[uint32]bool{}
	for todo := append(slices.Clone(m.waiting), uint32(program.Start)); len(todo) > 0 && !m.done; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		switch inst := &program.Inst[todo[0]]; inst.Op {
		case syntax.InstMatch:
			m.done = true
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			if inst.Op != syntax.InstEmptyWidth || syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				next.waiting = append(next.waiting, inst.Out)
			}
		}
	}
	if m.done {
		return match{done: true}
	}
	return match{waiting: lists.SortedSet(next.waiting)}
}

// alphabetOf returns a character for each run of those that the programs cannot tell apart. Those that read well come first.
func alphabetOf(programs []*syntax.Prog) []rune {
	edges := []rune("\x00\n09AZ_az")
	for _, program := range programs {
		for _, inst := range program.Inst {
			edges = append(edges, inst.Rune...)
			if len(inst.Rune) == 1 {
				for r := unicode.SimpleFold(inst.Rune[0]); r != inst.Rune[0]; r = unicode.SimpleFold(r) {
					edges = append(edges, r)
				}
			}
		}
	}
	all := lists.Filter(lists.SortedSet(edges, lists.Map(edges, func(r rune) rune { return r + 1 })), utf8.ValidRune)
	return slices.Concat(lists.Filter(all, syntax.IsWordChar), lists.Filter(all, func(r rune) bool { return !syntax.IsWordChar(r) }))
}
