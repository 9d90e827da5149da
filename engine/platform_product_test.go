package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// applied is the state after an apply, which holds what the provider has read back.
type applied struct {
	*testing.T
	resources map[string]json.RawMessage
}

func readState(t *testing.T, tofu *tofutest.CLI, dirs ...string) applied {
	a := applied{t, map[string]json.RawMessage{}}
	for _, dir := range dirs {
		var state struct {
			Resources []struct {
				Mode, Type, Name string
				Instances        []struct{ Attributes json.RawMessage }
			}
		}
		a.decode(tofu.Run(dir, "state", "pull"), &state)
		for _, r := range state.Resources {
			if r.Mode == "managed" {
				a.resources[r.Type+"."+r.Name] = r.Instances[0].Attributes
			}
		}
	}
	return a
}

func (a applied) decode(text string, into any) {
	a.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		a.Fatalf("%v: %s", err, text)
	}
}

// allOf returns the resources of a type, by name.
func allOf[T any](a applied, resourceType string) map[string]T {
	a.Helper()
	found := map[string]T{}
	for address, attributes := range a.resources {
		if name, ok := strings.CutPrefix(address, resourceType+"."); ok {
			var one T
			a.decode(string(attributes), &one)
			found[name] = one
		}
	}
	if len(found) == 0 {
		a.Fatalf("the state has no %s", resourceType)
	}
	return found
}

type taskDefinition struct {
	Arn        string
	TaskRole   string `json:"task_role_arn"`
	Execution  string `json:"execution_role_arn"`
	Containers string `json:"container_definitions"`
}

type container struct {
	Image                string
	Command              []string
	Environment, Secrets []struct{ Name, Value, ValueFrom string }
	LinuxParameters      struct {
		Tmpfs []struct{ ContainerPath string }
	}
	LogConfiguration struct{ Options map[string]string }
}

func (a applied) containerOf(task taskDefinition) container {
	var all []container
	a.decode(task.Containers, &all)
	return all[0]
}

type schedule struct {
	Expression string `json:"schedule_expression"`
	Timezone   string `json:"schedule_expression_timezone"`
	Target     []struct {
		Arn        string
		Role       string `json:"role_arn"`
		Parameters []struct {
			Definition string `json:"task_definition_arn"`
		} `json:"ecs_parameters"`
	}
}

// The example gains a bucket, a table with an index and a secret, so that each kind of policy is there.
func TestProductAppliesToMoto(t *testing.T) {
	t.Parallel()
	aws := motoAPI{t, tofutest.Moto(t)}
	tofu := tofutest.Tofu(t).WithAWS(aws.endpoint)
	foundation, dir := applyFoundation(t, tofu), t.TempDir()
	source := strings.Replace(exampleText(t, "08-product/app.yaml"), "max_storage: 200}]",
		"max_storage: 200}, {name: carts, indexes: [{name: by-user, hash_key: user}]}]\n  buckets: [{name: uploads}]\n  secrets: [{name: key}]", 1)
	generate := func(source string) {
		writeQuietly(t, fargatePlatform(t), fargateApp(source), dir)
		// Moto cannot make these. The rule that reports a failed job is in another file.
		if err := os.Remove(filepath.Join(dir, "alarms.tf")); err != nil {
			t.Fatal(err)
		}
	}
	generate(source)
	tofu.Init(dir)
	// The first step of deploy.sh needs nothing that came before.
	tofu.Run(dir, "apply", "-auto-approve", "-parallelism=40", "-target=terraform_data.release")
	request := tofu.Run(dir, "output", "-raw", "release")
	wantFragments(t, request, `task-definition/core-store-release:1"`, `"subnets":["subnet-`, `"securityGroups":["sg-`)
	tofu.Run(dir, "apply", "-auto-approve", "-parallelism=40")

	// The service has scaled since. Moto keeps a grace period only from an update.
	aws.post("ecs", "AmazonEC2ContainerServiceV20141113.UpdateService", `{"cluster": "acme", "service": "core-store", "desiredCount": 7, "healthCheckGracePeriodSeconds": 60}`)
	if changes, _ := plannedChanges(t, tofu.Run(dir, "plan", "-json")); changes != nil {
		t.Errorf("a second plan has %q", changes)
	}
	state := readState(t, tofu, foundation, dir)
	checkProcesses(state, aws)
	checkScalingAndSchedule(state)
	checkPermissions(state)

	// A tag's new value reaches what holds data too.
	generate(strings.Replace(source, "cost-centre: retail", "cost-centre: online", 1))
	changes, _ := plannedChanges(t, tofu.Run(dir, "apply", "-auto-approve", "-json", "-target=aws_s3_bucket.bucket_uploads", "-target=aws_ssm_parameter.secret_key"))
	wantFragments(t, string(aws.send(http.MethodGet, "/core-store-uploads-123456789012?tagging", "s3", "", nil)), "online", "store", "core")
	if want := []string{"update aws_s3_bucket.bucket_uploads", "update aws_ssm_parameter.secret_key"}; !slices.Equal(changes, want) {
		t.Errorf("a new tag gives %q, want %q", changes, want)
	}
}

