package yamldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"gopkg.in/yaml.v3"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// The limits on a document.
const (
	MaxBytes = 2 << 20
	MaxDepth = 64
	// MaxValues bounds the document with its aliases expanded.
	MaxValues = 1_000_000
	// MaxErrors bounds the errors that are worth finding in one run.
	MaxErrors = 200
)

// TooManyErrors is the error that follows the first MaxErrors.
func TooManyErrors() *hcl.Diagnostic {
	return diag.Error(diag.Nowhere, "Too many errors", "Checking stopped after %d errors. Correct those, and run again.", MaxErrors)
}

// Parse reads a document. An empty one is a Null node. The node is nil if the
// errors leave nothing worth checking further.
func Parse(name string, data []byte) (*Node, hcl.Diagnostics) {
	if len(data) > MaxBytes {
		return nil, diag.Failure("File too large", "%s has %d bytes, and a YAML file may have %d MiB at most.", name, len(data), MaxBytes>>20)
	}
	s := newSource(name, data)
	if d := s.checkCharacters(); d != nil {
		return nil, hcl.Diagnostics{d}
	}
	text := forParser(data)
	documents, err := decode(text)
	if err != nil {
		return nil, hcl.Diagnostics{s.syntaxError(text)}
	}
	if len(documents) == 0 {
		return &Node{Range: s.line(1)}, nil
	}
	b := builder{source: s, anchors: map[*yaml.Node]*anchor{}}
	root, _ := b.build(documents[0].Content[0], nil, 0)
	if len(documents) > 1 {
		b.fail(s.line(documents[1].Line), "More than one YAML document",
			`The "---" line starts a second document, which would not be read. Remove the line, or move what follows to a file of its own.`)
	}
	if b.quotedBreaks < countUnicodeBreaks(data) && !b.stopped {
		b.stop(s.unicodeBreakError(hcl.Range{End: hcl.Pos{Byte: len(data)}}))
	}
	if b.stopped {
		return nil, b.diags
	}
	return root, b.diags
}

// decode returns the first two documents that are not empty.
func decode(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(mask(text)))
	for len(documents) < 2 {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && (document.Content[0].Tag != "!!null" || document.Content[0].Value != "") {
			documents = append(documents, document)
		}
	}
	return documents, nil
}

// forParser rewrites two things that are valid YAML but that yaml.v3 refuses: a version
// directive of 1.2, and tabs that start a blank line or a comment. No byte moves.
func forParser(data []byte) []byte {
	if !bytes.Contains(data, []byte("\n\t")) && !bytes.Contains(data, []byte("%YAML 1.2")) {
		return data
	}
	data = bytes.Clone(data)
	for line := range bytes.Lines(tffile.TrimBOM(data)) {
		if bytes.HasPrefix(line, []byte("%YAML 1.2")) {
			copy(line, "%YAML 1.1")
		}
		rest := bytes.TrimLeft(line, " \t")
		if line[0] == '\t' && (len(bytes.TrimSpace(rest)) == 0 || rest[0] == '#') {
			copy(line, bytes.Repeat([]byte(" "), len(line)-len(rest)))
		}
	}
	return data
}

// checkCharacters refuses what the parser would refuse without naming a line.
func (s *source) checkCharacters() *hcl.Diagnostic {
	if !utf8.Valid(s.data) {
		i := bytes.IndexRune(s.data, utf8.RuneError)
		return diag.Error(s.span(i, i+1), "File is not UTF-8 text", "The file is probably saved as UTF-16, or in an older encoding such as Windows-1252. Save it as UTF-8.")
	}
	i := bytes.IndexFunc(s.data, func(r rune) bool {
		return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\u0085", r) || isMask(r) || r == 0xfffe || r == 0xffff
	})
	if i < 0 {
		return nil
	}
	r, size := utf8.DecodeRune(s.data[i:])
	return diag.Error(s.span(i, i+size), "Invalid character", "The character %U is not text. Remove it or, if the file is saved as UTF-16, save it as UTF-8.", r)
}

func countUnicodeBreaks(data []byte) (n int) {
	for _, r := range unicodeBreaks {
		n += bytes.Count(data, []byte(string(r)))
	}
	return n
}

