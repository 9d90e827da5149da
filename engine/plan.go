package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/baseline"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/git"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/reconcile"
	"github.com/tfexpand/tfexpand/engine/internal/spool"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/nodes"
)

// planner plans the output folders of one run.
type planner struct {
	options plans.Options
	// base is nil if the run has none.
	base *baseline.Finder
	// writing says that the plans will be carried out. The base's history is then merged in, and not compared with.
	writing bool
	// spool holds what they will write.
	spool *spool.Spool
}

// folderPlan is all that a run keeps of a planned folder. It holds nothing of the
// Expansion, so that memory stays low with many apps.
type folderPlan struct {
	plan *plans.Plan
	// writes and seen are empty unless the run has something to write.
	writes spool.Held
	// seen tells whether the folder changes between the plan and the write.
	seen folder.Fingerprint
	// isNew says that the folder has no manifest yet.
	isNew bool
	state backends.State
	// lines is the consent in app.yaml, and idle is the consent that has no effect here.
	lines []history.Consent
	idle  []history.Idle
}

// plan locks a folder for reading, and compares it. It makes no folder, since the run may still fail.
func (p planner) plan(ctx context.Context, x *Expansion, at output.Path) (*folderPlan, hcl.Diagnostics) {
	f, err := folder.Open(ctx, at.Dir, at.Environment)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, hcl.Diagnostics{output.CannotRead(at.String(), err)}
	}
	var diags hcl.Diagnostics
	switch {
	case f == nil || !f.Interrupted():
	case p.writing:
		// Opening it for writing undoes what the interrupted run has left.
		f.Close()
		if f, err = folder.Create(ctx, at.Dir, at.Environment); err != nil {
			return nil, cannotWrite(at, err)
		}
	default:
		diags = append(diags, diag.Warning(diag.Nowhere, "Interrupted run",
			"An earlier run was stopped while it wrote to %s, so the folder may be part old and part new. Generate again before you apply.", at))
	}
	defer f.Close()
	planned, more := p.compare(ctx, x, f, at)
	return planned, append(diags, more...)
}

// compare is the stages of one folder, in order. The folder is nil if it does not exist.
func (p planner) compare(ctx context.Context, x *Expansion, f *folder.Folder, at output.Path) (*folderPlan, hcl.Diagnostics) {
	var diags diag.List

	// Take the snapshot.
	disk, err := f.Snapshot()
	if err != nil {
		return nil, hcl.Diagnostics{output.CannotRead(at.String(), err)}
	}
	in, base, ok := p.read(ctx, x, disk, at, &diags)
	if !ok {
		return nil, diags.Diagnostics()
	}
	if diags.Add(reconcile.Clashes(in.Result, in.Folder)...); diags.Failed() {
		return nil, diags.Diagnostics()
	}

	// Decide what becomes of each object. That may change which resources get prevent_destroy.
	decision, final := reconcile.Decide(in), in.Result
	for _, finding := range decision.Findings {
		x.inputs.Conceal(hcl.Diagnostics{finding.Diagnostic})
	}
	if len(decision.Protect) > 0 {
		var failed hcl.Diagnostics
		if final, failed = x.walkAgain(ctx, nodes.Options{KeepCalls: in.Modules, Protect: decision.Protect}); failed != nil {
			return nil, failed
		}
	}

	// Plan the files.
	others, more := output.ReadOthers(in.Folder, final.Copies, in.Reserved)
	diags.Add(more...)
	changes, more := decision.Changes(final, others)
	if diags.Add(slices.Concat(git.CheckUntracked(ctx, filepath.FromSlash(at.String()), at.String(), changes.Hidden, ignoredCopy), more)...); diags.Failed() {
		return nil, diags.Diagnostics()
	}

	planned := &folderPlan{plan: changes.Plan, isNew: in.Folder.NoManifest, state: in.State, lines: in.Lines, idle: decision.Idle}
	switch {
	case p.writing:
		for _, refusal := range changes.Plan.Refusals {
			diags.Add(refusal.Diagnostic)
		}
		if len(changes.Writes) > 0 {
			planned.writes, planned.seen = p.hold(changes, final.Copies), disk.Fingerprint()
		}
	case base != nil:
		files, unread := p.base.FilesSince(ctx, base, in.Folder, changes.Content)
		changes.Plan.Review, more = decision.Review(final, base.Folder, p.base.Name, files)
		diags.Add(slices.Concat(more, unread)...)
	}
	return planned, diags.Diagnostics()
}

