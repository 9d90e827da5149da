package nodes

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// expansion is what a count or for_each decided.
type expansion struct {
	// argument is nil if the block has neither.
	argument *configs.Item
	value    partial.Value
	// late says that only Terraform can know the instances.
	late   bool
	keys   []addrs.Key
	rounds []round
	// deps is what decided the keys.
	deps *partial.Deps
}

// expand evaluates a block's count or for_each. After an error the expansion is late.
func (s *scope) expand(r configs.Repetition, label string, at hcl.Range) expansion {
	switch {
	case r.Count != nil:
		return s.expandCount(r.Count)
	case r.ForEach != nil:
		return s.expandForEach(r.ForEach, label)
	default:
		return expansion{keys: []addrs.Key{{}}, rounds: []round{{}}, late: !s.w.makeInstances(1, at, nil)}
	}
}

func (s *scope) expandCount(arg *configs.Item) expansion {
	v := s.site().Eval(arg.Expr)
	x := expansion{argument: arg, value: v, late: true, deps: v.Deps()}
	if !s.w.succeeds(v) || !v.Certain().IsKnown() {
		return x
	}
	number, err := convert.Convert(v.Certain(), cty.Number)
	if err != nil || number.IsNull() || !number.AsBigFloat().IsInt() || number.AsBigFloat().Sign() < 0 {
		s.w.reportOn(v, problem(arg.Expr.Range(), "Invalid count", "A count must be a whole number that is not negative."))
		return x
	}
	count, _ := number.AsBigFloat().Int64()
	if !s.w.makeInstances(int(min(count, maxInstances+1)), arg.Expr.Range(), v.Deps()) {
		return x
	}
	x.late, x.value = false, partial.Known(number)
	for i := range count {
		x.keys = append(x.keys, addrs.IntKey(int(i)))
		x.rounds = append(x.rounds, countRound(partial.Known(cty.NumberIntVal(i))))
	}
	return x
}

func (s *scope) expandForEach(arg *configs.Item, label string) expansion {
	v := s.bind(s.site().Eval(arg.Expr), "", label, arg.Range)
	x := expansion{argument: arg, value: v, late: true, deps: v.KeyDeps()}
	elements, form := v.Instances()
	invalid := func(why string) expansion {
		s.w.reportOn(v, problem(arg.Expr.Range(), "Invalid for_each", "A for_each must be a map or a set of strings, and %s.", why))
		return x
	}
	switch certain := v.Certain(); {
	case v.IsKnown() && v.Cty().IsMarked():
		return invalid("not sensitive, as its keys are shown")
	case certain.IsNull():
		return invalid("not null")
	case certain.Type().IsPrimitiveType():
		return invalid("this is a " + certain.Type().FriendlyName())
	case certain.Type().IsListType() || certain.Type().IsTupleType():
		return invalid("this is a list. Wrap it in toset()")
	case form == partial.Sequence && len(elements) == 0:
		// It can only be an empty set, whose type Terraform alone knows.
	case form == partial.Undecided || form == partial.Sequence:
		return x
	}
	for _, element := range elements {
		key := element.Key.Certain()
		switch {
		case !key.IsKnown():
			return x
		case key.IsNull() || key.Type() != cty.String:
			return invalid("this set holds something else")
		}
		x.keys, x.rounds = append(x.keys, addrs.StringKey(key.AsString())), append(x.rounds, eachRound(element))
	}
	x.late = !s.w.makeInstances(len(elements), arg.Expr.Range(), x.deps)
	return x
}

func (x *expansion) counted() bool { return x.argument != nil && x.argument.Name == "count" }

// anyRound is count or each on a block that keeps its argument.
func (x *expansion) anyRound() round {
	switch {
	case x.argument == nil:
		return round{}
	case x.counted():
		return countRound(lateName("count.index", cty.Number))
	default:
		element := x.value.AnyElement(&syntax.Name{Text: "each.key"}, &syntax.Name{Text: "each.value"})
		element.Key = lateName("each.key", cty.String)
		return eachRound(element)
	}
}

// unknownKey is something that "terraform validate" does not know in a block that keeps its argument.
func (x *expansion) unknownKey() syntax.Expr {
	if x.counted() {
		return &syntax.Name{Text: "count.index"}
	}
	return &syntax.Name{Text: "each.key"}
}

// item writes the argument for a block that keeps it.
func (x *expansion) item() *syntax.Item {
	item := &syntax.Item{Name: x.argument.Name, Value: x.value.Expr(), View: syntax.Members, Comments: x.argument.Comments}
	if !x.late && len(x.keys) == 0 && !x.counted() {
		item.Value = &syntax.Object{}
	}
	return item
}

// gather returns the tuple or object of a block's instances.
func (x *expansion) gather(instances []partial.Value) partial.Value {
	switch {
	case x.argument == nil:
		return instances[0]
	case x.counted():
		return partial.Tuple(instances)
	}
	keys := make([]string, len(x.keys))
	for i, key := range x.keys {
		keys[i], _ = key.Name()
	}
	return partial.Object(keys, instances)
}

func keyValue(key addrs.Key) cty.Value {
	if name, ok := key.Name(); ok {
		return cty.StringVal(name)
	}
	index, _ := key.Index()
	return cty.NumberIntVal(int64(index))
}
