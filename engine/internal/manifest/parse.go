package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// ErrNewer is the error for a manifest of a later version.
var ErrNewer = errors.New("a newer tfexpand wrote it")

// document is a manifest with its version.
type document struct {
	Version int `json:"version"`
	Manifest
}

// Parse reads a manifest. It refuses whatever it does not wholly understand,
// because a part passed over could be an address that the state still has.
func Parse(text []byte) (*Manifest, error) {
	var doc document
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&doc)
	if err != nil || doc.Version < 1 || doc.Version > version || len(bytes.Trim(text[decoder.InputOffset():], " \t\r\n")) > 0 {
		return nil, cmp.Or(checkVersion(text), err)
	}
	if err := doc.check(); err != nil {
		return nil, err
	}
	if doc.Version == 1 {
		doc.migrate()
	}
	return &doc.Manifest, nil
}

// checkVersion refuses all but one JSON document of a known version. A later version may well have unknown fields, so this error comes first.
func checkVersion(text []byte) error {
	var head struct{ Version int }
	err := json.Unmarshal(text, &head)
	switch syntax, malformed := errors.AsType[*json.SyntaxError](err); {
	case malformed:
		return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	case err != nil:
		return err
	case head.Version > version:
		return ErrNewer
	case head.Version < 1:
		return errors.New("it has no version")
	}
	return nil
}

func (m *Manifest) check() error {
	if m.Platform != Embedded && m.Platform != Registry {
		return fmt.Errorf("%q is no kind of platform", m.Platform)
	}
	for _, files := range []map[string]string{m.Files, m.Copies} {
		for name := range files {
			if !folder.ValidName(name) {
				return fmt.Errorf("%q is not a file within the folder", name)
			}
		}
	}
	seen := map[[2]string]bool{}
	for _, instance := range m.Instances {
		if instance == nil {
			return errors.New("an instance is null")
		}
		name := [2]string{instance.Entry, instance.Key}
		if seen[name] {
			return fmt.Errorf("the instance %q of the entry %q is there twice", instance.Key, instance.Entry)
		}
		seen[name] = true
		for _, object := range instance.Objects {
			if err := object.check(); err != nil {
				return fmt.Errorf("in the instance %q: %w", instance.Prefix, err)
			}
		}
	}
	return nil
}

func (o *Object) check() error {
	switch {
	case o == nil || len(o.Addresses) == 0 || slices.Contains(o.Addresses, ""):
		return errors.New("an object has no address")
	case o.Status != Present && o.Status != Absent && o.Status != Forgotten:
		return fmt.Errorf("%q is no status", o.Status)
	case o.Repeated && slices.ContainsFunc(o.Addresses, Addr.HasKey):
		return fmt.Errorf("%s is repeated, so its addresses take no key", o.Address())
	}
	return nil
}
