package view

import (
	"fmt"
	"strings"
)

// Status shows on a terminal's last line what a run is waiting for. The empty text wipes it.
func (s *Stream) Status(text string) {
	if !s.Terminal {
		return
	}
	line := []rune(printable(text))
	if s.Width > 0 {
		// A line that has wrapped cannot be wiped.
		line = line[:min(len(line), int(s.Width)-1)]
	}
	s.write("\r" + strings.Repeat(" ", s.status) + "\r" + string(line))
	s.status = len(line)
}

// Progress shows a count as the status, and wipes it at the end.
func (s *Stream) Progress(done, total int) {
	switch {
	case done == total:
		s.Status("")
	case done%(total/200+1) == 0:
		s.Status(fmt.Sprintf("%d of %d", done, total))
	}
}
