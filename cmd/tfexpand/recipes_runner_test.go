package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// recipe decodes the YAML block of docs/ci.md that starts with a line.
func recipe[T any](t *testing.T, firstLine string) (decoded T) {
	t.Helper()
	for _, b := range readPage(t, filepath.Join(repository, "docs", "ci.md")).blocks {
		if b.language == "yaml" && b.lines[0] == firstLine {
			if err := yaml.Unmarshal([]byte(b.text()), &decoded); err != nil {
				t.Fatal(err)
			}
			return decoded
		}
	}
	t.Fatalf("ci.md has no recipe that starts with %q", firstLine)
	return decoded
}

type workflow struct {
	Concurrency string
	Env         map[string]string
	Jobs        map[string]workflowJob
}

type workflowJob struct {
	// Needs is one name or a list.
	Needs           yaml.Node
	If, Environment string
	Env, Outputs    map[string]string
	Strategy        struct{ Matrix struct{ Include string } }
	Steps           []struct {
		ID, Uses, Run, Shell string
		With                 map[string]string
	}
}

func (j workflowJob) needs() []string {
	names := strings.Fields(j.Needs.Value)
	for _, name := range j.Needs.Content {
		names = append(names, name.Value)
	}
	return names
}

// workflowRun imitates as much of GitHub Actions as the recipes use, and fails the test at anything else.
type workflowRun struct {
	*forge
	workflow
	// ref and sha are the event's, and variables the further ones that the runner sets for it.
	ref, sha  string
	variables []string
	// values has the expressions that the jobs so far have given a value.
	values    map[string]string
	succeeded map[string]bool
	// exit is that of the last step that failed.
	exit         int
	log, summary string
	// environments has that of each job that has run in one.
	environments []string
}

func (f *forge) trigger(w workflow, ref, sha string, variables ...string) *workflowRun {
	return &workflowRun{
		forge: f, workflow: w, ref: ref, sha: sha, variables: variables, succeeded: map[string]bool{},
		values: map[string]string{"vars.AWS_ACCOUNT_ID": "123456789012"},
	}
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (r *workflowRun) expand(text string, values map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(whole string) string {
		name, fallback, _ := strings.Cut(expression.FindStringSubmatch(whole)[1], " || ")
		value, known := values[strings.TrimSuffix(regexp.MustCompile(`^(to|from)JSON\(`).ReplaceAllString(name, ""), ")")]
		if !known {
			r.t.Fatalf("%s has no value\n%s", whole, r.log)
		}
		return cmp.Or(value, strings.Trim(fallback, "'"))
	})
}

// jobs runs those named, in that order, unless a condition or a job that they need keeps them from it.
func (r *workflowRun) jobs(names ...string) *workflowRun {
	r.t.Helper()
	r.exit = 0
	for _, name := range names {
		job, found := r.Jobs[name]
		if !found {
			r.t.Fatalf("the workflow has no job %q", name)
		}
		if slices.ContainsFunc(job.needs(), func(need string) bool { return !r.succeeded[need] }) || !r.holds(job.If) {
			continue
		}
		members := []map[string]json.RawMessage{nil}
		if include := job.Strategy.Matrix.Include; include != "" {
			if err := json.Unmarshal([]byte(r.expand(include, r.values)), &members); err != nil || len(members) == 0 || len(members) > 256 {
				r.t.Fatalf("GitHub rejects a matrix of %d jobs: %v", len(members), err)
			}
		}
		r.succeeded[name] = true
		for _, member := range members {
			r.succeeded[name] = r.job(name, job, member) && r.succeeded[name]
		}
	}
	return r
}

func (r *workflowRun) holds(condition string) bool {
	if condition == "" {
		return true
	}
	words := strings.Fields(condition)
	if len(words) != 3 || words[1] != "==" && words[1] != "!=" {
		r.t.Fatalf("cannot evaluate %q", condition)
	}
	return (r.expand("${{ "+words[0]+" }}", r.values) == strings.Trim(words[2], "'")) == (words[1] == "==")
}

