package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// mark is how an action is shown.
type mark struct {
	action plans.Action
	symbol string
	style  style
}

var marks = []mark{
	{plans.Added, "+", green},
	{plans.Changed, "~", yellow},
	{plans.Removed, "-", red},
	{plans.Moved, ">", cyan},
	{plans.Forgotten, ".", cyan},
	{plans.Skipped, "!", yellow},
	{plans.Unchanged, "=", faint},
}

func markOf(action plans.Action) mark {
	return marks[slices.IndexFunc(marks, func(m mark) bool { return m.action == action })]
}

func writeMarked(s *Stream, indent string, action plans.Action, text string) {
	m := markOf(action)
	s.styled(m.style, indent+m.symbol+" "+text)
}

// Planned writes the result of plan.
func Planned(s *Stream, r Run) {
	groups := r.groups()
	// A review is read from the top. Any other plan is read where the command ends.
	lost, total := r.losses(groups)
	moved, switched, deleted := r.sinceBase()
	if r.Base != "" {
		writeLosses(s, lost, total)
		writeList(s, notice, deletedHeading+":", yellow, deleted)
		writeList(s, notice, switchedHeading+":", yellow, switched)
	}
	if r.Recursive {
		writeGroups(s, r, groups, tally.planned)
	} else {
		for _, o := range r.Outcomes {
			writePlan(s, r, o)
		}
	}
	writeList(s, bold, movedHeading+":", plain, moved)
	if r.Base == "" {
		writeLosses(s, lost, total)
	}
	writeCautions(s, r)
	if r.Base != "" && total > 0 {
		s.styled(alarm, lossHeading(total)+": see the list at the top.")
	}
	switch first, counts := r.Outcomes, tallyOf(r.Outcomes...); {
	case r.BaseMissing && len(groups)+len(r.undone()) == 0:
		s.styled(bold, "The generated files are up to date.")
	case !r.Recursive && len(first) > 1 && len(groups)+len(r.undone()) == 0:
		s.styled(bold, "No changes. "+r.statusLine())
	case r.Recursive || len(first) > 1:
		s.styled(bold, r.title()+": "+counts.planned()+". "+r.statusLine())
	case len(groups) > 0:
		s.styled(bold, r.title()+": "+counts.planned()+".")
	case r.Base != "":
		s.styled(bold, fmt.Sprintf("No changes since %s. %s is up to date, with %s.", r.Base, folderOf(first[0]), Count(counts.Unchanged, "resource")))
	default:
		s.styled(bold, fmt.Sprintf("No changes. %s is up to date, with %s.", folderOf(first[0]), Count(counts.Unchanged, "resource")))
	}
	if r.Base != "" && r.Stale() {
		s.styled(notice, staleNote)
	}
	if r.BaseMissing {
		s.styled(notice, "Not compared with the base: what the pull request changes or destroys is not shown.")
	}
}

const staleNote = `The generated files are out of date. Run "tfexpand generate", and commit them.`

func writePlan(s *Stream, r Run, o engine.Outcome) {
	p := shown(o)
	if p == nil {
		return
	}
	if len(r.Outcomes) > 1 {
		s.styled(bold, "=== "+nameOf(o)+": "+tallyOf(o).planned())
		s.blank()
	}
	if !r.All {
		p = changesIn(p)
	}
	if len(p.Resources)+len(p.Files) == 0 && !o.Gone {
		return
	}
	writeLegend(s, p)
	writeResources(s, p)
	if o.Gone {
		s.styled(bold, folderOf(o)+" is deleted.")
	} else {
		s.styled(bold, "Files in "+folderOf(o)+":")
	}
	writeFiles(s, p, true)
	s.blank()
	if r.Diff {
		writeDiff(s, diffOf(p))
	}
}

// changesIn returns a plan without what stays as it is.
func changesIn(p *plans.Plan) *plans.Plan {
	less := *p
	less.Resources = lists.Filter(p.Resources, func(r plans.ResourceChange) bool { return r.Action != plans.Unchanged })
	less.Files = lists.Filter(p.Files, func(f plans.FileChange) bool { return f.Action != plans.Unchanged })
	return &less
}

