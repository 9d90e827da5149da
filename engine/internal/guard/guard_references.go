package guard

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/nodes"
)

// undeclaredAddresses refuses output that Terraform would reject, because a
// reference or an override names something that no file declares.
func undeclaredAddresses(c *Change) (findings []Finding) {
	findings, declared := generatedReferences(c)
	for _, name := range c.Folder.Configs {
		if declared != nil && c.Folder.Own[name] != nil {
			findings = append(findings, checkOwnFile(c, name, declared)...)
		}
	}
	return append(findings, misplacedFiles(c)...)
}

// References returns the errors for what generated files would name and their folder lacks. It needs no history.
func References(result *nodes.Result, out *output.Folder) hcl.Diagnostics {
	c := &Change{Result: result, Folder: out, History: &history.Outcome{}}
	findings, _ := generatedReferences(c)
	return lists.Map(append(findings, misplacedFiles(c)...), func(f Finding) *hcl.Diagnostic { return f.Diagnostic })
}

// misplacedFiles refuses a path that was meant for the app's folder, and leads to nothing from where Terraform runs.
func misplacedFiles(c *Change) (findings []Finding) {
	for _, file := range lists.Distinct(c.Result.AppFiles) {
		if _, err := os.Stat(filepath.FromSlash(c.Folder.Path(file.Path))); err != nil {
			findings = append(findings, failure(file.Range, "File is not in the output folder",
				"Terraform would look for %q in %s, and the file is beside the app. To read it from there, write app_file:%[1]s, or ${app_file:%[1]s} inside an expression.", file.Path, c.Folder.Name))
		}
	}
	return findings
}

// generatedReferences also returns all that the folder will declare, or nil if that is not known or not needed.
func generatedReferences(c *Change) (findings []Finding, declared map[string]bool) {
	if len(c.Folder.Own)+len(c.Result.Outside) == 0 {
		return nil, nil // The walk has checked all the rest.
	}
	declared, complete := c.Folder.DeclaredByHand()
	if !complete {
		return nil, nil
	}
	// meantFor has the blocks that would be generated, but for a file that is taken over.
	meantFor := map[string]string{}
	for _, file := range c.Result.Files {
		for _, name := range file.Declares {
			if c.Folder.Own[file.Name] == nil {
				declared[name] = true
			} else {
				meantFor[name] = file.Name
			}
		}
	}
	reported := map[string]bool{}
	for _, file := range c.Result.Files {
		for _, r := range file.References {
			if c.Folder.Own[file.Name] == nil && !declared[r.Declaration] && !reported[r.Declaration] {
				reported[r.Declaration], findings = true, append(findings, generatedReference(c, file.Name, r, meantFor[r.Declaration]))
			}
		}
	}
	return findings, declared
}

const undeclared = "Undeclared address"

func generatedReference(c *Change, file string, r nodes.Reference, takenOver string) Finding {
	if takenOver != "" {
		return failure(diag.Nowhere, undeclared, "%s would refer to %s, which belongs in %s. That file is taken over and lacks it, so Terraform would reject the folder. "+
			"Add the block by hand, or delete the file to have it generated again.", c.Folder.Path(file), r.Address, c.Folder.Path(takenOver))
	}
	return failure(c.Result.Outside[r.Address], undeclared, "%s would refer to %s, which no file in %s declares, so Terraform would reject the folder. Declare it there, in a file of your own, or under files in the registry.%s",
		c.Folder.Path(file), r.Address, c.Folder.Name, whereItWent(c, r.Address))
}

func checkOwnFile(c *Change, name string, declared map[string]bool) (findings []Finding) {
	scanned := c.Folder.Scan(name)
	for _, r := range scanned.References() {
		if outputs, generated := outputsOf(c, r.Name); generated && r.Output != "" && !slices.Contains(outputs, r.Output) {
			findings = append(findings, Finding{Diagnostic: c.Folder.ErrorAt(r.Range, undeclared, "This refers to the output %q of %s, which its module does not have, so Terraform would reject the folder.%s",
				r.Output, r.Address, diag.Suggest(r.Output, outputs))})
		}
		if !declared[r.Name] {
			findings = append(findings, Finding{Diagnostic: c.Folder.ErrorAt(r.Range, undeclared, "This refers to %s, which no file would declare, so Terraform would reject the folder.%s",
				r.Address, cmp.Or(whereItWent(c, r.Address), " Correct or remove the reference."))})
		}
	}
	for _, block := range scanned.Blocks {
		// An override file may add settings, and a provider's default configuration.
		adds := block.Name == "backend" || block.Name == "required_providers" || strings.HasPrefix(block.Name, "provider ") && !strings.Contains(block.Name, ".")
		if tffile.IsOverride(name) && !adds && !declared[block.Name] {
			findings = append(findings, Finding{Diagnostic: c.Folder.ErrorAt(block.Range, undeclared, "This overrides %s, which no file would declare, so Terraform would reject the folder.%s",
				block.Name, cmp.Or(whereItWent(c, block.Name), " Correct or remove the block."))})
		}
	}
	return findings
}

// outputsOf returns the outputs of a call, if that is an entry in the modules style.
func outputsOf(c *Change, call string) (names []string, generated bool) {
	for _, it := range c.items {
		if c.Next.Modules && it.Now != nil && it.Entry != nil && call == "module."+it.Next.Prefix && c.Folder.Own[it.Entry.File] == nil {
			return lists.Map(it.Entry.Call.Module.Outputs, func(o *configs.Output) string { return o.Name }), true
		}
	}
	return nil, false
}

func whereItWent(c *Change, address string) string {
	if now := c.History.MovedTo(manifest.Addr(address)); now != "" && string(now) != address {
		return fmt.Sprintf(" Its address is now %s.", now)
	}
	return ""
}
