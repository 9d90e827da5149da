package engine

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// Plan compares the expansion with the output folder dir, or for an
// environment with the folder of that name in dir. It writes nothing. Refusals
// are in the Plan and are no errors here. The Plan is nil after an error.
func (x *Expansion) Plan(ctx context.Context, dir string, opts Options) (*Plan, hcl.Diagnostics) {
	return nil, failure("Not built yet", "")
}

// Write brings the folder up to date, wholly or not at all, and returns the
// Plan that it followed. Refusals are errors, and come with the Plan.
func (x *Expansion) Write(ctx context.Context, dir string, opts Options) (*Plan, hcl.Diagnostics) {
	return nil, failure("Not built yet", "")
}

// pending is a write that has been planned. It holds nothing of the Expansion
// but the bytes to write.
type pending struct {
	dir, environment string
	changes          []folder.Change
}

// prepare is Write less the writing, for a caller that has more to check first.
func (x *Expansion) prepare(ctx context.Context, dir string, opts Options) (*Plan, *pending, hcl.Diagnostics) {
	return nil, nil, failure("Not built yet", "")
}

// write carries the changes out, unless the folder has changed since they were planned.
func (w *pending) write(ctx context.Context) hcl.Diagnostics {
	return failure("Not built yet", "")
}
