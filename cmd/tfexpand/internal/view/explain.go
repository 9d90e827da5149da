package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/explain"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes"
)

// Explanation writes the result of explain.
func Explanation(s *Stream, e *explain.Explanation) {
	if e.Field != "" {
		writeAffected(s, e)
		return
	}
	for i, block := range e.Blocks {
		if i > 0 {
			s.blank()
		}
		s.styled(bold, headingOf(block.Object))
		if i := block.Object.Instance; i != nil && i.Entry != "" {
			s.Line("  from entry %s", entryOf(i.Entry, i.Key))
		}
		s.Line("  declared as %s%s", block.Object.Origin, at(block.Object.Range))
		shown := map[*nodes.Cause]bool{}
		for _, arg := range block.Arguments {
			if arg.Name == "" && len(arg.From) == 0 {
				continue
			}
			s.blank()
			switch {
			case block.Object.Absent:
				s.styled(bold, "  It is left out because of:")
			case arg.Name == "":
				s.styled(bold, "  It exists because of:")
			default:
				s.styled(bold, "  "+arg.Name+" = "+strings.ReplaceAll(arg.Text, "\n", "\n  "))
			}
			if len(arg.From) == 0 {
				s.Line("    written in the module%s", at(arg.Range))
			}
			writeCauses(s, arg.From, "    ", shown)
		}
	}
}

func headingOf(o *nodes.Object) string {
	switch {
	case !o.Absent:
		return o.Address.String() + " in " + o.File
	case o.Origin.IsCall() && len(o.Origin.Steps) == 1:
		return "entry " + entryOf(o.Instance.Entry, o.Instance.Key) + ", which is not generated"
	default:
		return o.Address.String() + ", which is not generated"
	}
}

// writeCauses gives a shared chain once, so that the output stays linear.
func writeCauses(s *Stream, causes []*nodes.Cause, indent string, shown map[*nodes.Cause]bool) {
	for i, c := range causes {
		if i > 0 && alike(c, causes[i-1]) {
			continue
		}
		line := indent + "<- " + titleOf(c) + at(c.Range)
		if shown[c] && len(c.From) > 0 {
			s.Line("%s, as above", line)
			continue
		}
		shown[c] = true
		s.Line("%s", line)
		writeCauses(s, c.From, indent+"  ", shown)
	}
}

// alike is true of two uses of one variable or local.
func alike(a, b *nodes.Cause) bool {
	return a.Kind == b.Kind && a.Name == b.Name && a.Range == b.Range && slices.Equal(a.From, b.From)
}

func titleOf(c *nodes.Cause) string {
	switch c.Kind {
	case "default":
		return "default for " + c.Name
	case "variable":
		return "var." + c.Name
	case "local":
		return "local." + c.Name
	}
	if strings.HasPrefix(c.Name, "entry ") {
		return c.Name
	}
	return c.Kind + " " + c.Name
}

func writeAffected(s *Stream, e *explain.Explanation) {
	if len(e.Keys) > 0 {
		s.Line("%s comes from:", e.Field)
		writeCauses(s, e.Keys, "  ", map[*nodes.Cause]bool{})
		s.blank()
	}
	s.Line("%s affects:", e.Field)
	for _, block := range e.Blocks {
		s.blank()
		s.styled(bold, headingOf(block.Object))
		for _, arg := range block.Arguments {
			if arg.Name == "" {
				s.Line("  whether it exists")
			} else {
				s.Line("  %s = %s", arg.Name, excerpt(strings.ReplaceAll(arg.Text, "\n", " "), 0))
			}
		}
	}
}

func at(r hcl.Range) string {
	if r.Filename == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", r.Filename, cmp.Or(r.Start.Line, 1))
}

type placeJSON struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func placeOf(r hcl.Range) placeJSON { return placeJSON{r.Filename, r.Start.Line} }

// causeJSON refers to other causes by their index, since they are shared.
type causeJSON struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	placeJSON
	From []int `json:"from"`
}

type argumentJSON struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	placeJSON
	From []int `json:"from"`
}

type blockJSON struct {
	Address   string         `json:"address"`
	Origin    string         `json:"origin"`
	File      string         `json:"file"`
	Absent    bool           `json:"absent,omitempty"`
	Entry     string         `json:"entry,omitempty"`
	Key       string         `json:"key,omitempty"`
	Declared  placeJSON      `json:"declared"`
	Arguments []argumentJSON `json:"arguments"`
}

// ExplanationJSON writes the result of explain.
func ExplanationJSON(s *Stream, e *explain.Explanation, problems []Problem) {
	causes, indexes := []causeJSON{}, map[*nodes.Cause]int{}
	var number func([]*nodes.Cause) []int
	number = func(list []*nodes.Cause) []int {
		numbers := []int{}
		for _, c := range list {
			if _, ok := indexes[c]; !ok {
				from := number(c.From)
				indexes[c] = len(causes)
				causes = append(causes, causeJSON{c.Kind, c.Name, placeOf(c.Range), from})
			}
			numbers = append(numbers, indexes[c])
		}
		return numbers
	}
	var blocks []blockJSON
	for _, b := range e.Blocks {
		arguments := lists.Map(b.Arguments, func(arg nodes.Argument) argumentJSON {
			return argumentJSON{arg.Name, arg.Text, placeOf(arg.Range), number(arg.From)}
		})
		o, i := b.Object, cmp.Or(b.Object.Instance, &nodes.Instance{})
		blocks = append(blocks, blockJSON{o.Address.String(), o.Origin.String(), o.File, o.Absent, i.Entry, i.Key, placeOf(o.Range), arguments})
	}
	encode(s, struct {
		header
		Field  string      `json:"field,omitempty"`
		Blocks []blockJSON `json:"blocks"`
		Causes []causeJSON `json:"causes"`
	}{headerOf(problems), e.Field, blocks, causes})
}
