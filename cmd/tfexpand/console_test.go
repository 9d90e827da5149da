package main

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestPanicBecomesAnError(t *testing.T) {
	var out, problems strings.Builder
	c := newConsole()
	c.out.W, c.err.W = &out, &problems
	code := c.run(t.Context(), &cobra.Command{Run: func(*cobra.Command, []string) { panic("hunter2") }}, []string{})
	got := problems.String()
	if code != exitError || out.Len() > 0 || !strings.Contains(got, "Error: Internal error") ||
		strings.Contains(got, "hunter2") || strings.Contains(got, "goroutine") {
		t.Errorf("exit code %d, output %q, errors %q", code, &out, got)
	}
}

type closedWriter struct{}

func (closedWriter) Write([]byte) (int, error) { return 0, fs.ErrClosed }

func TestLostOutputIsAnError(t *testing.T) {
	var problems strings.Builder
	c := newConsole()
	c.out.W, c.err.W = closedWriter{}, &problems
	if code := c.run(t.Context(), newRoot(c), []string{"version"}); code != exitError || !strings.Contains(problems.String(), "Cannot write the output") {
		t.Errorf("exit code %d, errors %q", code, &problems)
	}
}
