package engine

import (
	"cmp"
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
)

// holdBack keeps every folder of an app with an error from being written. While a folder has
// lost its app, no new folder is made either: the new one may be that app, without its history.
func holdBack(tasks []*task) {
	failed := map[int]bool{}
	for _, t := range tasks {
		failed[t.folder.App] = failed[t.folder.App] || t.Diags.HasErrors()
	}
	for _, t := range tasks {
		failed[t.folder.App] = failed[t.folder.App] || failed[noApp] && t.planned != nil && t.planned.isNew
	}
	for _, t := range tasks {
		if failed[t.folder.App] && t.planned != nil {
			t.HeldBack, t.planned = !t.planned.writes.IsEmpty() && !t.Diags.HasErrors(), nil
		}
	}
}

// write carries out a task's plan. If the folder has changed since, as by another run, it plans again first.
func (p planner) write(ctx context.Context, t *task) (diags hcl.Diagnostics) {
	planned, at := t.planned, t.folder.At
	if t.planned = nil; planned == nil || planned.writes.IsEmpty() {
		return nil
	}
	t.Plan = nil
	f, err := folder.Create(ctx, at.Dir, at.Environment)
	if err != nil {
		return cannotWrite(at, err)
	}
	defer f.Close()
	if !f.Matches(planned.seen) {
		x, failed := t.Platform.Expand(ctx, t.App)
		if x == nil {
			return failed
		}
		if planned, diags = p.compare(ctx, x, f, at); planned == nil {
			return diags
		}
	}
	writes, err := planned.writes.Changes()
	if err = cmp.Or(err, ctx.Err()); err == nil && !diags.HasErrors() {
		err = f.Apply(writes)
	}
	if err != nil {
		return append(diags, cannotWrite(at, err)...)
	}
	t.Plan = planned.plan
	return diags
}

func cannotWrite(at output.Path, err error) hcl.Diagnostics {
	return diag.Failure("Cannot write the output folder", "%s was not brought up to date: %s.", at, err)
}

// WriteFiles writes files of any kind to a folder, all or none, in the way that generated files are
// written. It calls choose once the folder is locked, so what that sees there is still true at the write.
func WriteFiles(ctx context.Context, dir string, choose func() ([]File, error)) error {
	f, err := folder.Create(ctx, dir, "")
	if err != nil {
		return err
	}
	defer f.Close()
	files, err := choose()
	if err != nil {
		return err
	}
	changes := lists.Map(files, func(file File) folder.Change {
		return folder.Change{Name: file.Name, Data: file.Data, Executable: file.Executable, Perm: file.Perm}
	})
	return f.Apply(changes)
}

// HaltWrites returns once no folder is partly written, and keeps any further write from
// starting. A program calls it before it exits without waiting for a run to end.
func HaltWrites() { folder.Halt() }

// IsOutputFolder reports whether a folder has been generated, and still has its manifest.
func IsOutputFolder(dir string) bool { return output.Path{Dir: dir}.Has(manifest.Name) }
