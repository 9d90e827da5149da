package engine_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine"
)

func shopWith(resources string) string {
	return "name: shop\nteam: core\nresources:\n  " + strings.TrimSpace(resources) + "\n"
}

// What an adopted item of each kind must state, at the platform's defaults.
const (
	statedBucket   = "versioning: true, take_over: [encryption, public_access, lifecycle_rules, policy]"
	statedTable    = "hash_key: id, deletion_protection: false"
	statedQueue    = "retention_seconds: 345600, visibility_timeout: 30, take_over: [redrive_policy]"
	statedPostgres = "engine: postgres, engine_version: 16, instance_class: db.t3.micro, allocated_storage: 20, " +
		"backup_retention_period: 7, multi_az: false, deletion_protection: true"
	queueURL = "https://sqs.eu-central-1.amazonaws.com/123456789012/"
)

// regenerate writes one app and then another to a folder, and returns what the second run says.
func regenerate(t *testing.T, p *engine.Platform, first, second string) hcl.Diagnostics {
	t.Helper()
	dir := t.TempDir()
	writeQuietly(t, p, sameState(first), dir)
	_, diags := writeApp(t, p, sameState(second), dir)
	return diags
}

func wantRefusal(t *testing.T, diags hcl.Diagnostics, says string) {
	t.Helper()
	if !slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError && strings.Contains(d.Detail, says) }) {
		t.Errorf("no error says %q: %v", says, []*hcl.Diagnostic(diags))
	}
}

// sameState is an app whose state stays where it is under another name.
func sameState(source string) engine.App {
	env := map[string]string{"AWS_ACCOUNT_ID": "123456789012", "APP_SERVICE": "shop"}
	return engine.App{Source: []byte(source), Env: func(name string) string { return env[name] }}
}

func TestPlatformAppKeepsItsCloudName(t *testing.T) {
	p, full := fargatePlatform(t), exampleText(t, "03-full/app.yaml")+"environments: {staging: {routing: {host: s.example.com, priority: 1}}}\n"
	before := fargateApp(full)
	const long = "a-name-too-long-for-a-target-group"
	after := fargateApp(strings.Replace(full, "name: shop\nteam: core", "name: "+long+"\nteam: aws\ncloud_name: core-shop", 1))
	for _, environment := range []string{"", "staging"} {
		before.Environment, after.Environment = environment, environment
		// The state's key and the tags go by the team and the name, and nothing else does.
		want := strings.NewReplacer("apps/core/shop/", "apps/aws/"+long+"/", `app = "shop"`, `app = "`+long+`"`, `team = "core"`, `team = "aws"`).Replace(flowedText(expandQuietly(t, p, before)))
		if got := flowedText(expandQuietly(t, p, after)); got != want {
			t.Errorf("in environment %q the output is\n%s\nwant\n%s", environment, got, want)
		}
	}
}

func TestPlatformGuardsTheImages(t *testing.T) {
	p := fargatePlatform(t)
	wantRefusal(t, regenerate(t, p, "name: shop\nteam: core\n", "name: store\nteam: core\n"), "cloud_name: core-shop")
	if diags := regenerate(t, p, "name: shop\nteam: core\n", "name: store\nteam: core\ncloud_name: core-shop\n"); len(diags) > 0 {
		t.Error(diags)
	}
}

func TestPlatformItemsKeepTheirCloudNames(t *testing.T) {
	items := func(fields string) string {
		return shopWith(strings.ReplaceAll(`
  buckets: [{FIELDS}]
  databases: [{FIELDS}, {engine: postgres, `+strings.NewReplacer("old", "old2", "new", "new2").Replace(fields)+`}]
  secrets: [{FIELDS}]
  queues: [{FIELDS}]`, "FIELDS", fields))
	}
	p, renamed := fargatePlatform(t), items("name: new"+strings.Repeat("x", 90)+", renamed_from: old, cloud_name: old")
	if diags := regenerate(t, p, items("name: old"), renamed); len(diags) > 0 {
		t.Error(diags)
	}
	wantRefusal(t, regenerate(t, p, items("name: old"), items("name: new, renamed_from: old")), "cloud_name: old2")
	wantFragments(t, flowedText(expandQuietly(t, p, fargateApp(renamed))),
		`bucket = "core-shop-old-123456789012"`, `name = "core-shop-old" billing_mode`, `identifier = "core-shop-old2"`,
		`name = "core-shop-old2-password"`, `name = "core-shop-old" type = "SecureString"`, `name = "core-shop-old-dlq"`)
}

func TestPlatformAdoptsUnderTheNameInTheID(t *testing.T) {
	const arn = "arn:aws:ssm:eu-central-1:123456789012:parameter"
	p := fargatePlatform(t)
	for _, c := range []struct{ list, stated, id, want string }{
		{"buckets", statedBucket, "old.files", `bucket = "old.files"`},
		{"databases", statedTable, "Old_Events", `name = "Old_Events"`},
		{"databases", statedTable, "arn:aws:dynamodb:eu-central-1:123456789012:table/Old", `name = "Old"`},
		{"databases", statedPostgres, "old-main", `identifier = "old-main"`},
		{"databases", statedPostgres, "arn:aws:rds:eu-central-1:123456789012:db:old", `name = "old-password"`},
		{"secrets", "env: KEY", "old-key", `name = "old-key"`},
		{"secrets", "env: KEY", "/old/key", `name = "/old/key"`},
		{"secrets", "env: KEY", arn + "/old-key", `name = "old-key"`},
		{"secrets", "env: KEY", arn + "/old/key", `name = "/old/key"`},
		{"queues", statedQueue, queueURL + "old", `name = "old-dlq"`},
		{"queues", statedQueue, queueURL + "old.fifo", `name = "old-dlq.fifo" fifo_queue = true`},
	} {
		t.Run(c.want, func(t *testing.T) {
			adopted := shopWith(c.list + `: [{name: a, import: "` + c.id + `", ` + c.stated + "}]")
			wantFragments(t, flowedText(expandQuietly(t, p, fargateApp(adopted))), c.want, `id = "`+c.id+`"`)
			wantRefusal(t, regenerate(t, p, adopted, shopWith(c.list+": [{name: a, "+c.stated+"}]")), c.id)
		})
	}
}

