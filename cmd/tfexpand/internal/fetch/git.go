package fetch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tfexpand/tfexpand/configs/source"
)

// maxSubmoduleDepth ends a loop of submodules.
const maxSubmoduleDepth = 8

// lfsPointer starts a file whose content Git LFS keeps elsewhere.
const lfsPointer = "version https://git-lfs."

// repository is a scratch copy of a remote one. Its files are read from git's objects and never checked
// out, so no setting, attribute or filter changes a byte of them, and no hook runs.
type repository struct {
	ctx context.Context
	url url.URL
	// depth counts the repositories of which this is a submodule, and prefix is its folder in the package.
	depth  int
	prefix string
	dir    string
}

// fetchGit adds the files of a commit, or else of the address's ref, and returns the commit.
func fetchGit(ctx context.Context, d *draft, a source.Address, commit string) (string, error) {
	return (&repository{ctx: ctx, url: a.URL}).unpack(d, cmp.Or(commit, a.Ref, "HEAD"))
}

func (r *repository) unpack(d *draft, ref string) (commit string, err error) {
	if r.dir, err = os.MkdirTemp(d.scratch, "git"); err != nil {
		return "", err
	}
	if commit, err = r.fetch(ref); err != nil {
		return "", err
	}
	listing, err := r.run("ls-tree", "-r", "-z", commit)
	if err != nil {
		return "", err
	}
	var files []member
	var ids strings.Builder
	for line := range strings.FieldsFuncSeq(listing, func(c rune) bool { return c == 0 }) {
		about, name, _ := strings.Cut(line, "\t")
		mode, kind, id := "", "", ""
		if _, err := fmt.Sscan(about, &mode, &kind, &id); err != nil {
			return "", fmt.Errorf("git's list of files cannot be read: %w", err)
		}
		if kind == "blob" {
			files = append(files, member{name: r.prefix + name, mode: map[string]fs.FileMode{"100755": 0o755, "120000": fs.ModeSymlink}[mode]})
			ids.WriteString(id + "\n")
		} else if err := r.unpackSubmodule(d, commit, name, id); err != nil {
			return "", fmt.Errorf("in its submodule %q, %w", name, err)
		}
	}
	return commit, r.readBlobs(d, files, ids.String())
}

// fetch returns the commit that a ref names.
func (r *repository) fetch(ref string) (string, error) {
	if _, err := r.run("init", "--quiet", "--bare", "--template="); err != nil {
		return "", err
	}
	name := "FETCH_HEAD"
	if _, err := r.run("fetch", "--quiet", "--no-tags", "--depth=1", "--", r.url.String(), ref); err != nil {
		// Some servers give no single commit, and none gives one by the start of its id.
		if err := os.RemoveAll(r.dir); err != nil {
			return "", err
		}
		if _, err := r.run("clone", "--quiet", "--bare", "--template=", "--no-local", "--", r.url.String(), r.dir); err != nil {
			return "", err
		}
		name = ref
	}
	commit, err := r.run("rev-parse", "--verify", "--quiet", name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no branch, tag or commit %q", ref)
	}
	return strings.TrimSpace(commit), nil
}

func (r *repository) readBlobs(d *draft, files []member, ids string) error {
	cmd := r.command("cat-file", "--batch")
	cmd.Stdin = strings.NewReader(ids)
	pipe, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return err
	}
	defer func() { _, _ = pipe.Close(), cmd.Wait() }() // Every file has been read by then, or has had its error.
	out := bufio.NewReader(pipe)
	for _, file := range files {
		var id string
		if _, err := fmt.Fscanf(out, "%s blob %d\n", &id, &file.size); err != nil {
			return fmt.Errorf("git cannot read %q: %w", file.name, err)
		}
		if start, _ := out.Peek(int(min(file.size, int64(len(lfsPointer))))); string(start) == lfsPointer && d.warnings == nil {
			d.warnings = append(d.warnings, fmt.Sprintf("Git LFS keeps files such as %q, and tfexpand fetches only their pointers. Check that no module reads one", file.name))
		}
		file.content = io.LimitReader(out, file.size)
		if err := d.add(file); err != nil {
			return err
		}
		_, _ = io.Copy(io.Discard, file.content)
		// A line end follows each object, so one that was cut short has none.
		if _, err := out.ReadByte(); err != nil {
			return fmt.Errorf("git cannot read %q: %w", file.name, err)
		}
	}
	return nil
}

// unpackSubmodule adds a submodule's files, as Terraform does. One that .gitmodules does not list stays empty.
func (r *repository) unpackSubmodule(d *draft, commit, name, id string) error {
	listing, _ := r.run("config", "--null", "--list", "--no-includes", "--blob", commit+":.gitmodules")
	settings := map[string]string{}
	var section string
	for setting := range strings.SplitSeq(listing, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		settings[key] = value
		if strings.HasSuffix(key, ".path") && value == name {
			section = strings.TrimSuffix(key, "path")
		}
	}
	inner := &repository{ctx: r.ctx, url: r.url, depth: r.depth + 1, prefix: r.prefix + name + "/"}
	switch place := settings[section+"url"]; {
	case place == "" || settings[section+"update"] == "none":
		return nil
	case inner.depth > maxSubmoduleDepth:
		return errors.New("submodules are nested too deeply")
	case strings.HasPrefix(place, "./") || strings.HasPrefix(place, "../"):
		inner.url.Path, inner.url.RawPath = path.Join(r.url.Path, place), ""
	default:
		a, err := source.ParseAddress("git::" + place)
		if err != nil {
			return err
		}
		inner.url = a.URL
	}
	_, err := inner.unpack(d, id)
	return err
}

// command prepares the user's git, with the user's settings for credentials, proxies and mirrors.
func (r *repository) command(args ...string) *exec.Cmd {
	own := []string{
		"--git-dir=" + r.dir, "--no-replace-objects", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		"-c", "http.lowSpeedLimit=1", "-c", fmt.Sprintf("http.lowSpeedTime=%.0f", idleTimeout().Seconds()),
	}
	cmd := exec.CommandContext(r.ctx, "git", append(own, args...)...)
	// In a hook, these name parts of the repository that is being committed to.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{
			"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
		}, name)
	})
	if r.depth > 0 {
		// Git then refuses a submodule that names a folder on this machine, unless the user has allowed that.
		cmd.Env = append(cmd.Env, "GIT_PROTOCOL_FROM_USER=0")
	}
	// A helper such as ssh may outlive git, and hold its pipes.
	cmd.WaitDelay = 200 * time.Millisecond
	return cmd
}

// run returns a command's output. An error has git's own words, without the URL's password.
func (r *repository) run(args ...string) (string, error) {
	out, err := r.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		// A remote's message may end with a NUL.
		said := strings.Join(strings.Fields(strings.NewReplacer("fatal: ", "", "\x00", " ").Replace(string(exit.Stderr))), " ")
		if password, _ := r.url.User.Password(); password != "" {
			said = strings.ReplaceAll(said, password, "***")
		}
		return "", fmt.Errorf("git says: %s", strings.TrimSuffix(said, "."))
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // Git has succeeded, and a shared ssh connection lives on.
	}
	return string(out), err
}
