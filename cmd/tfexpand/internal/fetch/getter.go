package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine"
)

// scratchFolder is where, in the cache, a package is until it is whole.
const scratchFolder = ".partial"

// Options are those of one run of get.
type Options struct {
	// Dir holds the lock and the cache.
	Dir string
	// Upgrade resolves each source afresh, whatever the lock says.
	Upgrade bool
	// Status is told what the run is waiting for, and "" when that is over.
	Status func(text string)
}

// Getter is a [source.Opener] that fetches what the cache lacks. It is not safe for concurrent use.
type Getter struct {
	Options
	ctx   context.Context
	cache *source.Cache
	web   *web

	// turn keeps other runs of get out. It is nil, and before too, until a source is asked for.
	turn *flock.Flock
	// before is the lock as it was found, and needed has the pins that have been asked for.
	before, needed source.Lock
	failed         map[source.Key]error
	fetched        map[source.Key]bool
}

// New returns a getter, which must be closed. It writes nothing until it is asked for a source.
func New(ctx context.Context, opts Options) *Getter {
	return &Getter{
		Options: opts, ctx: ctx, cache: source.NewCache(opts.Dir), web: newWeb(),
		needed: source.Lock{}, failed: map[source.Key]error{}, fetched: map[source.Key]bool{},
	}
}

// Close lets the next run of get have its turn.
func (g *Getter) Close() {
	if g.turn != nil {
		_ = g.turn.Close()
	}
}

func (g *Getter) inCache(name string) string { return filepath.Join(g.Dir, source.CacheFolder, name) }

// begin waits for this run's turn, and reads the lock as the run before has left it.
func (g *Getter) begin() (diags hcl.Diagnostics) {
	if g.before != nil {
		return nil
	}
	if _, diags = source.ReadLock(g.Dir); diags.HasErrors() {
		return diags
	}
	if err := g.takeTurn(); err != nil {
		return diag.Failure("Cannot write the cache", "%s.", err)
	}
	g.before, diags = source.ReadLock(g.Dir)
	return diags
}

