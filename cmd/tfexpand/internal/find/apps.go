package find

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine"
)

const (
	// DefaultAppFile is the usual name of an app's file.
	DefaultAppFile = "app.yaml"
	otherAppFile   = "app.yml"
)

// AppFile returns the name of the app's file in a folder: app.yml if that is there, and otherwise
// app.yaml, there or not. A folder with both is an error, since a change to one would go unread.
func AppFile(dir string) (string, hcl.Diagnostics) {
	return chooseAppFile(dir, func(name string) bool {
		info, err := os.Lstat(filepath.Join(dir, name))
		return err == nil && !info.IsDir()
	})
}

func chooseAppFile(dir string, has func(name string) bool) (string, hcl.Diagnostics) {
	switch {
	case !has(otherAppFile):
		return DefaultAppFile, nil
	case !has(DefaultAppFile):
		return otherAppFile, nil
	}
	return DefaultAppFile, diag.Failure("Two app files", "Both %s and %s are there, and only one can be the app. Delete the other, or choose with --app.",
		path.Join(dir, DefaultAppFile), path.Join(dir, otherAppFile))
}

// Search finds apps. It is an [engine.Search], so it can also say where an app is missing.
type Search struct {
	Projects *Projects
	// From is where the search starts: by default, the working directory.
	From string
	// File is the name of an app's file, or empty for those of [AppFile]. Out is that of
	// the output folder beside it, or empty for that of [Project.Out].
	File, Out string
	// Environment and BaseOnly are as on a [engine.Job].
	Environment string
	BaseOnly    bool
	// Recursive takes the folders below the working directory too.
	Recursive bool

	// withoutApp are the folders that have no File, and may have an Out.
	withoutApp []string
	// outs are the names that output folders have in the projects that were seen.
	outs []string
}

// Apps returns the paths of the apps, in a stable order. It passes over hidden
// folders, node_modules, links to folders, what a project excludes, and the output folder beside each app.
func (s *Search) Apps(ctx context.Context) (files []string, diags hcl.Diagnostics) {
	outputs := map[string]bool{}
	var search func(dir string)
	search = func(dir string) {
		p := s.Projects.For(dir)
		excluded := func(name string) bool { _, is := p.Excludes(name); return is }
		out := path.Clean(filepath.ToSlash(p.Out(s.Out)))
		if !slices.Contains(s.outs, out) {
			s.outs = append(s.outs, out)
		}
		first, _, _ := strings.Cut(out, "/")
		entries, err := os.ReadDir(dir)
		if err != nil {
			diags = append(diags, diag.Failure("Cannot search folder", "%s. Any apps in it were left out.", err)...)
		}
		has := func(name string) bool {
			return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name && !e.IsDir() }) && !excluded(path.Join(dir, name))
		}
		file, ambiguous := s.File, hcl.Diagnostics(nil)
		if file == "" {
			file, ambiguous = chooseAppFile(dir, has)
		}
		diags = append(diags, ambiguous...)
		if has(file) {
			if ambiguous == nil {
				files = append(files, path.Join(dir, file))
			}
			outputs[path.Join(dir, out)] = true
		} else if !s.Recursive || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == first }) || first == "." && engine.IsOutputFolder(dir) {
			s.withoutApp = append(s.withoutApp, dir)
		}
		for _, e := range entries {
			if sub := path.Join(dir, e.Name()); s.Recursive && e.IsDir() && !outputs[sub] && isSearched(e.Name()) && !excluded(sub) && ctx.Err() == nil {
				search(sub)
			}
		}
	}
	search(path.Clean(filepath.ToSlash(s.From)))
	return files, diags
}

func isSearched(name string) bool { return !strings.HasPrefix(name, ".") && name != "node_modules" }

// WithoutApp returns a job for each folder in which [Search.Apps] found no app, but what may be an output folder.
func (s *Search) WithoutApp() []engine.Job { return s.jobs(s.withoutApp) }

// Owning returns the jobs that would have written these output folders.
func (s *Search) Owning(outputs []string) []engine.Job { return s.jobs(s.appDirs(outputs)) }

// jobs describes the app of each folder, as far as that can be done without its file.
func (s *Search) jobs(dirs []string) (jobs []engine.Job) {
	for _, dir := range dirs {
		p := s.Projects.For(dir)
		out := p.Out(s.Out)
		if !filepath.IsAbs(out) {
			out = filepath.Join(dir, out)
		}
		app := engine.App{Filename: path.Join(dir, cmp.Or(s.File, DefaultAppFile)), Project: p.Settings, Environment: s.Environment}
		jobs = append(jobs, engine.Job{App: app, BaseOnly: s.BaseOnly, Out: out})
	}
	return jobs
}

// appDirs returns the folders in which an app would have one of these output folders, as its own or an environment's.
func (s *Search) appDirs(outputs []string) (dirs []string) {
	if !s.Recursive {
		return []string{"."}
	}
	for _, name := range outputs {
		for _, out := range s.outs {
			for _, own := range []string{name, path.Dir(name)} {
				dir := path.Clean(strings.TrimSuffix(own, out))
				hidden := dir != "." && slices.ContainsFunc(strings.Split(dir, "/"), func(step string) bool { return !isSearched(step) })
				if _, excluded := s.Projects.For(".").Excludes(dir); path.Join(dir, out) == own && !hidden && !excluded {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return lists.SortedSet(dirs)
}
