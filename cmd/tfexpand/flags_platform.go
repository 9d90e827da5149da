package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/find"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine"
)

// platformFlags choose the platform.
type platformFlags struct {
	root, registry string
	// loaded has the platforms of the run's apps, by their place. One with errors is nil.
	loaded map[find.Platform]*engine.Platform
}

func addPlatformFlags(cmd *cobra.Command) *platformFlags {
	f := &platformFlags{loaded: map[find.Platform]*engine.Platform{}}
	flags := cmd.Flags()
	flags.StringVar(&f.root, "platform-root", "", "the `DIR` that module paths start from (default $PLATFORM_ROOT, that of tfexpand.yaml, or .platform)")
	flags.StringVar(&f.registry, "registry", "", "the registry `FILE` (default registry.yaml in the platform root)")
	_ = cmd.MarkFlagDirname("platform-root")
	_ = cmd.MarkFlagFilename("registry", "yaml", "yml")
	return f
}

func (f *platformFlags) named() find.Platform {
	return find.Platform{Root: cmp.Or(f.root, os.Getenv("PLATFORM_ROOT")), Registry: f.registry}
}

// noneNamed reports that neither a flag nor a variable names a platform.
func (f *platformFlags) noneNamed() bool { return f.named() == find.Platform{} }

// locate finds the platform that an app in the working directory has in an environment: by default the base, or else the first.
func (f *platformFlags) locate(c *console, environment string) (at find.Platform, ok bool) {
	p, ok := projectOf(c, ".")
	e := p.Settings.Environment(environment)
	if declared := p.Settings.Declared(); len(declared) > 0 && e == nil {
		e = cmp.Or(p.Settings.Base(), declared[0])
		if environment != "" {
			return at, c.ok(hcl.Diagnostics{p.Settings.Unknown(environment, declared[0].Range)})
		}
	}
	at = p.PlatformFor(".", find.DefaultAppFile, e, f.named())
	return at, ok && c.ok(at.CheckRoot())
}

// load locates a platform and loads it. It returns one even after errors.
func (f *platformFlags) load(c *console, environment string) (p *engine.Platform, ok bool) {
	at, ok := f.locate(c, environment)
	if !ok {
		return &engine.Platform{}, false
	}
	return loadPlatform(c, at)
}

// loadPlatform returns a platform even after errors.
func loadPlatform(c *console, at find.Platform) (p *engine.Platform, ok bool) {
	if !c.ok(at.CheckRoot()) {
		return &engine.Platform{}, false
	}
	p, diags := at.Load()
	c.remember(p.Sources())
	if !c.advises {
		diags = slices.DeleteFunc(diags, registry.IsAdvice)
	}
	return p, c.ok(diags)
}

// loadOnce loads a platform the first time that it is asked for. It returns nil for one with errors.
func (f *platformFlags) loadOnce(c *console, at find.Platform) *engine.Platform {
	place := at
	place.At = hcl.Range{}
	if _, done := f.loaded[place]; !done {
		if p, ok := loadPlatform(c, at); ok {
			f.loaded[place] = p
		} else {
			f.loaded[place] = nil
		}
	}
	return f.loaded[place]
}

// openOwn opens the platform that is worked on here: the one that is named, or else this folder's, or else that of an app in it.
func (f *platformFlags) openOwn(c *console) (at find.Platform, src engine.PlatformSource, ok bool) {
	if own, found := find.PlatformHere(); found && f.noneNamed() {
		p, ok := projectOf(c, ".")
		own.LockDir = p.Dir
		at = own
		if !ok {
			return at, src, false
		}
	} else if at, ok = f.locate(c, ""); !ok || !c.ok(at.CheckNoneAbove()) {
		return at, src, false
	}
	if at.Root == "" {
		c.fail("No platform to test", `Tests are a part of a platform's own files, and this folder has neither a registry.yaml nor a %s. `+
			`Point to one with -C or --platform-root, or start from the embedded one: tfexpand init --platform %[1]s`, find.DefaultRoot)
		return at, src, false
	}
	src, diags := at.Open()
	return at, src, c.ok(diags)
}

// attachPlatforms gives a job its project and its platforms. Dir is where its output goes.
func (f *platformFlags) attachPlatforms(c *console, job *engine.Job, dir string, p find.Project) (ok bool) {
	file := filepath.FromSlash(job.App.Filename)
	job.App.Project, ok = p.Settings, true
	if p.Settings != nil {
		job.App.Style = cmp.Or(job.App.Style, engine.Style(p.Settings.Style))
	}
	job.Platforms = map[string]*engine.Platform{}
	for _, e := range p.Settings.Declared() {
		job.Platform = f.loadOnce(c, p.PlatformFor(dir, file, e, f.named()))
		job.Platforms[e.Key], ok = job.Platform, ok && job.Platform != nil
	}
	if len(job.Platforms) == 0 {
		job.Platform = f.loadOnce(c, p.PlatformFor(dir, file, nil, f.named()))
	}
	return ok && job.Platform != nil
}
