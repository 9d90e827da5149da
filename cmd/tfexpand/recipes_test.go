package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// These tests run the recipes of docs/ci.md, as they stand on that page.

const (
	dropExports = `sed -i.old /exports/d shop/app.yaml; rm shop/*.old; echo 'allow_destroy: [store_exports]' >>shop/app.yaml; `
	addImages   = `echo '  - {name: images}' >>blog/app.yaml; `
	regenerate  = "tfexpand generate -r; "
)

// edit is a script that replaces text in a file.
func edit(file, from, to string) string {
	return "sed -i.old 's/" + from + "/" + to + "/' " + file + "; rm " + file + ".old; "
}

func wantMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		t.Errorf("%q is not in:\n%s", pattern, text)
	}
}

// reviewJobs returns, for each kind of pipeline, a function that runs its job for the branch topic.
func reviewJobs() map[string]func(*forge) (report string, exit int) {
	return map[string]func(*forge) (string, int){
		"GitHub": func(f *forge) (string, int) {
			run := f.review(nil).jobs("plan")
			f.hub.wantComments(": <!--[^\n]*-->\n" + regexp.QuoteMeta(run.summary) + "\nCommit " + f.do("git rev-parse topic"))
			return run.summary, run.exit
		},
		"GitLab": func(f *forge) (string, int) { return f.gitLabJob(f.do("git rev-parse topic"), "") },
		"GitLab merged results": func(f *forge) (string, int) {
			return f.gitLabJob(f.merge("refs/merge-requests/1/merge"), f.do("git rev-parse main"))
		},
	}
}

// gitLabJob runs in a checkout that has no branches. The target is empty unless the commit is a merge.
func (f *forge) gitLabJob(commit, target string) (report string, exit int) {
	job := recipe[map[string]struct {
		Variables map[string]string
		Before    []string `yaml:"before_script"`
		Script    []string
		Artifacts struct {
			When  string
			Paths []string
		}
	}](f.t, "tfexpand:")["tfexpand"]
	env := []string{
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=" + target,
		"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + f.do("git merge-base main topic"),
		"TFEXPAND_URL=" + f.hub.storage.URL + "/" + linuxArchive, "TFEXPAND_SHA256=" + f.hub.linuxDigest(), "TMPDIR=" + f.t.TempDir(),
	}
	for name, value := range job.Variables {
		env = append(env, name+"="+value)
	}
	dir := f.t.TempDir()
	f.fetch(dir, job.Variables["GIT_DEPTH"], "+"+commit+":refs/pipelines/1")
	f.must(dir, "git checkout -q "+commit)
	if _, exit = f.try(dir, strings.Join(slices.Concat(job.Before, job.Script), "\n"), env...); exit == 0 || job.Artifacts.When == "always" {
		report = take(filepath.Join(dir, job.Artifacts.Paths[0]))
	}
	return report, exit
}

func TestRecipesReview(t *testing.T) {
	for pipeline, run := range reviewJobs() {
		t.Run(pipeline, func(t *testing.T) {
			t.Parallel()
			f := newForge(t)
			check := func(wantExit int, pattern string) string {
				t.Helper()
				report, exit := run(f)
				if wantMatch(t, report, pattern); exit != wantExit {
					t.Errorf("the exit code is %d, want %d:\n%s", exit, wantExit, report)
				}
				return report
			}

			// The destroy is not in the last commit, and main has gained a store since.
			f.propose(dropExports + regenerate + "git commit -qam Drop; echo text >README")
			f.land(addImages + regenerate)
			if report := check(0, `CAUTION.*DESTROY 1 resource\b.*shop/terraform: terraform_data.store_exports \(holds data\)`); strings.Contains(report, "images") {
				t.Errorf("the report has a change of main:\n%s", report)
			}

			f.propose(edit("shop/app.yaml", "size: 1", "size: 2"))
			check(2, `out of date.*~ terraform_data.store_orders`)

			f.propose("git revert --no-commit HEAD")
			check(1, `CAUTION.*store_images.*Loss without consent.*generate\s+--base\s+origin/main"`)

			f.propose("git rm -rq blog")
			check(1, `CAUTION.*store_posts.*Folders that are deleted.*blog/terraform`)

			f.propose(edit("shop/app.yaml", "size", "sise"))
			check(1, `The plan has errors.*sise`)
		})
	}
}

