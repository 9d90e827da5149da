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

	"github.com/tfexpand/tfexpand/engine/tofutest"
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
	Concurrency yaml.Node
	Env         map[string]string
	Jobs        map[string]workflowJob
}

type workflowJob struct {
	// Needs is one name or a list.
	Needs           yaml.Node
	If, Environment string
	Env, Outputs    map[string]string
	Strategy        struct{ Matrix struct{ Include string } }
	Steps           []workflowStep
}

type workflowStep struct {
	ID, If, Uses, Run, Shell string
	Dir                      string `yaml:"working-directory"`
	With, Env                map[string]string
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
	// event is its JSON.
	event string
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
		values: map[string]string{
			"vars.AWS_ACCOUNT_ID": "123456789012", "matrix": "null",
			"github.event_name": "push", "github.repository": appsRepository, "github.token": jobToken,
		},
	}
}

// pullRequest starts a workflow for the branch topic.
func (f *forge) pullRequest(w workflow) *workflowRun {
	const ref = "refs/pull/1/merge"
	head := f.do("git rev-parse topic")
	f.hub.change(func() { f.hub.head = head })
	r := f.trigger(w, ref, f.merge(ref), "GITHUB_BASE_REF=main")
	r.values["github.event_name"], r.event = "pull_request", `{"pull_request": {"number": 1, "head": {"sha": "`+head+`"}}}`
	return r
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (r *workflowRun) expand(text string, values map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(whole string) (value string) {
		for term := range strings.SplitSeq(expression.FindStringSubmatch(whole)[1], " || ") {
			value = cmp.Or(value, r.term(term, values))
		}
		return value
	})
}

func (r *workflowRun) term(term string, values map[string]string) string {
	if strings.HasPrefix(term, "'") {
		return strings.Trim(term, "'")
	}
	value, known := values[strings.TrimSuffix(regexp.MustCompile(`^(to|from)JSON\(`).ReplaceAllString(term, ""), ")")]
	// A step need not set its outputs.
	if !known && !strings.HasPrefix(term, "steps.") {
		r.t.Fatalf("%s has no value\n%s", term, r.log)
	}
	return value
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
		if slices.ContainsFunc(job.needs(), func(need string) bool { return !r.succeeded[need] }) || !r.holds(job.If, r.values, true) {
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

// holds evaluates an "if". After a failure, only one that asks for the job's status can hold.
func (r *workflowRun) holds(condition string, values map[string]string, passing bool) bool {
	condition, always := strings.CutPrefix(expression.ReplaceAllString(condition, "$1"), "!cancelled()")
	for part := range strings.SplitSeq(condition, " && ") {
		switch words := strings.Fields(part); {
		case len(words) == 0:
		case len(words) != 3 || words[1] != "==" && words[1] != "!=":
			r.t.Fatalf("cannot evaluate %q", condition)
		case (r.term(words[0], values) == r.term(words[2], values)) != (words[1] == "=="):
			return false
		}
	}
	return passing || always
}

// runner is the machine of one job.
type runner struct {
	*workflowRun
	workspace, temp string
	env             []string
	// path has the folders that steps have put before PATH, each with its separator.
	path string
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
	tofutest.WriteFiles(r.t, temp, map[string]string{"event": r.event})
	m := &runner{workflowRun: r, workspace: workspace, temp: temp, env: slices.Concat([]string{
		"GITHUB_ACTIONS=true", "GITHUB_REF=" + r.ref, "GITHUB_SHA=" + r.sha, "GITHUB_WORKSPACE=" + workspace,
		"GITHUB_EVENT_NAME=" + values["github.event_name"], "GITHUB_EVENT_PATH=" + temp + "/event",
		"GITHUB_REPOSITORY=" + appsRepository, "GITHUB_WORKFLOW=workflow", "GITHUB_JOB=" + name, "GITHUB_RUN_ID=7",
		"GITHUB_SERVER_URL=" + r.hub.URL, "GITHUB_API_URL=" + r.hub.URL, "GITHUB_GRAPHQL_URL=" + r.hub.URL + "/graphql",
		"GITHUB_OUTPUT=" + temp + "/outputs", "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_PATH=" + temp + "/path",
		"RUNNER_TEMP=" + temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
	}, r.variables, r.assign(r.Env, values), r.assign(job.Env, values))}
	if !m.steps(job.Steps, values) {
		return false
	}
	for key, value := range job.Outputs {
		r.values["needs."+name+".outputs."+key] = r.expand(value, values)
	}
	return true
}

func (r *workflowRun) assign(declared, values map[string]string) (env []string) {
	for key, value := range declared {
		env = append(env, key+"="+r.expand(value, values))
	}
	return env
}

// steps adds their outputs to values, and says whether none failed.
func (m *runner) steps(steps []workflowStep, values map[string]string, env ...string) bool {
	passing := true
	for _, s := range steps {
		switch {
		case !m.holds(s.If, values, passing):
		case strings.HasPrefix(s.Uses, "actions/checkout@"):
			m.checkout(m.workspace, s.With)
		case strings.HasPrefix(s.Uses, toolRepository+"/"):
			passing = m.composite(s, values) && passing
		case s.Uses != "":
			// OpenTofu is on PATH already, and there is no cloud to sign in to.
		case strings.Contains(s.Run, "${{"):
			m.t.Fatalf("the runner would paste text into this command:\n%s", s.Run)
		default:
			passing = m.script(s, values, env) && passing
		}
	}
	return passing
}

func (m *runner) script(s workflowStep, values map[string]string, env []string) bool {
	if s.Shell == "bash" {
		s.Run = "set -o pipefail\n" + s.Run
	}
	output, exit := m.try(filepath.Join(m.workspace, m.expand(s.Dir, values)), "PATH=$ADDED$PATH\n"+s.Run,
		slices.Concat(m.env, env, m.assign(s.Env, values), []string{"ADDED=" + m.path})...)
	m.log, m.summary = m.log+output, m.summary+take(m.temp+"/summary")
	m.path = strings.ReplaceAll(take(m.temp+"/path"), "\n", ":") + m.path
	for line := range strings.Lines(take(m.temp + "/outputs")) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		values["steps."+s.ID+".outputs."+key] = value
	}
	m.exit = cmp.Or(exit, m.exit)
	return exit == 0
}

type compositeAction struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []workflowStep }
}

