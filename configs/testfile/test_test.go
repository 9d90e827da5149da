package testfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/testfile"
)

// The line at fault is the one that ends in a comment.
var mistakes = map[string]string{
	"assert: a #":                                              `needs the key "app"`,
	"- app: {} #":                                              "must be a map",
	"app: {}\nasert: [a] #":                                    `Did you mean "assert"?`,
	"error: x\napp: [a] #":                                     "app",
	"error: x\napp: '' #":                                      "Give app a value",
	"app: {}\nerror: ' ' #":                                    "Give error a value",
	"app: {}\nerror: #":                                        "Give error a value",
	"app: {}\nerror: [] #":                                     "Give error a value",
	"app: {}\nenvironment: #":                                  "Give environment a value",
	"app: {}\nassert: a\nerror: b #":                           "no output",
	"app: {}\nassert:\n- a\n- !can(a.b) #":                     "put quotes around it",
	"app: {}\nassert:\n- a\n- a ? b : c #":                     "put quotes around it",
	"app: {}\nassert:\n- a\n- a == #":                          "expression",
	"app: {}\nassert: |\n  a &&\n  b = c #\n":                  "Extra characters",
	"app: {}\nenv:\n  APP_ENVIRONMENT: prod #":                 `key "environment"`,
	"app: {}\nset:\n  project: #":                              "Give project a value",
	"app: {}\npreview: 'pr-*' #":                               "no pattern",
	"app: {}\nenvironment: ../up #":                            "letters",
	"app: {deploy_to: a}\nenvironment: b #":                    `no environment "b"`,
	"app: {environments: {staging: }}\nenvironment: stagign #": `Did you mean "staging"?`,
	"app: {environments: {a: }}\npreview: a #":                 "lasting",
	"error: x\napp: {deploy_to: [staging, prod]} #":            "environment: staging",
}

// load returns the environment that a test with its app in it generates.
func load(text string) (environment string, preview bool, diags hcl.Diagnostics) {
	test, diags := testfile.Parse("test.yaml", []byte(text))
	if test == nil || test.AppPath != "" {
		return "", false, diags
	}
	app, diags := test.InlineApp()
	if diags.HasErrors() {
		return "", false, diags
	}
	p, environment, diags := test.Project(app)
	if e := p.Environment(environment); e != nil && e.Base {
		environment = ""
	}
	return environment, p.Environment(environment).IsPreview(), diags
}

func TestMistakeIsAnErrorAtItsLine(t *testing.T) {
	for text, want := range mistakes {
		before, _, _ := strings.Cut(text, "#")
		_, _, diags := load(text)
		if len(diags) != 1 || !strings.Contains(diags[0].Detail, want) || diags[0].Subject.Start.Line != strings.Count(before, "\n")+1 {
			t.Errorf("%s\ngives %v, want one error with %s", text, diags.Errs(), want)
		}
	}
}

func TestWhichEnvironment(t *testing.T) {
	for text, want := range map[string]string{
		"app: {}":                                             "",
		"app: {environments: {a: }}":                          "",
		"app: {environments: {'pr-*': }}":                     "",
		"app: {}\nenvironment: any":                           "any",
		"app: {environments: {prod: }}\nenvironment: staging": "staging",
		"app: {}\npreview: pr-1":                              "pr-1",
		"app: {deploy_to: a}\nenvironment: a":                 "a",
		"app: {environments: {a: {region: r}, 'pr-*': }}\nenvironment: a\npreview: pr-1": "pr-1",
	} {
		if got, preview, diags := load(text); got != want || len(diags) > 0 || preview != strings.Contains(text, "preview") {
			t.Errorf("%s\ngives %q, preview %t, %v", text, got, preview, diags)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	f.Add("app: {name: a, environments: {b: {}, 'c*': {}}}\nenvironment: b\npreview: c1\nenv: {A: b}\nset: {a: [1]}\nassert: [a.b == 1]\nwarning: w")
	f.Fuzz(func(t *testing.T, text string) {
		if test, diags := testfile.Parse("test.yaml", []byte(text)); (test == nil) != diags.HasErrors() {
			t.Errorf("the test is %v after %v", test, diags)
		}
		if _, _, diags := load(text); slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Subject != nil && d.Subject.Filename != "test.yaml" }) {
			t.Errorf("an error is outside the file: %v", diags.Errs())
		}
	})
}