// newRollOut returns a forge that is set up as the page says, at a commit that is applied.
func newRollOut(t *testing.T) *forge {
	t.Helper()
	t.Parallel()
	f := newForge(t)
	f.must(t.TempDir(), `git clone -q "$ORIGIN" .; for app in shop blog; do tofu -chdir=$app/terraform init; tofu -chdir=$app/terraform apply -auto-approve; done`)
	blocks := readPage(t, filepath.Join(repository, "docs", "ci.md")).blocks
	f.do(blocks[slices.IndexFunc(blocks, func(b codeBlock) bool { return b.language == "sh" && strings.Contains(b.text(), "roll-out/") })].text())
	return f
}

func (f *forge) push() *workflowRun {
	w := recipe[workflow](f.t, "name: roll out")
	if w.Concurrency.IsZero() {
		f.t.Fatal("two roll-outs could run at once")
	}
	return f.trigger(w, "refs/heads/main", f.must(f.origin, "git rev-parse main"))
}

func (f *forge) rollOut() *workflowRun { return f.push().jobs("start", "apply", "finish") }

func (r *workflowRun) wantBatches(want string) *workflowRun {
	r.t.Helper()
	if got := r.values["needs.start.outputs.batches"]; got != want {
		r.t.Fatalf("the batches are %s, want %s", got, want)
	}
	return r
}

func TestRecipesRollOutMergesAndPlatformChanges(t *testing.T) {
	f := newRollOut(t)
	f.land(dropExports + regenerate)
	run := f.rollOut().wantExit(0).wantBatches(`[{"environment":"","folders":["shop/terraform"]}]`)
	wantMatch(t, run.summary, "CAUTION.*store_exports")
	f.wantApplied(map[string]string{"shop": "orders/1"})

	f.land(`echo '# A comment.' >>blog/app.yaml; ` + regenerate)
	f.rollOut().wantExit(0).wantBatches("[]")

	f.land(edit(".platform/store/main.tf", `}\/${var.size`, `}:${var.size`) + `echo 'environments: {staging: {}}' >>blog/app.yaml`)
	run = f.rollOut().wantExit(0)
	f.wantApplied(map[string]string{"shop": "orders:1", "blog": "posts:1", "staging/blog": "posts:1"})
	if want := []string{"production", "production", "staging"}; !slices.Equal(run.environments, want) {
		t.Errorf("the jobs ran in %q, want %q", run.environments, want)
	}
	f.do("git pull -q; tfexpand plan -r --detailed-exitcode")
	f.rollOut().wantExit(0).wantBatches("[]")
}

func TestRecipesRollOutMissesNoFolder(t *testing.T) {
	f := newRollOut(t)
	// One run never starts, and the next is cancelled before it applies.
	f.land(edit("shop/app.yaml", "size: 1", "size: 2") + regenerate)
	f.land(edit("blog/app.yaml", "size: 1", "size: 2") + regenerate)
	f.push().jobs("start").wantExit(0)

	f.must(f.states, "touch broken-posts")
	f.rollOut().wantExit(1)
	f.wantApplied(map[string]string{"shop": "exports/1 orders/2", "blog": "posts/1"})

	// The shop's files are again those of the last complete roll-out, but its state is not.
	f.must(f.states, "rm broken-posts")
	f.land(edit("shop/app.yaml", "size: 2", "size: 1") + regenerate)
	f.rollOut().wantExit(0)
	f.wantApplied(map[string]string{"shop": "exports/1 orders/1", "blog": "posts/2"})
}

func TestRecipesRerunNeverAppliesAnOldCommit(t *testing.T) {
	f := newRollOut(t)
	failing := func(from, to string) *workflowRun {
		f.must(f.states, "touch broken-posts")
		defer f.must(f.states, "rm broken-posts")
		f.land(edit("blog/app.yaml", from, to) + regenerate)
		return f.rollOut().wantExit(1)
	}
	failing("size: 1", "size: 2").jobs("apply", "finish").wantExit(0)
	f.wantApplied(map[string]string{"blog": "posts/2"})

	old := failing("size: 2", "size: 3")
	f.land(addImages + regenerate)
	f.rollOut().wantExit(0)
	wantMatch(t, old.jobs("apply").wantExit(1).log, "A newer roll-out")
	old.jobs("start", "apply", "finish").wantExit(0).wantBatches("[]")
	f.wantApplied(map[string]string{"blog": "images/1 posts/3"})
}

