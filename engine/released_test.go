package engine_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// releasedFixture is a file of testdata/released: an app with the output that an earlier release wrote.
type releasedFixture struct {
	name string
	envs []envName
	// uploads is the address of the item "uploads", which holds data.
	uploads string
	// forgets is what the next apply takes out of each folder's state. The embedded platform's has no state.
	forgets []string
}

var releasedFixtures = []releasedFixture{
	{"flat", []envName{baseEnv, stagingEnv}, "terraform_data.depot_uploads", []string{"module.store_exports.this", "module.store_exports.replica[0]"}},
	{"modules", []envName{baseEnv, stagingEnv}, "module.depot_uploads.terraform_data.this", []string{"store_exports", "store_exports_replica"}},
	{"own-files", []envName{baseEnv}, "terraform_data.store_uploads", nil},
	{"embedded", []envName{baseEnv, stagingEnv}, "aws_s3_bucket.bucket_uploads", nil},
}

// releasedApp is a fixture on disk.
type releasedApp struct {
	releasedFixture
	// The site's folder has app.yaml, the platform and the output.
	*site
}

func eachReleased(t *testing.T, test func(*testing.T, releasedApp)) {
	t.Parallel()
	for _, fixture := range releasedFixtures {
		t.Run(fixture.name, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(filepath.Join("..", "testdata", "released", fixture.name+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			app := releasedApp{fixture, newSite(t, "")}
			for _, file := range archive.Files {
				app.write(file.Name, string(file.Data))
			}
			delete(app.env, "APP_SERVICE")
			app.embedded = fixture.name == "embedded"
			test(t, app)
		})
	}
}

func (a releasedApp) batch(base *engine.Base) engine.Batch {
	p, diags := platformAt(filepath.Join(a.dir, ".platform"))
	source, err := os.ReadFile(filepath.Join(a.dir, "app.yaml"))
	if diags.HasErrors() || err != nil {
		a.t.Fatal(diags, err)
	}
	app := engine.App{Source: source, Env: func(name string) string { return a.env[name] }}
	return engine.Batch{Jobs: []engine.Job{{Platform: p, App: app, Out: filepath.Join(a.dir, "terraform")}}, Base: base}
}

// wantQuiet checks that every folder is taken, with no refusal and no warning.
func (a releasedApp) wantQuiet(outcomes []engine.Outcome) []engine.Outcome {
	a.t.Helper()
	if len(outcomes) != len(a.envs) {
		a.t.Fatalf("there are %d folders, and should be %d", len(outcomes), len(a.envs))
	}
	for _, o := range outcomes {
		if len(o.Diags) > 0 || len(o.Plan.Refusals) > 0 {
			a.t.Fatalf("%s: %v\n%s", envName(o.App.Environment), o.Diags, verdictOf(outcomes))
		}
	}
	return outcomes
}

func (a releasedApp) migrate() []engine.Outcome {
	a.t.Helper()
	return a.wantQuiet(a.batch(nil).Write(a.t.Context()))
}

func folderOf(env envName) string { return path.Join("terraform", string(env)) }

// recordedAddresses returns each address of a manifest of any version, with its object's status.
func recordedAddresses(t *testing.T, text string) (all []string) {
	var manifest struct {
		Instances []struct {
			Objects []struct {
				Addresses []string
				Status    string
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		t.Fatal(err)
	}
	for _, instance := range manifest.Instances {
		for _, o := range instance.Objects {
			all = append(all, strings.Join(o.Addresses, " ")+" "+o.Status)
		}
	}
	return all
}

func TestReleasedFoldersKeepTheirHistory(t *testing.T) {
	eachReleased(t, func(t *testing.T, a releasedApp) {
		before := a.files()
		a.migrate()
		after := a.files()
		for _, env := range a.envs {
			manifest, moves := path.Join(folderOf(env), siteManifest), path.Join(folderOf(env), "moved.tf")
			was, is := recordedAddresses(t, before[manifest]), recordedAddresses(t, after[manifest])
			if len(was) == 0 || before[moves] == "" {
				t.Fatalf("%s has no history", env)
			}
			// The embedded platform may have gained resources. An address also tells the style.
			if a.embedded {
				is = slices.DeleteFunc(is, func(object string) bool { return !slices.Contains(was, object) })
			}
			a.wantList("the addresses in "+manifest, is, was)
			blocks := regexp.MustCompile(`(?ms)^(moved|removed) \{.*?^\}`)
			a.wantList("the blocks in "+moves, blocks.FindAllString(after[moves], -1), blocks.FindAllString(before[moves], -1))
		}
		for name, text := range before {
			if path.Ext(name) == ".tf" && path.Dir(name) == "terraform" && !strings.HasPrefix(text, output.Marker) && after[name] != text {
				t.Errorf("%s is the user's, and has become\n%s", name, after[name])
			}
		}
		if verdictOf(a.migrate()).stale {
			t.Error("a second run has work")
		}
		a.wantFiles(after)
	})
}

func TestReleasedFoldersPassReview(t *testing.T) {
	tofutest.Tool(t, "git")
	eachReleased(t, func(t *testing.T, a releasedApp) {
		for _, args := range [][]string{{"init"}, {"add", "--all"}, {"commit", "--message", "Release"}} {
			if out, err := gitIn(a.dir, args...); err != nil {
				t.Fatal(err, out)
			}
		}
		base, err := engine.OpenBase(t.Context(), a.dir, "HEAD")
		if err != nil {
			t.Fatal(err)
		}
		defer base.Close()
		a.migrate()
		for _, o := range a.wantQuiet(a.batch(base).Plan(t.Context())) {
			if o.Plan.HasChanges() || len(o.Plan.Review.Resources) == 0 {
				t.Errorf("%s is stale, or its review is empty: %+v", o.Plan.Dir, o.Plan)
			}
			for _, r := range o.Plan.Review.Resources {
				if r.Replaced || r.Action == plans.Removed || r.Action == plans.Moved || r.Action == plans.Forgotten || r.Action == plans.Added && !a.embedded {
					t.Errorf("the review of %s has %+v", o.Plan.Dir, r)
				}
			}
		}
	})
}

func TestReleasedFoldersPlanOnlyMovesAndForgets(t *testing.T) {
	eachReleased(t, func(t *testing.T, a releasedApp) {
		if a.embedded {
			t.Skip("it has no state")
		}
		a.migrate()
		tofu := tofutest.Tofu(t)
		for _, env := range a.envs {
			dir := filepath.Join(a.dir, folderOf(env))
			tofu.Init(dir)
			var forgets []string
			moves := 0
			for _, change := range tofu.Plan(dir).ResourceChanges {
				switch {
				case change.Change.Actions.Forget():
					forgets = append(forgets, untyped(cmp.Or(change.PreviousAddress, change.Address)))
				case !change.Change.Actions.NoOp():
					t.Errorf("%s: %s %s", env, change.Change.Actions, change.Address)
				case change.PreviousAddress != "":
					moves++
				}
			}
			if a.wantList("forgotten in "+env.String(), forgets, a.forgets); moves == 0 {
				t.Errorf("nothing moves in %s", env)
			}
		}
	})
}

// inEitherRun runs a test both in the run that migrates a folder and in a later one.
func inEitherRun(t *testing.T, test func(*testing.T, releasedApp)) {
	t.Parallel()
	t.Run("migrating", func(t *testing.T) { eachReleased(t, test) })
	t.Run("later", func(t *testing.T) {
		eachReleased(t, func(t *testing.T, a releasedApp) {
			a.migrate()
			test(t, a)
		})
	})
}

// wantRefused makes an edit, checks that each folder refuses it and nothing is written, and takes it back.
func (a releasedApp) wantRefused(file, old, with, refusal string) {
	a.t.Helper()
	text := a.files()[file]
	a.write(file, strings.ReplaceAll(text, old, with))
	before := a.files()
	v := verdictOf(a.batch(nil).Write(a.t.Context()))
	for _, env := range a.envs {
		if !slices.ContainsFunc(v.refusals, func(r folderRefusal) bool {
			return r.env == env && strings.TrimSpace(r.Kind+" "+r.Address) == refusal
		}) {
			a.t.Errorf("with %q for %q, %s lacks the refusal %q:\n%s", with, old, env, refusal, v)
		}
	}
	a.wantFiles(before)
	a.write(file, text)
}

func TestReleasedFoldersRefuseALoss(t *testing.T) {
	inEitherRun(t, func(_ *testing.T, a releasedApp) {
		a.wantRefused("app.yaml", "name: uploads", "name: other", "destroy "+a.uploads)
		a.wantRefused("app.yaml", "name: uploads", "name: other, renamed_from: uploads", "replace "+strings.ReplaceAll(a.uploads, "uploads", "other"))
		if a.name == "own-files" {
			a.wantRefused("terraform/state.tf", "shop", "other", "state")
		} else {
			a.wantRefused("app.yaml", ": shop", ": other", "state")
		}
	})
}

func TestReleasedFoldersGetPreventDestroy(t *testing.T) {
	inEitherRun(t, func(t *testing.T, a releasedApp) {
		if a.embedded {
			a.migrate()
			if buckets := a.files()["terraform/buckets.tf"]; !strings.Contains(buckets, "prevent_destroy = true") {
				t.Error(buckets)
			}
			return
		}
		// The guard comes from the manifest alone.
		a.editFile(".platform/registry.yaml", "holds_data: true", "")
		a.editFile("app.yaml", "name: uploads", "name: uploads, engine: 2")
		a.migrate()
		tofu, dir := tofutest.Tofu(t), filepath.Join(a.dir, "terraform")
		tofu.Init(dir)
		if out, err := tofu.Try(dir, "plan"); err == nil || !strings.Contains(squeeze(out), a.uploads+" has") || !strings.Contains(out, "prevent_destroy") {
			t.Errorf("the plan does not stop at %s:\n%s", a.uploads, out)
		}
	})
}

func TestReleasedOutputAdoptsAProject(t *testing.T) {
	eachReleased(t, func(t *testing.T, a releasedApp) {
		text := "version: 1\nenvironments:\n  prod: {base: true}\n"
		if len(a.envs) > 1 {
			text += "  staging: {}\n"
		}
		planned := func(p *project.Project) (all []*plans.Plan) {
			b := a.batch(nil)
			b.Jobs[0].App.Project = p
			return lists.Map(a.wantQuiet(b.Plan(t.Context())), func(o engine.Outcome) *plans.Plan { return o.Plan })
		}
		// The plans hold every byte that would be written, so the addresses, cloud names and state keys too.
		if diff := gocmp.Diff(planned(nil), planned(projectOf(t, text))); diff != "" {
			t.Error(diff)
		}
	})
}
