package partial

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// shape lists the members of a container, in the order of the source.
type shape struct {
	keyed, set bool
	keys       []string
	members    []Value
	positions  map[string]int
	// own is what decided the keys.
	own *Deps
	// indirect says that the container may fail, or be sensitive, where its
	// members alone would not.
	indirect bool
}

// Tuple returns a tuple.
func Tuple(members []Value) Value {
	vals := make([]cty.Value, len(members))
	for i := range members {
		vals[i] = members[i].val
	}
	return container(cty.TupleVal(vals), &shape{members: members})
}

// Object returns an object. The keys are distinct.
func Object(keys []string, members []Value) Value {
	vals := make(map[string]cty.Value, len(members))
	for i, key := range keys {
		vals[key] = members[i].val
	}
	return container(cty.ObjectVal(vals), keyedShape(keys, members))
}

func keyedShape(keys []string, members []Value) *shape {
	return &shape{keyed: true, keys: keys, members: members, positions: positionsOf(keys)}
}

// positionsOf returns nil for so few keys that a search is faster.
func positionsOf(keys []string) map[string]int {
	if len(keys) <= 16 {
		return nil
	}
	positions := make(map[string]int, len(keys))
	for i, key := range keys {
		positions[key] = i
	}
	return positions
}

func container(val cty.Value, s *shape) Value {
	v := Value{val: val, shape: s, deps: depsOf(s.members), size: 1}
	for i := range s.members {
		member := &s.members[i]
		v.flags |= member.flags & (late | inexactType | inherited)
		v.size, v.weight = v.size+member.size, v.weight+member.bulk()
		if member.has(secrecy) {
			v.flags |= secretWithin
		}
		if v.failure == nil {
			v.failure = member.failure
		}
	}
	return v
}

// rebuild returns a tuple or object with the same keys.
func (s *shape) rebuild(members []Value) Value {
	if s.keyed {
		return Object(s.keys, members)
	}
	return Tuple(members)
}

// collection returns a list or map of one or more members that have one type,
// whether or not we know which.
func (s *shape) collection(members []Value) Value {
	v := s.rebuild(members)
	function, bare := "tolist", v.Expr()
	if s.keyed {
		function = "tomap"
	}
	v.expr = &syntax.Conversion{Exact: syntax.Apply(function, bare), Bare: bare, HiddenIn: syntax.Members}
	switch vals := v.val; {
	case v.has(inexactType) || v.failure != nil:
		v.val = cty.DynamicVal
	case s.keyed && cty.CanMapVal(vals.AsValueMap()):
		v.val = cty.MapVal(vals.AsValueMap())
	case !s.keyed && cty.CanListVal(vals.AsValueSlice()):
		v.val = cty.ListVal(vals.AsValueSlice())
	default:
		v.val = cty.DynamicVal
		v.flags |= late | inexactType | mayFail
	}
	return v
}

func (s *shape) constructor() syntax.Expr {
	values := exprsOf(s.members)
	if !s.keyed {
		return &syntax.Tuple{Items: values}
	}
	return &syntax.Object{Keys: lists.Map(s.keys, syntax.Text), Values: values}
}

func exprsOf(values []Value) []syntax.Expr {
	return lists.Map(values, Value.Expr)
}

// find returns a key's position, or -1.
func (s *shape) find(key string) int { return positionOf(key, s.keys, s.positions) }

func positionOf(key string, keys []string, positions map[string]int) int {
	if positions == nil {
		return slices.Index(keys, key)
	}
	if i, ok := positions[key]; ok {
		return i
	}
	return -1
}

// order returns the positions in the order that Terraform visits them.
func (s *shape) order() []int {
	order := make([]int, len(s.members))
	for i := range order {
		order[i] = i
	}
	if s.keyed {
		slices.SortFunc(order, func(a, b int) int { return strings.Compare(s.keys[a], s.keys[b]) })
	}
	return order
}

func (s *shape) key(i int) cty.Value {
	if s.keyed {
		return cty.StringVal(s.keys[i])
	}
	return cty.NumberIntVal(int64(i))
}

// contents returns the value's shape, or one made from what is certain, or nil.
func (v Value) contents() *shape {
	if v.shape != nil {
		return v.shape
	}
	val, _ := v.val.Unmark()
	ty := val.Type()
	if v.failure != nil || !val.IsKnown() || val.IsNull() || ty.IsPrimitiveType() || ty.IsSetType() && !val.IsWhollyKnown() {
		return nil
	}
	var keys []string
	keyed := ty.IsObjectType() || ty.IsMapType()
	members := make([]Value, 0, val.LengthInt())
	for key, member := range val.Elements() {
		if keyed {
			keys = append(keys, key.AsString())
		}
		if v.IsKnown() {
			members = append(members, derived(member, v.flags))
		} else {
			members = append(members, v.part(member))
		}
	}
	s := &shape{members: members, set: ty.IsSetType()}
	if keyed {
		s = keyedShape(keys, members)
	}
	s.own, s.indirect = v.deps, v.has(mayFail|secret)
	return s
}

// part returns a placeholder for a member of a late value.
func (v Value) part(like cty.Value) Value {
	part := Value{val: like, size: 1, flags: late | viaParent | v.flags&declaredSecret}
	if v.has(inexactType) && like.Type().HasDynamicTypes() {
		part.flags |= inexactType
	}
	if v.has(secretWithin) {
		part.flags |= secret
		if !like.Type().IsPrimitiveType() {
			part.flags |= secretWithin
		}
	}
	return part
}

// member returns the member at a position as if the container itself could
// neither fail nor be sensitive.
func (v Value) member(s *shape, i int) Value {
	member := s.members[i]
	if member.has(viaParent) {
		member = member.behind(v.step(s, i))
	}
	return member.After(s.own)
}

func (v Value) members(s *shape) []Value {
	members := make([]Value, len(s.members))
	for i := range members {
		members[i] = v.member(s, i)
	}
	return members
}

// step returns the expression that reads a member from the whole container.
func (v Value) step(s *shape, i int) Value {
	from := v.Expr()
	if s.set {
		from = syntax.Apply("tolist", from)
	}
	if s.keyed {
		return residual(attribute(from, s.keys[i]), v)
	}
	return residual(&syntax.Index{Collection: from, Key: &syntax.Literal{Value: s.key(i)}}, v)
}

func attribute(from syntax.Expr, key string) syntax.Expr {
	if addrs.IsIdentifier(key) {
		return &syntax.Attr{Object: from, Name: key}
	}
	return &syntax.Index{Collection: from, Key: syntax.Text(key)}
}

// pick returns a member, keeping any failure or sensitivity of the rest.
func (v Value) pick(s *shape, i int) Value {
	if !v.has(secret | mayFail) {
		return v.member(s, i)
	}
	if v.IsKnown() {
		return v.member(s, i).Sensitive()
	}
	if !s.indirect && s.members[i].has(mayFail) && countFallible(s.members) == 1 {
		return v.member(s, i)
	}
	return s.members[i].behind(v.step(s, i))
}

func countFallible(values []Value) int {
	n := 0
	for i := range values {
		if values[i].fallible() {
			n++
		}
	}
	return n
}
