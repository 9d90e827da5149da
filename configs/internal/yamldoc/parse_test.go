package yamldoc

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func show(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, show(item))
	}
	for _, pair := range n.Pairs {
		parts = append(parts, pair.Key.Text+":"+show(pair.Value))
	}
	joined := strings.Join(parts, " ")
	return [...]string{Null: "null", Scalar: strconv.Quote(n.Text), List: "[" + joined + "]", Map: "{" + joined + "}"}[n.Kind]
}

var accepted = map[string]string{
	"":                                      "null",
	"# only a comment":                      "null",
	"a: 007\nb: 1.10\nc: ~\nd:\ne: 'null'":  `{a:"007" b:"1.10" c:null d:null e:"null"}`,
	"\ufeffa: |\r\n  x\r\n  y\r\n":          `{a:"x\ny\n"}`,
	"a: 1\rb: 2\r":                          `{a:"1" b:"2"}`,
	"%YAML 1.2\n---\na: 1\n...\n":           `{a:"1"}`,
	"---\na: 1\n---\n":                      `{a:"1"}`,
	"a:\n\t\n\t# note\n  b:\t1":             `{a:{b:"1"}}`,
	"a: |\n  x\n  \ty\n":                    `{a:"x\n\ty\n"}`,
	`{"a": [1, {"b": "\u00e5"}]}`:           `{a:["1" {b:"å"}]}`,
	"a: !!str 1":                            `{a:"1"}`,
	`{"a":"x:\/\/\ud83d\uDE00","b" :"\\/"}`: `{a:"x://😀" b:"\\/"}`,
	`[a\/b, '\/\ud83d\ude00', "\ufdd0?"]`:   `["a\\/b" "\\/\\ud83d\\ude00" "\ufdd0?"]`,
	"a: |\n  \\/ ?x :y\n":                   `{a:"\\/ ?x :y\n"}`,
	"[0.0.0.0/0, ::/0,:80, ::]":             `["0.0.0.0/0" "::/0" ":80" "::"]`,
	"{a: x/f?q=1, b: [?c, why?], ? d}":      `{a:"x/f?q=1" b:["?c" "why?"] d:null}`,
	"\ufeff? a\n: ::1":                      `{a:"::1"}`,
	"a: 'x \u0085 \u2028 y'":                `{a:"x \u0085 \u2028 y"}`,
	strings.Repeat("[", MaxDepth) + "a" + strings.Repeat("]", MaxDepth): strings.Repeat("[", MaxDepth) + `"a"` + strings.Repeat("]", MaxDepth),
	"'<<': 1": `{<<:"1"}`,
	"- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*b, *a]}": `[{x:"1" y:"1"} {y:"2" z:"2"} {x:"3" y:"2" z:"2"}]`,
}

func TestParse(t *testing.T) {
	for src, want := range accepted {
		if n, diags := Parse("f", []byte(src)); len(diags) > 0 || show(n) != want {
			t.Errorf("%q: got %v, want %s", src, diags, want)
			if n != nil {
				t.Log(show(n))
			}
		}
	}
}

// laughs doubles a list on each line.
func laughs(lines int) string {
	src := "a0: &a0 [x, x]\n"
	for i := 1; i < lines; i++ {
		src += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	return src
}

var refused = []struct {
	src  string
	line int
	want string
}{
	{"a: 1\nb: 2\na: 3", 3, "already set on line 1"},
	{"a: 1\n'a': 3", 2, "already set on line 1"},
	{"a: 1\n---\nb: 2", 2, "second document"},
	{"a:\n  b: 1\n\tc: 2", 3, "Replace the tabs"},
	{"a:\n  b: 1\n c: 2", 3, "Line it up"},
	{"a: 1\nb: x: y", 2, "put quotes around"},
	{strings.Repeat("# padding\n", 20_000) + "b: x: y", 20_001, "put quotes around"},
	{"a: 1\nb: \"open\nc: 1\nd: \"x\"", 2, "is not closed"},
	{"a: 1\nb: \"C:\\temp\\dir\"", 2, "Use single quotes"},
	{"a: 1\nb: *.example.com", 2, "quotes around it"},
	{"```yaml\na: 1\n```", 1, "Markdown code fence"},
	{"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main", 2, "merge conflict"},
	{"a:\u00a01\nb: 2", 1, "no-break space"},
	{"a: 1\nb:\u00a01\nc: 2", 2, "no-break space"},
	{"a:\u00a01\n\n# note\nb: 2", 1, "no-break space"},
	{"a:\n\u00a0\u00a0b: 1", 2, "U+00A0"},
	{"a: 1\nb: x\u200b", 2, "U+200B"},
	{"a: 1\nb: @x", 2, "needs quotes"},
	{"a: 1\nb: {{ x }}", 2, `starts with "{{"`},
	{"a: 1\nb: caf\xe9", 2, "Windows-1252"},
	{"a: 1\nb: \x1b", 2, "U+001B"},
	{"\xff\xfea\x00", 1, "UTF-16"},
	{"a\x00:\x00", 1, "UTF-16"},
	{"a: 1\nb: &x [*x]", 2, "would never end"},
	{"a: 1\nb: &x {<<: *x}", 2, "would never end"},
	{"a: 1\nb: {<<: 1}", 2, "takes a map"},
	{laughs(60), 18, "more than 1000000 values"},
	{"a: " + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth), 1, "64 deep at most"},
	{"a: &a []\nb: " + strings.Repeat("[", MaxDepth-1) + "*a" + strings.Repeat("]", MaxDepth-1), 2, "64 deep at most"},
	{"a: 1\nb: &db:port 5432", 2, "name of an anchor"},
	{"a: 1\nb: &db.port 5432\nc: *db.port", 2, "name of an anchor"},
	{"a: &db 1\nb: *db:port", 2, "name of an anchor"},
	{"a: 1\n# note\u2028b: 2", 2, "U+2028"},
	{"a: 1\nb: 2\u2028c: 3", 2, "U+2028"},
	{"a: 1\nb: x\u0085", 2, "U+0085"},
	{"a: 1\nb: \ufdd0", 2, "U+FDD0"},
	{"a: 1\nb: [x ? y]", 2, "a lone ?"},
	{"a: " + strings.Repeat("[", 20_000), 1, "64 deep at most"},
}