// unicodeBreakError returns an error for the first of the unicodeBreaks in a range, or nil if it has none.
func (s *source) unicodeBreakError(in hcl.Range) *hcl.Diagnostic {
	i := bytes.IndexAny(in.SliceBytes(s.data), unicodeBreaks)
	if i < 0 {
		return nil
	}
	r, size := utf8.DecodeRune(s.data[in.Start.Byte+i:])
	return diag.Error(s.span(in.Start.Byte+i, in.Start.Byte+i+size), "Invisible character",
		"Some programs take %U for the end of a line and others for text, so it may stand only between quotes. Remove it, or type an ordinary line break.", r)
}

// yaml.v3 reads YAML 1.1, which gives some characters a meaning that they have in neither
// JSON nor YAML 1.2. So each is masked before parsing, by one other character so that no
// column moves, and is unmasked in the scalars that the parser finds.
const (
	masked = `?:\` + unicodeBreaks
	// unicodeBreaks end a line for some programs and not for others.
	unicodeBreaks = "\u0085\u2028\u2029"
	// The masks are Unicode's noncharacters, which no file may hold.
	firstMask, lastMask = '\ufdd0', '\ufdef'
)

// jsonEscape is a slash or a surrogate pair as JSON escapes them, or an escape that would make a mask.
const jsonEscape = `(?:/|u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|(?:u|U0000)[fF][dD][dD][[:xdigit:]])`

var (
	escapeAhead = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\\` + jsonEscape) })
	// toUnmask matches those escapes once they are masked, and any other mask.
	toUnmask = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(`\\`+jsonEscape, `\\`, string(maskFor('\\'))) + "|[" + string(firstMask) + "-" + string(lastMask) + "]")
	})
)

func maskFor(r rune) rune { return firstMask + rune(strings.IndexRune(masked, r)) }

func isMask(r rune) bool { return r >= firstMask && r <= lastMask }

// mask replaces the characters that the parser would misread.
func mask(text []byte) []byte {
	out := make([]byte, 0, len(text))
	// before is the previous character, and token the last that was not a space.
	before, token, escaped, escapeEnd := ' ', ' ', false, 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		starts := func() bool { return strings.ContainsRune(" \t\r\n[{,\ufeff", before) }
		continues := i+size < len(text) && !isSpace(text[i+size])
		var hide bool
		switch r {
		case '?':
			hide = continues || !starts()
		case ':':
			// After a quoted key, as in {"a" :1}, the colon needs no space.
			hide = starts() && continues && !strings.ContainsRune(`"']}`, token) && bytes.IndexByte([]byte(",[]{}"), text[i+size]) < 0
		case '\\':
			if !escaped && i >= escapeEnd {
				escapeEnd = i + len(escapeAhead().Find(text[i:min(len(text), i+len(`\ud83d\ude00`))]))
			}
			hide = i < escapeEnd
		default:
			hide = r >= utf8.RuneSelf && strings.ContainsRune(unicodeBreaks, r)
		}
		if hide {
			out = utf8.AppendRune(out, maskFor(r))
		} else {
			out = append(out, text[i:i+size]...)
		}
		if r != ' ' && r != '\t' && r != '\r' && r != '\n' {
			token = r
		}
		before, escaped, i = r, r == '\\' && !escaped, i+size
	}
	return out
}

// unmask gives a scalar the text that was written, and counts the unicodeBreaks that it has in quotes.
func (b *builder) unmask(y *yaml.Node) {
	if !strings.ContainsFunc(y.Value, isMask) {
		return
	}
	y.Value = toUnmask().ReplaceAllStringFunc(y.Value, func(match string) string {
		first, _ := utf8.DecodeRuneInString(match)
		original, _ := utf8.DecodeRuneInString(masked[first-firstMask:])
		text := strings.ReplaceAll(match, string(first), string(original))
		switch {
		case original == '\\' && y.Style&yaml.DoubleQuotedStyle != 0:
			_ = json.Unmarshal([]byte(`"`+strings.Replace(text, "U0000", "u", 1)+`"`), &text) // The pattern allows only valid escapes.
		case strings.ContainsRune(unicodeBreaks, original) && y.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
			b.quotedBreaks++
		}
		return text
	})
}
