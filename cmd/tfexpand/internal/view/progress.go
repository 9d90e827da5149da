package view

import (
	"fmt"
	"strings"
)

// Progress keeps a count on a terminal's last line, and wipes it at the end.
func (s *Stream) Progress(done, total int) {
	if !s.Terminal {
		return
	}
	line := fmt.Sprintf("%d of %d", done, total)
	switch {
	case done == total:
		s.write("\r" + strings.Repeat(" ", len(line)) + "\r")
	case done%(total/200+1) == 0:
		s.write("\r" + line)
	}
}
