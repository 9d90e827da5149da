package view

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// Run is the result of generate, plan or validate.
type Run struct {
	// Outcomes has a member for each output folder, and none if there is no app.
	Outcomes  []engine.Outcome
	Recursive bool
	Problems  []Problem
	// Diff asks for the text of the changes, and All for what does not change.
	Diff, All bool
	// Base is the revision that the plans are compared with. BaseMissing says that one should have been.
	Base        string
	BaseMissing bool
	// Since, unless nil, says which further folders belong in the matrix.
	Since func(out string) bool
	// Dir is the value of -C.
	Dir string

	// written says that the changes have been made. Each folder then has its own line.
	written bool
}

// Stale reports whether any folder is, or was, out of date.
func (r Run) Stale() bool { return slices.ContainsFunc(r.Outcomes, isStale) }

func isStale(o engine.Outcome) bool {
	return o.Plan != nil && !o.Diags.HasErrors() && !o.HeldBack && o.Plan.HasChanges()
}

// shown returns the comparison that a reader wants: that with the base, if there is one.
func shown(o engine.Outcome) *plans.Plan {
	if o.Plan != nil && o.Plan.Review != nil {
		return o.Plan.Review
	}
	return o.Plan
}

// hasChanges reports an outcome with changes to list. A folder that fails its review is listed too.
func hasChanges(o engine.Outcome) bool {
	s := statusOf(o)
	return s == changed || s == refused || o.Plan != nil && o.Plan.Review != nil && s != unchanged
}

// status is an outcome in one word.
type status string

const (
	failed    status = "failed"
	valid     status = "valid"
	refused   status = "refused"
	changed   status = "changed"
	unchanged status = "unchanged"
	deleted   status = "deleted"
	held      status = "held"
)

func statusOf(o engine.Outcome) status {
	switch {
	case o.Diags.HasErrors() || o.Platform == nil && !o.Gone:
		return failed
	case o.Gone:
		return deleted
	case o.HeldBack:
		return held
	case o.Plan == nil:
		return valid
	case len(o.Plan.Refusals) > 0:
		return refused
	case o.Plan.HasChanges() || shown(o).HasChanges():
		return changed
	}
	return unchanged
}

// statusLine sums up a run, as in "3 apps: 2 changed, 1 failed."
func (r Run) statusLine() string {
	counts, apps := map[status]int{}, map[string]bool{}
	for _, o := range r.Outcomes {
		counts[statusOf(o)]++
		apps[o.App.Filename] = true
	}
	if len(apps) == 0 {
		return "No apps below this folder."
	}
	var parts []string
	for _, s := range []status{valid, changed, unchanged, deleted, refused, held, failed} {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], s))
		}
	}
	subject := Count(len(apps), "app")
	if len(r.Outcomes) != len(apps) {
		subject += ", " + Count(len(r.Outcomes), "output folder")
	}
	return subject + ": " + strings.Join(parts, ", ") + "."
}

func nameOf(o engine.Outcome) string {
	if o.App.Environment == "" {
		return o.App.Filename
	}
	return o.App.Filename + " (" + o.App.Environment + ")"
}

func folderOf(o engine.Outcome) string {
	return filepath.ToSlash(filepath.Join(o.Out, o.App.Subfolder()))
}

// tally counts resources as Terraform does: data sources are left out.
type tally struct {
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Removed   int `json:"removed"`
	Moved     int `json:"moved"`
	Forgotten int `json:"forgotten"`
	Unchanged int `json:"unchanged"`
	Skipped   int `json:"skipped"`
}

func tallyOf(outcomes ...engine.Outcome) tally {
	n := map[plans.Action]int{}
	for _, o := range outcomes {
		if o.Plan == nil || len(outcomes) > 1 && !hasChanges(o) && statusOf(o) != unchanged {
			continue
		}
		for _, r := range shown(o).Resources {
			if r.Managed {
				n[r.Action]++
			}
		}
	}
	return tally{
		n[plans.Added], n[plans.Changed], n[plans.Removed], n[plans.Moved],
		n[plans.Forgotten], n[plans.Unchanged], n[plans.Skipped],
	}
}

func (t tally) planned() string {
	return fmt.Sprintf("%d to add, %d to change, %d to remove", t.Added, t.Changed, t.Removed) +
		ifAny(t.Moved, "to move") + ifAny(t.Forgotten, "to forget") + t.rest()
}

func (t tally) done() string {
	return fmt.Sprintf("%d added, %d changed, %d removed", t.Added, t.Changed, t.Removed) +
		ifAny(t.Moved, "moved") + ifAny(t.Forgotten, "forgotten") + t.rest()
}

func (t tally) rest() string { return ifAny(t.Unchanged, "unchanged") + ifAny(t.Skipped, "skipped") }

func ifAny(n int, what string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(", %d %s", n, what)
}

func isLost(r plans.ResourceChange) bool {
	return r.Managed && (r.Action == plans.Removed || r.Replaced)
}

// losses lists the resources that Terraform will destroy or may replace, those with data apart.
func losses(p *plans.Plan) (data, others []string) {
	listed := map[string]bool{}
	for _, r := range p.Resources {
		if !isLost(r) {
			continue
		}
		listed[r.Address] = true
		if r.HoldsData || r.Guarded {
			data = append(data, r.Address+notes(r))
		} else {
			others = append(others, r.Address+notes(r))
		}
	}
	for _, lifted := range p.Lifted {
		if lifted.New && !listed[lifted.Address] {
			data = append(data, lifted.Address+" (holds data; its guard is lifted)")
		}
	}
	return data, others
}

// notes is what a reviewer must know of a resource beyond its action.
func notes(r plans.ResourceChange) string {
	var parts []string
	add := func(applies bool, note string) {
		if applies {
			parts = append(parts, note)
		}
	}
	add(r.From != "", "from "+r.From)
	add(r.Managed && r.Replaced, "its item's cloud name changes")
	add(isLost(r) && r.HoldsData, "holds data")
	add(isLost(r) && r.Guarded, "guarded")
	add(r.Action == plans.Forgotten, "leaves the state, and is not destroyed")
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

func fileNotes(f plans.FileChange) string {
	switch {
	case f.Action == plans.Skipped:
		return " (taken over, so left alone)"
	case f.Edited:
		return " (overwrites an edit made by hand)"
	}
	return ""
}

func (r Run) title() string {
	if r.Base != "" {
		return "Plan against " + r.Base
	}
	return "Plan"
}

func (r Run) undone() (lines []string) {
	for _, o := range r.Outcomes {
		switch statusOf(o) {
		case failed:
			lines = append(lines, nameOf(o)+": failed")
		case held:
			lines = append(lines, nameOf(o)+": not written, because of an error in another folder")
		}
	}
	return lines
}
