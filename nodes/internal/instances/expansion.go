package instances

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Expansion is what a count or for_each decided. After an error it is late.
type Expansion struct {
	// Argument is nil if the block has neither.
	Argument *configs.Item
	Value    partial.Value
	// Late says that only Terraform can know the instances.
	Late   bool
	Keys   []addrs.Key
	Rounds []Round
	// Deps is what decided the keys.
	Deps *partial.Deps
}

// Single returns the one instance of a block that has neither count nor for_each.
func Single(at hcl.Range, budget *partial.Budget) Expansion {
	return Expansion{Keys: []addrs.Key{{}}, Rounds: []Round{{}}, Late: !budget.MakeInstances(1, at, nil)}
}

// Count returns the instances that a count's value asks for.
func Count(arg *configs.Item, v partial.Value, budget *partial.Budget, diags *report.List) Expansion {
	x := Expansion{Argument: arg, Value: v, Late: true, Deps: v.Deps()}
	if !diags.Succeeds(v) || !v.Certain().IsKnown() {
		return x
	}
	number, err := convert.Convert(v.Certain(), cty.Number)
	if err != nil || number.IsNull() || !number.AsBigFloat().IsInt() || number.AsBigFloat().Sign() < 0 {
		diags.AddAbout(v, diag.Error(arg.Expr.Range(), "Invalid count", "A count must be a whole number that is not negative."))
		return x
	}
	count, _ := number.AsBigFloat().Int64()
	if !budget.MakeInstances(int(min(count, math.MaxInt32)), arg.Expr.Range(), v.Deps()) {
		return x
	}
	x.Late, x.Value = false, partial.Known(number)
	for i := range count {
		x.Keys = append(x.Keys, addrs.IntKey(int(i)))
		x.Rounds = append(x.Rounds, CountRound(partial.Known(cty.NumberIntVal(i))))
	}
	return x
}

// ForEach returns the instances that a for_each's value asks for. Explain gives the keys their causes.
func ForEach(arg *configs.Item, v partial.Value, budget *partial.Budget, diags *report.List, explain bool) Expansion {
	x := Expansion{Argument: arg, Value: v, Late: true, Deps: v.KeyDeps()}
	elements, form := v.Instances()
	invalid := func(why string) Expansion {
		diags.AddAbout(v, diag.Error(arg.Expr.Range(), "Invalid for_each", "A for_each must be a map or a set of strings, and %s.", why))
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
		case explain:
			element = report.Keyed(element)
		}
		x.Keys, x.Rounds = append(x.Keys, addrs.StringKey(key.AsString())), append(x.Rounds, EachRound(element))
	}
	x.Late = !budget.MakeInstances(len(elements), arg.Expr.Range(), x.Deps)
	return x
}

// IsCounted reports a block with count.
func (x *Expansion) IsCounted() bool { return x.Argument != nil && x.Argument.Name == "count" }

// IsEmpty reports a block that is known to have no instances.
func (x *Expansion) IsEmpty() bool { return !x.Late && len(x.Keys) == 0 }

// MayBeEmpty reports a block that is not sure to have an instance.
func (x *Expansion) MayBeEmpty() bool { return x.Late || len(x.Keys) == 0 }

// AnyRound is count or each on a block that keeps its argument.
func (x *Expansion) AnyRound() Round {
	switch {
	case x.Argument == nil:
		return Round{}
	case x.IsCounted():
		return CountRound(LateName("count.index", cty.Number))
	default:
		element := x.Value.AnyElement(&syntax.Name{Text: "each.key"}, &syntax.Name{Text: "each.value"})
		element.Key = LateName("each.key", cty.String)
		return EachRound(element)
	}
}

// UnknownKey is something that "terraform validate" does not know in a block that keeps its argument.
func (x *Expansion) UnknownKey() syntax.Expr {
	if x.IsCounted() {
		return &syntax.Name{Text: "count.index"}
	}
	return &syntax.Name{Text: "each.key"}
}

// Item writes the argument for a block that keeps it.
func (x *Expansion) Item() *syntax.Item {
	item := &syntax.Item{Name: x.Argument.Name, Value: x.Value.Expr(), View: syntax.Members, Comments: x.Argument.Comments}
	if x.IsEmpty() && !x.IsCounted() {
		item.Value = &syntax.Object{}
	}
	return item
}

// Gather returns the tuple or object of a block's instances.
func (x *Expansion) Gather(instances []partial.Value) partial.Value {
	switch {
	case x.Argument == nil:
		return instances[0]
	case x.IsCounted():
		return partial.Tuple(instances)
	}
	keys := make([]string, len(x.Keys))
	for i, key := range x.Keys {
		keys[i], _ = key.Name()
	}
	return partial.Object(keys, instances)
}

// Round is the value of count or each in one instance. Its name is empty if there is neither.
type Round struct {
	Name  string
	Value partial.Value
}

// CountRound returns the value of count.
func CountRound(index partial.Value) Round {
	return Round{"count", partial.Object([]string{"index"}, []partial.Value{index})}
}

// EachRound returns the value of each, or of a dynamic block's iterator.
func EachRound(element partial.Element) Round {
	return Round{"each", partial.Object([]string{"key", "value"}, []partial.Value{element.Key, element.Value})}
}

// LateName returns one of the language's own values, such as count.index, for Terraform to fill in.
func LateName(text string, ty cty.Type) partial.Value {
	return partial.Late(&syntax.Name{Text: text}, cty.UnknownVal(ty).RefineNotNull())
}

// KeyValue returns an instance's key as a value.
func KeyValue(key addrs.Key) cty.Value {
	if name, ok := key.Name(); ok {
		return cty.StringVal(name)
	}
	index, _ := key.Index()
	return cty.NumberIntVal(int64(index))
}
