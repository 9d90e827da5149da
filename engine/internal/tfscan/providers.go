package tfscan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-config-inspect/tfconfig"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Providers returns the sources of the providers that a file requires, configures or uses, as far as the file alone can tell.
func Providers(name string, src []byte) (sources []string) {
	parsed, _ := parse(name, src) // Scan reports the errors.
	m := tfconfig.NewModule("")
	_ = tfconfig.LoadModuleFromFile(parsed, m)
	names := lists.Keys(m.RequiredProviders)
	for _, r := range slices.AppendSeq(slices.Collect(maps.Values(m.ManagedResources)), maps.Values(m.DataResources)) {
		names = append(names, r.Provider.Name)
	}
	for _, name := range names {
		source := strings.ToLower(cmp.Or(cmp.Or(m.RequiredProviders[name], &tfconfig.ProviderRequirement{}).Source, name))
		if !strings.Contains(source, "/") {
			source = "hashicorp/" + source
		}
		sources = append(sources, source)
	}
	return sources
}
