package engine_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func writeQuietly(t *testing.T, p *engine.Platform, app engine.App, dir string) {
	t.Helper()
	if _, diags := writeApp(t, p, app, dir); len(diags) > 0 {
		t.Fatal(diags)
	}
}

func TestExamplesAreValidTerraform(t *testing.T) {
	t.Parallel()
	p := fargatePlatform(t)
	examples := map[string]engine.Job{"05-own-platform": ownPlatformExample(t)}
	for _, name := range []string{"01-worker", "02-web", "03-full", "08-product"} {
		examples[name] = engine.Job{Platform: p, App: fargateApp(exampleText(t, name+"/app.yaml"))}
	}
	// Only in this style does Terraform itself read the modules' validations.
	for _, name := range []string{"03-full", "08-product"} {
		modules := fargateApp(exampleText(t, name+"/app.yaml"))
		modules.Style = engine.StyleModules
		examples[name+" as modules"] = engine.Job{Platform: p, App: modules}
	}
	for name, job := range examples {
		t.Run(name, func(t *testing.T) {
			for _, cli := range []*tofutest.CLI{tofutest.Tofu(t), tofutest.Terraform(t)} {
				dir := t.TempDir()
				writeQuietly(t, job.Platform, job.App, dir)
				cli.Run(dir, "fmt", "-check", "-diff")
				cli.Run(dir, "init", "-backend=false")
				if out := cli.Run(dir, "validate"); strings.Contains(out, "Warning") {
					t.Error(out)
				}
			}
		})
	}
}

// awkwardText must reach the container as typed, through HCL and JSON.
const awkwardText = `home/${aws:username} %{level} C:\temp\new {"a": "b"} var.secrets blåbær cost$`

// The app starts as an earlier release made it, and is upgraded.
// The provider's fixed waits for a load balancer and a database take two and a half minutes.
func TestFullAppAppliesToMoto(t *testing.T) {
	t.Parallel()
	aws := motoAPI{t, tofutest.Moto(t)}
	tofu := tofutest.Tofu(t).WithAWS(aws.endpoint)
	applyFoundation(t, tofu)

	// Moto does not speak the protocol in which the provider asks for alarms.
	full := strings.Replace(exampleText(t, "03-full/app.yaml"), "environment:\n", "environment:\n  AWKWARD: '"+awkwardText+"'\n", 1)
	withoutAlarms := strings.Replace(full, "alarms:\n", "alarms:\n  enabled: false\n", 1)
	p, dir := fargatePlatform(t), t.TempDir()
	generate := func(source string, style engine.Style) {
		app := fargateApp(source)
		app.Style = style
		writeQuietly(t, p, app, dir)
	}
	wantPlan := func(when, stream string, wantMoves bool, want ...string) {
		changes, moves := plannedChanges(t, stream)
		if !slices.Equal(changes, want) || (moves > 0) != wantMoves {
			t.Errorf("%s, the plan has %d moves and %q, want %q", when, moves, changes, want)
		}
	}

	checkUpgrade(t, aws, tofu, dir, func() { generate(withoutAlarms, engine.StyleFlat) })
	checkTaskDefinition(t, aws, strings.TrimSpace(tofu.Run(dir, "output", "-raw", "task_role_arn")))
	policies := checkRolePolicies(t, aws)
	wantPlan("after the apply", tofu.Run(dir, "plan", "-json"), false)

	generate(withoutAlarms, engine.StyleModules)
	tofu.Run(dir, "get")
	// Only once the moves are in the state is the way back a test of anything.
	wantPlan("in the modules style", tofu.Run(dir, "apply", "-auto-approve", "-json"), true)
	checkPolicySizes(t, tofu, dir, policies)

	generate(full, engine.StyleFlat)
	const alarm = "create aws_cloudwatch_metric_alarm.alarm_"
	wantPlan("flat again, with alarms", tofu.Run(dir, "plan", "-json"), true,
		alarm+"cpu_high", alarm+"main_no_tasks", alarm+"memory_high", alarm+"queue_send_receipts_dead_letters", alarm+"queue_send_receipts_old_message",
		alarm+"rds_order_history_cpu_high", alarm+"rds_order_history_storage_low", alarm+"target_5xx", alarm+"unhealthy_targets")
}

