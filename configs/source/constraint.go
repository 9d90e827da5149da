package source

import (
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Constraint is a valid version constraint in one spelling, so that a change of spaces
// is no change of pin. The empty one allows every release.
type Constraint string

// parseConstraint reads a constraint, which may be empty.
func parseConstraint(text string) (Constraint, error) {
	if text == "" {
		return "", nil
	}
	all, err := version.NewConstraint(text)
	if err != nil {
		return "", err
	}
	return Constraint(strings.Join(lists.Map(all, func(c *version.Constraint) string {
		part := strings.Join(strings.Fields(c.String()), "")
		number := strings.TrimLeft(part, "<>=!~")
		if operator := strings.TrimSuffix(part, number); operator != "" && operator != "=" {
			return operator + " " + number
		}
		return number
	}), ", ")), nil
}

// allows reports whether a version meets the constraint. A pre-release does so only if the constraint is that very version.
func (c Constraint) allows(text string) bool {
	v, err := version.NewVersion(text)
	if err != nil {
		return false
	}
	if v.Prerelease() != "" {
		exact, err := version.NewVersion(string(c))
		return err == nil && exact.Equal(v)
	}
	all, _ := version.NewConstraint(string(c)) // The empty one gives none.
	return all.Check(v)
}

// Newest returns the highest of the versions that the constraint allows, or "".
func (c Constraint) Newest(versions []string) (newest string) {
	for _, text := range lists.Filter(versions, c.allows) {
		// Versions that differ only after a plus sign are equal, unless the constraint spells one out.
		if text == string(c) {
			return text
		}
		if newest == "" || version.Must(version.NewVersion(text)).GreaterThan(version.Must(version.NewVersion(newest))) {
			newest = text
		}
	}
	return newest
}