func (g *Getter) takeTurn() error {
	if err := os.MkdirAll(g.inCache(""), 0o777); err != nil {
		return err
	}
	if g.turn == nil {
		g.turn = flock.New(g.inCache(".turn"))
	}
	if free, _ := g.turn.TryLock(); !free {
		g.Status("Waiting for another tfexpand get")
		defer g.Status("")
		if _, err := g.turn.TryLockContext(g.ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
	// A run that was killed may have left its scratch.
	return errors.Join(os.WriteFile(g.inCache(".gitignore"), []byte("*\n"), 0o666), os.RemoveAll(g.inCache(scratchFolder)))
}

// UsePins has the getter fetch by another lock's pins, such as an earlier revision's. Do not call [Getter.Finish] after it.
func (g *Getter) UsePins(lock source.Lock) hcl.Diagnostics {
	if len(lock) == 0 {
		return nil
	}
	diags := g.begin()
	if !diags.HasErrors() {
		maps.Copy(g.before, lock)
	}
	return diags
}

// Open implements [source.Opener].
func (g *Getter) Open(a source.Address, at hcl.Range) (*source.Package, hcl.Diagnostics) {
	diags, key := g.begin(), a.Key()
	if diags.HasErrors() {
		return nil, diags
	}
	if _, done := g.needed[key]; !done && g.failed[key] == nil {
		pin, warnings, err := g.pin(a)
		g.failed[key] = err
		if err == nil {
			g.needed[key] = pin
		}
		for _, warning := range warnings {
			diags = append(diags, diag.Warning(at, "Source is incomplete", "In %s, %s.", key, warning))
		}
	}
	if g.ctx.Err() != nil {
		return nil, diag.Failure("Interrupted", "The sources were not all fetched, and %s is as it was.", source.LockFile)
	}
	if err := g.failed[key]; err != nil {
		return nil, hcl.Diagnostics{diag.Error(at, "Cannot fetch source", "Fetching %s failed: %s.", key, source.Redact(err.Error()))}
	}
	pkg, more := g.cache.OpenPin(g.needed[key], a.Subdir, at)
	return pkg, append(diags, more...)
}

// pin returns the pin of a package, once the cache has it.
func (g *Getter) pin(a source.Address) (pin source.Pin, warnings []string, err error) {
	locked, follow := g.before[a.Key()]
	if g.Upgrade {
		locked, follow = source.Pin{}, false
	}
	if follow && g.has(locked) {
		return locked, nil, nil
	}
	g.Status(fmt.Sprintf("Fetching source %d: %s", len(g.needed)+1, a.Key()))
	defer g.Status("")
	d, err := newDraft(g.inCache(scratchFolder))
	if err != nil {
		return pin, nil, err
	}
	defer d.discard()

	if pin, err = g.download(d, a, locked.Revision); err != nil {
		return pin, nil, err
	}
	if pin.Hash, err = d.hash(); err != nil {
		return pin, nil, err
	}
	if follow && pin != locked {
		return pin, nil, fmt.Errorf(`its files are not those that %s pins. If you trust the change, run "tfexpand get --upgrade"`, source.LockFile)
	}
	if !g.has(pin) {
		g.fetched[pin.Key], err = true, d.moveTo(pin.Path(g.Dir))
	}
	return pin, d.warnings, err
}

func (g *Getter) has(pin source.Pin) bool {
	_, err := g.cache.Check(pin)
	return err == nil
}

// download fills a draft with a package at a revision, or with the newest that the address allows. The pin lacks its hash.
func (g *Getter) download(d *draft, a source.Address, revision string) (pin source.Pin, err error) {
	pin = source.Pin{Key: a.Key(), Subdir: "."}
	if a.Kind == source.Git {
		pin.Revision, err = fetchGit(g.ctx, d, a, revision)
		return pin, err
	}
	a.Subdir = "."
	if a.Kind == source.Registry {
		if pin.Revision, a, err = g.web.locate(g.ctx, a, revision); err != nil {
			return pin, err
		}
	}
	if a.Kind == source.Archive && archiveFormat(a.URL) == "" {
		outer := a.Subdir
		if a, err = g.web.follow(g.ctx, a.URL); err != nil {
			return pin, err
		}
		a.Subdir = path.Join(a.Subdir, outer)
	}
	pin.Subdir = a.Subdir
	if a.Kind == source.Git {
		_, err = fetchGit(g.ctx, d, a, "")
		return pin, err
	}
	return pin, fetchArchive(g.ctx, d, g.web, a.URL)
}

// Finish writes the lock, and returns a change for each source that was asked for or dropped.
// If the getter has seen the whole project, the pins that were not asked for are dropped.
func (g *Getter) Finish(whole bool) (changes []source.Change, diags hcl.Diagnostics) {
	if old, diags := source.ReadLock(g.Dir); diags.HasErrors() || len(old)+len(g.needed) == 0 {
		return nil, diags
	}
	if diags := g.begin(); diags.HasErrors() {
		return nil, diags
	}
	all := maps.Clone(g.before)
	maps.Copy(all, g.needed)
	for _, pin := range all.Pins() {
		after, needed := g.needed[pin.Key]
		if !needed && whole {
			delete(all, pin.Key)
		}
		if needed || whole {
			changes = append(changes, source.Change{Before: g.before[pin.Key], After: after, Fetched: g.fetched[pin.Key]})
		}
	}
	if maps.Equal(all, g.before) {
		return changes, nil
	}
	err := engine.WriteFiles(g.ctx, filepath.Clean(g.Dir), func() ([]engine.File, error) {
		return []engine.File{{Name: source.LockFile, Data: all.Encode()}}, nil
	})
	if err != nil {
		return nil, diag.Failure("Cannot write file", "%s was not brought up to date: %s.", source.LockFile, err)
	}
	return changes, nil
}
