package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/nodes"
)

// comparison is one look at an output folder on behalf of an Expansion.
type comparison struct {
	*Expansion
	at   place
	opts Options
	disk *folder.Snapshot
	// last is empty, and adopting is set, if the folder has no manifest.
	last, next *manifest.Manifest
	adopting   bool

	// ours are the configuration files that are tfexpand's to replace or
	// remove, and theirs the others.
	ours, theirs map[string]*folder.File
	scanned      map[string]*tfscan.File

	plan    *Plan
	changes []folder.Change
	diags   hcl.Diagnostics
}

// compare plans the changes to a folder, which is nil if it does not exist.
func (x *Expansion) compare(ctx context.Context, f *folder.Folder, at place, opts Options) (*Plan, *pending, hcl.Diagnostics) {
	disk, err := f.Snapshot()
	if err != nil {
		return nil, nil, at.cannotRead(err)
	}
	c := &comparison{
		Expansion: x, at: at, opts: opts, disk: disk, plan: &Plan{Dir: at.String()},
		next: &manifest.Manifest{Platform: manifest.Registry, Files: map[string]string{}, Copies: map[string]string{}},
		ours: map[string]*folder.File{}, theirs: map[string]*folder.File{}, scanned: map[string]*tfscan.File{},
	}
	if x.platform.embedded {
		c.next.Platform = manifest.Embedded
	}
	c.readManifest()
	c.sortOutFiles()
	past := c.recollect(ctx)
	c.checkClashes(past.Foreign)
	if c.diags.HasErrors() {
		return nil, nil, c.diags
	}

	c.guardPlatform()
	c.warnOfLeftEnvironments()
	c.guardState(past.Found.Backend, past.Foreign.Backend)
	outcome := history.Follow(past)
	c.next.Instances = outcome.Instances
	c.planFiles(outcome.Blocks)
	c.guardHandovers(outcome)
	before := c.earlierBlocks()
	c.planResources(outcome, before)
	c.guardObjects(outcome, before)
	if c.diags.HasErrors() {
		return nil, nil, c.diags
	}
	slices.SortFunc(c.plan.Files, func(a, b FileChange) int { return strings.Compare(a.Name, b.Name) })
	return c.plan, &pending{at, disk.Fingerprint(), c.changes}, c.diags
}

func (c *comparison) fail(summary, format string, args ...any) {
	c.diags = append(c.diags, failure(summary, fmt.Sprintf(format, args...))...)
}

func (c *comparison) warn(summary, format string, args ...any) {
	c.diags = append(c.diags, warning(summary, fmt.Sprintf(format, args...)))
}

// read returns nil for a file that is missing, or that it has reported as unreadable.
func (c *comparison) read(name string) *folder.File {
	file, err := c.disk.Read(name)
	if err != nil {
		c.diags = append(c.diags, c.at.cannotRead(err)...)
		return nil
	}
	return file
}

func (c *comparison) readManifest() {
	c.last, c.adopting = &manifest.Manifest{}, true
	file := c.read(manifest.Name)
	if file == nil {
		return
	}
	last, err := manifest.Parse(plainText(file.Data))
	switch name := c.at.file(manifest.Name); {
	case file.Special:
		c.inTheWay(manifest.Name)
	case errors.Is(err, manifest.ErrNewer):
		c.fail("Manifest is too new", "A newer tfexpand wrote %s. Upgrade this one.", name)
	case err != nil:
		c.fail("Damaged manifest", "%s cannot be used: %s. It holds the history of the addresses, so restore it from version control. "+
			"After a merge conflict, take the side that was last applied, and generate again.", name, err)
	default:
		c.last, c.adopting = last, false
	}
}

// recollect gathers what the folder tells of the past.
func (c *comparison) recollect(ctx context.Context) history.Input {
	in := history.Input{
		Last: c.last.Instances, Result: c.result, Entries: c.platform.registry.Entries, KeepsCalls: c.style == StyleModules,
		TakenOver:    map[string]bool{},
		AllowDestroy: c.opts.AllowDestroy, Forget: c.opts.Forget, AllowReuse: c.opts.AllowReuse,
	}
	for _, name := range c.disk.Configs {
		if file := c.ours[name]; file != nil && !isAsWritten(file, c.last.Files[name]) {
			in.Found.Add(c.scan(name))
		} else if c.theirs[name] != nil && !isOverride(name) {
			in.Foreign.Add(c.scan(name))
		}
	}
	for _, file := range c.result.Files {
		if c.theirs[file.Name] != nil {
			in.TakenOver[file.Name] = true
		} else if bytes.Contains(file.Data, []byte("moved {")) { // also the end of "removed {"
			generated, _ := tfscan.Scan(file.Name, file.Data)
			in.Written.Add(generated)
		}
	}
	if in.KeepsCalls && len(in.Found.Blocks) > 0 {
		// An app that cannot be inlined has no inlined past to recognise.
		if flat, _ := c.platform.graph.Walk(ctx, nodes.Options{Inputs: c.inputs}); flat != nil {
			in.Inlined = flat.Objects
		}
	}
	return in
}