// An import of the platform's own name may have been applied when adopted items got all that others do.
func TestPlatformImportOfItsOwnNameDropsNothing(t *testing.T) {
	plain := shopWith("buckets: [{name: a}]\n  databases: [{name: a}, {name: b, engine: postgres}]\n  secrets: [{name: a}]\n  queues: [{name: a}]")
	adopted := shopWith(`
  buckets: [{name: a, import: core-shop-a-123456789012, ` + statedBucket + `}]
  databases: [{name: a, import: core-shop-a, ` + statedTable + `}, {name: b, import: core-shop-b, ` + statedPostgres + `}]
  secrets: [{name: a, import: core-shop-a}]
  queues: [{name: a, import: "` + queueURL + `core-shop-a", ` + statedQueue + `}]`)
	p := fargatePlatform(t)
	named := func(source string) []string {
		return resourceWithName.FindAllString(flowedText(expandQuietly(t, p, fargateApp(source))), -1)
	}
	if got, want := named(adopted), named(plain); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if diags := regenerate(t, p, plain, adopted); len(diags) > 0 {
		t.Error(diags)
	}
}

var resourceWithName = regexp.MustCompile(`resource "\S+" "\S+" \{( (name|bucket|identifier) = "\S+")?`)

func TestPlatformRefusesNamesAndAdoptionsAtTheirLine(t *testing.T) {
	const app = "name: shop\nteam: core\n"
	item := func(list, fields, last string) string {
		return shopWith(list + ":\n  - {name: a, " + fields + ",\n     " + last + "} #")
	}
	long := func(n int) string { return strings.Repeat("x", n) }
	p := fargatePlatform(t)
	// The line at fault is the one with a comment.
	for name, c := range map[string]struct{ source, says string }{
		"app's capitals":  {app + "cloud_name: Core #\n", "lower-case"},
		"long app":        {app + "cloud_name: " + long(60) + " #\n", "59"},
		"reserved prefix": {app + "cloud_name: ssm-x #\nresources: {secrets: [{name: a}]}", "reserves"},
		"item's dot":      {item("secrets", "env: A", "cloud_name: a.b"), "in the cloud name"},
		"item's name":     {shopWith("queues:\n  - cloud_name: a\n    name: a--b #"), "in the name"},
		"long bucket":     {item("buckets", "env: A", "cloud_name: "+long(41)), "by 1."},
		"long table":      {item("databases", "env: A", "cloud_name: "+long(246)), "by 1."},
		"long postgres":   {item("databases", "engine: postgres", "cloud_name: "+long(54)), "by 1."},
		"long queue":      {item("queues", "env: A", "cloud_name: "+long(67)), "by 1."},
		"one cloud name":  {shopWith("buckets:\n  - name: a\n  - {name: b, cloud_name: a} #"), "core-shop-a-123456789012"},
		"bucket's URL":    {item("buckets", statedBucket, `import: "s3://old"`), "without s3://"},
		"queue's name":    {item("queues", statedQueue, "import: old"), "URL"},
		"bare bucket":     {item("buckets", "env: A", "import: old"), "versioning"},
		"bare table":      {item("databases", "env: A", "import: old"), "hash_key"},
		"bare postgres":   {item("databases", "engine: postgres", "import: old"), "instance_class"},
		"bare queue":      {item("queues", "env: A", `import: "`+queueURL+`old"`), "retention_seconds"},
		"bucket's rules":  {item("buckets", "import: old, versioning: true, take_over: []", "expire_days: 1"), "lifecycle_rules"},
		"table's expiry":  {item("databases", "import: old, "+statedTable, "ttl_attribute: t"), "take_over: [ttl]"},
		"unknown setting": {item("buckets", "import: old, versioning: true", "take_over: [tags]"), "public_access"},
		"queue's redrive": {
			item("queues", `import: "`+queueURL+`old", retention_seconds: 60, visibility_timeout: 1, take_over: []`, "max_receive_count: 5"), "redrive_policy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, diags := p.Expand(t.Context(), fargateApp(c.source))
			before, _, _ := strings.Cut(c.source, "#")
			wantOneAt(t, diags, hcl.DiagError, strings.Count(before, "\n")+1, c.says)
		})
	}
}

func TestPlatformWantsDeletionProtectionOffFirst(t *testing.T) {
	p := fargatePlatform(t)
	for prefix, fields := range map[string]string{"rds_a": "engine: postgres", "db_a": "engine: dynamodb"} {
		with := func(protection string) string {
			return shopWith("databases: [{name: a, " + fields + ", deletion_protection: " + protection + "}]")
		}
		dropped := "name: shop\nteam: core\nallow_destroy: [" + prefix + "]\n"
		wantRefusal(t, regenerate(t, p, with("true"), dropped), "deletion_protection: false")
		if diags := regenerate(t, p, with("false"), dropped); diags.HasErrors() {
			t.Error(diags)
		}
	}
}
