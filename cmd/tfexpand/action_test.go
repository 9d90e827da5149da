package main

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// These tests run the steps of .github/actions/tfexpand/action.yml, in the review workflow of docs/ci.md.

type inputs = map[string]string

// review is that workflow for the branch topic, with inputs for the Action.
func (f *forge) review(with inputs) *workflowRun {
	run := f.pullRequest(recipe[workflow](f.t, "name: review"))
	run.Jobs["plan"].Steps[1].With = with
	return run
}

// then adds steps to the review job.
func (r *workflowRun) then(steps ...workflowStep) *workflowRun {
	job := r.Jobs["plan"]
	job.Steps = append(job.Steps, steps...)
	r.Jobs["plan"] = job
	return r
}

// newProposal has a pull request that adds a store.
func newProposal(t *testing.T) *forge {
	t.Helper()
	t.Parallel()
	f := newForge(t)
	f.propose(addImages + regenerate)
	return f
}

const addsImages = `Plan against the base: 1 to add, 0 to change, 0 to remove.*\+ terraform_data.store_images`

func TestActionInstallsTheRunnersArchive(t *testing.T) {
	f := newProposal(t)
	tofutest.Tool(t, "unzip")
	for runner, want := range map[string]string{
		"Linux X64 tfexpand": "linux/amd64", "Linux ARM64 tfexpand": "linux/arm64", "macOS ARM64 tfexpand": "darwin/arm64", "Windows X64 tfexpand.exe": "windows/amd64",
	} {
		words := strings.Fields(runner)
		run := f.review(inputs{"plan": "false"}).then(workflowStep{Run: words[2] + " version"})
		run.variables = append(run.variables, "RUNNER_OS="+words[0], "RUNNER_ARCH="+words[1])
		wantMatch(t, run.jobs("plan").wantExit(0).log, "Released for "+want+"\ntfexpand v")
	}
	f.hub.wantComments()
}

func TestActionInstallsOnlyWhatIsPinned(t *testing.T) {
	f := newProposal(t)
	refuses := func(with inputs, pattern string) {
		t.Helper()
		log := f.review(with).jobs("plan").wantExit(1).log
		if wantMatch(t, log, "::error title=tfexpand::"+pattern); strings.Contains(log, "Released for") {
			t.Errorf("tfexpand ran:\n%s", log)
		}
		f.hub.wantComments("There is no plan")
	}
	pinned := inputs{"version": "0.2.0", "checksum": strings.ToUpper(f.hub.linuxDigest()) + "\n"}
	f.review(pinned).jobs("plan").wantExit(0)
	f.hub.wantComments(addsImages)

	refuses(inputs{"version": "main"}, `"main" is not a release`)
	refuses(inputs{"version": "v0.9.0"}, "Cannot read the release v0.9.0 of your-org/tfexpand .HTTP 404")
	refuses(inputs{"release-token": "other"}, "Cannot read .*HTTP 401: Who are you.*release-token")
	refuses(inputs{"plan": "yes"}, "The input plan must be true or false")

	was := f.hub.linuxDigest()
	f.hub.change(func() { f.hub.assets[linuxArchive] = f.hub.assets["tfexpand_0.2.0_linux_arm64.tar.gz"] })
	refuses(nil, "The SHA-256 of .* should be "+was)
	f.hub.change(func() { f.hub.assets["checksums.txt"] = nil })
	refuses(nil, "The SHA-256 of .* should be in checksums.txt")
	sums := f.hub.linuxDigest() + "  " + linuxArchive + "\n"
	f.hub.change(func() { f.hub.assets["checksums.txt"] = []byte(sums) })
	refuses(pinned, "The SHA-256 of .* should be "+was)
}

