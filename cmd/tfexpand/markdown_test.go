package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// page is a Markdown file of the manual.
type page struct {
	file string
	// prose is the text outside the code blocks.
	prose  string
	blocks []codeBlock
}

type codeBlock struct {
	language string
	// file is where a comment above the block says to save it.
	file string
	// line is the number of the first of the lines.
	line  int
	lines []string
}

func (b codeBlock) text() string { return strings.Join(b.lines, "\n") + "\n" }

var (
	fence       = regexp.MustCompile("^( *)(```+)(\\S*)")
	fileComment = regexp.MustCompile(`^\s*<!-- file: (\S+) -->`)
)

// manual reads the README and the pages under docs.
func manual(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/examples/*.md", "docs/examples/*/*.md"} {
		files, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			pages = append(pages, readPage(t, file))
		}
	}
	if len(pages) == 0 {
		t.Fatal("the manual has no pages")
	}
	return pages
}

func readPage(t *testing.T, file string) page {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	p := page{file: file}
	var block codeBlock
	var indent, closing string
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		switch opening, comment := fence.FindStringSubmatch(line), fileComment.FindStringSubmatch(line); {
		case closing != "" && line == closing:
			p.blocks = append(p.blocks, block)
			block, closing = codeBlock{}, ""
		case closing != "":
			block.lines = append(block.lines, strings.TrimPrefix(line, indent))
		case opening != nil:
			indent, closing = opening[1], opening[1]+opening[2]
			block.language, block.line = opening[3], i+2
		case comment != nil:
			block.file = comment[1]
		default:
			p.prose += line + "\n"
		}
	}
	if closing != "" {
		t.Fatalf("%s:%d: the code block is not closed", file, block.line)
	}
	return p
}

func (p page) name() string {
	name, _ := filepath.Rel(repository, p.file)
	return strings.TrimPrefix(filepath.ToSlash(name), "docs/")
}
