package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func TestFieldReferenceIsCurrent(t *testing.T) {
	file, want := filepath.Join(repository, "docs", "platform-fields.md"), succeed(t, t.TempDir(), "schema", "--markdown")
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(file); string(got) != want {
		t.Errorf("%s is out of date (%v). Run: go test ./cmd/tfexpand -run FieldReference -update", file, err)
	}
}

func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, allCommands(sub)...)
	}
	return all
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	prose := readPage(t, filepath.Join(repository, "docs", "cli.md")).prose
	for _, cmd := range allCommands(newRoot(newConsole())) {
		if name := strings.TrimPrefix(cmd.CommandPath(), "tfexpand "); !strings.Contains(prose, "`"+name) {
			t.Errorf("cli.md does not mention the command %s", name)
		}
		if cmd.Short == "" || cmd.Example == "" {
			t.Errorf("the help of %s lacks a summary or an example", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("`--" + f.Name + "[ =`]").MatchString(prose) {
				t.Errorf("cli.md does not mention --%s of %s", f.Name, cmd.CommandPath())
			}
		})
	}
}

// A command line ends where the shell, or the YAML or Markdown around it, takes over.
var commandLine = regexp.MustCompile(`(?m)(?:^\s*(?:- |\$ )?(?:run: |entry: )?(?:\w+=\S+ )*|\$\()tfexpand ([^|>#;)\n\\&]*)`)

// TestCommandLinesParse covers those that cannot be run here, such as a CI job's.
func TestCommandLinesParse(t *testing.T) {
	var texts []string
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			if b.language == "sh" || b.language == "yaml" {
				texts = append(texts, b.text())
			}
		}
	}
	for _, cmd := range allCommands(newRoot(newConsole())) {
		texts = append(texts, cmd.Example)
	}
	for _, m := range commandLine.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		root := newRoot(newConsole())
		root.PersistentPreRunE = nil
		for _, cmd := range allCommands(root) {
			cmd.Run, cmd.RunE = func(*cobra.Command, []string) {}, nil
		}
		root.SetOut(io.Discard)
		root.SetArgs(strings.Fields(m[1]))
		if err := root.Execute(); err != nil {
			t.Errorf("tfexpand %s: %v", m[1], err)
		}
	}
}

func TestPipelinesAreValid(t *testing.T) {
	workflows := 0
	for _, b := range readPage(t, filepath.Join(repository, "docs", "ci.md")).blocks {
		if b.language != "yaml" {
			continue
		}
		var top map[string]yaml.Node
		if err := yaml.Unmarshal([]byte(b.text()), &top); err != nil {
			t.Errorf("ci.md:%d: %v", b.line, err)
		}
		if _, isWorkflow := top["jobs"]; isWorkflow {
			workflows++
			lint := exec.CommandContext(t.Context(), tofutest.Tool(t, "actionlint"), "-shellcheck", tofutest.Tool(t, "shellcheck"), "-")
			lint.Dir, lint.Stdin = t.TempDir(), strings.NewReader(b.text())
			if output, err := lint.CombinedOutput(); err != nil {
				t.Errorf("ci.md:%d: actionlint: %v\n%s", b.line, err, output)
			}
		}
	}
	if workflows == 0 {
		t.Error("ci.md has no GitHub workflow")
	}
}

var (
	codeSpan   = regexp.MustCompile("`[^`\n]*`")
	localLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInLinks = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, p := range manual(t) {
		for _, m := range localLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target := p.file
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(p.file), m[1])
			}
			_, err := os.Stat(target)
			if err == nil && m[2] != "" && !slices.Contains(readPage(t, target).anchors(), m[2]) {
				err = errors.New("no such heading")
			}
			if err != nil {
				t.Errorf("%s links to %s: %v", p.name(), m[0][1:], err)
			}
		}
	}
}

func (p page) anchors() []string {
	var anchors []string
	for _, m := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInLinks.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}
