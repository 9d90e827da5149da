package engine_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/configs/platform"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// withRelease has the shape of an app with a release task: the task waits for a policy, and a worker does not.
const withRelease = `
resource "terraform_data" "policy" {
  for_each = toset(["a b"])
  input    = "old"
}
resource "terraform_data" "task" { depends_on = [terraform_data.policy] }
resource "terraform_data" "release" { input = jsonencode({ cluster = "a:b:c:north", task = terraform_data.task.id }) }
resource "terraform_data" "mail" { input = "old" }
output "release" { value = terraform_data.release.input }
`

// The release task fails here, so the state is what the task would have found.
func TestDeployAppliesWhatTheReleaseTaskNeeds(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip(err)
	}
	script, err := fs.ReadFile(platform.FS(), "deploy.sh")
	if err != nil {
		t.Fatal(err)
	}
	for _, cli := range []*tofutest.CLI{tofutest.Tofu(t), tofutest.Terraform(t)} {
		dir := t.TempDir()
		tofutest.WriteFiles(t, dir, map[string]string{"release.tf": withRelease, "deploy.sh": "aws() { echo '{}'; }\n" + string(script)})
		cli.Apply(dir)
		deploy := func(source, says string) {
			tofutest.WriteFiles(t, dir, map[string]string{"release.tf": source})
			tofu := cli.Command(dir)
			bash := exec.CommandContext(t.Context(), "bash", filepath.Join(dir, "deploy.sh"), dir)
			bash.Env = append(tofu.Environ(), "TOFU="+tofu.Path, "PATH="+os.Getenv("PATH"))
			out, _ := bash.CombinedOutput()
			wantFragments(t, string(out), says)
		}

		renamed := strings.NewReplacer(`"old"`, `"new"`, `"mail"`, `"post"`).Replace(withRelease)
		deploy(renamed+"moved {\n  from = terraform_data.mail\n  to = terraform_data.post\n}\n", "The release task did not start")
		wantFragments(t, cli.Run(dir, "state", "show", `terraform_data.policy["a b"]`), `"new"`)
		wantFragments(t, cli.Run(dir, "state", "show", "terraform_data.post"), `"old"`)

		deploy(renamed+`output "slip" { value = local.missing }`, "deploy: Reference to undeclared local value")
	}
}
