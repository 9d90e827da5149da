package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/internal/git"
)

// Base is a platform and its tests as a git revision has them. It must be closed.
type Base struct {
	// Ref is the revision as it was named.
	Ref string
	// Source is the platform, whose remote modules are those that Lock pins.
	Source engine.PlatformSource
	Lock   source.Lock
	// Sources has the text of the files that diagnostics name.
	Sources map[string][]byte

	revision *git.Revision
	// scratch is a temporary folder. It has the revision's files in checkout, and the output folders beside that.
	scratch  string
	checkout *os.Root
	platform *os.Root
}

// OpenBase reads the platform that a revision has in the place of today's. LockDir holds the lock and the cache.
func OpenBase(ctx context.Context, ref string, today engine.PlatformSource, lockDir string) (*Base, hcl.Diagnostics) {
	b := &Base{Ref: ref, Sources: map[string][]byte{}}
	err := b.open(ctx, today)
	var diags hcl.Diagnostics
	if err == nil {
		diags, err = b.readLock(lockDir)
	}
	if err != nil {
		diags = diag.Failure("Cannot read the base", "--base names %s, but %s.", ref, b.shown(err.Error()))
	}
	if diags.HasErrors() {
		b.Close()
		return nil, diags
	}
	return b, nil
}

func (b *Base) open(ctx context.Context, today engine.PlatformSource) (err error) {
	if b.revision, err = git.Open(ctx, today.RootPath, b.Ref); err != nil {
		return fmt.Errorf("%w. Check the name and, in a shallow clone, fetch that revision first", err)
	}
	if b.scratch, err = os.MkdirTemp("", "tfexpand-test-"); err != nil {
		return err
	}
	b.scratch = filepath.ToSlash(b.scratch)
	if err = os.Mkdir(b.onDisk("."), 0o700); err != nil {
		return err
	}
	if b.checkout, err = os.OpenRoot(b.onDisk(".")); err != nil {
		return err
	}
	root, _ := b.revision.PathOf(today.RootPath)
	registry, inside := b.revision.PathOf(today.RegistryPath)
	if !inside {
		return fmt.Errorf("%s is not in the platform's git repository", today.RegistryName)
	}
	if err = errors.Join(b.revision.Extract(root, b.checkout), b.revision.Extract(registry, b.checkout)); err != nil {
		return err
	}
	text, err := b.checkout.ReadFile(registry)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("that revision has no %s, so there is no release to compare with", registry)
	} else if err != nil {
		return err
	}
	if b.platform, err = b.checkout.OpenRoot(root); err != nil {
		return err
	}
	b.Source = engine.PlatformSource{FS: b.platform.FS(), Registry: text, Dir: b.onDisk(root), RegistryName: b.onDisk(registry)}
	return nil
}

// readLock lays the revision's pins over today's, which serve where the lock was not committed yet.
func (b *Base) readLock(dir string) (hcl.Diagnostics, error) {
	b.Lock, _ = source.ReadLock(dir) // Today's platform reports what is wrong with it, if it needs it.
	if b.Lock == nil {
		b.Lock = source.Lock{}
	}
	b.Source.Pinned = pinsOfBase{b, source.NewCache(dir)}
	name, inside := b.revision.PathOf(filepath.Join(cmp.Or(dir, "."), source.LockFile))
	if !inside {
		return nil, nil
	}
	if err := b.revision.Extract(name, b.checkout); err != nil {
		return nil, err
	}
	earlier, diags := source.ReadLock(b.onDisk(path.Dir(name)))
	maps.Copy(b.Lock, earlier)
	return b.Rename(diags), nil
}

// pinsOfBase opens the base's remote modules in today's cache, which keeps each version in a folder of its own.
type pinsOfBase struct {
	base  *Base
	cache *source.Cache
}

func (p pinsOfBase) Open(a source.Address, at hcl.Range) (*source.Package, hcl.Diagnostics) {
	pin, pinned := p.base.Lock[a.Key()]
	if !pinned {
		return nil, hcl.Diagnostics{diag.Error(at, source.NotFetched,
			`Neither the %s of %s nor today's has a pin for %s. Add one with "tfexpand get SOURCE --version VERSION".`, source.LockFile, p.base.Ref, a.Key())}
	}
	if _, err := p.cache.Check(pin); err != nil {
		return nil, hcl.Diagnostics{diag.Error(at, source.NotFetched,
			`The platform at %s needs %s, which the cache does not have as it was pinned. Run "tfexpand get --base %s".`, p.base.Ref, a.Key(), diag.ShellWord(p.base.Ref))}
	}
	return p.cache.OpenPin(pin, a.Subdir, at)
}

// Close removes the temporary files. A nil Base needs no closing.
func (b *Base) Close() {
	if b == nil || b.revision == nil {
		return
	}
	b.revision.Close()
	for _, root := range []*os.Root{b.platform, b.checkout} {
		if root != nil {
			root.Close()
		}
	}
	os.RemoveAll(b.scratch)
}

// onDisk returns where a file of the revision is put.
func (b *Base) onDisk(inside string) string { return path.Join(b.scratch, "checkout", inside) }

// extractApp extracts a test's app, with the files beside it.
func (b *Base) extractApp(name string) error {
	inside, ok := strings.CutPrefix(name+"/", b.onDisk(".")+"/")
	if !ok {
		return errors.New("it is outside the repository")
	}
	if inside = path.Clean(inside); strings.HasSuffix(inside, ".yaml") || strings.HasSuffix(inside, ".yml") {
		inside = path.Dir(inside)
	}
	return b.revision.Extract(inside, b.checkout)
}

// shown names the revision's files as git does, as in main:registry.yaml.
func (b *Base) shown(text string) string {
	if b.scratch == "" {
		return text
	}
	return strings.NewReplacer(b.onDisk(".")+"/", b.Ref+":", b.onDisk("."), b.Ref).Replace(text)
}

// Remember keeps the text of the revision's files, for the diagnostics that Rename returns.
func (b *Base) Remember(sources map[string][]byte) {
	for name, text := range sources {
		b.Sources[b.shown(name)] = text
	}
}

// Rename returns diagnostics in which the revision's files have their names in git.
func (b *Base) Rename(diags hcl.Diagnostics) (renamed hcl.Diagnostics) {
	for _, d := range diags {
		copied := *d
		copied.Detail = b.shown(d.Detail)
		if d.Subject != nil {
			copied.Subject = &hcl.Range{Filename: b.shown(d.Subject.Filename), Start: d.Subject.Start, End: d.Subject.End}
		}
		renamed = append(renamed, &copied)
	}
	return renamed
}