func TestActionKeepsOneCommentOfItsOwn(t *testing.T) {
	f := newProposal(t)
	old := f.review(nil).jobs("plan").wantExit(0)
	var want []string
	// A user has copied the comment, and another workflow has quoted it. Two runs at once have posted it twice, on the third page.
	f.hub.change(func() {
		body := f.hub.comments[0].Body
		f.hub.comments = nil
		for range 100 {
			f.hub.add("ada", body)
			f.hub.add(botLogin, "> "+body)
			want = append(want, "^ada: .*store_images", ": > .*store_images")
		}
		f.hub.add(botLogin, body)
		f.hub.add(botLogin, body)
	})
	f.propose(dropExports + regenerate)
	f.review(nil).jobs("plan").wantExit(0)
	want = append(want, `DESTROY.*store_exports.*\[Log\]\(http://127.0.0.1:\d+/your-org/apps/actions/runs/7\)`)
	f.hub.wantComments(want...)

	wantMatch(t, old.jobs("plan").wantExit(0).log, "has a newer commit")
	f.hub.wantComments(want...)
}

func TestActionHasACommentForEachUse(t *testing.T) {
	f := newProposal(t)
	f.land("echo 'version: 1' >tfexpand.yaml")
	for range 2 {
		run := f.review(inputs{"working-directory": "blog"})
		uses := run.Jobs["plan"].Steps[1].Uses
		run.then(
			workflowStep{Uses: uses, With: inputs{"working-directory": "shop"}},
			workflowStep{Uses: uses, With: inputs{"working-directory": "shop", "allow-stale": "true"}, Env: inputs{"TF_ROOT": "other"}},
			workflowStep{Uses: uses, With: inputs{"working-directory": "shop", "name": "`a` -->\n@b $(false)"}},
			workflowStep{Uses: uses, With: inputs{"comment": "false"}, ID: "quiet"},
			workflowStep{
				Run: `test "$CODE" = 0; grep store_images "$REPORT"`,
				Env: inputs{"CODE": "${{ steps.quiet.outputs.exit-code }}", "REPORT": "${{ steps.quiet.outputs.report }}"},
			},
		).jobs("plan").wantExit(0)
		member := f.review(inputs{"working-directory": "blog"})
		member.values["matrix"] = `{"region": "west"}`
		member.jobs("plan").wantExit(0)
		f.hub.wantComments(addsImages+".*\n`blog` · ", "No changes.*\n`shop` · ", "terraform to other", "\n` a  --> @b \\$\\(false\\)` · ", addsImages)
	}
}

func TestActionWithoutLeaveToComment(t *testing.T) {
	f := newProposal(t)
	f.hub.change(func() { f.hub.refusal = http.StatusForbidden })
	run := f.review(nil).jobs("plan").wantExit(0)
	wantMatch(t, run.summary, addsImages)
	wantMatch(t, run.log, "::warning title=tfexpand::The plan is only in the job's summary.*HTTP 403: Not ::error::today")

	f.propose("git rm -rq blog")
	f.review(nil).jobs("plan").wantExit(1)

	f.propose(addImages + regenerate)
	f.hub.change(func() { f.hub.refusal = http.StatusBadGateway })
	wantMatch(t, f.review(nil).jobs("plan").wantExit(1).log, "Cannot update the comment .HTTP 502")
}

func TestActionFindsTheBaseInAnyCheckout(t *testing.T) {
	f := newProposal(t)
	f.do("for n in 1 2 3; do git commit -q --allow-empty -m More; done; git push -q origin topic")
	f.land(`echo '  - {name: carts}' >>shop/app.yaml; ` + regenerate)
	from := func(with inputs) *workflowRun {
		run := f.review(nil)
		maps.Copy(run.Jobs["plan"].Steps[0].With, with)
		return run
	}
	for _, with := range []inputs{{"persist-credentials": "true"}, {"fetch-depth": "0"}, {"ref": "topic"}, {"ref": "topic", "fetch-depth": "0"}} {
		wantMatch(t, from(with).jobs("plan").wantExit(0).summary, addsImages)
	}
	wantMatch(t, from(inputs{"ref": "main"}).jobs("plan").wantExit(1).log, "does not have the pull request's changes")
	f.hub.wantComments("There is no plan")

	queue := f.review(nil)
	queue.ref, queue.variables = "refs/heads/gh-readonly-queue/main/pr-1", nil
	queue.values["github.event_name"], queue.event = "merge_group", `{"merge_group": {"base_sha": "`+f.do("git rev-parse main")+`"}}`
	wantMatch(t, queue.jobs("plan").wantExit(0).summary, addsImages)

	target := f.review(nil)
	target.values["github.event_name"] = "pull_request_target"
	wantMatch(t, target.jobs("plan").wantExit(1).log, "Use the event pull_request")
	f.hub.wantComments("There is no plan")
}

