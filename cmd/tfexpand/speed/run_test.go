//go:build linux

package speed

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// build compiles the command as a release would be.
func build(tb testing.TB) string { return buildIn(tb, "../../..") }

func buildIn(tb testing.TB, checkout string) string {
	tb.Helper()
	binary := filepath.Join(tb.TempDir(), "tfexpand")
	cmd := exec.CommandContext(tb.Context(), "go", "build", "-race=false", "-o", binary, "./cmd/tfexpand")
	cmd.Dir, cmd.Env = checkout, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
	return binary
}

func command(tb testing.TB, dir string, args ...string) *exec.Cmd {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"AWS_ACCOUNT_ID=123456789012", "PATH=" + os.Getenv("PATH")}
	return cmd
}

// expand returns the arguments that suit the files: an app's, or a root module's.
func expand(files map[string]string) []string {
	if files["app.yaml"] != "" {
		return []string{"generate"}
	}
	return []string{"flatten", "src", "--out", "out"}
}

// cost is what a process took.
type cost struct {
	cpu time.Duration
	mib float64
}

func measure(tb testing.TB, cmd *exec.Cmd) cost {
	tb.Helper()
	if err := cmd.Run(); err != nil {
		tb.Fatalf("%s: %v", cmd, err)
	}
	return costOf(cmd)
}

func costOf(cmd *exec.Cmd) cost {
	state := cmd.ProcessState
	return cost{state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}
