package partial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

func (e *Evaluator) traverse(v Value, steps hcl.Traversal) Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = e.attr(v, step.Name, step.SrcRange)
		case hcl.TraverseIndex:
			v = e.index(v, e.checked(derived(step.Key, 0), step.SrcRange), step.SrcRange)
		}
	}
	return v
}

func (e *Evaluator) attr(v Value, name string, at hcl.Range) Value {
	if s := v.shape; s != nil && v.failure == nil && s.keyed {
		if i := s.find(name); i >= 0 {
			return v.pick(s, i)
		}
	}
	if v.IsKnown() {
		if val, diags := hcl.GetAttr(v.val, name, new(at)); !diags.HasErrors() {
			return computed(val, v)
		}
	}
	if g := v.given; g.hasPlain(name) {
		if out := Convert(e.attr(g.value, name, at), g.ty.AttributeType(name), nil); out.failure == nil {
			return out.After(v.deps)
		}
	}
	expr := &syntax.Attr{Object: v.Expr(), Name: name}
	out := residual(expr, v)
	if r := v.resource; r != nil && r.Instance == nil {
		// Outside try, a missing attribute stops every plan, so it need not be reckoned with.
		if expr.Checked = r.Checked[name] || e.caught == 0; !expr.Checked {
			out.flags |= mayFail
		}
		ty, typed := r.Types[name]
		if out = out.without(secretWithin); !typed || slices.Contains(r.Given, name) {
			out.flags |= secrecy
		}
		if !typed {
			return out
		}
		if ty.IsListType() {
			out.flags |= noNullMember
		}
		return out.typed(cty.UnknownVal(ty))
	}
	val, diags := hcl.GetAttr(v.Certain(), name, new(at))
	if v.shape != nil && v.failure == nil {
		if !diags.HasErrors() {
			diags = append(diags, diag.Error(at, "No such attribute", "This value has no attribute named %q.", name))
		}
		if !v.IsKnown() && !v.has(secret|viaFallible) {
			// The keys alone decide this, so it waits for no member, and names none.
			missing := Fail(diags[0]).Blaming(v)
			missing.deps = v.KeyDeps()
			return missing
		}
	}
	return v.reached(out, val, diags, v.notNull() && v.val.Type().IsObjectType())
}

func (e *Evaluator) index(v, key Value, at hcl.Range) Value {
	if ty := v.val.Type(); ty.IsListType() || ty.IsTupleType() {
		key = e.asNumber(key, at)
	}
	if s := v.shape; s != nil && v.failure == nil && key.IsKnown() && !key.has(secret) {
		if i, ok := s.position(key.val); ok {
			return v.pick(s, i).After(key.deps)
		}
	}
	if allKnown(v, key) {
		if val, diags := hcl.Index(v.val, key.val, new(at)); !diags.HasErrors() && val.IsWhollyKnown() {
			return computed(val, v, key)
		}
	}
	if name := key.val; v.resource != nil && v.resource.Instance == nil && key.IsKnown() && !key.has(secret) && key.isSafe(cty.String) {
		if v.resource.Checked[name.AsString()] {
			return e.attr(v, name.AsString(), at).After(key.deps)
		}
	}
	v = v.named()
	out := residual(&syntax.Index{Collection: v.Expr(), Key: key.Expr()}, v, key)
	if v.resource != nil && v.resource.Instance != nil && out.failure == nil {
		out.resource = v.resource.Instance
		return out.with(mayFail)
	}
	certain := key.Certain()
	val, diags := hcl.Index(v.Certain(), certain, new(at))
	if s := v.shape; s != nil && out.failure == nil && certain.IsKnown() && !diags.HasErrors() {
		if i, ok := s.position(certain); ok {
			return s.members[i].behind(out)
		}
		diags = append(diags, diag.Error(at, "No such element", "The collection has no element with this key."))
	}
	if key.has(inexactType) && !diags.HasErrors() && !val.IsKnown() {
		return v.reached(out, val, nil, false).with(inexactType)
	}
	if v.has(noNullMember) && !diags.HasErrors() {
		val = val.RefineNotNull()
	}
	sure := certain.IsKnown() && v.val.IsKnown() || v.notNull() && certain.IsKnown() && (v.val.Type().IsObjectType() || v.val.Type().IsTupleType())
	return v.reached(out, val, diags, sure)
}

// reached completes a step into v, given what HCL made of what is certain.
func (v Value) reached(out Value, val cty.Value, diags hcl.Diagnostics, sure bool) Value {
	if diags.HasErrors() {
		return out.failed(diags[0])
	}
	if v.failure != nil && v.untyped() {
		return out.failed(v.failure.Diagnostic)
	}
	if v.has(secretWithin) {
		out.flags |= secret
	}
	out.val = val
	if !val.Type().HasDynamicTypes() {
		out = out.typed(val)
	}
	if !sure {
		out.flags |= mayFail
	}
	return out.folded()
}

// position finds the member that an index names.
func (s *shape) position(key cty.Value) (int, bool) {
	want := cty.Number
	if s.keyed {
		want = cty.String
	}
	key, err := convertPlain(key, want)
	if err != nil || key.IsNull() || s.set {
		return 0, false
	}
	if s.keyed {
		i := s.find(key.AsString())
		return i, i >= 0
	}
	i, ok := wholeNumber(key)
	return i, ok && i >= 0 && i < len(s.members)
}

func wholeNumber(val cty.Value) (int, bool) {
	n := val.AsBigFloat()
	if !n.IsInt() || n.MantExp(nil) > 31 {
		return 0, false
	}
	i, _ := n.Int64()
	return int(i), true
}