func TestRefusals(t *testing.T) {
	for _, test := range refused {
		_, diags := Parse("f", []byte(test.src))
		line := 0
		if len(diags) > 0 && diags[0].Subject != nil {
			line = diags[0].Subject.Start.Line
		}
		if len(diags) != 1 || line != test.line || !strings.Contains(diags[0].Detail, test.want) {
			t.Errorf("%.60q: got %v, want %q on line %d", test.src, diags, test.want, test.line)
		}
	}
}

func TestSizeLimits(t *testing.T) {
	long := "a: &a " + strings.Repeat("x", MaxBytes/2) + "\nb: [" + strings.Repeat("*a,", 100) + "]"
	for src, want := range map[string]string{strings.Repeat("#", MaxBytes+1): "File too large", long: "Aliases expand too far", "[" + strings.Repeat("1,", MaxValues) + "]": "Too many values"} {
		if n, diags := Parse("f", []byte(src)); n != nil || diags[0].Summary != want {
			t.Errorf("got %v, want %s", diags, want)
		}
	}
}

func TestPartsOfScalarsKnowTheirPlace(t *testing.T) {
	for _, src := range []string{
		"å: før HERE", `a: "\"\u00e5\n HERE"`, `a: "\/\ud83d\ude00 HERE"`, "{a?b: ::x?HERE}", "a: 'it''s HERE'", "a: &x !!str HERE", "a: \"x \\\n  HERE\"",
		"a: | # note\n  x\n\n    HERE\n", "\ufeffa: >-\r\n  x\r\n  y HERE\r\n", "a: x\n  HERE",
	} {
		n, _ := Parse("f", []byte(src))
		text := n.Pairs[0].Value.Located()
		at := strings.Index(text.S, "HERE")
		r := text.Slice(at, at+len("HERE")).Range()
		if line := strings.Count(src[:r.Start.Byte], "\n") + 1; string(r.SliceBytes([]byte(src))) != "HERE" || line != r.Start.Line {
			t.Errorf("%q: got %v", src, r)
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-7": "-7", "+7": "7", "08": "8", "007": "7", "1_000": "1000", "1.50": "1.5", ".5": "0.5", "1e3": "1000", "0x1F": "31", "0o17": "15",
		"9007199254740993": "9007199254740993", "123456789012345678901234567890": "123456789012345678901234567890",
		"": "not a number", "_": "not a number", ".": "not a number", ".inf": "not a number", "Inf": "not a number", "1,5": "not a number", "1e": "not a number", "1 0": "not a number",
		"0755": "leading zero", "1e999999999": "at most", "1e-99999999999999999999": "at most", strings.Repeat("9", MaxDigits+1): "at most",
	} {
		value, err := ParseNumber(text)
		if err == nil && value.AsBigFloat().Text('f', -1) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %#v, %v, want %s", text, value, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for src := range accepted {
		f.Add([]byte(src))
	}
	for _, test := range refused {
		if len(test.src) < 1000 {
			f.Add([]byte(test.src))
		}
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		n, diags := Parse("f", src)
		if n == nil && !diags.HasErrors() {
			t.Fatal("neither a document nor an error")
		}
		for _, d := range diags {
			if d.Subject != nil && !d.Subject.CanSliceBytes(src) {
				t.Errorf("%v is outside the file", d)
			}
		}
		if n != nil {
			checkNode(t, n, src)
		}
	})
}

func checkNode(t *testing.T, n *Node, src []byte) {
	if !n.Range.CanSliceBytes(src) || !n.Located().Range().CanSliceBytes(src) {
		t.Errorf("%v is outside the file", n.Range)
	}
	if n.Kind == Scalar && !n.Untyped().IsKnown() {
		t.Errorf("%q has no value", n.Text)
	}
	for _, item := range n.Items {
		checkNode(t, item, src)
	}
	for _, pair := range n.Pairs {
		if n.Get(pair.Key.Text) != pair.Value {
			t.Errorf("the key %q is there twice", pair.Key.Text)
		}
		checkNode(t, pair.Value, src)
	}
}
