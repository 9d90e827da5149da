package partial

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

var (
	rounds = flag.Int("rounds", 15000, "how many random expressions to try")
	holes  = regexp.MustCompile(`\$[SNBLMA]`)
	simple = regexp.MustCompile(`^[a-z]+$`)
)

func parse(t testing.TB, src string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(src), "test.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", src, diags)
	}
	return expr
}

func inputs(t testing.TB) map[string]cty.Value {
	t.Helper()
	all, diags := parse(t, `{
		s = "a", v = "outer", digits = "007", secret = sensitive("hush"), nothing = tostring(null), n = 1, b = true
		list = tolist(["b", "a", "b"]), set = toset(["x", "y"]), tuple = [1, "a"], none = slice(tolist(["a"]), 0, 0)
		objs = tolist([{ a = "p" }, { a = "q" }]), map = tomap({ a = "1", b = "2" }), obj = { a = "a", b = 2 }
		deep = { a = { a = sensitive("in"), b = 1 } }, res = { id = "i-1", name = sensitive("n"), a = ["r"], b = 3, zones = tolist(["a", "b"]) }
	}`).Value(&hcl.EvalContext{Functions: funcs.All()})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return all.AsValueMap()
}

type testScope struct {
	values map[string]Value
	locals int
}

func (s *testScope) Resolve(t hcl.Traversal) (Value, hcl.Traversal) {
	return s.values[t.RootName()], t[1:]
}
func (s *testScope) Files(hcl.Range) funcs.Files { return nil }
func (s *testScope) Provider(name string) string { return name }
func (s *testScope) local(string) *syntax.Local {
	s.locals++
	return &syntax.Local{Name: fmt.Sprint("l", s.locals), Order: s.locals}
}

// hide makes a random part of the inputs late, with or without their types.
func hide(r *rand.Rand, actual map[string]cty.Value) (*testScope, string) {
	scope := &testScope{values: map[string]Value{}}
	var notes []string
	for _, name := range slices.Sorted(maps.Keys(actual)) {
		val, ref := actual[name], &syntax.Name{Text: name}
		switch choice := r.IntN(4); {
		case name == "res":
			scope.values[name] = Instance(ref, &Resource{Types: map[string]cty.Type{"id": cty.String, "name": cty.String, "zones": cty.List(cty.String)}, Given: []string{"name"}})
		case choice == 0 || choice == 1 && name == "deep":
			scope.values[name], notes = Opaque(ref), append(notes, name+"?")
		case choice == 1 && val.IsMarked():
			scope.values[name], notes = Declared(ref, cty.UnknownVal(val.Type())), append(notes, name+":")
		case choice == 1:
			scope.values[name], notes = Late(ref, cty.UnknownVal(val.Type())), append(notes, name+":")
		default:
			scope.values[name] = Known(val)
		}
	}
	return scope, strings.Join(notes, " ")
}

