package baseline

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/git"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// Revision is a git revision, with the name that messages give it.
type Revision struct {
	*git.Revision
	Name string
}

// Folder is an output folder at a Revision.
type Folder struct {
	*output.Folder
	At output.Path
	// AppFile is set for a folder that the work tree lacks.
	AppFile string

	// errors keep the folder from being reviewed, but its history can still be used.
	errors hcl.Diagnostics
}

// Read returns a folder, which is empty if the revision lacks it. Expected is as
// for [output.Folder.ReadConfigs], and may be nil if only the manifest matters.
func (r *Revision) Read(at output.Path, expected func(name string) bool) (*Folder, hcl.Diagnostics) {
	disk, err := r.Snapshot(at.String())
	if err != nil {
		return nil, diag.Failure("Cannot compare with the base", "%s cannot be read at %s: %s.", at, r.Name, err)
	}
	// A damaged manifest is no error here, since the change under review may be the one that repairs it.
	out, _ := output.ReadManifest(at.String(), disk)
	f := &Folder{Folder: out, At: at}
	if expected == nil && out.NoManifest {
		expected = func(string) bool { return true }
	}
	if expected != nil {
		f.errors = diag.Errors(out.ReadConfigs(expected))
	}
	if out.NoManifest {
		out.Manifest = manifestOfFiles(out)
	}
	return f, nil
}

// Deleted is given a folder that has no manifest in the work tree. It returns what the
// revision has there if the folder has been deleted since, and otherwise nil.
func (r *Revision) Deleted(at output.Path, appFile string) *Folder {
	was, _ := r.Read(at, nil)
	switch {
	case was == nil:
		return nil
	case was.NoManifest && (at.Has(output.HashFile) || !r.has(appFile)):
		return nil // The old script's folder is still there, or had been given up before the revision.
	case !was.NoManifest && !slices.ContainsFunc(was.Configs, func(name string) bool { return !at.Has(name) }):
		return nil // Only its manifest has gone, so it is managed by hand from now on.
	}
	was.AppFile = appFile
	return was
}

// MergedInto returns the history of a folder in the work tree, with this one's added.
func (f *Folder) MergedInto(out *output.Folder) *manifest.Manifest {
	if out.NoManifest {
		return f.Manifest.Merge(&manifest.Manifest{})
	}
	return out.Manifest.Merge(f.Manifest)
}

// IsUndoneIn reports a folder in the work tree that has just the blocks and the copies that its own manifest lists.
// A merge would have brought this one's copies along, so if their styles differ, the branch has reverted the change.
func (f *Folder) IsUndoneIn(out *output.Folder, diags *diag.List) bool {
	own := out.Manifest.Copies
	for name := range f.Manifest.Copies {
		if own[name] == "" && out.Read(name, diags) != nil {
			return false
		}
	}
	for name := range own {
		if out.Read(name, diags) == nil {
			return false
		}
	}
	return !out.NoManifest && len(out.Unrecorded.Blocks) == 0
}

// OutputsBelow returns the folders at or below dir that were generated, by their paths from dir. The old script left only its hash.
func (r *Revision) OutputsBelow(dir string) []string {
	return lists.SortedSet(r.FoldersWith(dir, manifest.Name), r.FoldersWith(dir, output.HashFile))
}

// has reports whether the revision has a file of the work tree.
func (r *Revision) has(name string) bool {
	return slices.Contains(r.FoldersWith(filepath.Dir(name), filepath.Base(name)), ".")
}

// manifestOfFiles lists the blocks of a folder that has no manifest, such as the old script's.
func manifestOfFiles(out *output.Folder) *manifest.Manifest {
	m, found := &manifest.Manifest{}, out.Unrecorded
	if found.Backend != nil {
		m.State = backends.StateOf(found.Backend).Place
	}
	for _, block := range found.Blocks {
		if block.Managed && !block.IsEmpty() {
			o := &manifest.Object{Addresses: []manifest.Addr{manifest.Addr(block.Name)}, Repeated: block.Repeated, Guarded: block.Guarded}
			m.Instances = append(m.Instances, &manifest.Instance{Key: block.Name, File: block.Range.Filename, Objects: []*manifest.Object{o}})
		}
	}
	return m
}

// FilesSince compares all that Terraform reads, the user's own files too. Content has what a run would write to out.
func (r *Revision) FilesSince(ctx context.Context, base *Folder, out *output.Folder, content map[string][]byte) ([]plans.FileChange, hcl.Diagnostics) {
	var diags diag.List
	var changes []plans.FileChange
	now := map[string][]byte{}
	for name, data := range content {
		if !output.IsRecord(name) {
			now[name] = data
		}
	}
	var uncommitted []string
	for name, file := range out.Own {
		now[name] = file.Data
		if !slices.Contains(base.Configs, name) {
			uncommitted = append(uncommitted, out.Path(name))
		}
	}
	// A file that git ignores is no part of the change, and may hold secrets.
	ignored := git.Ignored(ctx, uncommitted...)
	names := lists.SortedSet(lists.Keys(now), base.Configs, lists.Keys(base.Manifest.Copies))
	for _, name := range names {
		after, stays := now[name]
		change := plans.FileChange{Action: plans.Changed, Name: name, After: after}
		switch old := base.Read(name, &diags); {
		case old == nil && (!stays || ignored[out.Path(name)]):
			continue
		case old == nil:
			change.Action = plans.Added
		case !stays:
			change.Action, change.Before = plans.Removed, old.Data
		case old.Special || tffile.SameText(old.Data, after):
			change = plans.FileChange{Action: plans.Unchanged, Name: name}
		default:
			change.Before = old.Data
		}
		changes = append(changes, change)
	}
	changes = append(changes, otherFilesSince(r.Differing, base.Folder, out, names, &diags)...)
	slices.SortFunc(changes, func(a, b plans.FileChange) int { return strings.Compare(a.Name, b.Name) })
	return changes, slices.Concat(base.errors, diags.Diagnostics())
}

// otherFilesSince compares the user's files that are no configuration, such as terraform.tfvars, a lock
// file or a module of their own. Their text is left out, since nothing says what in it is sensitive.
func otherFilesSince(differing git.Paths, base, now *output.Folder, compared []string, diags *diag.List) (changes []plans.FileChange) {
	for _, name := range lists.SortedSet(output.TerraformInputs(differing, base.Name), output.TerraformInputs(differing, now.Name)) {
		if _, done := slices.BinarySearch(compared, name); done || now.Generated[name] != nil || now.Manifest.Copies[name] != "" {
			continue
		}
		switch old, next := base.Read(name, diags), now.Read(name, diags); {
		case old == nil && next == nil:
		case old == nil:
			changes = append(changes, plans.FileChange{Action: plans.Added, Name: name})
		case next == nil:
			changes = append(changes, plans.FileChange{Action: plans.Removed, Name: name})
		case old.Special || !output.Has(next, old.Digest):
			changes = append(changes, plans.FileChange{Action: plans.Changed, Name: name})
		}
	}
	return changes
}
