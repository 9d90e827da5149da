package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	p, diags := engine.EmbeddedPlatform()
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

func TestPlatformWorkerAddresses(t *testing.T) {
	text := flowedText(expandQuietly(t, fargatePlatform(t), fargateApp(exampleText(t, "01-worker/app.yaml"))))
	var got []string
	for _, m := range regexp.MustCompile(`resource "(\S+)" "(\S+)"`).FindAllStringSubmatch(text, -1) {
		got = append(got, m[1]+"."+m[2])
	}
	slices.Sort(got)
	want := []string{
		"aws_cloudwatch_log_group.main",
		"aws_cloudwatch_metric_alarm.alarm_cpu_high", "aws_cloudwatch_metric_alarm.alarm_memory_high",
		"aws_ecr_lifecycle_policy.ecr", "aws_ecr_repository.ecr",
		"aws_ecs_service.main", "aws_ecs_task_definition.main",
		"aws_iam_role.task", "aws_iam_role_policy.task_logs",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if found := regexp.MustCompile(`aws_lb|load_balancer|aws_route53|service_url`).FindString(text); found != "" {
		t.Errorf("a worker's output mentions %s", found)
	}
}

func TestPlatformFullApp(t *testing.T) {
	text := flowedText(expandQuietly(t, fargatePlatform(t), fargateApp(exampleText(t, "03-full/app.yaml"))))
	wantFragments(t, text,
		`key = "apps/core/shop/terraform.tfstate"`,
		`resource "aws_s3_bucket" "bucket_tmp-files" { bucket = "core-shop-tmp-files-123456789012"`,
		`resource "aws_iam_role_policy" "policy_bucket_tmp_files" { name = "bucket-tmp-files"`,
		`resource "aws_dynamodb_table" "db_user-events" { name = "core-shop-user-events"`,
		`resource "aws_db_instance" "rds_order_history" { identifier = "core-shop-order-history"`,
		`resource "aws_ssm_parameter" "secret_payment-key" { name = "core-shop-payment-key"`,
		`resource "aws_sqs_queue" "queue_send-receipts_dlq" { name = "core-shop-send-receipts-dlq"`,
		`engine_version = "16.10"`,
	)
	if !regexp.MustCompile(`container_port = 8000 } depends_on = \[[^]]*aws_lb_listener_rule\.routing`).MatchString(text) {
		t.Error("the service does not wait for its listener rule")
	}
	if found := regexp.MustCompile(`\bvar\.|\bmodule[ .]|\b(count|for_each) =|\bdynamic "`).FindString(text); found != "" {
		t.Errorf("%q is left in the output", found)
	}
}

func TestPlatformEnvironment(t *testing.T) {
	p, app := fargatePlatform(t), fargateApp(exampleText(t, "04-environments/app.yaml"))
	wantFragments(t, flowedText(expandQuietly(t, p, app)),
		`"acme-state-123456789012-eu-central-1"`, `"apps/core/search/terraform.tfstate"`, `"core-search-index-123456789012"`)
	app.Environment = "staging"
	wantFragments(t, flowedText(expandQuietly(t, p, app)),
		`"acme-state-111111111111-eu-west-1"`, `"apps/core/search/staging/terraform.tfstate"`, `"core-search-staging-index-111111111111"`)
}

func TestPlatformStateKeyFollowsService(t *testing.T) {
	app := fargateApp("name: shop\nteam: core\ndomain: Shop.Example.com\nrouting: {priority: 1}\nauth: {a: 1}\nbudget_alert_nok: 5\n")
	env := map[string]string{"AWS_ACCOUNT_ID": "012345670123", "APP_SERVICE": "storefront"}
	app.Env, app.Constants = func(name string) string { return env[name] }, map[string]string{"project": "zeta"}
	wantFragments(t, flowedText(expandQuietly(t, fargatePlatform(t), app)),
		`"zeta-state-012345670123-eu-central-1"`, `"apps/core/storefront/terraform.tfstate"`,
		`family = "core-shop"`, `"https://shop.example.com"`, `name = "example.com"`)
}

func TestPlatformMistakesPointAtTheirLine(t *testing.T) {
	const app, web = "name: shop\nteam: core\n", "routing:\n  host: a.example.com\n  priority: 1\n"
	items := func(list, text string) string { return app + "resources:\n  " + list + ":\n" + text }
	long := func(n int) string { return strings.Repeat("x", n) }
	p := fargatePlatform(t)
	// The line at fault is the one with a comment.
	for name, c := range map[string]struct{ source, says string }{
		"team in capitals":    {"name: shop\nteam: Core #\n", "lower-case"},
		"long worker":         {"team: core\nname: " + long(55) + " #\n", "59"},
		"long web service":    {"team: core\nname: " + long(28) + " #\n" + web, "32"},
		"URL for a host":      {app + "routing:\n  priority: 1\n  host: https://a.example.com #\n", "https://"},
		"priority too high":   {app + "routing:\n  host: a.example.com\n  priority: 50001 #\n", "50000"},
		"priority, no host":   {app + "routing:\n  priority: 1 #\n", "needs a host"},
		"unknown cpu":         {app + "compute:\n  memory: 1024\n  cpu: 300 #\n", "256, 512"},
		"bad Fargate pair":    {app + "compute:\n  cpu: 256\n  memory: 4096 #\n", "512, 1024, 2048"},
		"cpu outgrows memory": {app + "compute:\n  port: 80\n  cpu: 4096 #\n", "8192, 9216"},
		"fractional port":     {app + "compute:\n  port: 80.5 #\n", "whole number"},
		"long bucket":         {items("buckets", "  - name: a\n  - name: "+long(41)+" #\n"), "by 1."},
		"long queue":          {items("queues", "  - name: "+long(67)+" #\n"), "by 1."},
		"long postgres":       {items("databases", "  - engine: postgres\n    name: "+long(54)+" #\n"), "by 1."},
		"two keys the same":   {items("databases", "  - name: a\n    range_key: id #\n"), "hash key"},
		"reserved team":       {"name: shop\nteam: aws-tools #\nresources:\n  secrets:\n  - name: a\n", "reserves"},
		"queue cloud name":    {items("queues", "  - name: jobs\n  - name: jobs-dlq #\n"), "core-shop-jobs-dlq"},
		"queue address":       {items("queues", "  - name: jobs\n  - name: jobs_dlq #\n"), "queue_jobs_dlq"},
		"bucket cloud name":   {items("buckets", "  - name: logs\n  - name: Logs #\n"), "core-shop-logs-123456789012"},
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

func TestPlatformAcceptsLongestNames(t *testing.T) {
	source := fmt.Sprintf("name: %s\nteam: a_b\nrouting: {host: a.example.com, priority: 1}\n"+
		"resources: {buckets: [{name: %s}], queues: [{name: %s}], databases: [{name: %s, engine: postgres}]}",
		strings.Repeat("a", 28), strings.Repeat("B", 17), strings.Repeat("q", 43), strings.Repeat("d", 30))
	wantFragments(t, flowedText(expandQuietly(t, fargatePlatform(t), fargateApp(source))),
		`resource "aws_lb_target_group" "routing" { name = "a-b-aaa`, `aaa-`+strings.Repeat("b", 17)+`-123456789012"`)
}

func TestPlatformWarnsOfTooManyPolicies(t *testing.T) {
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
	x, diags := p.Expand(t.Context(), withBuckets(80))
	wantOneAt(t, diags, hcl.DiagWarning, 3, "10,240")
	wantFragments(t, flowedText(x), `"policy_bucket_b79"`)
}

func ownPlatformExample(t *testing.T) *engine.Expansion {
	t.Helper()
	const root = "05-own-platform/.platform"
	p, diags := engine.LoadPlatform(engine.PlatformSource{
		FS:       os.DirFS(filepath.Join(examplesDir, root)),
		Registry: []byte(exampleText(t, root+"/registry.yaml")),
	})
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return expandQuietly(t, p, fargateApp(exampleText(t, "05-own-platform/app.yaml")))
}

func TestNewKindAndChannelNeedNoCode(t *testing.T) {
	wantFragments(t, flowedText(ownPlatformExample(t)),
		`resource "aws_sns_topic" "topic_payments" { name = "finance-billing-payments.fifo"`,
		`"settings_invoices" { name = "/finance/billing/topics/invoices" type = "String" value = aws_sns_topic.topic_invoices.arn }`,
		`"settings_payments" { name = "/finance/billing/topics/payments" type = "String" value = aws_sns_topic.topic_payments.arn }`,
	)
}
