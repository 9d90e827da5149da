package assertion

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// block is one instance of a block of the output, at any depth.
type block struct {
	output  *Output
	address string
	item    *configs.Item
	// names has its count.index or each, and the iterators of the dynamic blocks around it.
	names      *scope
	attributes map[string]func() cty.Value
}

func (b *block) value() cty.Value {
	return cty.UnknownVal(blockType).RefineNotNull().Mark(&note{block: b, why: b.address + " as a whole has attributes that the output does not set"})
}

// instances returns a top-level block as a reference to it sees it: one block, a list of them, or a map.
func (b *block) instances() cty.Value {
	open := late("the instances of %s are left to Terraform", b.address)
	one := func(key string, names *scope) cty.Value {
		return (&block{output: b.output, address: b.address + "[" + key + "]", item: b.item, names: names}).value()
	}
	if count := b.argument("count"); count != nil {
		number, err := convert.Convert(bare(b.output.argument(b.address, count, nil)), cty.Number)
		if err != nil || !number.IsKnown() || number.IsNull() || number.GreaterThan(cty.NumberIntVal(maxSteps)).True() {
			return open
		}
		n, _ := number.AsBigFloat().Int64()
		var all []cty.Value
		for i := range n {
			all = append(all, one(fmt.Sprint(i), b.names.with("count", cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)}))))
		}
		return cty.TupleVal(all)
	}
	if each := b.argument("for_each"); each != nil {
		collection := b.output.argument(b.address, each, nil)
		members, ok := membersOf(collection)
		all := map[string]cty.Value{}
		for _, m := range members {
			key, err := convert.Convert(m.key, cty.String)
			if ok = ok && err == nil && !key.IsMarked() && !key.IsNull(); ok {
				all[key.AsString()] = one(fmt.Sprintf("%q", key.AsString()), b.names.with("each", m.pair()))
			}
		}
		if !ok {
			return open
		}
		return cty.ObjectVal(all)
	}
	if lifecycle := configs.Find(b.item.Body, "lifecycle"); lifecycle != nil {
		if enabled := configs.Find(lifecycle.Body, "enabled"); enabled != nil && !bare(b.output.argument(b.address, enabled, nil)).RawEquals(cty.True) {
			return open
		}
	}
	return b.value()
}

// argument returns the block's argument of that name, or nil.
func (b *block) argument(name string) *configs.Item {
	if item := configs.Find(b.body(), name); item != nil && !item.IsBlock() {
		return item
	}
	return nil
}

// body includes what a "_" block holds.
func (b *block) body() []*configs.Item {
	if escaped := configs.Find(b.item.Body, "_"); escaped != nil {
		return append(escaped.Body[:len(escaped.Body):len(escaped.Body)], b.item.Body...)
	}
	return b.item.Body
}

// nested returns the plain and the dynamic blocks of one type.
func (b *block) nested(name string) []*configs.Item {
	return lists.Filter(b.body(), func(item *configs.Item) bool {
		return item.IsBlock() && (item.Name == name || item.Name == "dynamic" && len(item.Labels) == 1 && item.Labels[0] == name)
	})
}

func (b *block) attribute(name string) cty.Value {
	if b.attributes[name] == nil {
		if b.attributes == nil {
			b.attributes = map[string]func() cty.Value{}
		}
		address := b.address + "." + name
		b.attributes[name] = once(address, func() cty.Value { return b.compute(address, name) })
	}
	return b.attributes[name]()
}

func (b *block) compute(address, name string) cty.Value {
	if b.item.Name == "module" && b.output.mayOutput(b.item, name) {
		return late("%s is an output of a module that stays a call", address)
	}
	if arg := b.argument(name); arg != nil {
		// To a provider, null is the same as not set.
		if value := b.output.argument(address, arg, b.names); !value.IsNull() {
			return value
		}
	}
	if items := b.nested(name); len(items) > 0 {
		return b.expand(address, items)
	}
	set := lists.Map(b.body(), func(item *configs.Item) string { return item.Name })
	value := late("the output does not set %s", address)
	noteOf(value).why += suggestion(name, set)
	return value
}

// expand returns nested blocks as a list.
func (b *block) expand(address string, items []*configs.Item) cty.Value {
	var all []cty.Value
	add := func(item *configs.Item, names *scope) {
		all = append(all, (&block{output: b.output, address: fmt.Sprintf("%s[%d]", address, len(all)), item: item, names: names}).value())
	}
	for _, item := range items {
		each, content := configs.Find(item.Body, "for_each"), configs.Find(item.Body, "content")
		if item.Name != "dynamic" {
			add(item, b.names)
			continue
		}
		var members []member
		ok := each != nil && !each.IsBlock() && content != nil
		if ok {
			members, ok = membersOf(b.output.argument(address, each, b.names))
		}
		if !ok {
			return late("the number of blocks in %s is left to Terraform", address)
		}
		iterator := item.Labels[0]
		if named := configs.Find(item.Body, "iterator"); named != nil && !named.IsBlock() {
			iterator = hcl.ExprAsKeyword(named.Expr)
		}
		for _, m := range members {
			add(content, b.names.with(iterator, m.pair()))
		}
	}
	return cty.TupleVal(all)
}

type member struct{ key, value cty.Value }

func (m member) pair() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": m.key, "value": m.value})
}

// membersOf is not ok unless the value is a collection whose keys are all known.
func membersOf(collection cty.Value) (members []member, ok bool) {
	v := bare(collection)
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.Type().IsSetType() && !v.IsWhollyKnown() {
		return nil, false
	}
	for key, value := range v.Elements() {
		members = append(members, member{within(collection, key), within(collection, value)})
	}
	return members, true
}
