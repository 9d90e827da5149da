package main

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

var update = flag.Bool("update", false, "rewrite the scripts' expected output, and docs/platform-fields.md")

const (
	repository = "../.."
	account    = "AWS_ACCOUNT_ID=123456789012"
	// Without this, each process of a race build sleeps for a second as it exits.
	quickExit = "GORACE=atexit_sleep_ms=0"
)

// gitSettings keep git from the machine's configuration, and give it someone to commit as.
var gitSettings = []string{
	"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tfexpand": main})
}

// TestScripts runs testdata/script, whose README lists the commands added here.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join(root, "testdata", "script"),
		UpdateScripts:      *update,
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(slices.Concat(env.Vars, gitSettings), account, quickExit,
				"PLATFORM="+filepath.Join(root, "testdata", "script", "platform"),
				"EXAMPLES="+filepath.Join(root, "docs", "examples"), "CR=\r", "BOM=\ufeff")
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   positive(exits),
			"copy":    positive(copyTree),
			"replace": positive(replace),
			"json":    positive(jsonEquals),
			"git":     positive(git),
			"commit":  positive(commit),
			"tool":    positive(tool),
			"need":    positive(need),
		},
	})
}

type testKey struct{}

func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		command(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

func copyTree(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

func replace(ts *testscript.TestScript, args []string) {
	lines := strings.NewReplacer(`\n`, "\n")
	text, old := ts.ReadFile(args[0]), lines.Replace(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, old, lines.Replace(args[2]), 1)), 0o666))
}

func jsonEquals(ts *testscript.TestScript, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		switch v := value.(type) {
		case map[string]any:
			value = v[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(v) {
				value = v[i]
			} else if step == "length" {
				value = len(v)
			} else {
				ts.Fatalf("%s: a list of %d has no member %s", args[0], len(v), step)
			}
		default:
			ts.Fatalf("%s: %v has no member %s", args[0], v, step)
		}
	}
	got, isText := value.(string)
	if !isText {
		encoded, err := json.Marshal(value)
		ts.Check(err)
		got = string(encoded)
	}
	if got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

func git(ts *testscript.TestScript, args []string) { tool(ts, append([]string{"git"}, args...)) }

func commit(ts *testscript.TestScript, _ []string) {
	git(ts, []string{"add", "--all"})
	git(ts, []string{"commit", "--quiet", "--message", "Change"})
}

func tool(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec(tofutest.Tool(ts.Value(testKey{}).(testing.TB), args[0]), args[1:]...))
}

func need(ts *testscript.TestScript, args []string) {
	folder := filepath.Dir(tofutest.Tool(ts.Value(testKey{}).(testing.TB), args[0]))
	ts.Setenv("PATH", ts.Getenv("PATH")+string(filepath.ListSeparator)+folder)
}
