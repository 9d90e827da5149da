package view

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"
)

// Stream is standard output or standard error.
type Stream struct {
	W io.Writer
	// Terminal says that a person is watching, and Color that they want colour.
	Terminal, Color bool
	// Width is where paragraphs are wrapped. At 0 they are not, so that a log can be searched.
	Width uint
	// Actions says that a GitHub Actions runner may read what is written.
	Actions bool

	err error
	// status is the length of the text that Status has left on the last line.
	status int
}

// style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
	alarm  style = "1;31"
	notice style = "1;33"
)

// Err returns the first error that a write met.
func (s *Stream) Err() error { return s.err }

// Line writes a line of plain text.
func (s *Stream) Line(format string, args ...any) {
	s.styled(plain, fmt.Sprintf(format, args...))
}

// Document writes text that is meant for another program, such as DOT or Markdown.
func (s *Stream) Document(text []byte) {
	s.write(s.disarm(string(text)))
}

// JSON writes a document that is in JSON already.
func (s *Stream) JSON(text []byte) {
	// The sequence can only be in a string, where this spelling means the same.
	s.write(strings.ReplaceAll(string(text), "##[", `#\u0023[`))
}

func encode[T any](s *Stream, document T) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(document); err != nil {
		s.err = err
		return
	}
	s.JSON(buf.Bytes())
}

func (s *Stream) styled(st style, text string) {
	text = s.disarm(printable(text))
	if s.Color && st != plain {
		text = "\x1b[" + string(st) + "m" + text + "\x1b[0m"
	}
	s.write(text + "\n")
}

func (s *Stream) paragraph(text string) {
	s.styled(plain, wrapped(text, s.Width))
	s.blank()
}

func wrapped(text string, width uint) string {
	if width == 0 {
		return text
	}
	return wordwrap.WrapString(text, width)
}

func (s *Stream) blank() { s.write("\n") }

func (s *Stream) write(text string) {
	if s.err == nil {
		_, s.err = io.WriteString(s.W, text)
	}
}

var commandStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)((?:^|\r)[\s\v\x{85}\p{Z}]*)::`)
})

// disarm breaks the two spellings of a workflow command: "::" first on a line,
// however indented, and "##[" anywhere.
func (s *Stream) disarm(text string) string {
	if !s.Actions {
		return text
	}
	if strings.Contains(text, "::") {
		text = commandStart().ReplaceAllString(text, "$1: :")
	}
	return strings.ReplaceAll(text, "##[", "## [")
}

// printable spells out what could move the cursor or reorder a line.
func printable(text string) string {
	if !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if r != utf8.RuneError && unprintable(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func unprintable(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\n' && r != '\t' && unicode.IsControl(r)
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Count is a number with its noun, as in "1 file" and "2 entries".
func Count(n int, noun string) string {
	if stem, endsInY := strings.CutSuffix(noun, "y"); n != 1 && endsInY {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
