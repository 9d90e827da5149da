package reconcile

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/git"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/internal/textdiff"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/nodes"
)

const movesFile = "moved.tf"

// movesFiles matches every name that movesName gives.
var movesFiles = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^moved(_\d+)?\.tf$`) })

// Expects reports whether a platform generates a configuration file of this name, for any app.
func Expects(reg *registry.Registry, name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return movesFiles().MatchString(name) ||
		name == nodes.VersionsFile ||
		slices.ContainsFunc(reg.Entries, func(e *registry.Entry) bool { return e.File == name }) ||
		slices.ContainsFunc(reg.Templates, func(t *registry.Template) bool { return t.File == name })
}

// filePlan collects what a run does to the files of a folder.
type filePlan struct {
	result *nodes.Result
	out    *output.Folder
	others output.Others
	// copied has the digests of the copies that are tfexpand's to replace or remove.
	copied map[string]string
	next   manifest.Manifest

	Changes
	planned []plans.FileChange
	diags   diag.List
}

// planFiles orders the changes so that they do least harm if the run is killed
// and Terraform runs next: moves first, and removals after all that is new.
func planFiles(d *Decision, final *nodes.Result, others output.Others) *filePlan {
	in := d.in
	p := &filePlan{result: final, out: in.Folder, others: others, copied: map[string]string{}, next: *d.change.Next, Changes: Changes{Content: map[string][]byte{}}}
	p.next.Files, p.next.Copies = map[string]string{}, map[string]string{}
	maps.Copy(p.copied, in.Folder.Manifest.Copies)

	if moves := d.change.History.Blocks; len(moves) > 0 {
		p.planConfig(p.movesName(), moves)
	}
	for _, file := range final.Files {
		p.planConfig(file.Name, file.Data)
	}
	for _, file := range p.planIgnored() {
		p.planCopy(file, in.Reserved)
	}
	p.planRemovals()
	p.planProviderLock(in.Registry.ProviderLock)
	if old := others.Files[git.IgnoreFile]; old == nil || !old.Special { // Git does not follow a link, and it is not ours to replace.
		if text, changed := gitignore(old, in.Registry.Gitignore, p.next.State); changed {
			p.put(plans.FileChange{Name: git.IgnoreFile}, old, nodes.File{Data: text})
		}
	}
	p.planBookkeeping(output.HashFile, fmt.Appendf(nil, "%x\n", sha256.Sum256(tffile.Normalize(in.AppSource))))
	p.planBookkeeping(manifest.Name, p.next.Encode())
	slices.SortFunc(p.planned, func(a, b plans.FileChange) int { return strings.Compare(a.Name, b.Name) })
	return p
}

// movesName finds a name that neither the registry nor the user has taken, so
// that the moves are written whatever else is.
func (p *filePlan) movesName() string {
	name := movesFile
	generated := func(f nodes.File) bool { return f.Name == name }
	taken := func(other string) bool {
		return (strings.EqualFold(other, name) || other == tffile.TofuTwin(name)) && p.out.Own[other] != nil
	}
	for i := 2; slices.ContainsFunc(p.result.Files, generated) || slices.ContainsFunc(p.out.Configs, taken); i++ {
		name = fmt.Sprintf("moved_%d.tf", i)
	}
	return name
}

func (p *filePlan) planConfig(name string, body []byte) {
	data := output.WithMarker(name, body)
	digest, recorded := folder.Digest(data), p.out.Manifest.Files[name]
	theirs := p.out.Own[name]
	if theirs == nil {
		p.next.Files[name] = digest
		var old *folder.File
		if file := p.out.Generated[name]; file != nil {
			// The header is kept, since a tool that adds licence headers would only add it again.
			old, data = file.File, slices.Insert(data, 0, file.Header...)
		}
		p.put(plans.FileChange{Name: name, Edited: p.out.IsEdited(name)}, old, nodes.File{Data: data})
		return
	}
	p.planned = append(p.planned, plans.FileChange{Action: plans.Skipped, Name: name})
	if bytes.Equal(bytes.TrimSpace(theirs.Text), bytes.TrimSpace(body)) {
		recorded = digest
	}
	if recorded != "" {
		p.next.Files[name] = recorded
	}
	p.diags.Add(checkTakenOver(p.out, p.result, name, recorded, digest)...)
}

// planCopy plans a module's file, which has no marker: only the manifest says that it is ours.
func (p *filePlan) planCopy(file nodes.File, reserved []string) {
	if top, _, nested := strings.Cut(file.Name, "/"); nested && slices.Contains(reserved, top) {
		p.diags.Fail(diag.Nowhere, "Environment's folder is taken", "The output needs the folder %s for the files of modules. Give the environment another name.", p.out.Path(top))
		return
	}
	old, recorded := p.others.Files[file.Name], p.copied[file.Name]
	p.next.Copies[file.Name] = folder.Digest(file.Data)
	if old != nil && (old.Special || recorded == "" && !output.Has(old, p.next.Copies[file.Name]) && !p.wasCopied(file.Name)) {
		p.diags.Add(p.out.InTheWay(file.Name))
		return
	}
	intact := old != nil && output.Has(old, recorded)
	// A checkout that converts the line ends of a module and of its copy is no reason to rewrite the manifest.
	if intact && bytes.Equal(old.Data, file.Data) {
		p.next.Copies[file.Name] = recorded
	}
	p.put(plans.FileChange{Name: file.Name, Edited: old != nil && recorded != "" && !intact}, old, file)
}

// wasCopied reports a file that is tfexpand's by its name, or because a generated file calls its folder, though no manifest says so.
func (p *filePlan) wasCopied(name string) bool {
	return path.Base(name) == nodes.OverrideFile ||
		slices.ContainsFunc(output.CopiesCalledBy(p.out.Unrecorded), func(dir string) bool { return strings.HasPrefix(name, dir) })
}

// isStillCalled reports whether a file of the user's calls a copy that is no longer generated.
// Every copy then stays, as that one may call or read any other.
func (p *filePlan) isStillCalled() bool {
	return slices.ContainsFunc(output.CopiesCalledBy(p.out.ByHand), func(dir string) bool {
		inDir := func(name string) bool { return strings.HasPrefix(name, dir) }
		return slices.ContainsFunc(slices.Collect(maps.Keys(p.copied)), inDir) && !slices.ContainsFunc(slices.Collect(maps.Keys(p.next.Copies)), inDir)
	})
}

func (p *filePlan) planBookkeeping(name string, data []byte) {
	if old := p.others.Files[name]; old != nil && old.Special {
		p.diags.Add(p.out.InTheWay(name))
	} else {
		p.put(plans.FileChange{Name: name, Bookkeeping: true}, old, nodes.File{Data: data})
	}
}

// put plans a file's new content. The old file is nil if there is none.
func (p *filePlan) put(change plans.FileChange, old *folder.File, file nodes.File) {
	p.Content[change.Name] = file.Data
	change.Action, change.After = plans.Added, file.Data
	if old != nil {
		// No diff shows a binary file, and each of many apps may have its own old copy of a large one.
		if change.Action = plans.Changed; !textdiff.IsBinary(file.Data) {
			change.Before = old.Data
		}
		runnable := old.Executable || !file.Executable || runtime.GOOS == "windows"
		// Line ends that a checkout has converted are no change. Those that the module's author has converted are.
		converted := old.Digest != p.copied[change.Name] && bytes.Equal(tffile.Normalize(old.Data), file.Data)
		if runnable && (converted || bytes.Equal(old.Data, file.Data)) {
			change = plans.FileChange{Action: plans.Unchanged, Name: change.Name, Bookkeeping: change.Bookkeeping}
		}
	}
	p.record(change, folder.Change{Name: change.Name, Data: file.Data, Executable: file.Executable})
}

func (p *filePlan) record(change plans.FileChange, operation folder.Change) {
	p.planned = append(p.planned, change)
	if change.Edited {
		p.diags.Warn(diag.Nowhere, "Generated file was edited", "%s has been changed by hand, and generating loses that change. "+
			"To keep such a change, put it in app.yaml or in a file of your own, or take a .tf file over by deleting its first line.", p.out.Path(change.Name))
	}
	if change.Action == plans.Unchanged {
		return
	}
	// Where names ignore case, removing the old spelling last would remove the new file.
	sameName := func(other folder.Change) bool { return strings.EqualFold(other.Name, change.Name) }
	if operation.Remove && slices.ContainsFunc(p.Writes, sameName) {
		p.Writes = slices.Insert(p.Writes, 0, operation)
	} else {
		p.Writes = append(p.Writes, operation)
	}
}

func (p *filePlan) planRemovals() {
	remove := func(name string, old *folder.File, edited bool) {
		p.record(plans.FileChange{Action: plans.Removed, Name: name, Edited: edited, Before: old.Data}, folder.Change{Name: name, Remove: true})
	}
	for _, name := range p.out.Configs {
		switch old := p.out.Generated[name]; {
		case p.next.Files[name] != "":
		case old != nil:
			remove(name, old.File, p.out.IsEdited(name))
		case p.out.Manifest.Files[name] != "" && name != movesFile:
			p.diags.Warn(diag.Nowhere, "Taken-over file is out of date", "%s is no longer generated. It stays, with all that it declares, until you delete it.", p.out.Path(name))
		}
	}
	called := p.isStillCalled()
	// An override file that a lost manifest has left in a copy would still be read with it.
	looked := map[string]bool{}
	for _, file := range p.result.Copies {
		if name := path.Join(path.Dir(file.Name), nodes.OverrideFile); !looked[name] && p.next.Copies[name] == "" && p.copied[name] == "" {
			looked[name] = true
			if old := p.others.Files[name]; old != nil && !old.Special {
				remove(name, old, false)
			}
		}
	}
	for _, name := range lists.Keys(p.copied) {
		switch old := p.others.Files[name]; {
		case old == nil || p.next.Copies[name] != "":
		case called && !slices.ContainsFunc(p.result.Copies, func(f nodes.File) bool { return path.Dir(f.Name) == path.Dir(name) }):
			p.next.Copies[name] = p.copied[name]
		case !old.Special && output.Has(old, p.copied[name]):
			remove(name, old, false)
		default:
			p.diags.Warn(diag.Nowhere, "Copied file was edited", "%s is no longer needed, but has been changed by hand. It stays until you delete it.", p.out.Path(name))
		}
	}
}

// checkTakenOver warns of a taken-over file that is out of date. The digests are
// of what was last written to it, if anything, and of what would be now.
func checkTakenOver(out *output.Folder, result *nodes.Result, name, recorded, digest string) hcl.Diagnostics {
	file := out.Own[name]
	var missing []string
	var data bool
	if file.Data != nil {
		missing, data = missingFrom(out, result, name)
	}
	why, how := "has no marker", "it is not what would be generated"
	if file.Special {
		why = "is not a plain file"
	}
	switch {
	case recorded == digest && !data:
		return nil // What differs is the user's own doing, and harms nothing.
	case recorded != digest && recorded != "":
		how = "what would be generated has changed since it was taken over"
	}
	var lacking string
	if len(missing) > 0 {
		lacking = " It lacks " + diag.FirstFew(missing) + "."
	}
	return hcl.Diagnostics{diag.Warning(diag.Nowhere, "Taken-over file is out of date", "%s %s, so tfexpand leaves it alone, but %s.%s Bring it up to date by hand, or delete it to have it generated again.",
		out.Path(name), why, how, lacking)}
}

// missingFrom returns the blocks meant for a taken-over file that the user has
// nowhere, and whether any is of an entry that holds data.
func missingFrom(out *output.Folder, result *nodes.Result, name string) (missing []string, data bool) {
	declared, _ := out.DeclaredByHand()
	for _, o := range result.Objects {
		if block := o.Address.Outermost(); o.File == name && !declared[block] {
			declared[block], missing = true, append(missing, block)
			data = data || o.Instance != nil && o.Instance.HoldsData
		}
	}
	return missing, data
}
