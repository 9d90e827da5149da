package source

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// LockFile is the name of the lock, which is committed.
const LockFile = "tfexpand.lock"

const lockVersion = "1"

// Lock has the pin of each package that has been asked for.
type Lock map[Key]Pin

// Pin says which files a package has.
type Pin struct {
	Key
	// Revision is a registry's version or a git commit. An archive has none.
	Revision string
	// Subdir is the folder of the download that its server gave as the module, or ".".
	Subdir string
	// Hash is that of the package's [Tree].
	Hash string
}

// Change is what get has done about one source. A pin that is not there is the zero value.
type Change struct {
	Before, After Pin
	// Fetched says that the cache lacked the files.
	Fetched bool
}

var (
	commitForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`) })
	hashForm   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^h1:[A-Za-z0-9+/]{43}=$`) })
)

func lockFormat() *schema.Field {
	return schema.Noun("The lock", schema.Object("", "",
		schema.Required(schema.OneOf("version", "", lockVersion)),
		schema.ListOf("sources", "", schema.Noun("A pin", schema.Object("", "",
			schema.Required(schema.Text("source", "")),
			schema.Text("constraint", ""),
			schema.Text("version", ""),
			schema.Text("commit", ""),
			schema.Text("folder", ""),
			schema.Required(schema.Text("hash", "")),
		))),
	))
}

// ReadLock reads the lock in a folder. Without the file, the lock is empty.
func ReadLock(dir string) (Lock, hcl.Diagnostics) {
	name := filepath.Join(dir, LockFile)
	// Opening a named pipe would wait for ever.
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > yamldoc.MaxBytes) {
		return nil, diag.Failure("Cannot read file", "%s must be an ordinary file of at most %d MiB.", name, yamldoc.MaxBytes>>20)
	}
	text, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Lock{}, nil
	case err != nil:
		return nil, diag.Failure("Cannot read file", "%s.", err)
	}
	return parseLock(filepath.ToSlash(name), text)
}

// parseLock reads the text of a lock. Name is what diagnostics call the file. The lock is nil after an error.
func parseLock(name string, text []byte) (Lock, hcl.Diagnostics) {
	doc, diags := yamldoc.Parse(name, text)
	if diags.HasErrors() {
		return nil, diags
	}
	if version := doc.Get("version"); version.Or(lockVersion) != lockVersion {
		return nil, hcl.Diagnostics{diag.Error(version.Range, "Unsupported lock version",
			"This release of tfexpand reads version %s of %s. Upgrade tfexpand.", lockVersion, LockFile)}
	}
	checker := schema.FormatChecker()
	checker.Check(lockFormat(), doc, "")
	if checker.Diags.HasErrors() {
		return nil, checker.Diags
	}
	var d diag.List
	lock, lines := Lock{}, map[Key]int{}
	for _, n := range doc.Get("sources").Maps() {
		pin, at := decodePin(&d, n), n.Get("source").Range
		// A merge may bring the same pin twice.
		if first, twice := lock[pin.Key]; twice && first != pin {
			d.Fail(at, "Source is pinned twice", "Line %d has another pin for this source. Delete one of the two.", lines[pin.Key])
		}
		lock[pin.Key], lines[pin.Key] = pin, at.Start.Line
	}
	if d.Failed() {
		return nil, d.Diagnostics()
	}
	return lock, nil
}

func decodePin(d *diag.List, n *yamldoc.Node) Pin {
	field := func(key, fallback string, valid func(string) bool, what string) string {
		value, at := n.Get(key).Or(fallback), n.Get("source").Range
		if n.Get(key) != nil {
			at = n.Get(key).Range
		}
		if !valid(value) {
			d.Fail(at, "Invalid pin", `The %s of this pin must be %s. Restore the file from git, or delete the pin and run "tfexpand get".`, key, what)
		}
		return value
	}
	absent := func(value string) bool { return value == "" }
	isConstraint := func(value string) bool { _, err := parseConstraint(value); return err == nil }

	pin := Pin{Key: Key{Source: field("source", "", isKeySource, "a full address, with no folder and no credential")}}
	pin.Hash = field("hash", "", hashForm().MatchString, `"h1:" and 44 characters`)
	pin.Subdir = field("folder", ".", fs.ValidPath, "a folder inside the package")
	if pin.Kind() == Registry {
		pin.Constraint, _ = parseConstraint(field("constraint", "", isConstraint, "a version constraint"))
		pin.Revision = field("version", "", pin.Constraint.allows, "a version that its constraint allows")
	} else {
		for _, key := range []string{"constraint", "version"} {
			field(key, "", absent, "left out, as its source is not in a registry")
		}
	}
	if pin.Kind() == Git {
		pin.Revision = field("commit", "", commitForm().MatchString, "the full id of a commit")
	} else {
		field("commit", "", absent, "left out, as its source is not in git")
	}
	return pin
}

// isKeySource reports a source that is spelled as in a Key. No address would ever find another.
func isKeySource(text string) bool {
	place, _, hasQuery := strings.Cut(text, queryDigest)
	a, err := ParseAddress(place)
	return err == nil && a.Key().Source == place && (!hasQuery || a.Kind == Archive)
}

// Encode returns the text of the lock. The pins are sorted, and a blank line
// parts them, so that git can merge the changes to two neighbours.
func (l Lock) Encode() []byte {
	text := fmt.Appendf(nil, "# Written by \"tfexpand get\". Commit this file.\nversion: %s\nsources:\n", lockVersion)
	for _, pin := range l.Pins() {
		text = fmt.Appendf(text, "\n  - source: %q\n", pin.Source)
		add := func(key, value string, wanted bool) {
			if wanted {
				text = fmt.Appendf(text, "    %s: %q\n", key, value)
			}
		}
		add("constraint", string(pin.Constraint), pin.Constraint != "")
		add("version", pin.Revision, pin.Kind() == Registry)
		add("commit", pin.Revision, pin.Kind() == Git)
		add("folder", pin.Subdir, pin.Subdir != ".")
		add("hash", pin.Hash, true)
	}
	return text
}

// Pins returns the pins, in the order of their keys.
func (l Lock) Pins() []Pin {
	return slices.SortedFunc(maps.Values(l), func(a, b Pin) int { return strings.Compare(a.String(), b.String()) })
}
