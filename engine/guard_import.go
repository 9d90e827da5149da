package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/registry"
)

// guardImports warns of an item that adopts a resource with another name than
// its own. Terraform would import that resource only to replace it.
func (c *comparison) guardImports() {
	adopting := map[[2]string]*registry.Item{}
	for _, entry := range c.platform.registry.Entries {
		for _, item := range c.inputs.Items(entry) {
			if item.ImportID != "" {
				adopting[[2]string{entry.Call.Name, item.Key}] = item
			}
		}
	}
	for _, instance := range c.next.Instances {
		item := adopting[[2]string{instance.Entry, instance.Key}]
		if item == nil {
			continue
		}
		var names []string
		for _, label := range slices.Sorted(maps.Keys(instance.CloudNames)) {
			for _, value := range instance.CloudNames[label] {
				name, _, _ := strings.Cut(value, " ") // What follows is the name's scope.
				names = append(names, name)
			}
		}
		if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return isIDOf(item.ImportID, name) }) {
			c.report(hcl.DiagWarning, item.Range, "Imported resource may be replaced", fmt.Sprintf(
				"The cloud name of the %s is %q, which is not in the id that it imports. If the existing resource has another name, "+
					"Terraform will destroy it, with its data, and make a new one. Make the names agree, and read Terraform's plan before you apply.",
				itemName(instance.Entry, instance.Key), names[0]))
		}
	}
}

// isIDOf reports whether an id is a name, or a URL or ARN that ends in it.
func isIDOf(id, name string) bool {
	return id == name || strings.HasSuffix(id, "/"+name) || strings.HasSuffix(id, ":"+name)
}
