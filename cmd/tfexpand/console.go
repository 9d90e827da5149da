package main

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine"
)

// console is where one run's results and problems go.
type console struct {
	out, err *view.Stream
	// json and markdown put the problems into the document on standard output.
	json, markdown bool
	// advises shows the warnings that only a platform's team can act on.
	advises bool
	// documented says that this document has been written.
	documented bool

	// sources find the text of the files that diagnostics name.
	sources  []map[string][]byte
	problems []view.Problem
	seen     map[view.Problem]bool

	projects find.Projects

	// changes asks for the exit code of a folder that is out of date.
	failed, changes bool
}

func newConsole() *console {
	return &console{
		out: newStream(os.Stdout), err: newStream(os.Stderr), seen: map[view.Problem]bool{},
		projects: find.Projects{Release: release()},
	}
}

func newStream(file *os.File) *view.Stream {
	terminal := term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	// The old Windows console prints escape sequences instead of obeying them.
	escapes := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "" || os.Getenv("TERM_PROGRAM") != ""
	width, _, _ := term.GetSize(int(file.Fd())) // It is 0 for a file or a pipe.
	return &view.Stream{
		W:        file,
		Width:    uint(max(width, 0)),
		Terminal: terminal,
		Color:    terminal && escapes && os.Getenv("NO_COLOR") == "",
		Actions:  os.Getenv("GITHUB_ACTIONS") == "true",
	}
}

// run runs a command line and returns its exit code.
func (c *console) run(ctx context.Context, root *cobra.Command, args []string) int {
	c.execute(ctx, root, args)
	if ctx.Err() != nil {
		c.err.Line("Interrupted.")
		return exitInterrupted
	}
	switch {
	case c.documented:
	case c.json:
		view.ProblemsJSON(c.out, c.problems)
	case c.markdown && c.failed:
		view.Markdown(c.out, view.Run{Problems: c.problems})
	}
	if err := c.out.Err(); err != nil {
		c.json = false
		c.fail("Cannot write the output", "%s.", err)
	}
	switch {
	case c.failed:
		return exitError
	case c.changes:
		return exitChanges
	}
	return exitOK
}

func (c *console) execute(ctx context.Context, root *cobra.Command, args []string) {
	defer func() {
		// The cause is not shown, as it may quote a sensitive value.
		if recover() != nil {
			c.fail("Internal error", "This is a fault in tfexpand. Please report it, with the command and the input that led to it.")
		}
	}()
	root.SetArgs(args)
	if cmd, err := root.ExecuteContextC(ctx); err != nil {
		// Parsing may have stopped before it came to the flag.
		c.json = c.json || slices.Contains(args, "--json")
		message := strings.TrimSpace(err.Error())
		if !strings.Contains(message, "\n") && !strings.HasSuffix(message, "?") {
			message += "."
		}
		c.fail("Invalid command line", "%s%s\nRun \"%s --help\" for usage.", strings.ToUpper(message[:1]), message[1:], cmd.CommandPath())
	}
}

// fail reports an error that has no source line.
func (c *console) fail(summary, format string, args ...any) {
	c.ok(diag.Failure(summary, format, args...))
}

// warn reports a warning that has no source line.
func (c *console) warn(summary, format string, args ...any) {
	c.ok(hcl.Diagnostics{diag.Warning(diag.Nowhere, summary, format, args...)})
}

// ok reports diagnostics, and says whether they are free of errors.
func (c *console) ok(diags hcl.Diagnostics) bool {
	c.show(view.Problems(diags, c.source))
	return !diags.HasErrors()
}

// show writes the problems that have not been written before.
func (c *console) show(problems []view.Problem) {
	problems = slices.DeleteFunc(problems, func(p view.Problem) bool {
		repeat := c.seen[p.Identity()]
		c.seen[p.Identity()] = true
		c.failed = c.failed || p.IsError()
		return repeat
	})
	c.problems = append(c.problems, problems...)
	problems = view.Fold(problems)
	if !c.json {
		view.WriteProblems(c.err, problems)
	}
	if c.err.Actions {
		view.Annotations(c.err, problems, inWorkspace)
	}
}

// remember keeps files' text for the snippets of later diagnostics.
func (c *console) remember(files map[string][]byte) { c.sources = append(c.sources, files) }

func (c *console) source(name string) []byte {
	for _, files := range slices.Backward(c.sources) {
		if text, ok := files[name]; ok {
			return text
		}
	}
	if path.Base(name) == source.LockFile {
		// It is read wherever a source is first needed.
		text, _ := find.Read(name)
		return text
	}
	return c.projects.Sources[name]
}

// inWorkspace returns the path by which GitHub knows a file, or "" if it does not.
func inWorkspace(name string) string {
	rel, err := filepath.Rel(find.RealPath(os.Getenv("GITHUB_WORKSPACE")), find.RealPath(name))
	if err != nil || !filepath.IsLocal(rel) || !find.Exists(name) {
		return ""
	}
	return rel
}

// showAll reports the outcomes' problems. Where there could be several folders, each says which it is about.
func (c *console) showAll(outcomes []engine.Outcome, recursive bool) {
	var all []view.Problem
	for _, o := range outcomes {
		for _, p := range view.Problems(o.Diags, c.source) {
			if recursive || len(outcomes) > 1 {
				p.App, p.Environment = o.App.Filename, o.App.Environment
			}
			all = append(all, p)
		}
	}
	c.show(all)
}

// present writes a run in the form that the flags ask for.
func (c *console) present(run view.Run, asText func(*view.Stream, view.Run)) {
	run.Problems, c.documented = c.problems, true
	switch {
	case c.json:
		view.RunJSON(c.out, run)
	case c.markdown:
		view.Markdown(c.out, run)
	default:
		asText(c.out, run)
	}
}
