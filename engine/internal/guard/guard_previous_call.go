package guard

import "github.com/tfexpand/tfexpand/configs/diag"

// previousCalls refuses an instance whose previous_call the user's files still have. Nothing could move, and Terraform would make each resource a second time.
func previousCalls(c *Change) (findings []Finding) {
	for _, it := range c.items {
		if it.Now == nil || it.Entry == nil || it.Entry.Past.Call == "" || c.Folder.Own[it.Entry.File] != nil {
			continue
		}
		call, _ := it.Entry.Past.CallOf(it.Now.Prefix, it.Now.Key)
		for _, block := range c.Folder.ByHand.Blocks {
			if block.Name == call.Outermost() {
				findings = append(findings, Finding{Diagnostic: c.Folder.ErrorAt(block.Range, "Module block is taken over",
					"The %s takes over the resources of %s, by its previous_call at %s. Delete this block, and tfexpand writes the moves.",
					itemName(it.Next), call, diag.Position(it.Entry.Past.CallRange))})
			}
		}
	}
	return findings
}
