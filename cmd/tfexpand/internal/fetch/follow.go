package fetch

import (
	"maps"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/source"
)

// Follow has the getter fetch by another lock's pins, such as an earlier revision's. Do not call [Getter.Finish] after it.
func (g *Getter) Follow(lock source.Lock) hcl.Diagnostics {
	if len(lock) == 0 {
		return nil
	}
	diags := g.begin()
	if !diags.HasErrors() {
		maps.Copy(g.before, lock)
	}
	return diags
}