// render writes a value as a file would have it, and evaluates that.
func render(t testing.TB, v Value, actual map[string]cty.Value) (string, cty.Value, hcl.Diagnostics) {
	t.Helper()
	result := &syntax.Item{Name: "result", Value: v.Expr()}
	block := &syntax.Item{Name: "locals", Body: []*syntax.Item{result}}
	var named []*syntax.Item
	for _, l := range syntax.Settle([]*syntax.Item{block}) {
		named = append(named, &syntax.Item{Name: l.Name, Value: l.Value, View: l.View()})
	}
	block.Body = slices.Concat(named, block.Body)
	text := syntax.AppendBlock(nil, block)
	if formatted := hclwrite.Format(text); string(formatted) != string(text) {
		t.Errorf("not formatted:\n%s\nwant:\n%s", text, formatted)
	}
	file, diags := hclsyntax.ParseConfig(text, "out.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	ctx := &hcl.EvalContext{Functions: funcs.All(), Variables: maps.Clone(actual)}
	locals := map[string]cty.Value{}
	for _, item := range block.Body {
		ctx.Variables["local"] = cty.ObjectVal(locals)
		val, more := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes[item.Name].Expr.Value(ctx)
		locals[item.Name], diags = val, append(diags, more...)
	}
	return string(text), locals["result"], diags
}

// trial is one variable and one expression that may read it.
type trial struct{ bound, ty, expr string }

// reference evaluates the trial as Terraform would. It reports false if the variable is invalid.
func (c trial) reference(t testing.TB, actual map[string]cty.Value) (cty.Value, hcl.Diagnostics, bool) {
	t.Helper()
	ctx := &hcl.EvalContext{Functions: funcs.All(), Variables: maps.Clone(actual)}
	ctx.Variables["bound"] = cty.EmptyTupleVal
	bound, diags := parse(t, c.bound).Value(ctx)
	ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(parse(t, c.ty))
	if diags.HasErrors() || !bound.IsWhollyKnown() {
		return cty.NilVal, nil, false
	}
	if defaults != nil && !bound.IsNull() {
		bound = defaults.Apply(bound)
	}
	bound, err := convert.Convert(bound, ty)
	if err != nil {
		return cty.NilVal, nil, false
	}
	if bound.IsMarked() && bound.IsNull() && !ty.IsPrimitiveType() && ty != cty.DynamicPseudoType {
		return cty.NilVal, nil, false // A late conversion may lose this mark: see visible.
	}
	ctx.Variables["bound"] = bound
	want, diags := parse(t, c.expr).Value(ctx)
	return want, diags, funcs.Undecided(diags) == nil && (diags.HasErrors() || want.IsWhollyKnown())
}

func (c trial) check(t *testing.T, r *rand.Rand, actual map[string]cty.Value) (tried bool) {
	t.Helper()
	want, wantDiags, valid := c.reference(t, actual)
	if !valid {
		return false
	}
	scope, hidden := hide(r, actual)
	e := &Evaluator{Scope: scope, Budget: NewBudget(t.Context())}
	ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(parse(t, c.ty))
	scope.values["bound"] = Tuple(nil)
	bound := Convert(e.Eval(parse(t, c.bound)), ty, defaults)
	if bound.failure != nil {
		t.Errorf("%s as %s (late: %s) fails: %v", c.bound, c.ty, hidden, bound.failure.Diagnostic)
		return true
	}
	scope.values["bound"] = Bind(bound, "bound", scope.local)
	v := e.Eval(parse(t, c.expr))
	text, got, diags := render(t, v, actual)
	var fault string
	switch broken := cmp.Or(brokenRule(scope.values["bound"], false), brokenRule(v, false)); {
	case broken != "":
		fault = broken
	case !diags.HasErrors() && wantDiags.HasErrors() && c.idleCondition(t, wantDiags):
	case diags.HasErrors() != wantDiags.HasErrors():
		fault = fmt.Sprintf("errors: %v\nwant:   %v", diags, wantDiags)
	case v.failure != nil && !wantDiags.HasErrors():
		fault = fmt.Sprintf("said to fail: %v", v.failure.Diagnostic)
	case diags.HasErrors():
		if !v.fallible() && !v.has(viaFallible) {
			fault = "said not to fail"
		}
	case !got.RawEquals(want):
		if c.ty != "any" && !bound.IsKnown() && visible(got).RawEquals(visible(want)) {
			break
		}
		fault = fmt.Sprintf("got:  %#v\nwant: %#v", got, want)
	default:
		fault = contradiction(v, want)
	}
	if fault != "" {
		if !strings.Contains(c.expr, "bound") {
			c.bound = ""
		}
		t.Errorf("%s\nbound = %s as %s\nlate: %s\n%s%s", c.expr, c.bound, c.ty, hidden, text, fault)
	}
	return true
}

// idleCondition reports the one error that is given up: that of a loop's
// condition when HCL tries it out before the first round.
func (c trial) idleCondition(t testing.TB, diags hcl.Diagnostics) bool {
	t.Helper()
	return !slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool {
		inside := false
		_ = hclsyntax.VisitAll(parse(t, c.expr), func(n hclsyntax.Node) hcl.Diagnostics {
			if loop, ok := n.(*hclsyntax.ForExpr); ok && loop.CondExpr != nil && loop.CondExpr.Range().Overlaps(*d.Subject) {
				inside = true
			}
			return nil
		})
		return !inside
	})
}

