package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine"
)

const examplesDir = "../docs/examples"

// fargateApp is an app in the account that moto imitates.
func fargateApp(source string) engine.App {
	env := map[string]string{"AWS_ACCOUNT_ID": "123456789012"}
	return engine.App{Source: []byte(source), Env: func(name string) string { return env[name] }}
}

func exampleText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(examplesDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fargatePlatform(t *testing.T) *engine.Platform {
	t.Helper()
	p, diags := embeddedPlatform()
	if len(diags) > 0 {
		t.Fatal(diags.Errs(), diags)
	}
	return p
}

// expandQuietly expands an app that deserves not even a warning.
func expandQuietly(t *testing.T, p *engine.Platform, app engine.App) *engine.Expansion {
	t.Helper()
	x, diags := p.Expand(t.Context(), app)
	if len(diags) > 0 {
		t.Fatal(diags.Errs(), diags)
	}
	return x
}

// flowedText joins the generated files, with one space for each run of white space.
func flowedText(x *engine.Expansion) string {
	var words []string
	for _, f := range x.Files() {
		words = append(words, strings.Fields(string(f.Data))...)
	}
	return strings.Join(words, " ")
}

func wantFragments(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("the output lacks %s", fragment)
		}
	}
}

func TestPlatformOutputIsDeterministic(t *testing.T) {
	app := fargateApp(exampleText(t, "03-full/app.yaml"))
	for _, app.Style = range []engine.Style{engine.StyleFlat, engine.StyleModules} {
		first := expandQuietly(t, fargatePlatform(t), app).Files()
		for range 25 {
			reloaded, _ := engine.EmbeddedPlatform()
			if again := expandQuietly(t, reloaded, app).Files(); !reflect.DeepEqual(again, first) {
				t.Fatalf("two runs in the style %v differ", app.Style)
			}
		}
	}
}

func TestPlatformMistakesPointAtTheirLine(t *testing.T) {
	const app, web = "name: shop\nteam: core\n", "routing:\n  host: a.example.com\n  priority: 1\n"
	items := func(list, text string) string { return app + "resources:\n  " + list + ":\n" + text }
	long := func(n int) string { return strings.Repeat("x", n) }
	job := func(cron string) string {
		return app + "jobs:\n- name: a\n  command: [a]\n  schedule: cron(" + cron + ") #\n"
	}
	p := fargatePlatform(t)
	// The line at fault is the one with a comment.
	for name, c := range map[string]struct{ source, says string }{
		"team in capitals":      {"name: shop\nteam: Core #\n", "lower-case"},
		"long worker":           {"team: core\nname: " + long(55) + " #\n", "59"},
		"long web service":      {"team: core\nname: " + long(28) + " #\n" + web, "32"},
		"URL for a host":        {app + "routing:\n  priority: 1\n  host: https://a.example.com #\n", "https://"},
		"priority too high":     {app + "routing:\n  host: a.example.com\n  priority: 50001 #\n", "50000"},
		"priority, no host":     {app + "routing:\n  priority: 1 #\n", "needs a host"},
		"unknown cpu":           {app + "compute:\n  memory: 1024\n  cpu: 300 #\n", "256, 512"},
		"bad Fargate pair":      {app + "compute:\n  cpu: 256\n  memory: 4096 #\n", "512, 1024, 2048"},
		"cpu outgrows memory":   {app + "compute:\n  port: 80\n  cpu: 4096 #\n", "8192, 9216"},
		"fractional port":       {app + "compute:\n  port: 80.5 #\n", "whole number"},
		"long bucket":           {items("buckets", "  - name: a\n  - name: "+long(41)+" #\n"), "by 1."},
		"long queue":            {items("queues", "  - name: "+long(67)+" #\n"), "by 1."},
		"long postgres":         {items("databases", "  - engine: postgres\n    name: "+long(54)+" #\n"), "by 1."},
		"two keys the same":     {items("databases", "  - name: a\n    range_key: id #\n"), "hash key"},
		"type without a key":    {items("databases", "  - name: a\n    range_key_type: N #\n"), "no range key"},
		"reserved team":         {"name: shop\nteam: aws-tools #\nresources:\n  secrets:\n  - name: a\n", "reserves"},
		"queue cloud name":      {items("queues", "  - name: jobs\n  - name: jobs-dlq #\n"), "core-shop-jobs-dlq"},
		"queue address":         {items("queues", "  - name: jobs\n  - name: jobs_dlq #\n"), "queue_jobs_dlq"},
		"bucket cloud name":     {items("buckets", "  - name: logs\n  - name: Logs #\n"), "core-shop-logs-123456789012"},
		"image without its tag": {app + "compute:\n  image: 'shop:' #\n", "as docker does"},
		"image as a URL":        {app + "compute:\n  image: https://example.com/shop #\n", "as docker does"},
		"two days in one word":  {job("0 3 ? * MONFRI *"), "The fields are"},
		"empty part of a list":  {job("1,,2 3 * * ? *"), "The fields are"},
		"step of zero":          {job("*/0 3 * * ? *"), "The fields are"},
		"hour 24":               {job("0 8-24 * * ? *"), "The fields are"},
		"index key of another type": {
			items("databases", "  - name: a\n    hash_key_type: N\n    indexes:\n    - {name: by-id, hash_key: id} #\n"), "another type",
		},
		"password's name": {
			items("databases", "  - {name: a, engine: postgres}\n  secrets:\n  - name: a-password #\n"), "core-shop-a-password",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, diags := p.Expand(t.Context(), fargateApp(c.source))
			before, _, _ := strings.Cut(c.source, "#")
			wantOneAt(t, diags, hcl.DiagError, strings.Count(before, "\n")+1, c.says)
		})
	}
}