// composite runs an Action of this repository, from a copy.
func (m *runner) composite(s workflowStep, outer map[string]string) bool {
	folder, ref, _ := strings.Cut(strings.TrimPrefix(s.Uses, toolRepository+"/"), "@")
	dir, values := m.t.TempDir(), maps.Clone(outer)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(repository, folder))); err != nil {
		m.t.Fatal(err)
	}
	action := readYAML[compositeAction](m.t, folder+"/action.yml")
	values["github.action_repository"], values["github.action_ref"] = toolRepository, ref
	for name, input := range action.Inputs {
		values["inputs."+name] = m.expand(input.Default, values)
	}
	for name, value := range s.With {
		if _, declared := action.Inputs[name]; !declared {
			m.t.Fatalf("the Action has no input %q", name)
		}
		values["inputs."+name] = m.expand(value, outer)
	}
	passed := m.steps(action.Runs.Steps, values, append(m.assign(s.Env, outer), "GITHUB_ACTION_PATH="+dir)...)
	for name, output := range action.Outputs {
		outer["steps."+s.ID+".outputs."+name] = m.expand(output.Value, values)
	}
	return passed
}

// readYAML decodes a file of this repository.
func readYAML[T any](t *testing.T, name string) (decoded T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err == nil {
		err = yaml.Unmarshal(text, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// take reads and removes a file that a step may have written.
func take(name string) string {
	text, _ := os.ReadFile(name)
	os.Remove(name)
	return string(text)
}

// checkout leaves the refs that actions/checkout does: only the one asked for, unless the depth is 0.
func (r *workflowRun) checkout(workspace string, with map[string]string) {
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
		local, how = "refs/remotes/origin/"+branch, `-B "$BRANCH"`
	}
	refspecs := []string{"+" + source + ":" + local}
	if depth == "0" {
		r.fetch(workspace, depth, "+refs/heads/*:refs/remotes/origin/*")
		r.must(workspace, `git fetch -q origin "$REFSPEC"`, "REFSPEC="+refspecs[0])
	} else {
		r.fetch(workspace, depth, refspecs...)
	}
	r.must(workspace, "git checkout -q "+how+` "$LOCAL"`, "BRANCH="+branch, "LOCAL="+local)
	if with["persist-credentials"] == "false" {
		r.must(workspace, `git remote set-url origin "$TO"`, "TO="+r.hub.URL+"/git/"+filepath.Base(r.origin))
	}
}

// wantExit checks the code of the step that failed, or with 0 that none did.
func (r *workflowRun) wantExit(exit int) *workflowRun {
	r.t.Helper()
	if r.exit != exit {
		r.t.Fatalf("the exit code is %d, want %d:\n%s\n%s", r.exit, exit, r.log, r.summary)
	}
	return r
}
