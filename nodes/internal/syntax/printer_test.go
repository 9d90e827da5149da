package syntax

import (
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

func TestParenthesesFollowPrecedence(t *testing.T) {
	a, b, c := &Name{Text: "a"}, &Name{Text: "b"}, &Name{Text: "c"}
	sum := &Binary{Op: hclsyntax.OpAdd, Left: a, Right: b}
	item := &Var{}
	for want, e := range map[string]Expr{
		"(a + b) * c":         &Binary{Op: hclsyntax.OpMultiply, Left: sum, Right: c},
		"a + b - c":           &Binary{Op: hclsyntax.OpSubtract, Left: sum, Right: c},
		"c - (a + b)":         &Binary{Op: hclsyntax.OpSubtract, Left: c, Right: sum},
		"-(-4)":               &Unary{Op: hclsyntax.OpNegate, Operand: &Literal{Value: cty.NumberIntVal(-4)}},
		"(a ? b : c).id":      &Attr{Object: &Conditional{Test: a, Then: b, Else: c}, Name: "id"},
		"(a[*].id)[b]":        &Index{Collection: &Splat{Source: a, Item: item, Each: &Attr{Object: item, Name: "id"}}, Key: b},
		`"x${a}y"`:            &Template{Parts: []Expr{Text("x"), &Template{Parts: []Expr{a, Text("y")}}}},
		`"${a}${""}"`:         &Template{Parts: []Expr{a}},
		"[for a2 in b : a]":   &For{ValueVar: &Var{Name: "a"}, Collection: b, Value: a},
		`{ "for" = a }`:       &Object{Keys: []Expr{Text("for")}, Values: []Expr{a}},
		`toset(["x"])`:        &Literal{Value: cty.SetVal([]cty.Value{cty.StringVal("x")})},
		"tonumber(null)":      &Literal{Value: cty.NullVal(cty.Number)},
		`sensitive("secret")`: &Literal{Value: cty.StringVal("secret").Mark("sensitive")},
	} {
		if got := String(e, Exact); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSettleNamesOnlyWhatMustBe(t *testing.T) {
	call := Apply("f", &Name{Text: "var.x"})
	once, twice := &Local{Value: call, Order: 1}, &Local{Value: call, Order: 2}
	small, caught := &Local{Value: &Name{Text: "var.x"}, Order: 3}, &Local{Value: call, Order: 4, MayFail: true}
	kept := Settle([]*Item{{Value: &Tuple{Items: []Expr{once, twice, twice, small, small, Apply("try", caught)}}}})
	if len(kept) != 2 || kept[0] != twice || kept[1] != caught {
		t.Errorf("kept %+v", kept)
	}
}

func TestTextOfSeveralLinesIsAHeredoc(t *testing.T) {
	script := &Template{Parts: []Expr{Text("if x\n\n  echo \"${HOME}\" "), &Name{Text: "var.x"}, Text("\nEOT\n")}}
	got := AppendBlock(nil, &Item{Name: "block", Body: []*Item{
		{Name: "script", Value: script}, {Name: "open", Value: Text("a\nb\nc")}, {Name: "dos", Value: Text("a\r\nb\r\n")},
	}})
	want := `block {
  script = <<-EOT2
    if x

      echo "$${HOME}" ${var.x}
    EOT
  EOT2
  open   = "a\nb\nc"
  dos    = "a\r\nb\r\n"
}
`
	if string(got) != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// FuzzPrinter puts any two texts and a number everywhere that they can stand.
// The result is formatted, and reads back the same in both syntaxes.
func FuzzPrinter(f *testing.F) {
	for _, text := range []string{"", "for", "a b", "$", "$$", "${x}", "$${x}", "%%{ if }", `"\`, "\r\n\t\x00", "æøå😀", "e\u0301", "\u2028", "= #", "0", "\r"} {
		f.Add(text, "{x}", -1.5)
		f.Add("%", text, 1e21)
		f.Add("one\n"+text+"\n", text+"\n\n  EOT\n", 0.0)
		f.Add("  one\n"+text, " \t"+text+"two\n"+text+"\n", 0.0)
	}
	f.Fuzz(func(t *testing.T, a, b string, n float64) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) || n != n {
			t.Skip()
		}
		x, y, late := cty.StringVal(a), cty.StringVal(b), &Name{Text: "late"}
		number := cty.MustParseNumberVal(strconv.FormatFloat(n, 'g', -1, 64))
		want := cty.TupleVal([]cty.Value{
			cty.ObjectVal(map[string]cty.Value{a: y, a + "2": number}),
			cty.StringVal(a + "-" + b + a),
			cty.ObjectVal(map[string]cty.Value{b + "-": cty.TupleVal([]cty.Value{x})}),
			cty.ObjectVal(map[string]cty.Value{"text": cty.StringVal(a + "-" + b)}),
		})
		block := &Item{Name: "block", Labels: []string{"label"}, Body: []*Item{{Name: "value", Value: &Tuple{Items: []Expr{
			&Literal{Value: want.Index(cty.Zero)},
			&Template{Parts: []Expr{Text(a), late, Text(b), &Template{Parts: []Expr{Text(a)}}}},
			&Object{Keys: []Expr{&Template{Parts: []Expr{Text(b), late}}}, Values: []Expr{&Tuple{Items: []Expr{Text(a)}}}},
			&Object{Keys: []Expr{Text("text")}, Values: []Expr{&Template{Parts: []Expr{Text(a), late, Text(b)}}}},
		}}}}}
		text := AppendBlock(nil, block)
		if formatted := hclwrite.Format(text); string(formatted) != string(text) {
			t.Errorf("not formatted:\n%s\nwant:\n%s", text, formatted)
		}
		native, diags := hclsyntax.ParseConfig(text, "x.tf", hcl.InitialPos)
		readsBack(t, native, diags, want)
		json, diags := hcljson.Parse(JSONFile([]string{JSONBlock(block)}), "x.tf.json")
		readsBack(t, json, diags, want)
	})
}

func readsBack(t *testing.T, file *hcl.File, diags hcl.Diagnostics, want cty.Value) {
	t.Helper()
	content, more := file.Body.Content(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "block", LabelNames: []string{"label"}}}})
	if diags = append(diags, more...); diags.HasErrors() {
		t.Fatalf("%v in:\n%s", diags, file.Bytes)
	}
	attributes, _ := content.Blocks[0].Body.JustAttributes()
	got, diags := attributes["value"].Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"late": cty.StringVal("-")}})
	if diags.HasErrors() || !got.Equals(want).True() {
		t.Errorf("%v\ngot  %#v\nwant %#v\nfrom:\n%s", diags, got, want, file.Bytes)
	}
}