func TestActionGetsPinnedSources(t *testing.T) {
	t.Parallel()
	f, module := newForge(t), t.TempDir()
	f.must(module, `cp "$FROM" .; git init -q; git add -A; git commit -qm Module; git tag v1`, "FROM="+f.dev+"/.platform/store/main.tf")
	remote := edit(".platform/registry.yaml", "module_path: store", `source: "git::file:\/\/`+strings.ReplaceAll(module, "/", `\/`)+`?ref=v1"`)
	f.propose(remote + "tfexpand get; " + addImages + regenerate)
	wantMatch(t, f.review(nil).jobs("plan").wantExit(0).summary, `\+ terraform_data.store_images`)

	// A runner on Windows converts line ends.
	f.do(`git switch -q topic; echo '* text eol=crlf' >.gitattributes; git add -A; git commit -qm Convert`)
	f.review(nil).jobs("plan").wantExit(0)

	f.do("git switch -q topic; git mv .platform modules; git commit -qm Move")
	f.review(inputs{"arguments": "--recursive\r\n--platform-root modules\r\n"}).jobs("plan").wantExit(0)

	f.do("git switch -q topic; git mv modules .platform; git rm -q tfexpand.lock; git commit -qm Unpin")
	wantMatch(t, f.review(nil).jobs("plan").wantExit(2).summary, "tfexpand.lock is out of date")
	f.review(inputs{"allow-stale": "true"}).jobs("plan").wantExit(0)

	f.must(module, "git tag -d v1")
	wantMatch(t, f.review(inputs{"allow-stale": "true"}).jobs("plan").wantExit(1).summary, "`tfexpand get` failed")
}

func TestActionTakesTextAsText(t *testing.T) {
	t.Parallel()
	f := newForge(t)
	const odd = `-it's "$(false)"; *`
	var stores strings.Builder
	for i := range 400 {
		fmt.Fprintf(&stores, "  - {name: s%d, size: \"\\\\ é `false` @ada\"}\n", i)
	}
	f.land(edit(".platform/registry.yaml", "item:size|default:1", "item:size|env:INPUT_TOKEN|default:1") + "echo 'version: 1' >tfexpand.yaml")
	tofutest.WriteFiles(t, f.dev, map[string]string{odd + "/app.yaml": "name: odd\nstores:\n  - {name: bare}\n" + stores.String()})
	f.propose("")
	run := f.review(inputs{"working-directory": odd}).jobs("plan").wantExit(2)
	f.hub.wantComments(`401 to add.*bare/1.*\\\\ é .false. @ada.*cut to fit a comment.*-it's "\$\(false\)"; \*`)
	if strings.Contains(run.summary+run.log, jobToken) {
		t.Error("the registry could read the token")
	}
	wantMatch(t, f.review(inputs{"arguments": "$(false) *"}).jobs("plan").wantExit(1).log, `\$\(false\)`)
}

func TestActionIsDocumented(t *testing.T) {
	action, prose := readYAML[compositeAction](t, ".github/actions/tfexpand/action.yml"), readPage(t, repository+"/docs/ci.md").prose
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(action.Inputs)), maps.Keys(action.Outputs)) {
		if !strings.Contains(prose, "`"+name+"`") {
			t.Errorf("ci.md does not mention %s", name)
		}
	}
}