// hold moves the texts of a plan to the spool. The copies of modules' files stay out of
// its temporary file: all the apps share their bytes, and one that git ignores may hold a secret.
func (p planner) hold(changes reconcile.Changes, copies []nodes.File) spool.Held {
	for i := range changes.Plan.Files {
		changes.Plan.Files[i].Before, changes.Plan.Files[i].After = nil, nil
	}
	copied := lists.Set(lists.Map(copies, func(f nodes.File) string { return f.Name }))
	return p.spool.Hold(changes.Writes, func(name string) bool { return copied[name] })
}

// read gathers all that reconcile needs. It also returns the folder as the base has it, if there is a base.
func (p planner) read(ctx context.Context, x *Expansion, disk *folder.Snapshot, at output.Path, diags *diag.List) (in reconcile.Input, base *baseline.Folder, ok bool) {
	out, more := output.ReadManifest(at.String(), disk)
	diags.Add(append(more, out.ReadConfigs(x.platform.expects)...)...)
	in = reconcile.Input{
		Result: x.result, Modules: x.app.Style == StyleModules, Registry: x.platform.registry, Platform: manifest.Registry,
		AppFile: x.app.file(), AppSource: x.app.Source, Environment: x.app.Environment, Subfolder: at.Environment, Preview: x.inputs.IsPreview(),
		Folder: out, Calls: output.ReadCalls(ctx, out), State: output.StateOf(ctx, out, x.result), Last: out.Manifest,
		Options: p.options, Lines: reconcile.ConsentIn(x.inputs),
	}
	if x.platform.embedded {
		in.Platform = manifest.Embedded
	}
	if at.Environment == "" {
		in.Reserved = lists.Without(x.environments, x.app.Environment)
	}

	if base, more = p.base.Find(at, out, in.State, x.platform.expects); !diags.Add(more...) {
		return in, nil, false
	}
	merging := base != nil && p.writing
	remembered := out.Manifest
	if merging {
		if in.Last = base.MergedInto(out); !base.IsUndoneIn(out, diags) {
			remembered = in.Last
		}
	}

	if x.app.Style == "" && usesModules(x, at, out, remembered) {
		in.Modules = true
		if in.Result, more = x.walkAgain(ctx, nodes.Options{KeepCalls: true}); !diags.Add(more...) {
			return in, nil, false
		}
	}
	if in.Modules && (len(out.Unrecorded.Blocks) > 0 || merging) {
		if flat, _ := x.walkAgain(ctx, nodes.Options{}); flat != nil {
			in.Inlined = flat.Objects
		}
	}
	return in, base, true
}

const ignoredCopy = "Terraform needs a copy of a file that git ignores in the platform. From now on, the job that applies must have that file in the platform, and run generate first."

// usesModules reports whether a run without a style is to write module blocks:
// if the folder has them, or if it is new and the app's other folders do.
func usesModules(x *Expansion, at output.Path, out *output.Folder, last *manifest.Manifest) bool {
	if last.Platform != "" {
		return last.Modules
	}
	if len(out.Generated) > 0 {
		return slices.ContainsFunc(out.Unrecorded.Blocks, func(b tfscan.Block) bool {
			stays := func(call nodes.KeptCall) bool { return call.Address.String() == b.Name }
			isEntry := func(i *nodes.Instance) bool { return "module."+i.Prefix == b.Name }
			return output.IsCopy(b.Source) && slices.ContainsFunc(x.result.Instances, isEntry) && !slices.ContainsFunc(x.result.Kept, stays)
		})
	}
	if len(x.environments) == 0 {
		return false
	}
	for _, sibling := range output.GeneratedIn(at.Dir) {
		// This takes no lock, since the run holds one. A manifest is only ever replaced whole.
		text, _ := os.ReadFile(filepath.Join(sibling.String(), manifest.Name))
		if other, err := manifest.Parse(tffile.Normalize(text)); err == nil {
			return other.Modules
		}
	}
	return false
}
