package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine"
)

// mark is how an action is shown.
type mark struct {
	action engine.Action
	symbol string
	style  style
}

var marks = []mark{
	{engine.Added, "+", green},
	{engine.Changed, "~", yellow},
	{engine.Removed, "-", red},
	{engine.Moved, ">", cyan},
	{engine.Forgotten, ".", cyan},
	{engine.Skipped, "!", yellow},
	{engine.Unchanged, "=", faint},
}

func markOf(action engine.Action) mark {
	return marks[slices.IndexFunc(marks, func(m mark) bool { return m.action == action })]
}

func (s *Stream) marked(indent string, action engine.Action, text string) {
	m := markOf(action)
	s.styled(m.style, indent+m.symbol+" "+text)
}

// Planned writes the result of plan.
func (s *Stream) Planned(r Run) {
	if r.Recursive {
		s.many(r, tally.planned)
		s.styled(bold, "Plan: "+tallyOf(r.Outcomes...).planned()+". "+r.census())
		return
	}
	o := r.Outcomes[0]
	s.legend(o.Plan)
	s.resources(o.Plan)
	s.styled(bold, "Files in "+folderOf(o)+":")
	s.files(o.Plan, true)
	s.blank()
	if r.Diff {
		s.diffs(o.Plan)
	}
	s.dangers(o.Plan)
	if o.Plan.HasChanges() {
		s.styled(bold, "Plan: "+tallyOf(o).planned()+".")
	} else {
		s.styled(bold, fmt.Sprintf("No changes. %s is up to date, with %s.", folderOf(o), count(tallyOf(o).Unchanged, "resource")))
	}
}

// Generated writes the result of generate.
func (s *Stream) Generated(r Run) {
	if r.Recursive {
		s.many(r, tally.done)
		s.styled(bold, "Resources: "+tallyOf(r.Outcomes...).done()+". "+r.census())
		return
	}
	switch o := r.Outcomes[0]; statusOf(o) {
	case changed:
		s.files(o.Plan, false)
		s.blank()
		s.dangers(o.Plan)
		s.styled(bold, fmt.Sprintf("Generated %s. Resources: %s.", folderOf(o), tallyOf(o).done()))
	case unchanged:
		s.Line("No changes. %s is up to date.", folderOf(o))
	}
}

// Validated writes the result of validate.
func (s *Stream) Validated(r Run) {
	if r.Recursive {
		s.many(r, nil)
		s.styled(bold, r.census())
		return
	}
	if slices.ContainsFunc(r.Outcomes, func(o engine.Outcome) bool { return statusOf(o) == failed }) {
		return
	}
	for _, o := range r.Outcomes {
		s.Line("%s is valid.", nameOf(o))
	}
}

// many writes a line for each app that needs a look, and then all the dangers together.
func (s *Stream) many(r Run, counts func(tally) string) {
	listed := false
	for _, o := range r.Outcomes {
		switch statusOf(o) {
		case failed:
			s.styled(red, nameOf(o)+": failed")
		case changed, refused:
			s.Line("%s: %s", nameOf(o), counts(tallyOf(o)))
			if r.Diff {
				s.diffs(o.Plan)
			}
		default:
			continue
		}
		listed = true
	}
	if listed {
		s.blank()
	}
	for _, o := range r.Outcomes {
		if st := statusOf(o); st == refused || st == changed && slices.ContainsFunc(o.Plan.Resources, isLost) {
			s.styled(bold, "In "+folderOf(o)+":")
			s.dangers(o.Plan)
		}
	}
}

func (s *Stream) legend(p *engine.Plan) {
	var used []string
	for _, m := range marks {
		if slices.ContainsFunc(p.Resources, func(r engine.ResourceChange) bool { return r.Action == m.action }) ||
			slices.ContainsFunc(p.Files, func(f engine.FileChange) bool { return f.Action == m.action }) {
			used = append(used, m.symbol+" "+string(m.action))
		}
	}
	s.Line("Symbols: %s", strings.Join(used, ", "))
	s.blank()
}

func (s *Stream) resources(p *engine.Plan) {
	file, entry := "", ""
	for i, r := range p.Resources {
		if i == 0 || r.File != file {
			if i > 0 {
				s.blank()
			}
			file, entry = r.File, ""
			s.styled(bold, cmp.Or(file, "(no file)"))
		}
		if name := entryOf(r.Entry, r.Key); name != entry {
			entry = name
			s.Line("  # %s", cmp.Or(entry, "no entry"))
		}
		s.marked("  ", r.Action, r.Address+notes(r))
	}
	if len(p.Resources) > 0 {
		s.blank()
	}
}

func entryOf(entry, key string) string {
	if key == "" {
		return entry
	}
	return fmt.Sprintf("%s %q", entry, key)
}

func (s *Stream) files(p *engine.Plan, all bool) {
	for _, f := range p.Files {
		if f.Action != engine.Unchanged || all && !f.Bookkeeping {
			s.marked("  ", f.Action, f.Name+fileNotes(f))
		}
	}
}

func diffOf(p *engine.Plan) string {
	var b strings.Builder
	for _, f := range p.Files {
		if !f.Bookkeeping {
			b.WriteString(f.Diff())
		}
	}
	return b.String()
}

func (s *Stream) diffs(p *engine.Plan) {
	diff := diffOf(p)
	if diff == "" {
		return
	}
	colours := map[byte]style{'+': green, '-': red, '@': cyan}
	for line := range strings.Lines(diff) {
		s.styled(colours[line[0]], strings.TrimSuffix(line, "\n"))
	}
	s.blank()
}

// dangers comes last, where a reader's eye is when the command ends.
func (s *Stream) dangers(p *engine.Plan) {
	if lost := slices.Concat(losses(p, "  - ")); len(lost) > 0 {
		s.styled(alarm, lossHeading(len(lost))+":")
		for _, line := range lost {
			s.styled(red, line)
		}
		s.blank()
	}
	for _, refusal := range p.Refusals {
		s.styled(alarm, "Generate will refuse: "+refusal.Diagnostic.Summary)
		s.paragraph(refusal.Diagnostic.Detail)
	}
}

func lossHeading(n int) string { return "Applying this can DESTROY " + count(n, "resource") }
