package assertion

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
)

// note is the mark of an unknown value, and says what is known of it all the same.
type note struct {
	// why is a clause that names what Terraform has yet to find out.
	why string
	// text is the expression as the output has it. It is empty for a value that is not the output's own.
	text string
	// block is set for a block, of which the output gives some attributes and the provider the rest.
	block *block
	// encoded is the partly known value that the function named by encoder has made this text from.
	encoded cty.Value
	encoder string
}

// blockType lets functions such as flatten see that a block is no list.
var blockType = cty.Capsule("block", reflect.TypeFor[block]())

func late(format string, args ...any) cty.Value {
	return cty.DynamicVal.Mark(&note{why: fmt.Sprintf(format, args...)})
}

// lateFrom returns the result of an operation that its operands leave open.
func lateFrom(operands ...cty.Value) cty.Value {
	why := "a part of it is left to Terraform"
	someUnknown(cty.TupleVal(operands), func(n *note) bool {
		why = cmp.Or(n.why, why)
		return n.why != ""
	})
	return secretLike(late("%s", why), operands...)
}

// noteOf returns an empty note unless the value is unknown and has exactly one.
func noteOf(v cty.Value) *note {
	var notes []*note
	for mark := range v.Marks() {
		if n, ok := mark.(*note); ok {
			notes = append(notes, n)
		}
	}
	if len(notes) != 1 || v.IsKnown() {
		return &note{}
	}
	return notes[0]
}

func isBlock(v cty.Value) bool { return noteOf(v).block != nil }

// someUnknown reports whether the note of any unknown part of a value passes a test.
func someUnknown(v cty.Value, test func(*note) bool) bool {
	if !v.IsKnown() {
		return test(noteOf(v))
	}
	if v = bare(v); v.IsNull() || !v.CanIterateElements() {
		return false
	}
	return slices.ContainsFunc(v.AsValueSlice(), func(member cty.Value) bool { return someUnknown(member, test) })
}

// bare takes off the outermost marks.
func bare(v cty.Value) cty.Value {
	v, _ = v.Unmark()
	return v
}

func isSecret(v cty.Value) bool { return v.HasMarkDeep(funcs.Sensitive) }

// secretLike makes a value sensitive if any part of its sources is.
func secretLike(v cty.Value, sources ...cty.Value) cty.Value {
	if slices.ContainsFunc(sources, isSecret) {
		return v.Mark(funcs.Sensitive)
	}
	return v
}

// within makes a member sensitive if its container as a whole is.
func within(container, member cty.Value) cty.Value {
	if container.HasMark(funcs.Sensitive) {
		return member.Mark(funcs.Sensitive)
	}
	return member
}

// computed drops the notes that cty has passed on from the operands, and that are not true of the result.
func computed(result cty.Value, operands ...cty.Value) cty.Value {
	if !result.IsKnown() {
		return lateFrom(operands...)
	}
	return within(result, bare(result))
}
