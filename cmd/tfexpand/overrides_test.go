package main

import (
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// A certificate request has a nested block, is replaced on any change, and needs no cloud.
var requestPlatform = map[string]string{
	".platform/registry.yaml": `version: 1
entries:
  - id: request
    module_path: request
    output_file: requests.tf
    cardinality: collection
    yaml_list: requests
    holds_data: [tls_cert_request.this]
`,
	".platform/request/main.tf": `variable "host" {
  default = "example.com"
}

resource "tls_private_key" "this" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "this" {
  private_key_pem = tls_private_key.this.private_key_pem
  dns_names       = [var.host]

  subject {
    common_name  = "shop"
    organization = "acme"
  }
}
`,
	find.DefaultAppFile: "name: shop\nrequests: [{name: web}]\n",
}

// overridden is an applied output folder of requestPlatform.
type overridden struct {
	*tofutest.CLI
	t        *testing.T
	app, out string
}

func applyRequests(t *testing.T, style string) overridden {
	t.Helper()
	app := t.TempDir()
	o := overridden{tofutest.Tofu(t), t, app, filepath.Join(app, "terraform")}
	tofutest.WriteFiles(t, app, requestPlatform)
	succeed(t, app, "generate", "--style", style)
	o.Init(o.out)
	o.Apply(o.out)
	return o
}

func (o overridden) override(header, body string) {
	o.t.Helper()
	tofutest.WriteFiles(o.t, o.out, map[string]string{"own_override.tf": header + " {\n" + body + "\n}\n"})
}

func (o overridden) wantGuarded() {
	o.t.Helper()
	if got, err := o.Try(o.out, "plan"); err == nil || !strings.Contains(got, "prevent_destroy") {
		o.t.Errorf("the plan does not stop at prevent_destroy:\n%s", got)
	}
}

// The tests below hold what docs/policies.md says that Terraform does with an override.

func TestOverrideOfFlatOutput(t *testing.T) {
	t.Parallel()
	const request, subject = `resource "tls_cert_request" "request_web"`, "subject {\ncommon_name = \"other\"\n}\n"
	o := applyRequests(t, "flat")
	for _, body := range []string{subject, subject + "lifecycle {\nignore_changes = [uris]\n}", "count = 0"} {
		o.override(request, body)
		o.wantGuarded()
	}

	o.override(request, subject+"lifecycle {\nprevent_destroy = false\n}")
	plan := o.Plan(o.out)
	if got := strings.Join(tofutest.Changes(plan), "; "); got != "delete,create tls_cert_request.request_web" {
		t.Errorf("without prevent_destroy, the plan is: %s", got)
	}
	if got := plannedSubject(plan); got["common_name"] != "other" || got["organization"] != nil {
		t.Errorf("the nested block was not replaced whole: %v", got)
	}

	o.override(request, "depends_on = [tls_private_key.request_web]")
	if got, err := o.Try(o.out, "validate"); err == nil || !strings.Contains(got, "depends_on") {
		t.Errorf("depends_on can be overridden:\n%s", got)
	}
}

func plannedSubject(plan *tfjson.Plan) map[string]any {
	for _, r := range plan.PlannedValues.RootModule.Resources {
		if blocks, ok := r.AttributeValues["subject"].([]any); ok && len(blocks) == 1 {
			subject, _ := blocks[0].(map[string]any)
			return subject
		}
	}
	return nil
}

func TestOverrideOfModuleCall(t *testing.T) {
	t.Parallel()
	o := applyRequests(t, "modules")
	o.override(`module "request_web"`, `host = "example.org"`)
	o.wantGuarded()
}
