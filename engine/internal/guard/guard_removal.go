package guard

import (
	"fmt"
	"slices"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// removals refuses to let a guarded object leave the configuration, where prevent_destroy could no longer hold it.
func removals(c *Change) (findings []Finding) {
	for _, it := range c.items {
		lost := lists.Filter(it.Dropped, func(d history.Dropped) bool { return d.IsLoss() && d.Consent == nil })
		// One consent does for a whole item, and so does one refusal.
		size := max(len(lost), 1)
		if it.Next.Prefix == "" {
			size = 1
		}
		for some := range slices.Chunk(lost, size) {
			findings = append(findings, refuseRemoval(it, some))
		}
		if it.unseen != nil && it.Consent == nil {
			findings = append(findings, refuseUnseen(it, it.unseen[0]))
		}
	}
	return findings
}

func refuseRemoval(it *item, lost []history.Dropped) Finding {
	first := lost[max(slices.IndexFunc(lost, func(d history.Dropped) bool { return d.Main }), 0)]
	addresses := lists.Map(lost, history.Dropped.Address)
	var what string
	all, summary := diag.FirstFew(addresses), "Data would be destroyed"
	switch own := it.change.Folder.Own[it.Next.File]; {
	case first.Reason == history.Unaccounted:
		summary = "Unknown resource would be destroyed"
		what = fmt.Sprintf("A generated file in %s has %s, which no entry accounts for. It may hold data, and Terraform would destroy it. "+
			"To keep managing it, move its block to a file of your own.", it.change.Folder.Name, all)
	case it.Now != nil && own != nil:
		what = fmt.Sprintf("%s is taken over and no longer declares %s, so Terraform would destroy that. "+
			"Put the block back, or delete the file to have it generated again.", it.change.Folder.Path(it.Next.File), all)
	case first.Reason == history.GuardsItself:
		summary = "Guarded resource would be destroyed"
		what = fmt.Sprintf("Terraform would destroy %s, which is no longer generated. Its prevent_destroy or destroy-time provisioner counts only while Terraform can see the block.", all)
	case it.Now == nil:
		what = fmt.Sprintf("The %s holds data and is no longer generated, so Terraform would destroy %s.", itemName(it.Next), all)
		switch {
		case it.Entry == nil && it.Next.Entry != "":
			what += fmt.Sprintf(" If the entry has a new id, give it \"renamed_from: %s\" in the registry.", it.Next.Entry)
		case it.Entry != nil && it.Entry.IsNested():
			what += " If the item, or the one that it is in, has a new name, give that one \"renamed_from\" with its old name."
		case it.Next.Key != "":
			what += fmt.Sprintf(" If the item has a new name, give it \"renamed_from: %s\".", it.Next.Key)
		}
	default:
		what = fmt.Sprintf("Terraform would destroy %s, which holds data of the %s and is no longer generated. "+
			"If its module has renamed it, the module needs a moved block, or its entry a line under \"moved\"%s.", all, itemName(it.Next), likelyMove(it, first.Origin.InEntry()))
	}
	address := first.Address()
	return failure(diag.Nowhere, summary, "%s\n\nTo destroy it, %s.\nTo keep it, but outside Terraform, %s.%s",
		what, howToAllow(it, history.AllowDestroy, address), howToAllow(it, history.Forget, address), howToNarrow(it, first)).liftedBy(Destroy, address)
}

// likelyMove shows the addresses inside the module, which the generated names hide. It is empty if the module still has the resource.
func likelyMove(it *item, from manifest.Addr) string {
	alike := lists.Filter(lists.Map(it.resources, manifest.AddrOf), func(a manifest.Addr) bool { return a.Type() == from.Type() })
	if from == "" || from.Type() == "module" || slices.Contains(alike, from) {
		return ""
	}
	if len(alike) != 1 {
		alike = []manifest.Addr{"NEW_ADDRESS"}
	}
	return fmt.Sprintf(", such as {from: %s, to: %s}", from, alike[0])
}

// howToNarrow suggests guarding fewer resources. People who are asked too often consent without reading.
func howToNarrow(it *item, lost history.Dropped) string {
	if it.Now == nil || lost.Reason != history.HoldsData || !it.Entry.Data.Everything {
		return ""
	}
	return fmt.Sprintf("\n\nThe registry guards every resource of the entry %q. To guard only those that hold data, list them there, as in \"holds_data: [%s]\". "+
		"A guard that is in the manifest already stays until you consent once.", it.Next.Entry, likelyData(it))
}

func likelyData(it *item) string {
	if i := slices.IndexFunc(it.resources, func(p addrs.Path) bool { return p.Resource.Name == "this" }); len(it.resources) > 0 {
		return it.resources[max(i, 0)].String()
	}
	return "ADDRESS"
}

func refuseUnseen(it *item, loss unseenLoss) Finding {
	address := loss.within.Address()
	what := fmt.Sprintf("Until now only Terraform knew the instances of %s, which holds data of the %s. "+
		"Any in the state that are not among those now generated would be destroyed. Compare them with \"terraform state list\".", address, itemName(it.Next))
	if loss.vanished {
		what = fmt.Sprintf("The %s had data in %s, which its module no longer has, so Terraform would destroy that inside %s. "+
			"To keep it, the module needs a moved block, or a removed block with destroy = false.", itemName(it.Next), loss.resource, address.Root())
	}
	return failure(diag.Nowhere, "Data may be destroyed", "%s\n\nTo go ahead, %s.", what, howToAllow(it, history.AllowDestroy, address)).liftedBy(Destroy, address)
}
