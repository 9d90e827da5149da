package partial

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A rearrangement is a function that only moves members about, so that it
// works on shapes. It returns the result as it would be if no container could
// fail or be sensitive.
type rearrangement func(c *invocation) (Value, outcome)

type outcome uint8

const (
	// declined leaves the call to the function itself.
	declined outcome = iota
	// complete holds every member of the arguments.
	complete
	// selective left some out.
	selective
	// doubtful is right if the call succeeds, which is not certain.
	doubtful
)

func rearrangementOf(name string) rearrangement {
	switch name {
	case "length":
		return length
	case "keys":
		return keysOf
	case "values":
		return valuesOf
	case "lookup":
		return lookup
	case "element":
		return element
	case "one":
		return one
	case "coalesce":
		return coalesce
	case "coalescelist":
		return coalesceList
	case "slice":
		return slice
	case "merge":
		return merge
	case "concat":
		return concat
	case "flatten":
		return flatten
	case "zipmap":
		return zipmap
	default:
		return nil
	}
}

// structural evaluates the functions that need not see their arguments' members.
func (c *invocation) structural() (Value, bool) {
	if c.arityError() != nil {
		return Value{}, false
	}
	if out, ok := c.conversion(); ok {
		return out, true
	}
	rearrange := rearrangementOf(c.name)
	if rearrange == nil || len(c.args) == 0 {
		return Value{}, false
	}
	ideal, how := rearrange(c)
	if how == declined || ideal.failure != nil {
		return Value{}, false
	}
	var open flags
	own := make([]*Deps, len(c.args))
	for i, arg := range c.args {
		own[i] = arg.KeyDeps()
		if arg.has(secret) || arg.has(secretWithin) && !c.parameter(i).AllowMarked && (c.name != "one" || !ideal.val.Type().IsPrimitiveType()) {
			open |= secret
		}
		if arg.has(mayFail) && (how != complete || arg.shape != nil && arg.shape.indirect || arg.shape == nil && c.name != "coalesce") {
			open |= mayFail
		}
	}
	if how == doubtful {
		open |= mayFail
	}
	if open == 0 && !ideal.has(viaParent) {
		return ideal.After(Join(own...)), true
	}
	front := c.residual()
	front.flags = front.flags&^(mayFail|secret) | open | ideal.flags&mayFail
	return ideal.behind(front), true
}

// conversion evaluates the functions that change only a value's type or marks.
func (c *invocation) conversion() (Value, bool) {
	if len(c.args) != 1 {
		return Value{}, false
	}
	arg := c.args[0]
	var ty cty.Type
	switch c.name {
	case "sensitive":
		return arg.Sensitive(), true
	case "nonsensitive":
		if !arg.has(secret) {
			return arg, true
		}
		front := c.residual()
		front.flags = front.flags&^(mayFail|secret) | arg.flags&mayFail
		return arg.without(secret).behind(front), true
	case "tostring":
		ty = cty.String
	case "tolist":
		ty = cty.List(cty.DynamicPseudoType)
	case "tomap":
		ty = cty.Map(cty.DynamicPseudoType)
	case "toset":
		ty = cty.Set(cty.DynamicPseudoType)
	default:
		return Value{}, false
	}
	if s := arg.shape; ty != cty.String && (s == nil || s.keyed != ty.IsMapType()) || arg.has(secrecy) && !c.parameter(0).AllowMarked {
		return Value{}, false
	}
	out := Convert(arg, ty, nil)
	return out, out.failure == nil
}

// sequence returns the members of a list or a tuple.
func (v Value) sequence() ([]Value, bool) {
	s := v.contents()
	if s == nil || s.keyed || s.set {
		return nil, false
	}
	return v.members(s), true
}

// like returns a tuple or object as the kind of container that v is.
func (v Value) like(s *shape, members []Value) Value {
	switch ty := v.val.Type(); {
	case ty.IsTupleType() || ty.IsObjectType():
		return s.rebuild(members)
	case ty.IsCollectionType() && len(members) > 0:
		return s.collection(members)
	default:
		return placeholder(s.rebuild(members), s, members)
	}
}

