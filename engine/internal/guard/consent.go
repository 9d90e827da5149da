package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
)

// fields has the field of app.yaml that stands for each flag.
var fields = map[history.Option]string{history.AllowDestroy: "allow_destroy", history.Forget: "forget"}

// lineOf returns what the manifest calls a consent in app.yaml. It is empty for a flag.
func lineOf(c *history.Consent) string {
	if c == nil || c.Line.Filename == "" {
		return ""
	}
	return fields[c.Option] + ": " + c.Address
}

// Unused returns the lines of app.yaml that can still cover a loss.
func Unused(lines []history.Consent, last *manifest.Manifest, found tfscan.File, calls map[manifest.Addr]output.Call) []history.Consent {
	// Without a manifest nothing says which lines were used. Nor does anything for a guarded block that the manifest does not record.
	lost := len(last.Instances) == 0 && slices.ContainsFunc(found.Blocks, func(b tfscan.Block) bool { return b.Managed })
	return slices.DeleteFunc(slices.Clone(lines), func(c history.Consent) bool {
		return lost || slices.Contains(last.UsedLines, lineOf(&c)) || c.Option == history.AllowDestroy && slices.ContainsFunc(found.Blocks, func(b tfscan.Block) bool {
			_, label, _ := strings.Cut(b.Name, ".")
			named := c.Address == history.Everything || manifest.Addr(c.Address).Within(manifest.Addr(b.Name)) || strings.HasPrefix(label+"_", c.Address+"_")
			return named && (b.Guarded || len(calls[manifest.Addr(b.Name)].Guards) > 0)
		})
	})
}

// stands reports whether the consent behind an earlier lift is still in force.
func (c *Change) stands(lift manifest.Lift) bool {
	return !c.Options.Guard && (lift.Line == "" || slices.ContainsFunc(c.Lines, func(line history.Consent) bool { return lineOf(&line) == lift.Line }))
}

// rememberConsent marks as used every line that names something, needed or not, so that it cannot
// allow a later loss. A forget whose item is still there stays unused, since forgetting loses nothing.
func rememberConsent(c *Change) {
	for _, line := range c.Lines {
		waits := func(idle history.Idle) bool {
			return idle.Consent == line && (line.Option == history.Forget || !idle.Generated)
		}
		if !slices.ContainsFunc(c.History.Idle, waits) {
			c.Next.UsedLines = append(c.Next.UsedLines, lineOf(&line))
		}
	}
	c.Next.UsedLines = lists.SortedSet(c.Next.UsedLines)
	if last := c.Last.GivenUp; last != nil && c.stands(*last) && (last.Line != "" || !slices.ContainsFunc(c.items, (*item).hasGuard)) {
		c.Next.GivenUp = last
	} else if consent := c.items[0].Consent; consent != nil && consent.Address == history.Everything {
		c.Next.GivenUp = &manifest.Lift{Line: lineOf(consent)}
	}
}

// howToAllow says how to consent to an item's loss, by flag or in app.yaml.
func howToAllow(it *item, option history.Option, address manifest.Addr) string {
	name := string(address)
	if it.Next.Entry != "" && slices.ContainsFunc(it.Next.Objects, func(o *manifest.Object) bool { return (o.Origin != "" || o.Main) && o.Address() == address }) {
		name = it.Next.Prefix
	}
	flag, where := string(option)+" "+diag.ShellWord(string(address)), "to app.yaml"
	if environment := it.change.Environment; environment != "" {
		flag, where = "--env "+environment+" "+flag, "under environments."+environment
	}
	for _, line := range it.change.Lines {
		if line.Option == option && (line.Address == name || line.Address == string(address) || line.Address == history.Everything) {
			if !slices.Contains(it.change.Last.UsedLines, lineOf(&line)) {
				return fmt.Sprintf("give %s. The manifest does not match the generated files, so it cannot tell whether the %s on line %d of %s was used by an earlier run",
					flag, fields[option], line.Line.Start.Line, line.Line.Filename)
			}
			return fmt.Sprintf("give %s. The %s on line %d of %s was used by an earlier run, and covers no later loss. To renew it, delete it, generate with the item as it was, and write it again",
				flag, fields[option], line.Line.Start.Line, line.Line.Filename)
		}
	}
	return fmt.Sprintf("add \"%s: [%s]\" %s, or give %s", fields[option], yamlWord(name), where, flag)
}
