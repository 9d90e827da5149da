package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func googleExample(t *testing.T) string {
	t.Helper()
	return filepath.Join(docsCopy(t), "docs", "examples", "07-google-cloud")
}

func TestGoogleExampleIsValidTerraform(t *testing.T) {
	t.Parallel()
	for _, style := range []string{"flat", "modules"} {
		t.Run(style, func(t *testing.T) {
			dir := googleExample(t)
			succeed(t, dir, "generate", "--env", "prod", "--style", style)
			tofu, out := tofutest.Tofu(t), filepath.Join(dir, "terraform", "prod")
			tofu.Run(out, "fmt", "-check", "-diff", "-recursive")
			tofu.Run(out, "init", "-backend=false")
			if got := tofu.Run(out, "validate"); strings.Contains(got, "Warning") {
				t.Error(got)
			}
		})
	}
}

func TestGoogleExamplePassesItsTests(t *testing.T) {
	t.Parallel()
	if got := succeed(t, googleExample(t), "test"); !strings.Contains(got, "The tests reach every entry and field.") {
		t.Error(got)
	}
}

func TestGoogleExampleSaysNothingOfAWS(t *testing.T) {
	t.Parallel()
	dir := googleExample(t)
	tofutest.WriteFiles(t, dir, map[string]string{"mailer/README": ""})
	texts := map[string]string{}
	for _, args := range []string{"generate", "schema", "schema --markdown", "graph", "init -C mailer"} {
		texts["tfexpand "+args] = succeed(t, dir, strings.Fields(args)...)
	}
	aws := regexp.MustCompile(`(?i).*(aws|amazon|dynamodb|\b(arn|s3|sqs|ecs)\b).*`)
	for _, group := range []map[string]string{texts, tofutest.ReadFiles(t, dir)} {
		for name, text := range group {
			if line := aws.FindString(text); line != "" {
				t.Errorf("%s says: %s", name, line)
			}
		}
	}
}
