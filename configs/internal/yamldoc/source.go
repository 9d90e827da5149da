package yamldoc

import (
	"bytes"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/tffile"
)

// source converts between the parser's lines and columns and byte offsets.
type source struct {
	name string
	data []byte
	// starts has the offset of each line, which a line feed or a carriage return ends.
	starts []int
	// last makes a pass over one long line, such as JSON, take linear time.
	last hcl.Pos
}

func newSource(name string, data []byte) *source {
	s := &source{name: name, data: data, starts: make([]int, 1, bytes.Count(data, []byte("\n"))+1)}
	s.starts[0] = len(data) - len(tffile.TrimBOM(data))
	for i, c := range data {
		if c == '\n' || c == '\r' && !s.hasAt(i+1, "\n") {
			s.starts = append(s.starts, i+1)
		}
	}
	return s
}

// at returns the position of a line and a column that counts characters.
func (s *source) at(line, column int) hcl.Pos {
	line = min(max(line, 1), len(s.starts))
	pos := s.last
	if pos.Line != line || pos.Column > column {
		pos = hcl.Pos{Line: line, Column: 1, Byte: s.starts[line-1]}
	}
	for end := s.lineEnd(line); pos.Column < column && pos.Byte < end; pos.Column++ {
		_, size := utf8.DecodeRune(s.data[pos.Byte:])
		pos.Byte += size
	}
	s.last = pos
	return pos
}

// position returns the position of a byte offset.
func (s *source) position(offset int) hcl.Pos {
	// Counting characters from the start of a very long line would be quadratic.
	const longLine = 1000
	offset = min(max(offset, s.starts[0]), len(s.data))
	line := sort.SearchInts(s.starts, offset+1)
	before := s.data[s.starts[line-1]:offset]
	if len(before) > longLine {
		return hcl.Pos{Line: line, Column: len(before) + 1, Byte: offset}
	}
	return hcl.Pos{Line: line, Column: utf8.RuneCount(before) + 1, Byte: offset}
}

func (s *source) span(from, to int) hcl.Range {
	return hcl.Range{Filename: s.name, Start: s.position(from), End: s.position(max(from, to))}
}

// lineEnd returns the offset of the line's end, before its break.
func (s *source) lineEnd(line int) int {
	start, end := s.starts[line-1], len(s.data)
	if line < len(s.starts) {
		end = s.starts[line]
	}
	return start + len(bytes.TrimRight(s.data[start:end], "\r\n"))
}

// line returns the range of a whole line.
func (s *source) line(line int) hcl.Range {
	line = min(max(line, 1), len(s.starts))
	return s.span(s.starts[line-1], s.lineEnd(line))
}

// hasAt reports whether the source has the text at an offset.
func (s *source) hasAt(offset int, text string) bool {
	return offset+len(text) <= len(s.data) && string(s.data[offset:offset+len(text)]) == text
}

// Text is a part of a scalar that knows where each of its bytes is in the file.
type Text struct {
	S    string
	node *Node
	// offsets has the file offset of each byte of S, and of its end.
	offsets []int32
}

// Located returns a scalar's text with its positions.
func (n *Node) Located() Text {
	t := Text{S: n.Text, node: n}
	if n.source != nil {
		t.offsets = n.source.align(n.Text, n.Range.Start)
	}
	return t
}

// Slice returns the bytes from i up to j.
func (t Text) Slice(i, j int) Text {
	t.S = t.S[i:j]
	if t.offsets != nil {
		t.offsets = t.offsets[i : j+1]
	}
	return t
}

// From returns the bytes from i on.
func (t Text) From(i int) Text { return t.Slice(i, len(t.S)) }

// Trim returns t without the white space around it.
func (t Text) Trim() Text {
	t = t.From(len(t.S) - len(strings.TrimLeft(t.S, " \t\r\n")))
	return t.Slice(0, len(strings.TrimRight(t.S, " \t\r\n")))
}

// Range returns where t is written.
func (t Text) Range() hcl.Range {
	if t.offsets == nil {
		return t.node.Range
	}
	start, end := int(t.offsets[0]), int(t.offsets[0])
	if len(t.S) > 0 {
		end = int(t.offsets[len(t.S)-1]) + 1
	}
	return t.node.source.span(start, end)
}

// align finds each byte of a scalar's text in the file. Folding and
// indentation only change white space, so all else is found in order.
func (s *source) align(text string, start hcl.Pos) []int32 {
	offsets := make([]int32, 0, len(text)+1)
	at, quote := s.content(start.Byte)
	for i := 0; i < len(text); i++ {
		for !isSpace(text[i]) && at < len(s.data) && isSpace(s.data[at]) {
			at++
		}
		switch {
		case at+1 >= len(s.data):
			offsets = append(offsets, int32(min(at, len(s.data))))
			at++
		case quote == '"' && s.data[at] == '\\' && (s.data[at+1] == '\n' || s.data[at+1] == '\r'):
			at = s.skip(at+1, isSpace)
			i--
		case quote == '"' && s.data[at] == '\\':
			_, size := utf8.DecodeRuneInString(text[i:])
			for range size {
				offsets = append(offsets, int32(at))
			}
			at, i = at+escapeLength(s.data[at+1], size), i+size-1
		case quote == '\'' && s.data[at] == '\'':
			offsets, at = append(offsets, int32(at)), at+2
		case isSpace(text[i]) && !isSpace(s.data[at]):
			offsets = append(offsets, int32(at))
		default:
			offsets, at = append(offsets, int32(at)), at+1
		}
	}
	return append(offsets, int32(min(at, len(s.data))))
}

// content skips a scalar's anchor, tag, quote or block header.
func (s *source) content(at int) (offset int, quote byte) {
	for s.hasAt(at, "&") || s.hasAt(at, "!") {
		at = s.skip(s.skip(at, func(c byte) bool { return !isSpace(c) }), isSpace)
	}
	switch {
	case s.hasAt(at, `"`) || s.hasAt(at, "'"):
		return at + 1, s.data[at]
	case s.hasAt(at, "|") || s.hasAt(at, ">"):
		return s.skip(s.lineEnd(s.position(at).Line), isSpace), 0
	}
	return at, 0
}

func (s *source) skip(at int, while func(byte) bool) int {
	for at < len(s.data) && while(s.data[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// escapeLength is for the escape of a character that has size bytes.
func escapeLength(letter byte, size int) int {
	switch letter {
	case 'x':
		return len(`\xFF`)
	case 'u':
		if size == utf8.UTFMax {
			return len(`\ud83d\ude00`)
		}
		return len(`\uFFFF`)
	case 'U':
		return len(`\UFFFFFFFF`)
	}
	return len(`\n`)
}
