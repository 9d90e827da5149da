package guard

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// cloudNames refuses a new name for something that holds data. A move changes its address, but no cloud can be relied on to rename it.
func cloudNames(c *Change) (findings []Finding) {
	for _, it := range c.items {
		if it.renamed == nil {
			continue
		}
		const summary = "Cloud name changes"
		var at hcl.Range
		if it.Now.Key != "" {
			at = it.Now.Range // A singleton's line is in the registry, and the cause seldom is.
		}
		switch what, address := it.renamed.describe(it.Next), it.mainAddress(); {
		case it.holdsData() && it.Consent == nil:
			findings = append(findings, failure(at, summary, "%s Terraform would destroy it, with its data, and make a new one.\n\n%s\nTo replace it, %s.",
				what, howToKeepName(it), howToAllow(it, history.AllowDestroy, address)).liftedBy(Replace, address))
		case !it.holdsData() && it.renamed.from != "" && it.renamed.to != "":
			findings = append(findings, warning(at, summary, "%s It holds no data, and Terraform will probably replace it.", what))
		}
	}
	return findings
}

func (n nameChange) describe(i *manifest.Instance) string {
	quoted := func(name string) string {
		if name == "" {
			return "null"
		}
		return strconv.Quote(name)
	}
	return fmt.Sprintf("The cloud name of the %s changes from %s to %s.", itemName(i), quoted(n.from), quoted(n.to))
}

// howToKeepName gives the lines that would undo the change.
func howToKeepName(it *item) string {
	before, app := it.Before.NameFields, it.change.Last.NameFields
	if it.change.Last.Migrated {
		// That version recorded none. A field that goes by the item's name would have had the old one.
		before = maps.Clone(it.Now.NameFields)
		for field, value := range before {
			if value == it.Now.Key {
				before[field] = it.Before.Key
			}
		}
		app = it.renamed.earlierValues(it.change.Result.NameFields)
	}
	steps := slices.Concat(stepsBack(before, it.Now.NameFields, "item"), stepsBack(app, it.change.Result.NameFields, "app"))
	if steps == nil {
		return "To keep it, undo the change to app.yaml, the platform or the variables that the name is made from."
	}
	return "To keep it, " + strings.Join(steps, ", and ") + "."
}

// earlierValues reads off the old name what stood there in place of each field's value.
func (n nameChange) earlierValues(now map[string]string) map[string]string {
	before := maps.Clone(now)
	for field, value := range now {
		start, end, found := strings.Cut(n.to, value)
		if rest, ok := strings.CutPrefix(n.from, start); found && ok && len(rest) > len(end) && strings.HasSuffix(rest, end) {
			before[field] = strings.TrimSuffix(rest, end)
		}
	}
	return before
}

func stepsBack(before, now map[string]string, owner string) (steps []string) {
	for _, field := range lists.Keys(before) {
		if before[field] != now[field] {
			steps = append(steps, fmt.Sprintf("give the %s \"%s: %s\"", owner, field, yamlWord(before[field])))
		}
	}
	for _, field := range lists.Keys(now) {
		if _, had := before[field]; !had && before != nil {
			steps = append(steps, fmt.Sprintf("take %s off the %s", field, owner))
		}
	}
	return steps
}

// cloudNameLabel starts the labels, among a registry's unique values, of the
// names whose change replaces a resource.
const cloudNameLabel = "cloud name"

// nameChange is a cloud name before and after. Either may be empty.
type nameChange struct{ from, to string }

// rememberNames compares the item's cloud names with the last run's, and notes them for the next.
func rememberNames(it *item) {
	next, before := it.Next, it.Before
	switch {
	case it.Now == nil:
		return
	case before != nil && it.change.Folder.Own[next.File] != nil:
		// A taken-over file still has the names and the settings that it had.
		next.CloudNames, next.NameFields = before.CloudNames, before.NameFields
		return
	}
	next.CloudNames, next.BeforeDestroy = nil, it.Now.BeforeDestroy
	if len(it.Now.NameFields) > 0 {
		next.NameFields = it.Now.NameFields
	}
	for label, names := range it.Now.Unique {
		if strings.HasPrefix(label, cloudNameLabel) {
			next.CloudNames = with(next.CloudNames, label, names)
		}
	}
	if before == nil || !it.Existed {
		return
	}
	var kept map[string][]string
	it.renamed, kept = compareNames(before.CloudNames, it.Now.Unique)
	if it.holdsData() && it.Consent == nil {
		for label, names := range kept {
			next.CloudNames = with(next.CloudNames, label, names)
		}
	}
}

// compareNames compares the names and not their labels, so that a registry may reword a label.
// It also returns the names to keep in the manifest for labels that the registry no longer has as cloud names.
func compareNames(before, now map[string][]string) (change *nameChange, kept map[string][]string) {
	var added []string
	for _, label := range lists.Keys(now) {
		if _, old := before[label]; !old && strings.HasPrefix(label, cloudNameLabel) {
			added = append(added, now[label]...)
		}
	}
	for _, label := range lists.Keys(before) {
		was := before[label]
		label = currentLabel(label, was, now)
		is, labelled := now[label]
		if !labelled {
			is = was
			if len(was) > 0 && added != nil {
				is = added
			}
		}
		if !labelled || !strings.HasPrefix(label, cloudNameLabel) {
			kept = with(kept, label, is)
		}
		if from := firstNotIn(was, is); change == nil && (from != "" || len(was) == 0 && len(is) > 0) {
			change = &nameChange{from, firstNotIn(is, was)}
		}
	}
	return change, kept
}

// currentLabel returns the label itself, unless it is gone and another has its names.
func currentLabel(label string, names []string, now map[string][]string) string {
	if _, there := now[label]; !there && len(names) > 0 {
		for _, other := range lists.Keys(now) {
			if firstNotIn(names, now[other]) == "" {
				return other
			}
		}
	}
	return label
}

func firstNotIn(these, those []string) string {
	return lists.Find(these, func(name string) bool { return !slices.Contains(those, name) })
}
