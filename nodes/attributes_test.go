package nodes

import (
	"encoding/json"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfexpand/tfexpand/testdata/tofutest"
)

func TestKnownAttributesAgreeWithTheProviders(t *testing.T) {
	tofu, dir := tofutest.Tofu(t), t.TempDir()
	tofutest.WriteFiles(t, dir, map[string]string{"main.tf": "resource \"aws_vpc\" \"x\" {}\nresource \"terraform_data\" \"x\" {}\n"})
	tofu.Init(dir)
	var all tfjson.ProviderSchemas
	if err := json.Unmarshal([]byte(tofu.Run(dir, "providers", "schema", "-json")), &all); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for source, provider := range map[string]*tfjson.ProviderSchema{
		"hashicorp/aws": all.Schemas["registry.opentofu.org/hashicorp/aws"], builtinProvider: all.Schemas[builtinProvider],
	} {
		for prefix, schemas := range map[string]map[string]*tfjson.Schema{"": provider.ResourceSchemas, "data.": provider.DataSourceSchemas} {
			for kind, schema := range schemas {
				for name, want := range knownAttributes(source, prefix+kind) {
					attribute := schema.Block.Attributes[name]
					if schema.Block.NestedBlocks[name] != nil || attribute != nil && (attribute.Sensitive || attribute.AttributeNestedType != nil || !attribute.AttributeType.Equals(want)) {
						t.Errorf("%s%s.%s is not a plain %s", prefix, kind, name, want.FriendlyName())
					}
					checked++
				}
			}
		}
	}
	if checked < 10_000 {
		t.Errorf("only %d attributes were checked", checked)
	}
}
