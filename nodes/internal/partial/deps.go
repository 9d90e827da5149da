package partial

import (
	"slices"

	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Deps is what a value was made from: a shared, acyclic graph of facts. Nil is empty.
type Deps struct {
	// Fact is nil for a plain union.
	Fact   Fact
	Parts  []*Deps
	hidden *hidden
}

// Fact is something that the caller wants to find again behind a value.
type Fact interface{ IsFact() }

// Join returns the union.
func Join(all ...*Deps) *Deps {
	var first *Deps
	var parts []*Deps
	for _, d := range all {
		switch {
		case d == nil || d == first:
		case first == nil:
			first = d
		case parts == nil:
			parts = []*Deps{first, d}
		case d != parts[len(parts)-1]:
			parts = append(parts, d)
		}
	}
	if parts == nil {
		return first
	}
	return &Deps{Parts: parts, hidden: hiddenIn(parts)}
}

// Visit calls visit once for each fact, and goes on behind it if visit says so.
// Nodes in seen are skipped, and those visited are added.
func (d *Deps) Visit(seen map[*Deps]bool, visit func(*Deps) bool) {
	if d == nil || seen[d] {
		return
	}
	seen[d] = true
	if d.Fact != nil && !visit(d) {
		return
	}
	for _, part := range d.Parts {
		part.Visit(seen, visit)
	}
}

func depsOf(values []Value) *Deps {
	var few [8]*Deps
	all := few[:0]
	for i := range values {
		if d := values[i].deps; d != nil {
			all = append(all, d)
		}
	}
	return Join(all...)
}

func (d *Deps) through(fact Fact) *Deps {
	parts := []*Deps{d}
	return &Deps{Fact: fact, Parts: parts, hidden: hiddenIn(parts)}
}

// hidden says what a value was folded out of. The result of try and can
// is unknown to Terraform while any part of their argument is, and that decides
// when a data source is read. Nil is nothing.
type hidden struct {
	// by is the argument of such a call.
	by *Value
	// test, if set, says that the parts count only while it is equal to truth.
	test  syntax.Expr
	truth bool
	parts []*hidden
}

// hiddenBy returns a result that Terraform does not know until it knows all of an argument.
func (v Value) hiddenBy(arg Value) Value {
	if arg.IsKnown() {
		return v
	}
	return v.After(&Deps{hidden: &hidden{by: new(arg)}})
}

func hiddenIn(parts []*Deps) *hidden {
	var all []*hidden
	for _, d := range parts {
		if d.Hides() && (len(all) == 0 || all[len(all)-1] != d.hidden) {
			all = append(all, d.hidden)
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	default:
		return &hidden{parts: all}
	}
}

// unused returns the dependencies of something that orders a value and is no part of it.
func unused(d *Deps) *Deps {
	if !d.Hides() {
		return d
	}
	return &Deps{Parts: []*Deps{d}}
}

// provided returns the dependencies of a branch that is taken only if a late test has this truth.
func provided(d *Deps, test Value, truth bool) *Deps {
	if !d.Hides() {
		return d
	}
	return &Deps{Parts: []*Deps{d}, hidden: &hidden{test: test.Expr(), truth: truth, parts: []*hidden{d.hidden}}}
}

// Hides reports whether Terraform may know the value later than its expression suggests.
func (d *Deps) Hides() bool { return d != nil && d.hidden != nil }

// Unknowns returns expressions that cannot fail, and that Terraform would have
// to know wholly before it knew the value. It leaves out those that do not matter.
func (d *Deps) Unknowns(matters func(syntax.Expr) bool) []syntax.Expr {
	if !d.Hides() {
		return nil
	}
	return d.hidden.unknowns(matters, map[*hidden][]syntax.Expr{})
}

func (h *hidden) unknowns(matters func(syntax.Expr) bool, found map[*hidden][]syntax.Expr) []syntax.Expr {
	all, done := found[h]
	if done {
		return all
	}
	if h.by != nil {
		all = h.by.lateParts(matters)
	}
	for _, part := range h.parts {
		for _, e := range part.unknowns(matters, found) {
			if !slices.Contains(all, e) {
				all = append(all, e)
			}
		}
	}
	if h.test != nil && len(all) > 0 {
		// A branch would lend its type, which an index does not.
		none, some := &syntax.Name{Text: "0"}, &syntax.Name{Text: "1"}
		key := &syntax.Conditional{Test: h.test, Then: some, Else: none}
		if !h.truth {
			key.Then, key.Else = none, some
		}
		choices := &syntax.Tuple{Items: []syntax.Expr{&syntax.Tuple{}, &syntax.Tuple{Items: all}}}
		all = []syntax.Expr{orNull(&syntax.Index{Collection: choices, Key: key})}
	}
	found[h] = all
	return all
}

// maxLateParts is how many members are named before their container is named instead.
const maxLateParts = 8

func (v Value) lateParts(matters func(syntax.Expr) bool) (parts []syntax.Expr) {
	if v.IsKnown() {
		return nil
	}
	if s := v.shape; s != nil && !slices.ContainsFunc(s.members, isPlaceholder) {
		for i := 0; i < len(s.members) && len(parts) <= maxLateParts; i++ {
			parts = append(parts, s.members[i].lateParts(matters)...)
		}
		if len(parts) <= maxLateParts {
			return parts
		}
	} else if !matters(v.Expr()) {
		return nil
	}
	if v.has(mayFail) {
		return []syntax.Expr{orNull(v.Expr())}
	}
	return []syntax.Expr{v.Expr()}
}

func orNull(e syntax.Expr) syntax.Expr { return syntax.Apply("try", e, &syntax.Name{Text: "null"}) }
