package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine"
)

// markdownLimit is in bytes. It leaves room for a few lines of the caller's
// within the 65,536 characters of a GitHub comment.
const markdownLimit = 60000

// markdownWidth is what a comment's code block shows without scrolling.
const markdownWidth = 100

// page is Markdown that stays within the limit. What matters most is added first.
type page struct {
	strings.Builder
	omitted bool
}

// Markdown writes a plan for a pull-request comment. All text from the inputs
// is in code blocks, where it can neither format, link nor mention anyone.
func (s *Stream) Markdown(r Run) {
	p := &page{}
	p.WriteString("### tfexpand plan\n\n" + r.headline() + "\n")

	var errors, warnings, data, lost, refusals, apps []string
	for _, problem := range Fold(r.Problems) {
		var text strings.Builder
		(&Stream{W: &text, Width: markdownWidth}).Problems([]Problem{problem})
		if problem.IsError() {
			errors = append(errors, strings.TrimSuffix(text.String(), "\n"))
		} else {
			warnings = append(warnings, strings.TrimSuffix(text.String(), "\n"))
		}
	}
	var changes, diffs []string
	for _, o := range r.Outcomes {
		st, prefix := statusOf(o), ""
		if r.Recursive {
			prefix = folderOf(o) + ": "
		}
		if st == failed {
			apps = append(apps, nameOf(o)+": failed")
		}
		if st != changed && st != refused {
			continue
		}
		apps = append(apps, nameOf(o)+": "+tallyOf(o).planned())
		withData, others := losses(o.Plan, "- "+prefix)
		data, lost = append(data, withData...), append(lost, others...)
		for _, refusal := range o.Plan.Refusals {
			refusals = append(refusals, wrapped(prefix+refusal.Diagnostic.Detail, markdownWidth))
		}
		changes = append(changes, changeLines(o)...)
		if r.Diff {
			diffs = append(diffs, "# "+folderOf(o))
			diffs = append(diffs, strings.Split(strings.TrimSuffix(diffOf(o.Plan), "\n"), "\n")...)
		}
	}
	lost = slices.Concat(data, lost)
	// No section may crowd out the start of those after it.
	const share = markdownLimit / 4
	p.block("> [!CAUTION]\n> **"+lossHeading(len(lost))+".**\n", "diff", lost, "", 2*share)
	p.block("**Errors**\n", "text", errors, "", share)
	p.block("**Generate will refuse**\n", "text", refusals, "", share/2)
	if r.Recursive {
		p.block("**Apps**\n", "text", apps, "", share)
	}
	p.block("<details><summary>"+count(len(warnings), "warning")+"</summary>\n", "text", warnings, "\n</details>\n", share/2)
	p.block("<details open><summary>Changes</summary>\n", "diff", changes, "\n</details>\n", markdownLimit)
	p.block("<details><summary>Diff</summary>\n", "diff", diffs, "\n</details>\n", markdownLimit)
	if p.omitted {
		p.WriteString("\nThis is cut to fit a comment. Run `tfexpand plan` for all of it.\n")
	}
	s.Document([]byte(p.String()))
}

func (r Run) headline() string {
	text := "**No changes.** The generated files are up to date."
	switch failure := slices.ContainsFunc(r.Problems, Problem.IsError); {
	case failure && r.Changed():
		text = "**The plan has errors.** Without the apps that failed: " + tallyOf(r.Outcomes...).planned() + "."
	case failure:
		text = "**The plan has errors.**"
	case r.Changed():
		text = "**Plan: " + tallyOf(r.Outcomes...).planned() + ".**"
	}
	if r.Recursive {
		text += " " + r.census()
	}
	return text
}

func changeLines(o engine.Outcome) []string {
	lines := []string{"# " + folderOf(o)}
	for _, r := range o.Plan.Resources {
		if r.Action != engine.Unchanged {
			lines = append(lines, markOf(r.Action).symbol+" "+r.Address+notes(r))
		}
	}
	for _, f := range o.Plan.Files {
		if f.Action != engine.Unchanged {
			lines = append(lines, markOf(f.Action).symbol+" file "+f.Name+fileNotes(f))
		}
	}
	return lines
}

// block adds as many of the items as fit in room, in a code block.
func (p *page) block(before, language string, items []string, after string, room int) {
	if len(items) == 0 {
		return
	}
	const margin = 200 // for the count of what is left out, and the last note
	room = min(room, markdownLimit-p.Len()) - len(before) - len(after) - margin
	var body strings.Builder
	fence, shown := "```", 0
	for _, item := range items {
		item = printable(item)
		longer := fence
		for len(item) < room && strings.Contains(item, longer) {
			longer += longer
		}
		if body.Len()+len(item)+2*len(longer) >= room {
			break
		}
		fence, shown = longer, shown+1
		body.WriteString(item + "\n")
	}
	if shown < len(items) {
		p.omitted = true
		if room <= 0 {
			return
		}
		fmt.Fprintf(&body, "... and %d more\n", len(items)-shown)
	}
	p.WriteString("\n" + before + "\n" + fence + language + "\n" + body.String() + fence + "\n" + after)
}
