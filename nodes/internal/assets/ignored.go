package assets

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/secrets"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// Ignored tells what git ignores among a graph's inputs. Its functions are called
// only when the answer matters, and must be safe for concurrent use. The zero value ignores nothing.
type Ignored struct {
	// File is asked about a file or a folder, which need not exist, for the
	// module in the folder owner. Both are paths in the modules' file system.
	File     func(owner, name string) bool
	Registry func() bool
}

// Has reports a file that git ignores. What init or get has downloaded counts as committed, which it is where it came from.
func (i Ignored) Has(owner, name string) bool {
	return i.File != nil && !configs.IsPinned(name) && !strings.Contains("/"+owner+"/", "/.terraform/") && i.File(owner, name)
}

// CheckIgnored refuses the ignored configuration of modules whose text would be inlined into files that git sees.
// A root module's own file can stay ignored, so it returns the names of the generated files that stand for one.
func (p *Places) CheckIgnored(inlined []*static.Use, findings func() *secrets.Findings) (outputs []string, diags hcl.Diagnostics) {
	if p.ignored.File == nil {
		return nil, nil
	}
	if p.forApp {
		diags = p.checkRegistry(findings())
	}
	seen := map[string]bool{}
	for _, m := range inlined {
		if m.FS == nil || m.Caller == nil && p.forApp || seen[m.Dir] {
			continue
		}
		seen[m.Dir] = true
		names, _ := tffile.List(m.FS, m.Dir) // The loader has read it.
		for _, file := range names {
			name := path.Join(m.Dir, file)
			// Asking git takes longer than most runs of a platform do, so it is asked of the likely files only.
			switch likely := !p.forApp || tffile.IsOverride(file) || findings().Text(secrets.File(name)) != nil; {
			case !likely || !p.ignored.Has(m.Dir, name):
			case staysInItsFile(m, file):
				output := block.RootFile(hcl.Range{Filename: file})
				outputs = append(outputs, output, output+".json")
			default:
				diags = append(diags, ignoredConfiguration(m, file))
			}
		}
	}
	return outputs, diags
}

func (p *Places) checkRegistry(findings *secrets.Findings) hcl.Diagnostics {
	use := findings.Text("")
	if use == nil || p.ignored.Registry == nil || !p.ignored.Registry() {
		return nil
	}
	d := diag.Error(use.Range, secrets.Summary, "Git ignores the registry, and text in it is a secret, as %s. It would be in the generated files, which get committed. "+
		"Bind a root variable with hcl:var.NAME, and set TF_VAR_NAME where Terraform runs. If the registry holds no secret, commit it.", use.Reason())
	diag.HideSource(d)
	return hcl.Diagnostics{d}
}

// staysInItsFile reports a root module's file of which no other generated file will have anything.
func staysInItsFile(m *static.Use, file string) bool {
	here := func(at hcl.Range) bool { return path.Base(at.Filename) == file }
	return m.Caller == nil && !tffile.IsOverride(file) &&
		!slices.ContainsFunc(m.Locals, func(l *configs.Item) bool { return here(l.Range) }) &&
		!slices.ContainsFunc(m.Calls, func(c *configs.Call) bool { return here(c.Range) })
}

func ignoredConfiguration(m *static.Use, file string) *hcl.Diagnostic {
	at := diag.Nowhere
	if m.Call != nil {
		at, file = m.Call.Range, "this module's "+file
	}
	return diag.Error(at, "Configuration is ignored by git", "Git ignores %s, and inlining would put what it says into files that get committed. "+
		"Commit the file, or move it away for this run. To keep a secret out of git, pass it in a sensitive variable.", file)
}