// visible drops what a late conversion may get wrong and no plan shows: the type
// of a null or of an empty collection, and marks on a null or inside a marked value.
func visible(v cty.Value) cty.Value {
	if v.IsNull() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if v.IsMarked() {
		bare, _ := v.UnmarkDeep()
		return visible(bare).Mark(funcs.Sensitive)
	}
	if !v.CanIterateElements() {
		return v
	}
	ty := v.Type()
	members := []cty.Value{cty.BoolVal(ty.IsCollectionType()), cty.BoolVal(ty.IsSetType()), cty.BoolVal(ty.IsMapType() || ty.IsObjectType())}
	for key, member := range v.Elements() {
		members = append(members, visible(key), visible(member))
	}
	return cty.TupleVal(members)
}

// brokenRule checks the rules that the type flags lists, also for each member.
func brokenRule(v Value, member bool) string {
	exact, ty := !v.has(inexactType), v.val.Type()
	switch {
	case v.IsKnown() && (!v.val.IsWhollyKnown() || v.failure != nil || v.has(^(bound | table | secrecy | declaredSecret))):
		return fmt.Sprintf("known, with the flags %b", v.flags)
	case v.has(table) && !v.IsKnown():
		return "a late table"
	case v.has(secretWithin) && exact && ty.IsPrimitiveType():
		return "primitive, with a secret within"
	case v.has(notEmpty) && ty != cty.String, v.has(noNullMember) && !ty.IsListType():
		return fmt.Sprintf("a %s with the flags %b", ty.FriendlyName(), v.flags)
	case v.has(viaParent) && !member:
		return "reached through a parent that it does not have"
	case v.shape == nil:
		return ""
	}
	for _, inner := range v.shape.members {
		if broken := brokenRule(inner, true); broken != "" {
			return "a member is " + broken
		}
		if inner.failure != nil && v.failure == nil {
			return "sound, with a failing member"
		}
	}
	return ""
}

// contradiction says where what is claimed of a late value is untrue.
func contradiction(v Value, want cty.Value) string {
	bare, _ := want.Unmark()
	plain, _ := want.UnmarkDeep()
	switch certain := v.Certain(); {
	case want.IsMarked() && !v.has(secret), bare.ContainsMarked() && !v.has(secrecy):
		return "said not to be sensitive"
	case !v.has(inexactType) && !certain.Type().Equals(plain.Type()):
		return fmt.Sprintf("said to be of type %#v, is %#v", certain.Type(), plain.Type())
	case !v.has(inexactType) && certain.IsWhollyKnown() && !certain.RawEquals(plain), certain.IsNull() && !plain.IsNull(), v.notNull() && plain.IsNull():
		return fmt.Sprintf("said to be %#v, is %#v", certain, plain)
	case v.shape != nil && (!plain.CanIterateElements() || plain.LengthInt() != len(v.shape.members)):
		return fmt.Sprintf("said to have %d members, is %#v", len(v.shape.members), plain)
	default:
		return ""
	}
}

func TestPrintedResultEqualsOriginal(t *testing.T) {
	actual := inputs(t)
	tried := 0
	for seed := range uint64(*rounds) {
		r := rand.New(rand.NewPCG(seed, 1))
		c := trial{bound: randomExpr(r, 'A', 1+r.IntN(3)), ty: types[r.IntN(len(types))], expr: randomExpr(r, "SNBLMAA"[r.IntN(7)], 1+r.IntN(4))}
		if seed%4 == 0 {
			c.expr = []string{"bound", "bound", "try(bound.a, bound.b)"}[r.IntN(3)]
		} else if !strings.Contains(c.expr, "bound") {
			c.bound, c.ty = "1", "any"
		}
		if c.check(t, r, actual) {
			tried++
		}
	}
	if tried < *rounds/2 {
		t.Errorf("only %d of %d trials were valid", tried, *rounds)
	}
}