func (r *workflowRun) job(name string, job workflowJob, member map[string]json.RawMessage) bool {
	values, workspace, temp := maps.Clone(r.values), r.t.TempDir(), r.t.TempDir()
	for key, raw := range member {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		values["matrix."+key] = text
	}
	if job.Environment != "" {
		r.environments = append(r.environments, r.expand(job.Environment, values))
	}
	outputs, summary := filepath.Join(temp, "outputs"), filepath.Join(temp, "summary")
	env := append([]string{
		"GITHUB_ACTIONS=true", "GITHUB_REF=" + r.ref, "GITHUB_SHA=" + r.sha, "GITHUB_WORKSPACE=" + workspace,
		"RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + outputs, "GITHUB_STEP_SUMMARY=" + summary,
	}, r.variables...)
	for _, declared := range []map[string]string{r.Env, job.Env} {
		for key, value := range declared {
			env = append(env, key+"="+r.expand(value, values))
		}
	}
	for _, s := range job.Steps {
		switch {
		case strings.HasPrefix(s.Uses, "actions/checkout@"):
			r.checkout(workspace, s.With)
		case s.Uses != "" || strings.HasPrefix(s.Run, "go install "):
			// The programs are on PATH already, and there is no cloud to sign in to.
		case strings.Contains(s.Run, "${{"):
			r.t.Fatalf("the runner would paste text into this command:\n%s", s.Run)
		default:
			if s.Shell == "bash" {
				s.Run = "set -o pipefail\n" + s.Run
			}
			output, exit := r.try(workspace, s.Run, env...)
			r.log, r.summary = r.log+output, r.summary+take(summary)
			if exit != 0 {
				r.exit = exit
				return false
			}
			for line := range strings.Lines(take(outputs)) {
				key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
				values["steps."+s.ID+".outputs."+key] = value
			}
		}
	}
	for key, value := range job.Outputs {
		r.values["needs."+name+".outputs."+key] = r.expand(value, values)
	}
	return true
}

// take reads and removes a file that a step may have written.
func take(name string) string {
	text, _ := os.ReadFile(name)
	os.Remove(name)
	return string(text)
}

// checkout leaves the refs that actions/checkout does: only the one asked for, unless the depth is 0.
func (r *workflowRun) checkout(workspace string, with map[string]string) {
	if with["repository"] != "" {
		// Like tfexpand's own, this repository has an app.yaml that is not the user's.
		r.must(workspace, `git init -q "$TO"; cd "$TO"; echo 'not: valid' >app.yaml; git add .; git commit -qm Tool`, "TO="+with["path"])
		return
	}
	ref, source, depth := r.ref, r.sha, cmp.Or(with["fetch-depth"], "1")
	if with["ref"] != "" {
		if ref = r.expand(with["ref"], r.values); !strings.HasPrefix(ref, "refs/") {
			ref = "refs/heads/" + ref
		}
		source = ref
	}
	branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
	local, how := "refs/remotes/"+strings.TrimPrefix(ref, "refs/"), "--detach"
	if isBranch {
		local, how = "refs/remotes/origin/"+branch, "-B "+branch
	}
	refspecs := []string{"+" + source + ":" + local}
	if depth == "0" {
		r.fetch(workspace, depth, "+refs/heads/*:refs/remotes/origin/*")
		r.must(workspace, "git fetch -q origin "+refspecs[0])
	} else {
		r.fetch(workspace, depth, refspecs...)
	}
	r.must(workspace, "git checkout -q "+how+" "+local)
}

// wantExit checks the code of the step that failed, or with 0 that none did.
func (r *workflowRun) wantExit(exit int) *workflowRun {
	r.t.Helper()
	if r.exit != exit {
		r.t.Fatalf("the exit code is %d, want %d:\n%s\n%s", r.exit, exit, r.log, r.summary)
	}
	return r
}
