package git

import (
	"context"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Ignored returns those of the files that git would leave out of a commit. They need not exist.
func Ignored(ctx context.Context, names ...string) map[string]bool {
	asked := map[string]map[string]string{}
	for _, name := range names {
		if top, inside := locate(name); top != "" {
			if asked[top] == nil {
				asked[top] = map[string]string{}
			}
			asked[top]["./"+inside] = name
		}
	}
	ignored := map[string]bool{}
	for top, files := range asked {
		var list strings.Builder
		for inside := range files {
			list.WriteString(inside + "\x00")
		}
		cmd := ownTree(command(ctx, top, "check-ignore", "--stdin", "-z"))
		cmd.Stdin = strings.NewReader(list.String())
		out, _ := output(cmd) // It fails if none is ignored.
		for inside := range strings.SplitSeq(string(out), "\x00") {
			if name, ok := files[inside]; ok {
				ignored[name] = true
			}
		}
	}
	return ignored
}

// CheckUntracked refuses the copies of ignored files that are in git's index, where no .gitignore hides them.
// Their names have slashes and start from dir, which messages call shown. The error starts with why.
func CheckUntracked(ctx context.Context, dir, shown string, names []string, why string) hcl.Diagnostics {
	if len(names) == 0 {
		return nil
	}
	if top, _ := locate(dir); top == "" {
		return nil
	}
	out, _ := output(ownTree(command(ctx, dir, "ls-files", "-z"))) // It fails if dir is not there yet.
	indexed := lists.Set(strings.Split(string(out), "\x00"))
	var tracked []string
	for _, name := range names {
		if indexed[name] {
			tracked = append(tracked, diag.ShellWord(path.Join(filepath.ToSlash(shown), name)))
		}
	}
	if len(tracked) == 0 {
		return nil
	}
	return diag.Failure("Copy of an ignored file is committed", "%s Git tracks that copy, so no .gitignore can hide it. "+
		"If it holds a secret, change the secret. Then run this, and try again:\n\n  git rm --cached %s", why, strings.Join(tracked, " "))
}

// ownTree has a command find its repository from its folder. In a hook, these
// variables name the repository that is being committed to, which may be another.
func ownTree(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, name)
	})
	return cmd
}
