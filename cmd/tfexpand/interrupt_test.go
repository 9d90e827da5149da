//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
)

// The app is a pipe, so the test knows when the run has begun, and can keep it stuck.
func TestInterrupt(t *testing.T) {
	for name, c := range map[string]struct {
		signal syscall.Signal
		args   []string
		stuck  bool
	}{
		"stuck in a read": {syscall.SIGINT, []string{"generate"}, true},
		"one app":         {syscall.SIGINT, []string{"generate"}, false},
		"many apps":       {syscall.SIGTERM, []string{"generate", "--recursive"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := syscall.Mkfifo(filepath.Join(dir, find.DefaultAppFile), 0o600); err != nil {
				t.Fatal(err)
			}
			var output strings.Builder
			cmd := command(t, dir, c.args...)
			cmd.Stdout, cmd.Stderr = &output, &output
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			app, err := os.OpenFile(filepath.Join(dir, find.DefaultAppFile), os.O_WRONLY, 0)
			if err != nil {
				t.Fatal(err)
			}
			defer app.Close()
			if err := cmd.Process.Signal(c.signal); err != nil {
				t.Fatal(err)
			}
			if !c.stuck {
				// So many that the signal is seen before they are done. It may have gone already.
				_, _ = app.WriteString("name: shop\nteam: core\nresources:\n  queues:\n")
				for i := range 1000 {
					_, _ = fmt.Fprintf(app, "    - name: q%d\n", i)
				}
				app.Close()
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted || output.String() != "Interrupted.\n" {
				t.Errorf("the run ended with %v and said %q", err, &output)
			}
			if files, _ := os.ReadDir(dir); len(files) != 1 {
				t.Errorf("the folder holds %v, want only the app", files)
			}
		})
	}
}
