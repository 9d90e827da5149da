package engine

import (
	"bytes"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

const (
	movesFile     = "moved.tf"
	hashFile      = ".app-yaml-hash"
	gitignoreFile = ".gitignore"
)

// planFiles plans the changes in an order that does least harm if a kill cuts
// it short and Terraform runs next: moves first, and removals after all that is new.
func (c *comparison) planFiles(moves []byte) {
	if len(moves) > 0 {
		c.planConfig(c.movesName(), moves)
	}
	for _, file := range c.result.Files {
		c.planConfig(file.Name, file.Data)
	}
	for _, file := range c.result.Copies {
		c.planCopy(File(file))
	}
	c.planRemovals()
	if text := c.platform.registry.Gitignore; text != "" && c.read(gitignoreFile) == nil {
		c.put(FileChange{Name: gitignoreFile}, nil, File{Data: []byte(text)})
	}
	c.planBookkeeping(hashFile, fmt.Appendf(nil, "%x\n", c.appHash))
	c.planBookkeeping(manifest.Name, c.next.Encode())
}

// movesName finds a name that neither the registry nor the user has taken, so
// that the moves are written whatever else is.
func (c *comparison) movesName() string {
	name := movesFile
	taken := func(other string) bool {
		return (strings.EqualFold(other, name) || hides(other, name)) && c.theirs[other] != nil
	}
	for i := 2; c.generates(name) || slices.ContainsFunc(c.disk.Configs, taken); i++ {
		name = fmt.Sprintf("moved_%d.tf", i)
	}
	return name
}

func (c *comparison) planConfig(name string, body []byte) {
	data := withMarker(name, body)
	digest, recorded := folder.Digest(data), c.last.Files[name]
	theirs := c.theirs[name]
	if theirs == nil {
		c.next.Files[name] = digest
		old := c.ours[name]
		c.put(FileChange{Name: name, Edited: old != nil && !c.adopting && !isAsWritten(old, recorded)}, old, File{Data: data})
		return
	}
	c.plan.Files = append(c.plan.Files, FileChange{Action: Skipped, Name: name})
	if bytes.Equal(bytes.TrimSpace(plainText(theirs.Data)), bytes.TrimSpace(body)) {
		recorded = digest
	}
	if recorded != "" {
		c.next.Files[name] = recorded
	}
	c.warnTakenOver(name, recorded, digest)
}

// planCopy plans a module's file, which has no marker: only the manifest says that it is ours.
func (c *comparison) planCopy(file File) {
	if top, _, nested := strings.Cut(file.Name, "/"); nested && c.environment == "" && slices.Contains(c.environments, top) {
		c.fail("Environment's folder is taken", "The output needs the folder %s for the files of modules. Give the environment another name.", c.at.file(top))
		return
	}
	old, recorded := c.read(file.Name), c.last.Copies[file.Name]
	c.next.Copies[file.Name] = folder.Digest(file.Data)
	if old != nil && (old.Special || recorded == "" && !isAsWritten(old, c.next.Copies[file.Name])) {
		c.inTheWay(file.Name)
		return
	}
	c.put(FileChange{Name: file.Name, Edited: old != nil && recorded != "" && !isAsWritten(old, recorded)}, old, file)
}

func (c *comparison) planBookkeeping(name string, data []byte) {
	if old := c.read(name); old != nil && old.Special {
		c.inTheWay(name)
	} else {
		c.put(FileChange{Name: name, Bookkeeping: true}, old, File{Data: data})
	}
}

// put plans a file's new content. The old file is nil if there is none.
func (c *comparison) put(change FileChange, old *folder.File, file File) {
	change.Action, change.after = Added, file.Data
	if old != nil {
		change.Action, change.before = Changed, old.Data
		runnable := old.Executable || !file.Executable || runtime.GOOS == "windows"
		// Line ends that a checkout changed are left so, but not a module's own.
		converted := old.Digest != c.last.Copies[change.Name] && bytes.Equal(plainText(old.Data), file.Data)
		if runnable && (converted || bytes.Equal(old.Data, file.Data)) {
			change = FileChange{Action: Unchanged, Name: change.Name, Bookkeeping: change.Bookkeeping}
		}
	}
	c.record(change, folder.Change{Name: change.Name, Data: file.Data, Executable: file.Executable})
}

func (c *comparison) record(change FileChange, operation folder.Change) {
	c.plan.Files = append(c.plan.Files, change)
	if change.Edited {
		c.warn("Generated file was edited", "%s has been changed by hand, and generating loses that change. "+
			"To keep such a change, put it in app.yaml or in a file of your own, or take a .tf file over by deleting its first line.", c.at.file(change.Name))
	}
	if change.Action == Unchanged {
		return
	}
	// Where names ignore case, removing the old spelling last would remove the new file.
	sameName := func(other folder.Change) bool { return strings.EqualFold(other.Name, change.Name) }
	if operation.Remove && slices.ContainsFunc(c.changes, sameName) {
		c.changes = slices.Insert(c.changes, 0, operation)
	} else {
		c.changes = append(c.changes, operation)
	}
}

func (c *comparison) planRemovals() {
	remove := func(name string, old *folder.File, edited bool) {
		c.record(FileChange{Action: Removed, Name: name, Edited: edited, before: old.Data}, folder.Change{Name: name, Remove: true})
	}
	for _, name := range c.disk.Configs {
		recorded := c.last.Files[name]
		switch old := c.ours[name]; {
		case c.next.Files[name] != "":
		case old != nil:
			remove(name, old, !c.adopting && !isAsWritten(old, recorded))
		case recorded != "" && name != movesFile:
			c.warn("Taken-over file is out of date", "%s is no longer generated. It stays, with all that it declares, until you delete it.", c.at.file(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.last.Copies)) {
		switch old := c.read(name); {
		case old == nil || c.next.Copies[name] != "":
		case !old.Special && isAsWritten(old, c.last.Copies[name]):
			remove(name, old, false)
		default:
			c.warn("Copied file was edited", "%s is no longer needed, but has been changed by hand. It stays until you delete it.", c.at.file(name))
		}
	}
}

// enumerate joins the first few names.
func enumerate(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