func wantOneAt(t *testing.T, diags hcl.Diagnostics, severity hcl.DiagnosticSeverity, line int, says string) {
	t.Helper()
	if len(diags) != 1 {
		t.Fatalf("got %d diagnostics, want one: %v", len(diags), []*hcl.Diagnostic(diags))
	}
	d := diags[0]
	if d.Severity != severity || d.Subject == nil || d.Subject.Filename != "app.yaml" || d.Subject.Start.Line != line || !strings.Contains(d.Detail, says) {
		t.Errorf("got %v\nwant %q at app.yaml line %d", d, says, line)
	}
}

func TestPlatformRefusesTooManyPolicies(t *testing.T) {
	withBuckets := func(n int) engine.App {
		var source strings.Builder
		source.WriteString("name: shop\nteam: core\nresources:\n  buckets:\n")
		for i := range n {
			fmt.Fprintf(&source, "    - name: b%d\n", i)
		}
		return fargateApp(source.String())
	}
	p := fargatePlatform(t)
	expandQuietly(t, p, withBuckets(30))
	_, diags := p.Expand(t.Context(), withBuckets(80))
	wantOneAt(t, diags, hcl.DiagError, 84, "10,240")
}

func ownPlatformExample(t *testing.T) engine.Job {
	t.Helper()
	const root = "05-own-platform/.platform"
	p, diags := engine.LoadPlatform(engine.PlatformSource{
		FS:       os.DirFS(filepath.Join(examplesDir, root)),
		Registry: []byte(exampleText(t, root+"/registry.yaml")),
	})
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return engine.Job{Platform: p, App: fargateApp(exampleText(t, "05-own-platform/app.yaml"))}
}

func TestNewKindAndChannelNeedNoCode(t *testing.T) {
	job := ownPlatformExample(t)
	wantFragments(t, flowedText(expandQuietly(t, job.Platform, job.App)),
		`resource "aws_sns_topic" "topic_payments" { name = "finance-billing-payments.fifo"`,
		`"settings_invoices" { name = "/finance/billing/topics/invoices" type = "String" value = aws_sns_topic.topic_invoices.arn }`,
		`"settings_payments" { name = "/finance/billing/topics/payments" type = "String" value = aws_sns_topic.topic_payments.arn }`,
	)
}