func checkProcesses(a applied, aws motoAPI) {
	got := map[string]string{}
	for name, task := range allOf[taskDefinition](a, "aws_ecs_task_definition") {
		c := a.containerOf(task)
		got[name] = strings.Join(c.Command, " ")
		if want := fmt.Sprintf("[{JOBS_URL %s/123456789012/core-store-jobs }] [{DATABASE_URL  arn:aws:ssm:eu-central-1:123456789012:parameter/core-store-main-url}] {[{/tmp}]}", aws.endpoint); fmt.Sprint(c.Environment, c.Secrets, c.LinuxParameters) != want || !strings.HasPrefix(c.Image, "example.com/store@") {
			a.Errorf("%s has %+v\nwant %s", name, c, want)
		}
	}
	if want := map[string]string{"main": "gunicorn store.wsgi", "worker_mail": "celery worker", "job_nightly": "manage report", "release": "manage migrate"}; !maps.Equal(got, want) {
		a.Errorf("the commands are %q, want %q", got, want)
	}
	want := "postgresql://app:" + aws.parameter("core-store-main-password") + "@core-store-main.aaaaaaaaaa.eu-central-1.rds.amazonaws.com:5432/app?sslmode=require"
	if url := aws.parameter("core-store-main-url"); url != want {
		a.Errorf("the database's URL is %s, want %s", url, want)
	}
}

func checkScalingAndSchedule(a applied) {
	type target struct {
		Service string `json:"resource_id"`
		Min     int    `json:"min_capacity"`
		Max     int    `json:"max_capacity"`
	}
	if got, want := allOf[target](a, "aws_appautoscaling_target"), (map[string]target{
		"main": {"service/acme/core-store", 2, 10}, "worker_mail": {"service/acme/core-store-mail", 1, 20},
	}); !maps.Equal(got, want) {
		a.Errorf("the scaling targets are %v, want %v", got, want)
	}
	compact := func(address string) string { return strings.Join(strings.Fields(string(a.resources[address])), "") }
	wantFragments(a.T, compact("aws_appautoscaling_policy.main_cpu"), `"target_value":60`, "ECSServiceAverageCPUUtilization")
	wantFragments(a.T, compact("aws_appautoscaling_policy.worker_mail_backlog"), `"target_value":100`, `"value":"core-store-jobs"`, `"value":"core-store-mail"`)
	wantFragments(a.T, compact("aws_lb_listener_rule.routing"), `"/api/*"`)
	wantFragments(a.T, compact("aws_db_instance.rds_main"), `"max_allocated_storage":200`, `"cost-centre":"retail"`)
	if job := allOf[schedule](a, "aws_scheduler_schedule")["job_nightly"]; job.Expression != "cron(0 3 ? * MON-FRI *)" || job.Timezone != "Europe/Oslo" {
		a.Errorf("the schedule is %+v", job)
	}
}