// Generated writes the result of generate.
func Generated(s *Stream, r Run) {
	r.written = true
	if r.Recursive {
		groups := r.groups()
		writeGroups(s, r, groups, tally.done)
		writeDangers(s, r, groups)
		s.styled(bold, "Resources: "+tallyOf(r.Outcomes...).done()+". "+r.statusLine())
		return
	}
	for _, o := range r.Outcomes {
		switch one := (Run{Outcomes: []engine.Outcome{o}}); statusOf(o) {
		case changed:
			writeFiles(s, o.Plan, false)
			s.blank()
			writeDangers(s, one, one.groups())
			s.styled(bold, fmt.Sprintf("Generated %s. Resources: %s.", folderOf(o), tallyOf(o).done()))
		case unchanged:
			writeDangers(s, one, nil)
			s.Line("No changes. %s is up to date.", folderOf(o))
		}
	}
}

// Validated writes the result of validate.
func Validated(s *Stream, r Run) {
	if r.Recursive {
		writeGroups(s, r, nil, nil)
		s.styled(bold, r.statusLine())
		return
	}
	for _, o := range r.Outcomes {
		if statusOf(o) == valid {
			s.Line("%s is valid.", nameOf(o))
		}
	}
}

// writeGroups writes each change once, with the apps that have it, and then the apps that were not done.
func writeGroups(s *Stream, r Run, groups []*group, counts func(tally) string) {
	for _, g := range groups {
		s.Line("%s", g.summary(counts))
		if g.outcomes[0].Plan.Review != nil || len(g.outcomes) > 1 {
			for _, line := range g.lines {
				s.Line("  %s", line)
			}
		}
		if !r.Diff {
			continue
		}
		for _, v := range g.variants() {
			if len(v.outcomes) < len(g.outcomes) {
				s.styled(bold, "In "+v.title(folderOf)+":")
			}
			writeDiff(s, v.diff)
		}
	}
	undone := r.undone()
	for _, line := range undone {
		s.styled(red, line)
	}
	if len(groups)+len(undone) > 0 {
		s.blank()
	}
}

func writeLegend(s *Stream, p *plans.Plan) {
	var used []string
	for _, m := range marks {
		if slices.ContainsFunc(p.Resources, func(r plans.ResourceChange) bool { return r.Action == m.action }) ||
			slices.ContainsFunc(p.Files, func(f plans.FileChange) bool { return f.Action == m.action }) {
			used = append(used, m.symbol+" "+string(m.action))
		}
	}
	s.Line("Symbols: %s", strings.Join(used, ", "))
	s.blank()
}

func writeResources(s *Stream, p *plans.Plan) {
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
		writeMarked(s, "  ", r.Action, r.Address+notes(r))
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

func writeFiles(s *Stream, p *plans.Plan, all bool) {
	for _, f := range p.Files {
		if f.Action != plans.Unchanged || all && !f.Bookkeeping {
			writeMarked(s, "  ", f.Action, f.Name+fileNotes(f))
		}
	}
}

func diffOf(p *plans.Plan) string {
	var b strings.Builder
	for _, f := range p.Files {
		if !f.Bookkeeping {
			b.WriteString(f.Diff())
		}
	}
	return b.String()
}

func writeDiff(s *Stream, diff string) {
	if diff == "" {
		return
	}
	colours := map[byte]style{'+': green, '-': red, '@': cyan}
	for line := range strings.Lines(diff) {
		s.styled(colours[line[0]], strings.TrimSuffix(line, "\n"))
	}
	s.blank()
}

// writeDangers comes last, so that it is still on the screen when the command ends.
func writeDangers(s *Stream, r Run, groups []*group) {
	lost, total := r.losses(groups)
	writeLosses(s, lost, total)
	writeCautions(s, r)
}

func writeLosses(s *Stream, lines []string, total int) {
	writeList(s, alarm, lossHeading(total)+":", red, lines)
}

func writeCautions(s *Stream, r Run) {
	writeList(s, notice, liftedHeading+":", yellow, r.lifted())
	for _, refusal := range r.refusals() {
		s.styled(alarm, "Generate will refuse: "+refusal.Summary)
		s.paragraph(refusal.Detail)
	}
}

func writeList(s *Stream, headingStyle style, heading string, lineStyle style, lines []string) {
	if len(lines) == 0 {
		return
	}
	s.styled(headingStyle, heading)
	for _, line := range lines {
		s.styled(lineStyle, "  "+line)
	}
	s.blank()
}

const (
	liftedHeading   = `Guards that are lifted, until "tfexpand generate --guard"`
	deletedHeading  = `Folders that are deleted, whose resources stay until a "terraform destroy" at the base`
	switchedHeading = "Folders whose state has another place, and must be moved there before an apply"
	movedHeading    = "Folders that have moved"
)

func lossHeading(n int) string { return "Applying this can DESTROY " + Count(n, "resource") }
