package find

import (
	"cmp"
	"os"
	"path"
	"path/filepath"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
)

// Project is the tfexpand.yaml that applies in a folder. The zero value stands for none.
type Project struct {
	// Settings is nil if there is no file, or it has errors.
	Settings *project.Project
	// Dir is the file's folder, from the working directory.
	Dir   string
	Diags hcl.Diagnostics

	// resolved is Dir without links.
	resolved string
}

// Projects finds the project of each folder, and reads each file once.
type Projects struct {
	// Release is the version of tfexpand.
	Release *version.Version
	// Sources has the text of each file that was read, by the name that diagnostics give it.
	Sources map[string][]byte

	here  string
	found map[string]Project
}

// For returns the project whose file is in a folder or nearest above it, as far as the top of the git work tree.
func (ps *Projects) For(dir string) Project {
	if ps.found == nil {
		ps.here, ps.found, ps.Sources = RealPath("."), map[string]Project{}, map[string][]byte{}
	}
	return ps.above(RealPath(dir))
}

func (ps *Projects) above(resolved string) Project {
	p, done := ps.found[resolved]
	if done {
		return p
	}
	dir, err := filepath.Rel(ps.here, resolved)
	if err != nil {
		dir = resolved // It is on another drive.
	}
	switch file, misspelt := filepath.Join(dir, project.FileName), filepath.Join(dir, "tfexpand.yml"); {
	case Exists(misspelt):
		p.Diags = diag.Failure("Project file is not read", "tfexpand reads only %s. Rename %s.", project.FileName, filepath.ToSlash(misspelt))
	case Exists(file):
		p = ps.read(dir, resolved)
	case resolved != filepath.Dir(resolved) && !Exists(filepath.Join(resolved, ".git")):
		p = ps.above(filepath.Dir(resolved))
	}
	ps.found[resolved] = p
	return p
}

func (ps *Projects) read(dir, resolved string) Project {
	name := path.Join(filepath.ToSlash(dir), project.FileName)
	text, diags := Read(name)
	ps.Sources[name] = text
	p := Project{Dir: dir, resolved: resolved, Diags: diags}
	if diags.HasErrors() {
		return p
	}
	if p.Settings, p.Diags = project.Parse(name, text, ps.Release); p.Settings != nil {
		p.Diags = append(p.Diags, p.Settings.CheckGroups(os.DirFS(resolved))...)
	}
	return p
}

// pathOf returns the path of a file or a folder from the project's folder. The file itself may be a link.
func (p Project) pathOf(name string) string {
	rel, _ := filepath.Rel(p.resolved, filepath.Join(RealPath(filepath.Dir(name)), filepath.Base(name))) // Both are absolute.
	return filepath.ToSlash(rel)
}

// Excludes returns the line by which a file or a folder is no app, if there is one.
func (p Project) Excludes(name string) (hcl.Range, bool) {
	if p.Settings == nil {
		return hcl.Range{}, false
	}
	return p.Settings.Excludes(p.pathOf(name))
}

// Out returns an app's output folder. Named is the one that a flag or a variable gives, if any.
func (p Project) Out(named string) string {
	if p.Settings != nil {
		named = cmp.Or(named, filepath.FromSlash(p.Settings.Out))
	}
	return cmp.Or(named, "terraform")
}

// Platforms returns each platform that the file names.
func (p Project) Platforms() []Platform {
	if p.Settings == nil {
		return nil
	}
	return lists.Map(p.Settings.Platforms(), p.place)
}

func (p Project) place(named *project.Platform) Platform {
	at := Platform{Root: filepath.FromSlash(named.Dir), Source: named.Source, Version: named.Version, At: named.Range, LockDir: p.Dir}
	if at.Root != "" && !filepath.IsAbs(at.Root) {
		at.Root = filepath.Join(p.Dir, at.Root)
	}
	return at
}
