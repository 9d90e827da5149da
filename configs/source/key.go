package source

import (
	"cmp"
	"path"
	"strings"
	"unicode"
)

// Key is a package as it was asked for. The lock has one pin for each.
type Key struct {
	// Source has neither a folder nor a credential.
	Source     string
	Constraint Constraint
}

func (k Key) String() string { return strings.TrimSpace(k.Source + " " + string(k.Constraint)) }

// Kind says how the package is fetched.
func (k Key) Kind() Kind {
	switch {
	case strings.HasPrefix(k.Source, "git::"):
		return Git
	case strings.Contains(k.Source, "://"):
		return Archive
	}
	return Registry
}

// Name returns the last word of the package's address, such as "vpc". It is safe as a file name.
func (k Key) Name() string {
	place, _, _ := strings.Cut(strings.ReplaceAll(k.Source, "#", "?"), "?")
	place = strings.TrimSuffix(place, "/.git")
	if k.Kind() == Registry {
		place = path.Dir(place)
	}
	name, _, _ := strings.Cut(path.Base(place), ".")
	words := strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name = cmp.Or(strings.Join(words, "-"), "source")
	return name[:min(len(name), 64)]
}
