package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// Plan compares the expansion with the output folder dir, or for an
// environment with the folder of that name in dir. It writes nothing. Refusals
// are in the Plan and are no errors here. The Plan is nil after an error.
func (x *Expansion) Plan(ctx context.Context, dir string, opts Options) (plan *Plan, diags hcl.Diagnostics) {
	defer catch(&diags)
	at := place{dir, x.environment}
	f, err := at.open(ctx)
	if err != nil {
		return nil, at.cannotRead(err)
	}
	if f != nil {
		defer f.Close()
		if f.Interrupted() {
			diags = append(diags, warning("Interrupted run", fmt.Sprintf(
				"An earlier run was stopped while it wrote to %s, so the folder may be part old and part new. Generate again before you apply.", at)))
		}
	}
	plan, _, more := x.compare(ctx, f, at, opts)
	return plan, append(diags, more...)
}

// Write brings the folder up to date, wholly or not at all, and returns the
// Plan that it followed. Refusals are errors, and come with the Plan.
func (x *Expansion) Write(ctx context.Context, dir string, opts Options) (plan *Plan, diags hcl.Diagnostics) {
	defer catch(&diags)
	// Planning comes before the lock, so that a run which fails makes no folder.
	plan, w, diags := x.prepare(ctx, dir, opts)
	if diags.HasErrors() || len(w.changes) == 0 {
		return plan, diags
	}
	f, err := w.create(ctx)
	if err != nil {
		return nil, w.cannotWrite(err)
	}
	defer f.Close()
	if !f.Matches(w.seen) {
		if plan, w, diags = refusing(x.compare(ctx, f, w.place, opts)); diags.HasErrors() {
			return plan, diags
		}
	}
	if opts.Warn != nil && len(diags) > 0 {
		opts.Warn(diags)
		diags = nil
	}
	if more := w.apply(ctx, f); more != nil {
		return nil, append(diags, more...)
	}
	return plan, diags
}

// pending is a write that has been planned. It holds nothing of the Expansion
// but the bytes to write.
type pending struct {
	place
	seen    folder.Fingerprint
	changes []folder.Change
}

// prepare is Write less the writing, for a caller that has more to check first.
func (x *Expansion) prepare(ctx context.Context, dir string, opts Options) (*Plan, *pending, hcl.Diagnostics) {
	at := place{dir, x.environment}
	f, err := at.open(ctx)
	if f != nil && f.Interrupted() {
		f.Close()
		if f, err = at.create(ctx); err != nil {
			return nil, nil, at.cannotWrite(err)
		}
	}
	if err != nil {
		return nil, nil, at.cannotRead(err)
	}
	if f != nil {
		defer f.Close()
	}
	return refusing(x.compare(ctx, f, at, opts))
}

// refusing makes errors of a plan's refusals.
func refusing(plan *Plan, w *pending, diags hcl.Diagnostics) (*Plan, *pending, hcl.Diagnostics) {
	if plan != nil {
		for _, refusal := range plan.Refusals {
			diags = append(diags, refusal.Diagnostic)
		}
	}
	return plan, w, diags
}

// write carries the changes out, unless the folder has changed since they were planned.
func (w *pending) write(ctx context.Context) hcl.Diagnostics {
	if len(w.changes) == 0 {
		return nil
	}
	f, err := w.create(ctx)
	if err != nil {
		return w.cannotWrite(err)
	}
	defer f.Close()
	if !f.Matches(w.seen) {
		return w.cannotWrite(errors.New("something else changed it during this run, so run again"))
	}
	return w.apply(ctx, f)
}

func (w *pending) apply(ctx context.Context, f *folder.Folder) hcl.Diagnostics {
	err := ctx.Err()
	if err == nil {
		err = f.Apply(w.changes)
	}
	if err != nil {
		return w.cannotWrite(err)
	}
	return nil
}

// place is an output folder: dir, or the environment's folder in it.
type place struct{ dir, environment string }

func (p place) String() string { return filepath.ToSlash(filepath.Join(p.dir, p.environment)) }

// file returns what messages call a file in the folder.
func (p place) file(name string) string {
	return filepath.ToSlash(filepath.Join(p.dir, p.environment, name))
}

// open returns nil, and no error, if the folder does not exist.
func (p place) open(ctx context.Context) (*folder.Folder, error) {
	f, err := folder.Open(ctx, p.dir, p.environment)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return f, err
}

func (p place) create(ctx context.Context) (*folder.Folder, error) {
	return folder.Create(ctx, p.dir, p.environment)
}

func (p place) cannotRead(err error) hcl.Diagnostics {
	return failure("Cannot read the output folder", fmt.Sprintf("In %s: %s.", p, err))
}

func (p place) cannotWrite(err error) hcl.Diagnostics {
	return failure("Cannot write the output folder", fmt.Sprintf("%s was not brought up to date: %s.", p, err))
}
