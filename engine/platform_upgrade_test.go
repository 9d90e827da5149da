package engine_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// checkUpgrade applies the full example as it was released, sets its secret, and applies what generate makes of that folder.
func checkUpgrade(t *testing.T, aws motoAPI, tofu *tofutest.CLI, dir string, generate func()) {
	archive, err := txtar.ParseFile("../testdata/released/full.txtar")
	if err != nil {
		t.Fatal(err)
	}
	released := map[string]string{}
	for _, f := range archive.Files {
		released[f.Name] = string(f.Data)
	}
	tofutest.WriteFiles(t, dir, released)
	if err := os.Remove(filepath.Join(dir, "alarms.tf")); err != nil { // Moto cannot make them.
		t.Fatal(err)
	}
	tofu.Init(dir)
	tofu.Run(dir, "apply", "-auto-approve", "-parallelism=40")

	const secret, value, passwordName = "core-shop-payment-key", "set-by-hand", "core-shop-order-history-password"
	aws.setParameter(secret, value)
	password := aws.parameter(passwordName)
	tofu.Run(dir, "apply", "-auto-approve", "-refresh-only", "-target=aws_ssm_parameter.secret_payment-key")
	if !strings.Contains(tofu.Run(dir, "state", "pull"), value) {
		t.Fatal("the released output keeps the secret out of the state already")
	}
	shared := aws.taskGroups()

	tofutest.WriteFiles(t, dir, released)
	generate()
	stream := tofu.Run(dir, "apply", "-auto-approve", "-json")
	changes, moves := plannedChanges(t, stream)
	lost := lists.Filter(changes, func(change string) bool {
		return !strings.HasPrefix(change, "create ") && !strings.HasPrefix(change, "update ")
	})
	if !slices.Equal(lost, []string{"replace aws_ecs_task_definition.main"}) || moves > 0 {
		t.Errorf("the upgrade has %d moves and %q", moves, lost)
	}
	if rules := aws.post("ecr", "AmazonEC2ContainerRegistry_V20150921.GetLifecyclePolicy", `{"repositoryName": "core-shop"}`); bytes.Contains(rules, []byte("untagged")) {
		t.Errorf("images without a tag still expire: %s", rules)
	}
	if aws.parameter(secret) != value || aws.parameter(passwordName) != password {
		t.Error("the upgrade has changed the secret or the password")
	}
	if strings.Contains(tofu.Run(dir, "state", "pull"), value) {
		t.Error("the secret is still in the state")
	}

	own, _ := aws.securityGroup("core-shop.clients")
	_, admitted := aws.securityGroup("core-shop-order-history")
	if !slices.Equal(admitted, shared) {
		t.Errorf("the database admits %q, but the old tasks are in %q", admitted, shared)
	}
	if groups := aws.taskGroups(); len(groups) != 2 || !slices.Contains(groups, own) || !slices.Contains(groups, shared[0]) {
		t.Errorf("the new tasks are in %q, want %s and %s", groups, own, shared[0])
	}
	const warning = "Every app can still connect"
	if !strings.Contains(stream, warning) {
		t.Error("nothing says that the database is still open")
	}
	tofu.Run(dir, "apply", "-auto-approve", "-replace=aws_security_group_rule.rds_order_history")
	if _, admitted := aws.securityGroup("core-shop-order-history"); !slices.Equal(admitted, []string{own}) {
		t.Errorf("with the rule replaced the database admits %q, want only %s", admitted, own)
	}
}

// taskGroups returns the security groups in which the service starts its tasks.
func (m motoAPI) taskGroups() []string {
	m.t.Helper()
	var answer struct {
		Services []struct {
			NetworkConfiguration struct {
				AwsvpcConfiguration struct{ SecurityGroups []string }
			}
		}
	}
	body := m.post("ecs", "AmazonEC2ContainerServiceV20141113.DescribeServices", `{"cluster": "acme", "services": ["core-shop"]}`)
	if err := json.Unmarshal(body, &answer); err != nil || len(answer.Services) != 1 {
		m.t.Fatalf("%v: %s", err, body)
	}
	return answer.Services[0].NetworkConfiguration.AwsvpcConfiguration.SecurityGroups
}

// securityGroup returns a group's id, and those of the groups that it lets in.
func (m motoAPI) securityGroup(name string) (id string, admitted []string) {
	m.t.Helper()
	var answer struct {
		ID       string   `xml:"securityGroupInfo>item>groupId"`
		Admitted []string `xml:"securityGroupInfo>item>ipPermissions>item>groups>item>groupId"`
	}
	body := m.post("ec2", "", "Version=2016-11-15&Action=DescribeSecurityGroups&Filter.1.Name=group-name&Filter.1.Value.1="+name)
	if err := xml.Unmarshal(body, &answer); err != nil || answer.ID == "" {
		m.t.Fatalf("%v: %s", err, body)
	}
	return answer.ID, answer.Admitted
}
