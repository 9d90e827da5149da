package output

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/git"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/nodes"
)

// ReadConfigs reads the configuration files, and tells tfexpand's from the user's. The marker
// alone does not settle that, since a user's copy of a generated file has it too. So expected
// reports whether the platform generates a file of some name, for any app.
func (f *Folder) ReadConfigs(expected func(name string) bool) hcl.Diagnostics {
	var diags diag.List
	f.Generated, f.Own = map[string]*File{}, map[string]*File{}
	var doubtful []string
	for _, name := range f.Configs {
		read := f.Read(name, &diags)
		if read == nil {
			continue
		}
		file := &File{File: read, Text: tffile.Normalize(read.Data)}
		above, marked := aboveMarker(file.Text)
		recorded := f.Manifest.Files[name] != ""
		switch known := recorded || expected(name); {
		case !file.Special && known && (marked || isCutShort(file.Text)):
			if f.Generated[name] = file; len(above) > 0 && isComments(above) {
				file.Header = above
			}
		case !file.Special && marked && len(above) == 0:
			doubtful = append(doubtful, name)
			fallthrough
		default:
			f.Own[name] = file
		}
	}
	f.settleDoubtful(doubtful, &diags)
	f.checkGenerated(&diags)
	for _, name := range f.Configs {
		file := cmp.Or(f.Own[name], f.Generated[name])
		switch {
		case file == nil || f.Own[name] == nil && f.isAsWritten(name):
			continue
		case f.Own[name] == nil:
			f.Unrecorded.Add(f.Scan(name))
		case tffile.IsOverride(name):
			f.Scan(name)
		default:
			f.ByHand.Add(f.Scan(name))
		}
		if file.problem != nil {
			diags.Add(file.problem)
		}
	}
	return diags.Diagnostics()
}

// settleDoubtful takes a marked file of another name for stale output, unless a
// manifest says that tfexpand did not write it, or it repeats a generated file.
func (f *Folder) settleDoubtful(names []string, diags *diag.List) {
	declared := map[string]bool{}
	if f.NoManifest && len(names) > 0 {
		declared = f.declaredIn(f.Generated)
	}
	for _, name := range names {
		if f.NoManifest && !slices.ContainsFunc(f.Scan(name).Blocks, func(b tfscan.Block) bool { return declared[b.Name] }) {
			f.Generated[name] = f.Own[name]
			delete(f.Own, name)
			continue
		}
		diags.Warn(diag.Nowhere, "File has the marker but is not generated",
			"tfexpand did not write %s, and leaves it alone. If it is yours, delete its first line; if not, delete the file.", f.Path(name))
	}
}

// checkGenerated refuses the files of which it cannot tell what they once declared.
func (f *Folder) checkGenerated(diags *diag.List) {
	for _, name := range f.Configs {
		switch file := f.Generated[name]; {
		case file == nil:
		case f.NoManifest && isCutShort(file.Text) && len(f.declaredIn(f.Generated)) > 0:
			diags.Fail(diag.Nowhere, "Generated file is empty", "%s is empty, and there is no manifest to say what was in it. "+
				"Restore either from version control. If nothing was ever in the file, delete it.", f.Path(name))
		case f.Manifest.Migrated && file.Header != nil && !f.isAsWritten(name):
			diags.Fail(diag.Nowhere, "File may be yours", "%s has lines above its marker and has been edited, and the tfexpand that wrote the manifest left such a file alone. "+
				"To keep the file as yours, delete the marker's line. To have it generated, delete the file.", f.Path(name))
		}
	}
}

// isAsWritten reports whether a generated file is as the manifest records it.
func (f *Folder) isAsWritten(name string) bool {
	file, digest := f.Generated[name], f.Manifest.Files[name]
	return Has(file.File, digest) || file.Header != nil && folder.Digest(file.Text[len(file.Header):]) == digest
}

// IsEdited reports whether a generated file has changes that someone made by hand.
func (f *Folder) IsEdited(name string) bool {
	file := f.Generated[name]
	return file != nil && f.Manifest.Files[name] != "" && !f.isAsWritten(name) && !isCutShort(file.Text)
}

// Scan returns what a configuration file declares. For a generated file with a
// merge conflict, it returns both sides. Parsing is slow, so it is done on first use.
func (f *Folder) Scan(name string) *tfscan.File {
	file, own := f.Own[name]
	if !own {
		file = f.Generated[name]
	}
	if file.scanned != nil {
		return file.scanned
	}
	texts := [][]byte{file.Text}
	if !own {
		texts = sides(file.Text)
	}
	scanned, diags := tfscan.Scan(name, texts[0])
	for _, text := range texts[1:] {
		other, more := tfscan.Scan(name, text)
		scanned.Add(other)
		diags = append(diags, more...)
	}
	file.scanned, file.invalid = scanned, diags.HasErrors() || file.Data == nil && file.Special
	if !diags.HasErrors() || file.Data == nil || !own && isCutShort(file.Text) {
		return scanned
	}
	where := f.Path(name)
	if at := diags[0].Subject; at != nil {
		where += fmt.Sprintf(" line %d", at.Start.Line)
	}
	switch {
	case own:
		file.problem = diag.Warning(diag.Nowhere, "File is not valid", "%s has a syntax error (%s), so what follows it was not checked against the generated files.", where, diags[0].Summary)
	case f.Manifest.Files[name] == "":
		file.problem = diag.Error(diag.Nowhere, "File is not valid", "%s has a syntax error (%s). No manifest records this file, so it is the only record of its resources. "+
			"Correct it, or restore the version that was last applied.", where, diags[0].Summary)
	}
	return scanned
}

// DeclaredByHand returns the names of the blocks in the user's files, and whether those could all be read.
func (f *Folder) DeclaredByHand() (declared map[string]bool, complete bool) {
	declared, complete = f.declaredIn(f.Own), true
	for _, file := range f.Own {
		complete = complete && !file.invalid
	}
	return declared, complete
}

func (f *Folder) declaredIn(files map[string]*File) map[string]bool {
	declared := map[string]bool{}
	for _, name := range f.Configs {
		if files[name] != nil && !tffile.IsOverride(name) {
			for _, block := range f.Scan(name).Blocks {
				declared[block.Name] = true
			}
		}
	}
	return declared
}

// StateOf returns where Terraform will look for a folder's state: by an override
// file, or else by a file of the user's, or else by the generated backend.
func StateOf(ctx context.Context, out *Folder, result *nodes.Result) backends.State {
	for _, overrides := range []bool{true, false} {
		for _, name := range slices.Backward(out.Configs) {
			if out.Own[name] == nil || tffile.IsOverride(name) != overrides {
				continue
			}
			if backend := out.Scan(name).Backend; backend != nil && !isPersonal(ctx, out, name) {
				return backends.StateOf(backend)
			}
		}
	}
	if out.Own[result.BackendFile] != nil {
		return backends.StateOf(nil)
	}
	state := backends.StateOf(result.Backend)
	state.Generated = true
	return state
}

// isPersonal reports a file that git ignores in a folder that gets committed. Nothing of it may get into the manifest.
func isPersonal(ctx context.Context, out *Folder, name string) bool {
	ignored := git.Ignored(ctx, out.Path(name), out.Path(manifest.Name))
	return ignored[out.Path(name)] && !ignored[out.Path(manifest.Name)]
}