// plannedChanges reads what plan or apply prints under -json, which spares a second start of the
// provider for "show". The changes are sorted, and include those to outputs.
func plannedChanges(t *testing.T, stream string) (changes []string, moves int) {
	t.Helper()
	summaries := 0
	for line := range strings.Lines(stream) {
		var message struct {
			Type   string
			Change struct {
				Action   string
				Resource struct{ Addr string }
			}
			Outputs map[string]struct{ Action string }
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		switch change := message.Change; {
		case message.Type == "change_summary":
			summaries++
		case message.Type == "planned_change" && change.Action == "move":
			moves++
		case message.Type == "planned_change":
			changes = append(changes, change.Action+" "+change.Resource.Addr)
		}
		for name, output := range message.Outputs {
			if output.Action != "" && output.Action != "noop" {
				changes = append(changes, output.Action+" output."+name)
			}
		}
	}
	if summaries == 0 {
		t.Fatalf("no plan in %s", stream)
	}
	slices.Sort(changes)
	return changes, moves
}

// applyFoundation returns its folder.
func applyFoundation(t *testing.T, tofu *tofutest.CLI) string {
	root := t.TempDir()
	if err := os.CopyFS(root, platform.FS()); err != nil {
		t.Fatal(err)
	}
	tofu.Run(root, "fmt", "-check", "-diff", "-recursive")
	dir := filepath.Join(root, "foundation")
	tofu.Init(dir)
	tofu.Run(dir, "apply", "-auto-approve", "-parallelism=40", "-var=domain=apps.example.com")
	return dir
}

func checkTaskDefinition(t *testing.T, aws motoAPI, taskRole string) {
	var answer struct {
		TaskDefinition struct {
			TaskRoleArn, ExecutionRoleArn string
			ContainerDefinitions          []struct {
				Environment, Secrets []struct{ Name, Value, ValueFrom string }
			}
		}
	}
	body := aws.post("ecs", "AmazonEC2ContainerServiceV20141113.DescribeTaskDefinition", `{"taskDefinition": "core-shop"}`)
	if err := json.Unmarshal(body, &answer); err != nil || len(answer.TaskDefinition.ContainerDefinitions) != 1 {
		t.Fatalf("%v: %s", err, body)
	}
	task, got := answer.TaskDefinition, map[string]string{}
	for _, v := range task.ContainerDefinitions[0].Environment {
		got[v.Name] = v.Value
	}
	for _, s := range task.ContainerDefinitions[0].Secrets {
		got[s.Name] = "from " + s.ValueFrom
	}

	const parameter = "arn:aws:ssm:eu-central-1:123456789012:parameter/core-shop-"
	const host = "core-shop-order-history.aaaaaaaaaa.eu-central-1.rds.amazonaws.com"
	want := map[string]string{
		"LOG_LEVEL":          "info",
		"AWKWARD":            awkwardText,
		"UPLOADS_BUCKET":     "core-shop-uploads-123456789012",
		"EVENTS_TABLE":       "core-shop-user-events",
		"DB_ENDPOINT":        host + ":5432",
		"DB_HOST":            host,
		"DB_PORT":            "5432",
		"RECEIPTS_QUEUE_URL": aws.endpoint + "/123456789012/core-shop-send-receipts",
		"DB_PASSWORD":        "from " + parameter + "order-history-password",
		"PAYMENT_KEY":        "from " + parameter + "payment-key",
	}
	if !maps.Equal(got, want) {
		t.Errorf("the container has %q\nwant %q", got, want)
	}
	if task.TaskRoleArn != taskRole {
		t.Errorf("the task role is %s, want %s", task.TaskRoleArn, taskRole)
	}
	_, execution, _ := strings.Cut(task.ExecutionRoleArn, ":role/")
	wantFragments(t, aws.rolePolicies(execution)["start-tasks"],
		`"ssm:GetParameters"`, `"`+parameter+`order-history-password"`, `"`+parameter+`payment-key"`)
}

// checkRolePolicies returns the task role's policies by name.
func checkRolePolicies(t *testing.T, aws motoAPI) map[string]string {
	const place = ":eu-central-1:123456789012:"
	want := map[string]string{
		"logs":                "arn:aws:logs" + place + "log-group:core-shop:*",
		"bucket-uploads":      "arn:aws:s3:::core-shop-uploads-123456789012/*",
		"bucket-tmp-files":    "arn:aws:s3:::core-shop-tmp-files-123456789012/*",
		"db-user-events":      "arn:aws:dynamodb" + place + "table/core-shop-user-events",
		"rds-order_history":   "arn:aws:ssm" + place + "parameter/core-shop-order-history-password",
		"secret-payment-key":  "arn:aws:ssm" + place + "parameter/core-shop-payment-key",
		"queue-send-receipts": "arn:aws:sqs" + place + "core-shop-send-receipts",
	}
	policies := aws.rolePolicies("core-shop")
	if len(policies) != len(want) {
		t.Errorf("the role has the policies %q", slices.Sorted(maps.Keys(policies)))
	}
	for name, arn := range want {
		if text := policies[name]; !strings.Contains(text, `"`+arn+`"`) || strings.Contains(text, `"*"`) {
			t.Errorf("policy %s should name %s and no more: %s", name, arn, text)
		}
	}
	return policies
}

// checkPolicySizes compares the estimates behind the warning about a full role with the real
// policies. An estimate allows for a longer region name, in each of at most two ARNs.
func checkPolicySizes(t *testing.T, tofu *tofutest.CLI, modulesStyleDir string, policies map[string]string) {
	var members []string
	for name := range policies {
		call := strings.Replace(strings.Replace(name, "-", "_", 1), "logs", "task", 1)
		members = append(members, fmt.Sprintf("%q = module.%s.policy_size", name, call))
	}
	console := tofu.Command(modulesStyleDir, "console")
	console.Stdin = strings.NewReader("jsonencode({" + strings.Join(members, ", ") + "})\n")
	out, err := console.Output()
	var text string
	var estimates map[string]int
	if err != nil || json.Unmarshal(out, &text) != nil || json.Unmarshal([]byte(text), &estimates) != nil {
		t.Fatalf("console: %v: %s", err, out)
	}
	for name, policy := range policies {
		if estimates[name] != len(policy) {
			t.Errorf("policy %s has %d characters, but is estimated at %d", name, len(policy), estimates[name])
		}
	}
}

// motoAPI talks to moto without going through the state.
type motoAPI struct {
	t        *testing.T
	endpoint string
}

// post sends JSON to a target, or with no target a form.
func (m motoAPI) post(service, target, body string) []byte {
	m.t.Helper()
	contentType := "application/x-amz-json-1.1"
	if target == "" {
		contentType = "application/x-www-form-urlencoded"
	}
	return m.send(http.MethodPost, "/", service, body, http.Header{"Content-Type": {contentType}, "X-Amz-Target": strings.Fields(target)})
}

func (m motoAPI) send(method, path, service, body string, header http.Header) []byte {
	m.t.Helper()
	req, err := http.NewRequestWithContext(m.t.Context(), method, m.endpoint+path, strings.NewReader(body))
	if err != nil {
		m.t.Fatal(err)
	}
	// Moto takes the service and region from here, and checks no signature.
	req.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20250101/eu-central-1/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	maps.Copy(req.Header, header)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		m.t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode >= http.StatusMultipleChoices {
		m.t.Fatalf("%s %s: %v: %s", service, resp.Status, err, answer)
	}
	return answer
}

func (m motoAPI) setParameter(name, value string) {
	m.t.Helper()
	m.post("ssm", "AmazonSSM.PutParameter", fmt.Sprintf(`{"Name": %q, "Value": %q, "Type": "SecureString", "Overwrite": true}`, name, value))
}

func (m motoAPI) parameter(name string) string {
	m.t.Helper()
	var answer struct{ Parameter struct{ Value string } }
	if err := json.Unmarshal(m.post("ssm", "AmazonSSM.GetParameter", fmt.Sprintf(`{"Name": %q, "WithDecryption": true}`, name)), &answer); err != nil {
		m.t.Fatal(err)
	}
	return answer.Parameter.Value
}

// rolePolicies returns a role's inline policies without white space, which IAM does not count.
func (m motoAPI) rolePolicies(role string) map[string]string {
	m.t.Helper()
	type answer struct {
		Names    []string `xml:"ListRolePoliciesResult>PolicyNames>member"`
		Document string   `xml:"GetRolePolicyResult>PolicyDocument"`
	}
	ask := func(query string) (a answer) {
		if err := xml.Unmarshal(m.post("iam", "", "Version=2010-05-08&RoleName="+role+"&Action="+query), &a); err != nil {
			m.t.Fatal(err)
		}
		return a
	}
	policies := map[string]string{}
	for _, name := range ask("ListRolePolicies").Names {
		document, err := url.QueryUnescape(ask("GetRolePolicy&PolicyName=" + name).Document)
		if err != nil {
			m.t.Fatal(err)
		}
		policies[name] = strings.Join(strings.Fields(document), "")
	}
	return policies
}
