package yamldoc

import (
	"bytes"
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
)

const unclosedQuote = "found unexpected end of stream"

// NoBreakAfterColon explains a mistake that is invisible in an editor.
const NoBreakAfterColon = "A colon here is followed by a no-break space, as in text copied from a web page. Replace it with an ordinary space."

// searchLimit is the size past which the parser's own line has to do, since
// finding a better one takes many parses.
const searchLimit = 128 << 10

// syntaxError describes why text does not parse.
func (s *source) syntaxError(text []byte) *hcl.Diagnostic {
	line, problem := s.findError(text, len(s.starts))
	// An open quote swallows lines, and the parser only stumbles after the next quote.
	if line > 1 && len(text) <= searchLimit && strings.HasSuffix(s.parseError(text, line-1), unclosedQuote) {
		line, problem = s.findError(text, line-1)
	}
	// A key that the parser does not see as one swallows the lines after it.
	gluedKey := regexp.MustCompile(`(?m)^[ \x{feff}-]*[\w.-]+:\x{a0}`)
	if at := gluedKey.FindIndex(text[:s.line(line).End.Byte]); at != nil {
		return diag.Error(s.line(s.position(at[1]-1).Line), "Invalid YAML", NoBreakAfterColon)
	}
	subject := s.line(line)
	if d := s.unicodeBreakError(subject); d != nil {
		return d
	}
	content := subject.SliceBytes(s.data)
	indent := content[:len(content)-len(bytes.TrimLeft(content, " \t-"))]
	switch {
	case bytes.ContainsRune(indent, '\t'):
		return diag.Error(subject, "Tab in indentation", "YAML is indented with spaces only. Replace the tabs on this line with spaces.")
	case bytes.HasPrefix(content[len(indent):], []byte("\u00a0")):
		return diag.Error(subject, "Invalid YAML", "This line is indented with no-break spaces, as text copied from a web page often is. Replace them with ordinary spaces.")
	case bytes.HasPrefix(content, []byte("```")):
		return diag.Error(subject, "Invalid YAML", "This line is a Markdown code fence, copied along with the text. Remove it, and the one that closes it.")
	case bytes.HasPrefix(content, []byte("<<<<<<<")):
		return diag.Error(subject, "Invalid YAML", "This line starts a merge conflict. Resolve it, and remove the markers.")
	case regexp.MustCompile(`(^|[-:?] +|[\[{,] *)[&*]([\w-]+([^\w\s,\]}:-]|:\S)|[^[:ascii:]])`).Match(content) && !strings.Contains(problem, "unknown anchor"):
		return invalidAnchor(subject)
	case strings.Contains(problem, "exceeded max depth"):
		return tooDeep(subject)
	}
	return diag.Error(subject, "Invalid YAML", "%s", advice(problem))
}

// findError finds the line of the error in the first lines of text. The parser
// names the start of the enclosing block instead, or no line at all, so this
// looks for the fewest lines that fail in the same way.
func (s *source) findError(text []byte, lines int) (line int, problem string) {
	message := s.parseError(text, lines)
	problem = strings.TrimPrefix(message, "yaml: ")
	if rest, placed := strings.CutPrefix(problem, "line "); placed {
		rest, problem, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(rest)
	}
	if len(text) > searchLimit {
		return line - 1, problem
	}
	return 1 + sort.Search(lines-1, func(i int) bool { return s.parseError(text, i+1) == message }), problem
}

// parseError returns the parser's error for the first lines of text, if it has one.
func (s *source) parseError(text []byte, lines int) string {
	if lines < len(s.starts) {
		text = text[:s.starts[lines]]
	}
	// The parser words an error differently when its block starts on the first line.
	if _, err := decode(append([]byte("\n"), text[s.starts[0]:]...)); err != nil {
		return err.Error()
	}
	return ""
}

func advice(problem string) string {
	for _, known := range [...]struct{ problem, advice string }{
		{unclosedQuote, "A quote opens on this line and is not closed."},
		{"mapping values are not allowed", `A key cannot start here. Check the indentation of this line and the colon of the line above, and put quotes around a value that contains ": ".`},
		{"did not find expected key", "This line does not fit the map that it is in. Line it up with the keys above, and put quotes around a whole value, not a part of it."},
		{"did not find expected '-'", `This line does not fit the list that it is in. Start it with "- ", or line it up with the keys of the item above.`},
		{"could not find expected ':'", `A key needs a colon and a space after it, as in "key: value".`},
		{"did not find expected ',' or ']'", `The list that starts with "[" lacks a comma or its "]". Inside it, put quotes around a value that contains any of , [ ] { } or a lone ?.`},
		{"did not find expected ',' or '}'", `The map that starts with "{" lacks a comma or its "}". Inside it, put quotes around a value that contains any of , [ ] { } or a lone ?.`},
		{"cannot start any token", "A value that starts with @, % or ` needs quotes around it."},
		{"unknown escape character", `Between double quotes a backslash starts an escape. Use single quotes, or write \\.`},
		{"expected hexdecimal number", `Between double quotes a backslash starts an escape. Use single quotes, or write \\.`},
		{"unknown anchor", `A value that starts with "*" is an alias, and no anchor above has this name. If it is text, put quotes around it.`},
		{"expected alphabetic or numeric", `A value that starts with "*" or "&" needs quotes around it.`},
	} {
		if strings.Contains(problem, known.problem) {
			return known.advice
		}
	}
	return fmt.Sprintf("The YAML parser reports: %s.", problem)
}

func invalidAnchor(subject hcl.Range) *hcl.Diagnostic {
	return diag.Error(subject, "Invalid anchor", `The name of an anchor, after "&" or "*", may have only the letters a to z, digits, hyphens and underscores. Rename it, or if this is text, put quotes around it.`)
}

func tooDeep(subject hcl.Range) *hcl.Diagnostic {
	return diag.Error(subject, "YAML nested too deeply", "Maps and lists may be nested %d deep at most.", MaxDepth)
}
