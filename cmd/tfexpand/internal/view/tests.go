package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/engine/suite"
)

// Tests is a run of a platform's tests. It has no Cases if it did not get that far.
type Tests struct {
	Cases     []TestCase
	Unreached *suite.Reach
	// Base is empty unless a release was checked. Skipped names the tests whose app it refuses, and NotCompared its entries that no other has.
	Base                 string
	Skipped, NotCompared []string
	// Problems are all those of the run.
	Problems []Problem
}

// The kinds of TestCase.
const (
	kindTest    = "test"
	kindFields  = "fields"
	kindUpgrade = "upgrade"
)

// TestCase is a test, or a part of the check against the base: the fields, or one test's app.
type TestCase struct {
	Kind     string         `json:"kind"`
	Name     string         `json:"name"`
	File     string         `json:"file,omitempty"`
	Passed   bool           `json:"passed"`
	Updated  bool           `json:"updated,omitempty"`
	Problems []Problem      `json:"diagnostics"`
	Diff     string         `json:"diff,omitempty"`
	Changes  []suite.Change `json:"changes,omitempty"`

	title string
	took  time.Duration
}

// TestsOf looks up the source lines of a report, as [Problems] does.
func TestsOf(r *suite.Report, textOf func(name string) []byte) Tests {
	tests := Tests{Unreached: r.Unreached}
	add := func(t TestCase, diags hcl.Diagnostics) {
		t.Passed, t.Problems = !diags.HasErrors(), Problems(diags, textOf)
		for i := range t.Problems {
			t.Problems[i].App = t.File
		}
		tests.Cases = append(tests.Cases, t)
	}
	for _, t := range r.Results {
		add(TestCase{Kind: kindTest, Name: t.Name, File: t.File, Updated: t.Updated, Diff: t.Diff, title: t.Name, took: t.Took}, t.Diags)
	}
	if release := r.Release; release != nil {
		tests.Base, tests.Skipped, tests.NotCompared = release.Ref, release.Skipped, release.Unreached
		add(TestCase{Kind: kindFields, Name: "fields", title: "from " + release.Ref + ": the platform's fields"}, release.Diags)
		for _, u := range release.Upgrades {
			add(TestCase{Kind: kindUpgrade, Name: u.Name, File: u.File, Changes: u.Changes, title: "from " + release.Ref + ": " + u.Name}, u.Diags)
		}
	}
	return tests
}

// TestLine writes whether a case has passed.
func TestLine(s *Stream, t TestCase) {
	switch {
	case !t.Passed:
		s.styled(alarm, "FAIL  "+t.title)
	case t.Updated:
		s.Line("ok    %s (stored)", t.title)
	default:
		s.Line("ok    %s", t.title)
	}
	if len(t.Problems) > 0 {
		s.blank()
	}
}

// TestDetails writes a case's diff, and what becomes of its resources.
func TestDetails(s *Stream, t TestCase) {
	for _, c := range t.Changes {
		if c.From != "" {
			s.styled(cyan, fmt.Sprintf("        moved      %s -> %s", c.From, c.Address))
		}
		if len(c.Arguments) > 0 {
			s.styled(yellow, fmt.Sprintf("        %-10s %s: %s", cmp.Or(fate(c), "changed"), c.Address, strings.Join(c.Arguments, ", ")))
		} else if fate(c) != "" {
			s.styled(yellow, fmt.Sprintf("        %-10s %s", fate(c), c.Address))
		}
	}
	writeDiff(s, t.Diff)
}

// fate is empty for a resource that stays.
func fate(c suite.Change) string {
	switch {
	case c.Replaced:
		return "replaced"
	case c.Action == plans.Removed:
		return "destroyed"
	case c.Action == plans.Forgotten:
		return string(c.Action)
	}
	return ""
}

func (t TestCase) changesArguments() bool {
	return slices.ContainsFunc(t.Changes, func(c suite.Change) bool { return len(c.Arguments) > 0 })
}

func (t Tests) count(match func(TestCase) bool) int { return len(lists.Filter(t.Cases, match)) }

func (t Tests) tally() (passed, failed int) {
	return t.count(func(c TestCase) bool { return c.Kind == kindTest && c.Passed }), t.count(func(c TestCase) bool { return c.Kind == kindTest && !c.Passed })
}

func (t Tests) isSafe() bool {
	return !slices.ContainsFunc(t.Cases, func(c TestCase) bool { return c.Kind != kindTest && !c.Passed })
}

// TestSummary writes what no test reaches, and the counts.
func TestSummary(s *Stream, t Tests) {
	if len(t.Cases) == 0 {
		return
	}
	s.blank()
	list := func(lead string, names []string) {
		if len(names) > 0 {
			s.styled(plain, wrapped(lead+" "+strings.Join(names, ", "), s.Width))
		}
	}
	if t.Unreached != nil {
		list("Entries that no test reaches:", t.Unreached.Entries)
		list("Fields that no test sets:", t.Unreached.Fields)
		if len(t.Unreached.Entries)+len(t.Unreached.Fields) == 0 {
			s.Line("The tests reach every entry and field.")
		}
	}
	list("Not compared, because the platform at "+t.Base+" refuses their apps:", t.Skipped)
	list("Entries of "+t.Base+" that no compared app has, so that a loss in them would go unseen:", t.NotCompared)
	if passed, failed := t.tally(); failed > 0 {
		s.styled(alarm, fmt.Sprintf("%s failed, and %d passed.", Count(failed, "test"), passed))
	} else {
		s.styled(green, Count(passed, "test")+" passed.")
	}
	switch apps := Count(t.count(func(c TestCase) bool { return c.Kind == kindUpgrade }), "app"); {
	case t.Base == "":
	case t.isSafe():
		s.styled(green, fmt.Sprintf("From %s: no loss in %s, and no field breaks.", t.Base, apps))
		if slices.ContainsFunc(t.Cases, TestCase.changesArguments) {
			s.styled(yellow, wrapped(`Check each line above that says "changed". If the provider replaces a resource for one of those arguments, `+
				"each app's plan will stop at prevent_destroy. Bind the variable to its old value instead.", s.Width))
		}
	default:
		s.styled(alarm, fmt.Sprintf("From %s: this release is not shown to be safe.", t.Base))
	}
}

// TestsJSON writes the result of test.
func TestsJSON(s *Stream, t Tests) {
	type baseJSON struct {
		Ref       string     `json:"ref"`
		Safe      bool       `json:"safe"`
		Checks    []TestCase `json:"checks"`
		Skipped   []string   `json:"skipped"`
		Unreached []string   `json:"unreached_entries"`
	}
	var base *baseJSON
	if t.Base != "" {
		base = &baseJSON{t.Base, t.isSafe(), lists.Filter(t.Cases, func(c TestCase) bool { return c.Kind != kindTest }), append([]string{}, t.Skipped...), append([]string{}, t.NotCompared...)}
	}
	passed, failed := t.tally()
	encode(s, struct {
		header
		Passed    int          `json:"passed"`
		Failed    int          `json:"failed"`
		Tests     []TestCase   `json:"tests"`
		Unreached *suite.Reach `json:"unreached,omitempty"`
		Base      *baseJSON    `json:"base,omitempty"`
	}{headerOf(t.Problems), passed, failed, append([]TestCase{}, t.Cases[:passed+failed]...), t.Unreached, base})
}
