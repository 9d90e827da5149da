package engine_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/tfexpand/tfexpand/configs/project"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func projectOf(t *testing.T, text string) *project.Project {
	t.Helper()
	p, diags := project.Parse(project.FileName, []byte(text), version.Must(version.NewVersion("0.2.0")))
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return p
}

func TestPreviewIsDestroyedBesideStaging(t *testing.T) {
	t.Parallel()
	aws := motoAPI{t, tofutest.Moto(t)}
	tofu := tofutest.Tofu(t).WithAWS(aws.endpoint)
	applyFoundation(t, tofu)

	// Moto has one account, no HTTPS, and does not speak the protocol in which the provider asks for alarms.
	local := strings.NewReplacer("111111111111", "123456789012", "eu-west-1", "eu-central-1", "shop.staging.", "shop-staging.apps.",
		"env: UPLOADS_BUCKET", "env: UPLOADS_BUCKET\n      https_only: false", "\nrouting:", "\nalarms: {enabled: false}\nrouting:")
	app := engine.App{
		Source:  []byte(local.Replace(exampleText(t, "06-repository/shop/app.yaml"))),
		Project: projectOf(t, local.Replace(exampleText(t, "06-repository/tfexpand.yaml"))),
	}
	out := t.TempDir()
	staging, preview := filepath.Join(out, "staging"), filepath.Join(out, "pr-12")
	for _, app.Environment = range []string{"staging", "pr-12"} {
		writeQuietly(t, fargatePlatform(t), app, out)
		tofu.Init(filepath.Join(out, app.Environment))
		tofu.Apply(filepath.Join(out, app.Environment))
	}
	// Moto drops the tags that a bucket is created with.
	tofu.Run(staging, "apply", "-auto-approve", "-target=aws_s3_bucket.bucket_uploads")
	if url := tofu.Run(preview, "output", "-raw", "service_url"); url != "https://pr-12-shop-staging.apps.example.com" {
		t.Errorf("the preview is at %s", url)
	}
	const kept, dropped = "core-shop-staging-uploads-123456789012", "core-shop-pr-12-uploads-123456789012"
	for _, bucket := range []string{kept, dropped} {
		aws.send(http.MethodPut, "/"+bucket+"/photo.txt", "s3", "a photo", nil)
	}

	tofu.Run(preview, "destroy", "-auto-approve")
	if buckets := string(aws.send(http.MethodGet, "/", "s3", "", nil)); strings.Contains(buckets, dropped) || !strings.Contains(buckets, kept) {
		t.Errorf("after the destroy, the buckets are %s", buckets)
	}
	if text := aws.send(http.MethodGet, "/"+kept+"/photo.txt", "s3", "", nil); string(text) != "a photo" {
		t.Errorf("staging's file holds %q", text)
	}
	if changes, _ := plannedChanges(t, tofu.Run(staging, "plan", "-json")); len(changes) > 0 {
		t.Errorf("staging would change: %q", changes)
	}
}
