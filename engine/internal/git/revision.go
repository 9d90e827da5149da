package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// Revision is the files of one commit. It is safe for concurrent use.
type Revision struct {
	// Differing has every tracked file that is not the same in the work tree, and may have a few that are.
	Differing Paths

	top string
	// folders has the files of each folder, by their paths from the top.
	folders map[string]map[string]blob

	reading sync.Mutex
	cat     *exec.Cmd
	ask     io.WriteCloser
	answer  *bufio.Reader
}

type blob struct{ mode, id string }

// findCommit returns the top of the work tree that dir is in, and the commit that ref names there.
func findCommit(ctx context.Context, dir, ref string) (top, commit string, err error) {
	if top, _ = locate(dir); top == "" {
		return "", "", errors.New("this folder is in no git repository")
	}
	id, err := output(command(ctx, top, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}"))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		err = errors.New("this checkout has no such commit")
	}
	return top, strings.TrimSpace(string(id)), err
}

// Open reads the list of a commit's files from the repository that dir is in.
func Open(ctx context.Context, dir, ref string) (*Revision, error) {
	top, commit, err := findCommit(ctx, dir, ref)
	if err != nil {
		return nil, err
	}
	list, err := output(command(ctx, top, "ls-tree", "-r", "-z", commit))
	if err != nil {
		return nil, err
	}
	changed, err := differing(ctx, top, commit)
	if err != nil {
		return nil, err
	}
	r := &Revision{Differing: newPaths(top, changed), top: top, folders: map[string]map[string]blob{}, cat: command(ctx, top, "cat-file", "--batch")}
	for line := range strings.SplitSeq(string(list), "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			if r.folders[path.Dir(name)] == nil {
				r.folders[path.Dir(name)] = map[string]blob{}
			}
			r.folders[path.Dir(name)][path.Base(name)] = blob{fields[0], fields[2]}
		}
	}
	ask, askErr := r.cat.StdinPipe()
	answer, answerErr := r.cat.StdoutPipe()
	r.ask, r.answer = ask, bufio.NewReader(answer)
	return r, errors.Join(askErr, answerErr, r.cat.Start())
}

// ForkPoint returns the latest commit that HEAD shares with a revision, or the revision itself if the checkout cannot tell.
func ForkPoint(ctx context.Context, dir, ref string) string {
	if commit, err := output(command(ctx, dir, "merge-base", "--end-of-options", ref, "HEAD")); err == nil {
		return strings.TrimSpace(string(commit))
	}
	return ref
}

// IsHead reports whether a revision is the commit that is checked out.
func IsHead(ctx context.Context, dir, ref string) bool {
	_, head, _ := findCommit(ctx, dir, "HEAD")
	_, commit, err := findCommit(ctx, dir, ref)
	return err == nil && commit == head
}

// Close ends git's process.
func (r *Revision) Close() {
	_ = r.ask.Close()
	_ = r.cat.Wait() // Any failure has been that of a read.
}

// Snapshot returns a folder of the work tree as the commit has it, which may be empty.
func (r *Revision) Snapshot(dir string) (*folder.Snapshot, error) {
	top, inside := locate(dir)
	if top != r.top {
		return nil, errors.New("it is outside this git repository")
	}
	return folder.NewSnapshot(slices.Collect(maps.Keys(r.folders[inside])), func(name string) (*folder.File, error) { return r.read(path.Join(inside, name)) }), nil
}

// FoldersWith returns the folders that have a file of this name, at or below dir, by their paths from dir.
func (r *Revision) FoldersWith(dir, name string) (found []string) {
	top, inside := locate(dir)
	for other, files := range r.folders {
		if _, has := files[name]; has && top == r.top {
			if rel, err := filepath.Rel(inside, other); err == nil && filepath.IsLocal(rel) {
				found = append(found, filepath.ToSlash(rel))
			}
		}
	}
	slices.Sort(found)
	return found
}

const linkMode, executableMode = "120000", "100755"

func (r *Revision) read(name string) (*folder.File, error) {
	b, found := r.folders[path.Dir(name)][path.Base(name)]
	if !found {
		return nil, nil
	}
	if b.mode == linkMode {
		return &folder.File{Special: true}, nil
	}
	data, err := r.text(name, b)
	if err != nil {
		return nil, err
	}
	return &folder.File{Data: data, Digest: folder.Digest(data), Executable: b.mode == executableMode}, nil
}

func (r *Revision) text(name string, b blob) ([]byte, error) {
	r.reading.Lock()
	defer r.reading.Unlock()
	if _, err := fmt.Fprintln(r.ask, b.id); err != nil {
		return nil, err
	}
	header, _ := r.answer.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, b.id+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("this checkout lacks the text of %s", name)
	}
	data := make([]byte, size+len("\n"))
	_, err := io.ReadFull(r.answer, data)
	return data[:size], err
}

// Paths is a set of a repository's files.
type Paths struct {
	top string
	// names start at the top, and are in order.
	names []string
}

func newPaths(top string, listings ...[]byte) Paths {
	names := strings.FieldsFunc(string(bytes.Join(listings, nil)), func(r rune) bool { return r == 0 })
	return Paths{top, lists.SortedSet(names)}
}

// IsEmpty reports whether it has no file.
func (p Paths) IsEmpty() bool { return len(p.names) == 0 }

// Below returns those at any depth in a folder of the work tree, by their paths from there and in order.
func (p Paths) Below(dir string) (found []string) {
	top, inside := locate(dir)
	if top != p.top {
		return nil
	}
	prefix := inside + "/"
	if inside == "." {
		prefix = ""
	}
	first, _ := slices.BinarySearch(p.names, prefix)
	for _, name := range p.names[first:] {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			break
		}
		found = append(found, rest)
	}
	return found
}

// differing lists the tracked files that may differ between a commit and the work tree.
// Unlike "git diff" it never writes the index, so it also lists a file that has only a new date.
func differing(ctx context.Context, top, commit string) ([]byte, error) {
	return output(command(ctx, top, "diff-index", "-z", "--name-only", commit, "--"))
}

// Touched returns the files that differ from a revision, or that any commit since then has changed.
func Touched(ctx context.Context, dir, ref string) (Paths, error) {
	top, commit, err := findCommit(ctx, dir, ref)
	if err != nil {
		return Paths{}, err
	}
	now, err := differing(ctx, top, commit)
	if err != nil {
		return Paths{}, err
	}
	commits, err := output(command(ctx, top, "rev-list", commit+"..HEAD", "--"))
	if err != nil {
		return Paths{}, err
	}
	// Of a merge, -c lists only what neither side had. Where a shallow history ends, --root lists every file.
	diff := command(ctx, top, "diff-tree", "--stdin", "--no-commit-id", "-r", "-c", "--root", "-z", "--name-only")
	diff.Stdin = bytes.NewReader(commits)
	between, err := output(diff)
	return newPaths(top, now, between), err
}
