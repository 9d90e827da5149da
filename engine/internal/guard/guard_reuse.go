package guard

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// reusedAddresses refuses to give an object's earlier address to another, which would get whatever the state still has there.
func reusedAddresses(c *Change) (findings []Finding) {
	counts := map[string]int{}
	for _, reuse := range c.History.Reuses {
		if !reuse.Harmless {
			counts[reuse.Prefix]++
		}
	}
	for _, reuse := range c.History.Reuses {
		to := string(reuse.To)
		if to == "" {
			to = fmt.Sprintf("the block at %s line %d", c.Folder.Path(reuse.Range.Filename), reuse.Range.Start.Line)
			reuse.Range = hcl.Range{}
		}
		what := fmt.Sprintf("%s has been the address of %s, and would now be that of %s, which gets whatever the state still has there.",
			reuse.Address, cmp.Or(string(reuse.From), "a resource that is no longer generated"), to)
		if reuse.Harmless {
			findings = append(findings, warning(reuse.Range, "Address is used again", "%s An earlier run gave that up to be destroyed.", what))
			continue
		}
		name, n := reuse.Address, counts[reuse.Prefix]
		if reuse.Prefix != "" && n != 1 {
			// One consent does for the whole instance, and so does one refusal.
			counts[reuse.Prefix] = 0
			if n == 0 {
				continue
			}
			name, what = manifest.Addr(reuse.Prefix), what+fmt.Sprintf(" The same goes for %d more of %s.", n-1, reuse.Prefix)
		}
		findings = append(findings, failure(reuse.Range, "Address belonged to another resource",
			"%s Choose another name. Or generate and apply the change that frees the address on its own first, and then give --allow-reuse %s.",
			what, diag.ShellWord(string(name))).liftedBy(Reuse, name))
	}
	return findings
}
