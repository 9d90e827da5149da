package registry_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/configs/registry"
)

const layered = `name: shop
team: core
compute: {cpu: 1024, port: 80}
resources:
  buckets:
    - {name: kept, expire_days: 1, versioning: false}
    - {name: dropped}
  queues: [{name: jobs}]
  databases: [{name: main, engine: postgres}]
environments:
  staging:
    account_id: 012345670123
    region: eu-west-1
    compute: {cpu: null, memory: 2048}
    resources:
      buckets:
        - {name: added}
        - {name: kept, expire_days: 7}
        - dropped: null
      queues: ~
      databases: [{name: main, multi_az: true}]
  same:
`

func TestEnvironments(t *testing.T) {
	r := loadFS(t, platform.FS())
	paths := strings.Fields("platform.account_id platform.region platform.environment service.cpu service.memory service.port bucket.name bucket.expire_days bucket.versioning queue.name rds.multi_az")
	for environment, want := range map[string]string{
		"":        `"1"|"r"|null|1024|1024|80|"kept" "dropped"|1 0|false true|"jobs"|false`,
		"same":    `"1"|"r"|"same"|1024|1024|80|"kept" "dropped"|1 0|false true|"jobs"|false`,
		"staging": `"012345670123"|"eu-west-1"|"staging"|512|2048|80|"kept" "added"|7 0|false true||true`,
	} {
		in := mustCheck(t, r, layered, registry.Settings{Environment: environment, Env: env("AWS_ACCOUNT_ID", "1", "AWS_REGION", "r", "APP_ENVIRONMENT", "stray")})
		var got []string
		for _, path := range paths {
			got = append(got, argument(t, r, in, path))
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("environment %q:\n got %s\nwant %s", environment, got, want)
		}
	}
}

func TestInputValuesPointIntoTheOverlay(t *testing.T) {
	r := loadFS(t, platform.FS())
	in := mustCheck(t, r, layered, registry.Settings{Environment: "staging", ServiceFromName: true})
	kept := in.Items(entry(t, r, "bucket"))[0]
	for text, want := range map[string]string{
		"yaml:compute.memory": "compute.memory:14",
		"yaml:compute.cpu":    "compute.cpu:14",
		"yaml:compute.port":   "compute.port:3",
		"item:expire_days":    "resources.buckets[kept].expire_days:18",
		"item:versioning":     "resources.buckets[kept].versioning:6",
		"env:AWS_ACCOUNT_ID":  "environments.staging.account_id:12",
		"env:APP_SERVICE":     "name:1",
	} {
		input, _ := in.Read(bindingOf(t, r, text), kept)
		if got := fmt.Sprintf("%s:%d", input.Name, input.Range.Start.Line); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestUnknownEnvironment(t *testing.T) {
	r := loadFS(t, platform.FS())
	for app, want := range map[string]string{layered: `Did you mean "staging"?`, "name: a": "has no environments"} {
		if in, diags := check(r, app, registry.Settings{Environment: "stagin"}); in != nil || !strings.Contains(diags.Error(), want) {
			t.Errorf("got %v, want %s", diags, want)
		}
	}
}

func TestEnvironmentWithoutNamesOfItsOwn(t *testing.T) {
	const app = "environments:\n  own: {account_id: 1}\n  first: {account_id: 2}\n  second: {account_id: 2}\n  bare: {}"
	for _, test := range []struct {
		variable, environment string
		warns                 bool
	}{
		{"APP_ENVIRONMENT", "bare", false}, {"AWS_ACCOUNT_ID", "own", false}, {"AWS_ACCOUNT_ID", "", false},
		{"AWS_ACCOUNT_ID", "first", true}, {"AWS_ACCOUNT_ID", "bare", true},
	} {
		r := mustLoad(t, "entries: []\nfiles:\n  - name: b.tf\n    template: |\n      locals { a = ${env:"+test.variable+"|default:} }\n      locals { b = ${env:AWS_ACCOUNT_ID|default:} }")
		_, diags := check(r, app, registry.Settings{Environment: test.environment})
		if strings.Contains(diags.Error(), "no names of its own") != test.warns || diags.HasErrors() {
			t.Errorf("%+v: got %v", test, diags)
		}
	}
}

func TestTooManyEnvironments(t *testing.T) {
	src := "environments:\n"
	for i := range 101 {
		src += fmt.Sprintf("  e%d: {}\n", i)
	}
	if app, diags := registry.ParseApp("app.yaml", []byte(src)); len(app.Environments()) > 0 || !strings.Contains(diags.Error(), "100 environments at most") {
		t.Errorf("got %v", diags)
	}
}
