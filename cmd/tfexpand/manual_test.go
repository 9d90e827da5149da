package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// step is a command of the manual, and what it is shown to do.
type step struct {
	line    int
	command string
	exit    string
	shown   []string
}

var exitComment = regexp.MustCompile(`(?:^|\s)# exit (\d+)\b`)

// TestManual runs each page as one shell session, in a folder that holds a copy of docs.
//
// In a console block, a line that starts with "$ " is a command. It must
// succeed unless it has a comment "# exit N". The lines below it must be in its
// output in that order, with "..." standing for any text. A block after
// "<!-- file: PATH -->" is saved there.
func TestManual(t *testing.T) {
	for _, p := range manual(t) {
		steps := p.steps()
		if len(steps) == 0 {
			continue
		}
		t.Run(p.name(), func(t *testing.T) {
			t.Parallel()
			results := session(t, steps)
			for i, s := range steps {
				if i == len(results) {
					t.Fatalf("%s:%d: the shell ended at %s", p.file, s.line, s.command)
				}
				output, exit := results[i][1], results[i][2]
				if want := cmp.Or(s.exit, "0"); exit != want {
					t.Fatalf("%s:%d: %s\nexited with %s, want %s:\n%s", p.file, s.line, s.command, exit, want, output)
				}
				if line, ok := firstMissing(s.shown, output); ok {
					t.Errorf("%s:%d: %s\ndoes not print, at its place: %s\nIt prints:\n%s", p.file, s.line, s.command, line, output)
				}
			}
		})
	}
}

func (p page) steps() []step {
	var steps []step
	for _, b := range p.blocks {
		if b.file != "" {
			steps = append(steps, step{line: b.line, command: fmt.Sprintf(
				"mkdir -p \"$(dirname '%s')\" && cat >'%[1]s' <<'END_OF_BLOCK'\n%sEND_OF_BLOCK", b.file, b.text())})
		} else if b.language == "console" {
			steps = append(steps, b.commands()...)
		}
	}
	return steps
}

func (b codeBlock) commands() []step {
	// Text above the first command is the output of nothing, and so fails.
	steps := []step{{line: b.line, command: "true"}}
	for i, line := range b.lines {
		last := &steps[len(steps)-1]
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			steps = append(steps, step{line: b.line + i, command: command})
		} else if strings.HasSuffix(last.command, `\`) {
			last.command += "\n" + line
		} else if !strings.HasPrefix(line, "# exit ") {
			last.shown = append(last.shown, line)
			continue
		}
		if m := exitComment.FindStringSubmatch(line); m != nil {
			steps[len(steps)-1].exit = m[1]
		}
	}
	return steps
}

// docsCopy returns a folder with a copy of docs, less what a reader has generated from the examples.
func docsCopy(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(filepath.Join(root, "docs"), os.DirFS(filepath.Join(repository, "docs"))); err != nil {
		t.Fatal(err)
	}
	outputs, _ := filepath.Glob(filepath.Join(root, "docs", "examples", "*", "terraform"))
	for _, dir := range outputs {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// session returns, for each step that ran, its output at index 1 and its exit code at 2.
func session(t *testing.T, steps []step) [][]string {
	t.Helper()
	root := docsCopy(t)
	script := "set -o pipefail\n"
	for _, s := range steps {
		script += s.command + "\nprintf '\\036%d\\n' $?\n"
	}
	path := os.Getenv("PATH")
	for use, tool := range map[string]string{"dot -": "dot", "conftest test": "conftest", "git init": "git", "import-registry": "python3"} {
		if strings.Contains(script, use) {
			path += string(filepath.ListSeparator) + filepath.Dir(tofutest.Tool(t, tool))
		}
	}
	shell := exec.CommandContext(t.Context(), tofutest.Tool(t, "bash"), "-c", script)
	shell.Dir, shell.Env = root, []string{"PATH=" + path, "HOME=" + t.TempDir(), account, quickExit}
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Errorf("the shell failed: %v\n%s", err, output)
	}
	return regexp.MustCompile(`(?s)(.*?)\x1e(\d+)\n`).FindAllStringSubmatch(string(output), -1)
}

func firstMissing(shown []string, output string) (string, bool) {
	rest := strings.Split(output, "\n")
	for _, line := range shown {
		if bare := strings.TrimSpace(line); bare == "" || bare == "..." {
			continue
		}
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*") + "$")
		at := slices.IndexFunc(rest, pattern.MatchString)
		if at < 0 {
			return line, true
		}
		rest = rest[at+1:]
	}
	return "", false
}

func TestExamplesGenerate(t *testing.T) {
	apps, err := filepath.Glob(filepath.Join(repository, "docs", "examples", "*", find.DefaultAppFile))
	if err != nil || len(apps) == 0 {
		t.Fatalf("found no examples: %v", err)
	}
	for _, app := range apps {
		t.Run(filepath.Base(filepath.Dir(app)), func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(docsCopy(t), "docs", "examples", filepath.Base(filepath.Dir(app)))
			if got := succeed(t, dir, "generate", "--recursive"); !strings.Contains(got, " changed.") {
				t.Errorf("generate says:\n%s", got)
			}
			if got := succeed(t, dir, "plan", "--detailed-exitcode"); !strings.Contains(got, "No changes.") {
				t.Errorf("after generate, plan says:\n%s", got)
			}
		})
	}
}

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "tfexpand", args...)
	cmd.Dir, cmd.Env = dir, []string{account, quickExit}
	return cmd
}

// succeed returns the output of a command that must have neither errors nor warnings.
func succeed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var problems strings.Builder
	cmd := command(t, dir, args...)
	cmd.Stderr = &problems
	output, err := cmd.Output()
	if err != nil || problems.Len() > 0 {
		t.Fatalf("tfexpand %s: %v\n%s", strings.Join(args, " "), err, &problems)
	}
	return string(output)
}
