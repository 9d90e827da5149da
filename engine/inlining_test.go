package engine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/testdata/tofutest"
)

// A scenario is a root module in testdata/inlining. OpenTofu applies it, and
// must then plan nothing for what flatten makes of it. Files under earlier/ are
// an older version, which is applied instead. Lines of the header say more:
//
//	has: TEXT, lacks: TEXT   the output holds the text, or does not, whatever the spacing
//	kept: N                  so many calls stay calls; none by default
//	error: TEXT              flatten refuses, in these words
//	var: NAME=VALUE          flatten fixes a variable
//	change: ACTION ADDRESS   the one thing that may be planned
//	waits: A B, free: A B    in a fresh apply of the output, A comes after B, or need not
//	deferred: ADDRESS        the first plan reads this data source, and no other, only at apply
//	refuses: NAME=VALUE TEXT a plan of the output with this variable fails, in these words
type scenario struct {
	*testing.T
	says      map[string][]string
	src, flat string
	earlier   string
}

func TestInlining(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../testdata/inlining/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			s := readScenario(t, path)
			if s.flatten() {
				tofu := tofutest.Tofu(t)
				s.plansNothing(tofu)
				s.behavesAlike(tofu)
			}
		})
	}
}

func readScenario(t *testing.T, path string) *scenario {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	s := &scenario{T: t, says: map[string][]string{}, src: filepath.Join(dir, "src"), flat: filepath.Join(dir, "flat"), earlier: filepath.Join(dir, "earlier")}
	for line := range strings.Lines(string(archive.Comment)) {
		if word, rest, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && !strings.HasPrefix(word, "#") {
			s.says[word] = append(s.says[word], rest)
		}
	}
	files, earlier := map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		if name, old := strings.CutPrefix(file.Name, "earlier/"); old {
			earlier[name] = string(file.Data)
		} else {
			files[name] = string(file.Data)
		}
	}
	tofutest.WriteFiles(t, s.src, files)
	tofutest.WriteFiles(t, s.earlier, files)
	tofutest.WriteFiles(t, s.earlier, earlier)
	return s
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// flatten reports whether there is an output to go on with.
func (s *scenario) flatten() bool {
	report, diags := engine.Flatten(s.Context(), engine.FlattenOptions{Source: s.src, Out: s.flat, Moved: true, Vars: s.says["var"]})
	said := ""
	for _, diag := range diags {
		said += diag.Error() + "\n"
	}
	if diags.HasErrors() != (s.says["error"] != nil) {
		s.Fatalf("flatten said:\n%s", said)
	}
	output := said
	if !diags.HasErrors() {
		output = s.output()
	}
	for _, want := range slices.Concat(s.says["has"], s.says["error"]) {
		if !strings.Contains(squeeze(output), want) {
			s.Errorf("want %s in:\n%s", want, output)
		}
	}
	for _, unwanted := range s.says["lacks"] {
		if strings.Contains(squeeze(output), unwanted) {
			s.Errorf("want no %s in:\n%s", unwanted, output)
		}
	}
	if kept := append(s.says["kept"], "0")[0]; strconv.Itoa(len(report.Kept)) != kept {
		s.Errorf("kept %v, want %s", report.Kept, kept)
	}
	return !diags.HasErrors()
}

func (s *scenario) output() (text string) {
	paths, _ := filepath.Glob(filepath.Join(s.flat, "[^.]*.tf*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			s.Fatal(err)
		}
		text += string(data)
	}
	return text
}

func (s *scenario) plansNothing(tofu *tofutest.CLI) {
	defer func(output string) {
		if s.Failed() {
			s.Log(output)
		}
	}(s.output())
	tofu.Init(s.earlier)
	apply := []string{"apply", "-auto-approve"}
	for _, fixed := range s.says["var"] {
		apply = append(apply, "-var", fixed)
	}
	tofu.Run(s.earlier, apply...)
	tofu.Init(s.flat)
	tofu.Run(s.flat, "fmt", "-check")
	plan := tofu.Plan(s.flat, "-state", filepath.Join(s.earlier, "terraform.tfstate"))
	if changes := tofutest.Changes(plan); !slices.Equal(changes, s.says["change"]) {
		s.Errorf("planned %q, want %q", changes, s.says["change"])
	}
	for name, change := range plan.OutputChanges {
		if !change.Actions.NoOp() {
			s.Errorf("output %s changes from %v to %v", name, change.Before, change.After)
		}
	}
}

// behavesAlike checks what a plan of the applied state cannot show.
func (s *scenario) behavesAlike(tofu *tofutest.CLI) {
	for _, line := range s.says["refuses"] {
		setting, want, _ := strings.Cut(line, " ")
		if said, err := tofu.Try(s.flat, "plan", "-no-color", "-var", setting); err == nil || !strings.Contains(squeeze(said), want) {
			s.Errorf("with %s, want a refusal that says %s:\n%s", setting, want, said)
		}
	}
	if strings.Contains(s.output(), "data \"") {
		var deferred []string
		for _, change := range tofu.Plan(s.flat).ResourceChanges {
			if change.Mode == tfjson.DataResourceMode {
				deferred = append(deferred, change.Address)
			}
		}
		if !slices.Equal(deferred, s.says["deferred"]) {
			s.Errorf("deferred %q, want %q", deferred, s.says["deferred"])
		}
	}
	if s.says["waits"] == nil {
		return
	}
	tofu.Apply(s.flat)
	after := s.dependencies()
	for word, want := range map[string]bool{"waits": true, "free": false} {
		for _, line := range s.says[word] {
			a, b, _ := strings.Cut(line, " ")
			if before, applied := after[a]; !applied || slices.Contains(before, b) != want {
				s.Errorf("%s: %s does not hold; it waits for %q", word, line, before)
			}
		}
	}
}

// dependencies reads from the state all that each resource waited for.
func (s *scenario) dependencies() map[string][]string {
	var state struct {
		Resources []struct {
			Name      string
			Instances []struct{ Dependencies []string }
		}
	}
	data, err := os.ReadFile(filepath.Join(s.flat, "terraform.tfstate"))
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil {
		s.Fatal(err)
	}
	after := map[string][]string{}
	for _, r := range state.Resources {
		after[r.Name] = nil
		for _, address := range r.Instances[0].Dependencies {
			after[r.Name] = append(after[r.Name], address[strings.LastIndex(address, ".")+1:])
		}
	}
	return after
}