func TestRecipesRollOutStopsAtALoss(t *testing.T) {
	f := newRollOut(t)
	f.land(addImages + regenerate)
	f.rollOut().wantExit(0)
	f.land("git revert --no-commit HEAD")
	for range 2 {
		wantMatch(t, f.rollOut().wantExit(1).summary, "CAUTION.*store_images.*Loss without consent")
	}
	f.wantApplied(map[string]string{"blog": "images/1 posts/1"})

	f.land("echo 'allow_destroy: [store_images]' >>blog/app.yaml; tfexpand generate -r --base origin/roll-out/started")
	f.rollOut().wantExit(0)
	f.wantApplied(map[string]string{"blog": "posts/1"})
}

func TestRecipesDeleteAnApp(t *testing.T) {
	f := newRollOut(t)
	f.land("git rm -rq blog")
	wantMatch(t, f.rollOut().wantExit(1).summary, "Loss without consent")

	f.land(`git revert --no-commit HEAD; echo "allow_destroy: ['*']" >>blog/app.yaml; ` + regenerate)
	f.rollOut().wantExit(0)
	f.land("git rm -rq blog")
	wantMatch(t, f.rollOut().wantExit(0).wantBatches("[]").summary, "Folders that are deleted.*blog/terraform")
	f.wantApplied(map[string]string{"blog": "posts/1"})
	f.do("git switch -q --detach HEAD^; cd blog/terraform; tofu init; tofu destroy -auto-approve")
	f.wantApplied(map[string]string{"blog": "", "shop": "exports/1 orders/1"})
}

func TestRecipesApplyABatchOfOddlyNamedFolders(t *testing.T) {
	f := newRollOut(t)
	tofutest.WriteFiles(t, f.dev, map[string]string{
		"-a b/app.yaml":                  "name: first\nstores: [{name: down}]\n",
		`it's "$(exit 3)"; */app.yaml`:   "name: second\nstores: [{name: up}]\n",
		"two\nlines `false` \\/app.yaml": "name: third\nstores: [{name: up}]\n",
	})
	f.must(f.states, "touch broken-down")
	f.land("")
	run := f.push().jobs("start").wantExit(0)
	// These go into one job, as they would among hundreds.
	const output = "needs.start.outputs.batches"
	run.values[output] = f.must(f.dev, `jq -c '[{environment: "", folders: map(.folders[])}]' <<<"$ALL"`, "ALL="+run.values[output])
	run.jobs("apply", "finish").wantExit(1)
	f.wantApplied(map[string]string{"first": "", "second": "up/1", "third": "up/1"})
	f.must(f.states, "rm broken-down")
	run.jobs("apply", "finish").wantExit(0)
	f.wantApplied(map[string]string{"first": "down/1"})
}

func TestRecipesPreview(t *testing.T) {
	t.Parallel()
	f := newForge(t)
	f.land(`echo '{version: 1, environments: {prod: {base: true}, "pr-*": {like: prod}}}' >tfexpand.yaml`)
	event := func(action string) {
		const ref = "refs/pull/12/merge"
		f.do("git push -qf origin topic:refs/pull/12/head")
		run := f.trigger(recipe[workflow](t, "name: preview"), ref, f.merge(ref), "GITHUB_BASE_REF=main")
		run.values["github.event.number"], run.values["github.event.action"] = "12", action
		run.jobs("deploy", "destroy").wantExit(0)
	}
	f.propose(addImages)
	event("opened")
	f.wantApplied(map[string]string{"pr-12/blog": "images/1 posts/1", "pr-12/shop": "", "blog": ""})

	// The next push drops an item that holds data, and leaves the first app as main has it.
	f.propose(edit("shop/app.yaml", ".*exports.*", ""))
	event("synchronize")
	f.wantApplied(map[string]string{"pr-12/blog": "images/1 posts/1", "pr-12/shop": "orders/1"})

	event("closed")
	f.wantApplied(map[string]string{"pr-12/blog": "", "pr-12/shop": ""})
}