func (v Value) wholeNumber() (int, bool) {
	val, err := convert.Convert(v.Certain(), cty.Number)
	if err != nil || !val.IsKnown() || val.IsNull() {
		return 0, false
	}
	return wholeNumber(val)
}

func length(c *invocation) (Value, outcome) {
	s := c.args[0].contents()
	if s == nil {
		return Value{}, declined
	}
	return Value{val: cty.NumberIntVal(int64(len(s.members))), deps: c.args[0].deps, size: 1}, selective
}

func keysOf(c *invocation) (Value, outcome) {
	s := c.args[0].contents()
	if s == nil || !s.keyed {
		return Value{}, declined
	}
	var keys []Value
	for _, i := range s.order() {
		keys = append(keys, Value{val: s.key(i), size: 1})
	}
	return c.args[0].like(&shape{}, keys).After(c.args[0].deps), selective
}

func valuesOf(c *invocation) (Value, outcome) {
	s := c.args[0].contents()
	if s == nil || !s.keyed {
		return Value{}, declined
	}
	var values []Value
	for _, i := range s.order() {
		values = append(values, c.args[0].member(s, i))
	}
	return c.args[0].like(&shape{}, values), complete
}

func lookup(c *invocation) (Value, outcome) {
	from, s := c.args[0], c.args[0].contents()
	key, decided := c.args[1].name()
	if s == nil || !s.keyed || !decided && len(s.members) > 0 || len(c.args) > 3 {
		return Value{}, declined
	}
	how, ty := selective, from.val.Type()
	if !decided && !c.args[1].isSafe(cty.String) {
		how = doubtful
	}
	fallback := Value{}
	if len(c.args) == 3 {
		// A map's default must have the elements' type, whether it is used or not.
		switch fallback = c.args[2]; {
		case ty.IsObjectType():
		case ty.IsMapType() && !from.has(vague):
			if fallback = Convert(fallback, ty.ElementType(), nil); fallback.failure != nil {
				return Value{}, declined
			} else if fallback.has(mayFail) {
				how = doubtful
			}
		case fallback.IsNull():
			fallback = fallback.blurred(false).with(viaParent | late | vague)
		default:
			fallback, how = placeholder(fallback, nil, nil), doubtful
		}
	}
	if i := s.find(key); i >= 0 {
		return from.member(s, i), how
	}
	if len(c.args) < 3 {
		return Value{}, declined
	}
	return fallback, how
}

func element(c *invocation) (Value, outcome) {
	s := c.args[0].contents()
	i, decided := c.args[1].wholeNumber()
	if s == nil || s.keyed || s.set || len(s.members) == 0 || !decided || i < 0 {
		return Value{}, declined
	}
	return c.args[0].member(s, i%len(s.members)), selective
}

func one(c *invocation) (Value, outcome) {
	s := c.args[0].contents()
	if s == nil || s.keyed || len(s.members) != 1 {
		return Value{}, declined
	}
	return c.args[0].member(s, 0), complete
}

// coalesce decides only among strings, where no conversion can change the first.
func coalesce(c *invocation) (Value, outcome) {
	how := selective
	for _, arg := range c.args {
		if !arg.is(cty.String) && !arg.untyped() {
			how = doubtful
		}
	}
	for _, arg := range c.args {
		switch certain := arg.Certain(); {
		case certain.IsNull() || certain.RawEquals(cty.StringVal("")):
		case arg.isSafe(cty.String) && (certain.IsKnown() || arg.has(someText)):
			if countFallible(c.args) == 1 && arg.has(mayFail) && how == selective {
				how = complete
			}
			return arg.After(depsOf(c.args)), how
		default:
			return Value{}, declined
		}
	}
	return Value{}, declined
}

func coalesceList(c *invocation) (Value, outcome) {
	var first *Value
	how := selective
	for i, arg := range c.args {
		members, ok := arg.sequence()
		switch ty := arg.val.Type(); {
		case !ok && first == nil:
			return Value{}, declined
		case !ok && !ty.IsListType() && !ty.IsTupleType():
			how = doubtful
		case first == nil && len(members) > 0:
			first = &c.args[i]
		}
	}
	if first == nil {
		return Value{}, declined
	}
	return *first, how
}

