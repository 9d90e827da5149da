package guard

import "github.com/tfexpand/tfexpand/configs/diag"

// previewSwitch refuses to make the data of a lasting environment disposable, as when its name is dropped and a pattern matches it.
func previewSwitch(c *Change) []Finding {
	if !c.Next.Preview || c.Last.Preview || c.Last.Platform == "" {
		return nil
	}
	return []Finding{failure(diag.Nowhere, "Environment would become a preview",
		"%s was generated for a lasting environment, and as a preview nothing in it would be guarded. Declare %q in tfexpand.yaml again, or give the preview another name.",
		c.Folder.Name, c.Environment)}
}
