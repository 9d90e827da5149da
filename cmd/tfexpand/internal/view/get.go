package view

import (
	"github.com/tfexpand/tfexpand/configs/source"
)

// Got says what get has done about the sources of a lock.
func Got(s *Stream, lock string, changes []source.Change) {
	pinned, moved := 0, false
	for _, c := range changes {
		switch none := (source.Pin{}); {
		case c.After == none:
			s.styled(red, "  - "+pinText(c.Before))
			pinned--
		case c.Before == none:
			s.styled(green, "  + "+pinText(c.After))
		case c.Before.Revision != c.After.Revision:
			s.styled(yellow, "  ~ "+pinText(c.After)+", was "+revision(c.Before))
		case c.Before != c.After:
			s.styled(yellow, "  ~ "+pinText(c.After)+", whose files have changed")
		case c.Fetched:
			s.styled(plain, "    "+pinText(c.After))
		}
		pinned, moved = pinned+1, moved || c.Before != c.After
	}
	if moved {
		s.Line("The cache has %s. %s has changed: commit it.", Count(pinned, "source"), lock)
	} else {
		s.Line("The cache has %s, as %s pins.", Count(pinned, "source"), lock)
	}
}

func pinText(p source.Pin) string {
	if p.Revision == "" {
		return p.Source
	}
	return p.Source + " at " + revision(p)
}

func revision(p source.Pin) string {
	if p.Kind() == source.Git {
		return p.Revision[:12]
	}
	return p.Revision
}