// maxGuessedSlice bounds the members that are made up for a slice of a late list.
const maxGuessedSlice = 64

func slice(c *invocation) (Value, outcome) {
	members, ok := c.args[0].sequence()
	from, fromDecided := c.args[1].wholeNumber()
	to, toDecided := c.args[2].wholeNumber()
	if !fromDecided || !toDecided || from < 0 || from > to || ok && to > len(members) {
		return Value{}, declined
	}
	if source := c.args[0]; !ok {
		// Whatever the list holds, the slice has this length.
		if to-from > maxGuessedSlice || source.IsKnown() {
			return Value{}, declined
		}
		member := source.AnyElement(nil, nil).Value.without(bound).with(viaParent)
		return placeholder(source, &shape{}, slices.Repeat([]Value{member}, to-from)), doubtful
	}
	return c.args[0].like(&shape{}, members[from:to]), selective
}

func merge(c *invocation) (Value, outcome) {
	var b objectBuilder
	first := c.args[0]
	// The result is a map only if all the arguments have one map type.
	object, alike := false, true
	for _, arg := range c.args {
		ty := arg.val.Type()
		object = object || ty.IsObjectType() || arg.untyped() || !arg.has(vague) && !first.has(vague) && !ty.Equals(first.val.Type())
		alike = alike && !arg.has(vague)
		if arg.IsNull() && (arg.untyped() || ty.IsMapType()) {
			continue
		}
		s := arg.contents()
		if s == nil || !s.keyed {
			return Value{}, declined
		}
		for i, key := range s.keys {
			b.set(key, arg.member(s, i))
		}
	}
	how, out := complete, b.object()
	if b.lostFailure {
		how = selective
	}
	switch {
	case object:
		return out, how
	case alike:
		return first.like(out.shape, b.members).After(b.lost), how
	default:
		return placeholder(out, out.shape, b.members), how
	}
}

func concat(c *invocation) (Value, outcome) {
	var all []Value
	first := c.args[0]
	tuple, alike := false, true
	for _, arg := range c.args {
		members, ok := arg.sequence()
		if !ok || arg.val.Type() == cty.DynamicPseudoType && arg.shape.indirect && len(members) == 0 {
			return Value{}, declined
		}
		all = append(all, members...)
		tuple = tuple || arg.val.Type().IsTupleType()
		alike = alike && !first.has(vague) && arg.is(first.val.Type())
	}
	switch {
	case tuple:
		return Tuple(all), complete
	case alike:
		return first.like(&shape{}, all), complete
	default:
		whole := Tuple(all)
		return placeholder(whole, whole.shape, blurAll(append(slices.Clip(all), Opaque(nil)))[:len(all)]), complete
	}
}

func flatten(c *invocation) (Value, outcome) {
	var all []Value
	var own []*Deps
	var gather func(v Value) bool
	gather = func(v Value) bool {
		ty, s := v.val.Type(), v.contents()
		switch {
		case s != nil && !s.keyed:
			own = append(own, s.own)
			return !s.indirect && !slices.ContainsFunc(v.members(s), func(m Value) bool { return !gather(m) })
		case s != nil || v.resource != nil && v.resource.Instance == nil || ty.IsPrimitiveType() || ty.IsObjectType() || ty.IsMapType():
			all = append(all, v)
			return true
		default:
			return false
		}
	}
	members, ok := c.args[0].sequence()
	if !ok || slices.ContainsFunc(members, func(m Value) bool { return !gather(m) }) {
		return Value{}, declined
	}
	return Tuple(all).After(Join(own...)), complete
}

func zipmap(c *invocation) (Value, outcome) {
	keys, keysKnown := c.args[0].sequence()
	values, ok := c.args[1].sequence()
	if !keysKnown || !ok || len(keys) != len(values) || !allKnown(keys...) || c.args[0].has(secrecy) {
		return Value{}, declined
	}
	var b objectBuilder
	for i, key := range keys {
		name, decided := key.name()
		if !decided {
			return Value{}, declined
		}
		b.set(name, values[i])
	}
	out := c.args[1].like(b.object().shape, b.members).After(Join(b.lost, c.args[0].deps))
	if b.lostFailure {
		return out, selective
	}
	return out, complete
}
