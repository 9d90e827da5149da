package nodes

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// appRules applies the registry's asserts and uniques that belong to no entry. An entry's own are applied by its close node.
type appRules struct {
	vertex
	registry *registry.Registry
}

func declareRules(b *builder, r *registry.Registry) {
	if len(r.Asserts)+len(r.Uniques)+len(r.NameFields) > 0 {
		b.add(&appRules{vertex{kind: "rules", name: "assert and unique", module: b.rootModule()}, r})
	}
}

func (n *appRules) connect(b *builder) {
	b.connect(n, n.module, ruleReferences(n.registry.Asserts, n.registry.Uniques, n.registry.NameFields))
}

func ruleReferences(asserts []*registry.Assert, uniques []*registry.Unique, fields []registry.NameField) (refs []hcl.Traversal) {
	for _, a := range asserts {
		refs = append(refs, static.References(a.Test, a.Message)...)
	}
	for _, u := range uniques {
		refs = append(refs, static.References(u.Expr)...)
	}
	for _, f := range fields {
		refs = append(refs, static.References(f.Expr)...)
	}
	return refs
}

func (n *appRules) evaluate(w *walk) {
	// A walk with KeepCalls takes all this from the walk that it builds on.
	if w.inlined == nil {
		w.result.NameFields = w.rootScope().site().applyRules(n.registry.Asserts, n.registry.Uniques, n.registry.NameFields)
	}
}

// applyEntryRules applies an entry's rules to one of its instances, and records what the guards remember of it.
func applyEntryRules(s *scope) {
	if s.w.inlined != nil {
		return
	}
	at, entry := s.caller(), s.module.Entry
	s.instance.NameFields = at.applyRules(entry.Asserts, entry.Uniques, entry.NameFields)
	if rule := entry.BeforeDestroy; rule != nil && !s.w.Inputs.IsPreview() {
		at = s.caller()
		if holds, _, decided := at.holds(rule.Test, "The condition of before_destroy"); decided && !holds {
			s.instance.BeforeDestroy = report.Message(&at.Evaluator, rule)
		}
	}
}

// applyRules returns the values of the name fields, less those that have no value or a secret one.
func (s *site) applyRules(asserts []*registry.Assert, uniques []*registry.Unique, fields []registry.NameField) map[string]string {
	for _, a := range asserts {
		s.assert(a)
	}
	for _, u := range uniques {
		s.claim(u)
	}
	if len(fields) == 0 {
		return nil
	}
	values := map[string]string{}
	for _, f := range fields {
		v := partial.Convert(s.Eval(f.Expr), cty.String, nil)
		if v.Failure() == nil && v.IsKnown() && !v.IsSensitive() && !v.IsNull() {
			values[f.Field] = v.Certain().AsString()
		}
	}
	return values
}

func (s *site) assert(a *registry.Assert) {
	test := s.Eval(a.Test)
	holds, decided := test.Truth()
	switch {
	case holds || !s.w.Succeeds(test):
	case !decided && !test.IsKnown():
		s.w.MustBeKnown(a.Test.Range(), "An assert's condition")
	default:
		d := diag.Error(s.placeOf(test, a.Range), "Platform rule not met", "%s", report.Message(&s.Evaluator, &a.Condition))
		if a.Warning {
			d.Severity = hcl.DiagWarning
		}
		s.w.AddFailure(&partial.Failure{Diagnostic: d, Sensitive: test.IsSensitive()})
	}
}

// placeOf returns the line of app.yaml that best stands for a value.
func (s *site) placeOf(v partial.Value, otherwise hcl.Range) hcl.Range {
	var last *report.Cause
	for _, c := range report.Inputs(v.Deps()) {
		switch {
		case c.At.Filename == "" || c.At.Filename == otherwise.Filename:
		case s.item != nil && strings.HasPrefix(c.Name, s.item.Path()):
			return c.At
		// A rule about the whole app is most often broken by the last item added.
		case last == nil || strings.Contains(c.Name, "[") && c.At.Start.Line > last.At.Start.Line:
			last = c
		}
	}
	switch {
	case s.item != nil:
		return s.item.Range
	case last != nil:
		return last.At
	default:
		return otherwise
	}
}

func (s *site) claim(u *registry.Unique) {
	w := s.w
	v := s.Eval(u.Expr)
	if !w.Succeeds(v) {
		return
	}
	val := v.Certain()
	if !val.IsWhollyKnown() {
		w.MustBeKnown(u.Expr.Range(), "A unique value")
		return
	}
	if ty := val.Type(); val.IsNull() || ty.IsPrimitiveType() {
		val = cty.TupleVal([]cty.Value{val})
	}
	val, err := convert.Convert(val, cty.List(cty.String))
	if err != nil || v.IsSensitive() {
		w.Fail(u.Expr.Range(), "Invalid unique value", "A unique value must be a string or a list of strings, and not sensitive.")
		return
	}
	claim := Claim{Label: u.Label, Range: s.placeOf(v, u.Expr.Range())}
	values := []string{}
	for _, text := range val.AsValueSlice() {
		if text.IsNull() || text.AsString() == "" {
			continue
		}
		claim.Value = text.AsString()
		key := [2]string{claim.Label, claim.Value}
		if first, taken := w.claimed[key]; taken {
			// The later line is the likelier slip, whichever the walk came to first.
			second := claim.Range
			if first.Filename == second.Filename && first.Start.Byte > second.Start.Byte {
				first, second = second, first
			}
			w.Fail(second, "Value must be unique", "The %s %q is taken already, by %s. Change one of them.", claim.Label, claim.Value, diag.Position(first))
			continue
		}
		w.claimed[key], values = claim.Range, append(values, claim.Value)
		w.result.Claims = append(w.result.Claims, claim)
	}
	if s.own != nil {
		s.own.instance.Unique[u.Label] = values
	}
}
