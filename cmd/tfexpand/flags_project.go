package main

import (
	"context"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// projectOf returns the project of a folder, and reports what is wrong with its file.
func projectOf(c *console, dir string) (p find.Project, ok bool) {
	p = c.projects.For(dir)
	return p, c.ok(p.Diags)
}

// checkConstants reports each constant that a project sets and none of its platforms has. It loads those of other apps only if it must.
func (f *platformFlags) checkConstants(ctx context.Context, c *console, p find.Project) (ok bool) {
	unknown := func() hcl.Diagnostics {
		var known, settings []string
		for _, loaded := range f.loaded {
			if loaded != nil {
				known, settings = append(known, loaded.Registry().Constants()...), append(settings, loaded.Registry().Settings()...)
			}
		}
		return p.Settings.CheckConstants(known, settings)
	}
	if p.Settings == nil || unknown() == nil {
		return true
	}
	for _, at := range f.ofProject(ctx, c, p) {
		if f.loadOnce(c, at) == nil {
			return false
		}
	}
	return c.ok(unknown())
}

// ofProject returns the platforms that a project names, and those that its apps use. Without a project, it takes the apps below the working directory.
func (f *platformFlags) ofProject(ctx context.Context, c *console, p find.Project) []find.Platform {
	all := p.Platforms()
	if named := f.named(); named.Root != "" {
		// The file's own folders may be missing where a flag stands in for them.
		all = lists.Filter(all, func(at find.Platform) bool { return at.CheckRoot() == nil })
	}
	files, _ := (&find.Search{Projects: &c.projects, From: p.Dir, Recursive: true}).Apps(ctx) // A run that needs the app reports why it is missing.
	for _, file := range append(files, find.DefaultAppFile) {
		file = filepath.FromSlash(file)
		if c.projects.For(filepath.Dir(file)).Dir != p.Dir {
			continue
		}
		environments := p.Settings.Declared()
		if environments == nil {
			environments = append(environments, nil)
		}
		for _, e := range environments {
			at := p.PlatformFor(filepath.Dir(file), file, e, f.named())
			// The working directory need not have an app, and then needs no platform.
			if !at.IsEmbedded() || find.Exists(file) {
				all = append(all, at)
			}
		}
	}
	return lists.Distinct(all)
}