func TestRecipesRegenerate(t *testing.T) {
	t.Parallel()
	f := newForge(t)
	const branch = "it's-$(false)`false`;false"
	regenerated := func(from string) *workflowRun {
		f.must(f.dev, `git push -qf origin "topic:refs/heads/$BRANCH"`, "BRANCH="+branch)
		run := f.pullRequest(recipe[workflow](t, "name: regenerate"))
		run.values["github.head_ref"], run.values["github.actor"], run.values["github.event.pull_request.head.repo.full_name"] = branch, "ada", from
		run.jobs("generate")
		f.must(f.dev, `git switch -q topic; git pull -q --ff-only origin "$BRANCH"`, "BRANCH="+branch)
		return run
	}
	wantCommits := func(want string) {
		t.Helper()
		if got := f.do("git log --format=%s main..topic | xargs"); got != want {
			t.Fatalf("the branch has the commits %q, want %q", got, want)
		}
	}

	// The branch lacks a store that main has gained since.
	f.propose(`mkdir wiki; echo 'name: wiki' >wiki/app.yaml; ` + edit("shop/app.yaml", "size: 1", "size: 2"))
	f.land(addImages + regenerate)
	regenerated("someone/fork").wantExit(0)
	wantCommits("Propose")
	for range 2 {
		regenerated(appsRepository).wantExit(0)
		wantCommits("Regenerate the apps Propose")
	}
	wantMatch(t, f.review(nil).jobs("plan").wantExit(0).summary, "0 to add, 1 to change, 0 to remove")

	for _, loss := range []string{edit("blog/app.yaml", ".*images.*", ""), "git revert --no-commit HEAD"} {
		f.propose(loss)
		wantMatch(t, regenerated(appsRepository).wantExit(1).log, "allow_destroy.*store_images")
		wantCommits("Propose")
	}
}

func TestRecipesPreCommit(t *testing.T) {
	t.Parallel()
	f, hooks := newForge(t), t.TempDir()
	config := recipe[map[string][]struct {
		Repo, Rev string
		Hooks     []struct{ ID string }
	}](t, "repos:")["repos"][0]
	manifest, err := os.ReadFile(filepath.Join(repository, ".pre-commit-hooks.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	tofutest.WriteFiles(t, hooks, map[string]string{".pre-commit-hooks.yaml": string(manifest)})
	f.must(hooks, "git init -q; git add -A; git commit -qm Hooks; git tag "+config.Rev)
	// The hook that the page shows has the same script, but takes minutes to compile.
	tofutest.WriteFiles(t, f.dev, map[string]string{
		".pre-commit-config.yaml": fmt.Sprintf("repos: [{repo: %q, rev: %s, hooks: [{id: %s-system}]}]", hooks, config.Rev, config.Hooks[0].ID),
		"tfexpand.yaml":           "{version: 1, out: infra}",
		"shop/notes":              "No part of any commit.",
	})
	f.env = append(f.env, "PRE_COMMIT_HOME="+t.TempDir())
	f.must(f.dev, `git mv shop/terraform shop/infra; git mv blog/terraform blog/infra; git add ./*.yaml .*.yaml; "$TOOL" install; git commit -qm Hook`,
		"TOOL="+tofutest.Tool(t, "pre-commit"))
	stops := func(script, pattern string) {
		t.Helper()
		output, exit := f.try(f.dev, script+"git commit -qm Change")
		if wantMatch(t, output, pattern); exit == 0 {
			t.Errorf("the commit went through after %q", script)
		}
	}
	stops(`mkdir 'a "wiki"'; echo 'name: wiki' >'a "wiki"/app.yaml'; git add a*; `, `Not added: a "wiki"/infra/backend.tf`)
	stops("", `Not added: a "wiki"/infra/.tfexpand-manifest.json`)
	f.do("git add a*; git commit -qm Change")

	stops(addImages+"git add blog/app.yaml; ", "files were modified by this hook")
	stops("", "files were modified by this hook")
	f.do("git add blog; git commit -qm Change")

	stops("git rm -q blog/app.yaml; ", "Output folder is left behind")
}
