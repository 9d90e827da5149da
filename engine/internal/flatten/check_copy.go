package flatten

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
)

// differs refuses a copy that would not plan as the source does.
func differs(s *Source, format string, args ...any) hcl.Diagnostics {
	return diag.Failure("A copy would not plan the same", "%s Flatten in place instead, where that stays as it is:\n\n  tfexpand flatten %s --write",
		fmt.Sprintf(format, args...), diag.ShellWord(s.given))
}

// checkCopy refuses what depends on where the root module is. Left has the names that the copy lacks.
func checkCopy(s *Source, said *mentions, left []string, hasBackend bool) (diags hcl.Diagnostics) {
	reported := map[string]bool{}
	for _, m := range said.paths {
		if why := whyUnreachable(s, m, left); why != "" && !reported[m.path] {
			reported[m.path], diags = true, append(diags, differs(s, "%s names %s", m.file, why)...)
		}
	}
	if said.abspath != "" {
		diags = append(diags, differs(s, "%s calls abspath, which gives another path in %s.", said.abspath, s.givenOut)...)
	}
	if name := workspace(s); name != "" {
		diags = append(diags, differs(s, "The workspace %q is selected in %s, and a copy would start in the default one.", name, s.given)...)
	}
	state := localState(s)
	// Without a state nothing was made from the old value, and -chdir gives any other.
	if said.cwd != "" && (hasBackend || state != nil) {
		diags = append(diags, differs(s, "%s uses path.cwd, which is another path when Terraform runs in %s.", said.cwd, s.givenOut)...)
	}
	// A copy would leave two states for the same objects, so moving it is the user's step.
	state = slices.DeleteFunc(state, func(name string) bool { return exists(filepath.Join(s.out, name)) })
	if len(state) > 0 && diags == nil {
		diags = append(diags, diag.Warning(diag.Nowhere, "State not copied",
			"%s has local state. To manage the same objects from %s, move %s there; otherwise Terraform would create them again.",
			s.given, s.givenOut, strings.Join(state, " and ")))
	}
	return diags
}

// whyUnreachable says how a path would lead to something else from the output, if it would.
func whyUnreachable(s *Source, m mention, left []string) string {
	switch {
	case m.path == ".." || strings.HasPrefix(m.path, "../"):
		if !s.reaches(m.path) && (m.whole || exists(filepath.Join(s.dir, m.path))) {
			return fmt.Sprintf("%s, which from %s is not what it is from %s.", m.path, s.givenOut, s.given)
		}
	case m.path == ".":
		if !m.open {
			return fmt.Sprintf("the root module's own folder in %s, and %s would hold other files than %s.", m.argument, s.givenOut, s.given)
		}
	// What a provider is about to write need not be there.
	case m.marked && m.argument != "output_path" && exists(filepath.Join(s.dir, m.path)):
		for _, name := range left {
			if configs.Within(m.path, name) || configs.Within(name, m.path) && path.Base(name) != ".git" {
				return fmt.Sprintf("%s, and a copy would lack %s.", m.path, name)
			}
		}
	}
	return ""
}

// workspace returns the one that is selected for the source and would not be for a copy, if any.
func workspace(s *Source) string {
	text, _ := os.ReadFile(filepath.Join(s.dir, s.dataDir, "environment")) // There is none for the default one.
	if name := strings.TrimSpace(string(text)); name != "default" && !filepath.IsAbs(s.dataDir) {
		return name
	}
	return ""
}

func localState(s *Source) (names []string) {
	entries, _ := fs.ReadDir(s.fsys, s.root.Dir) // it has just been loaded
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".d"), ".tfstate") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
