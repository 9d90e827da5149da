package memo

import (
	"encoding/binary"
	"math/big"

	"github.com/zclconf/go-cty/cty"
)

// maxKey is the length of the longest Key. Larger inputs are seldom seen twice.
const maxKey = 512

// Key stands for a list of values. Two lists have the same one only if no function can tell them apart.
type Key []byte

// With appends a value. It reports false for one that is too large, or has anything unknown or marked in it.
func (k Key) With(v cty.Value) (Key, bool) {
	ty := v.Type()
	switch {
	case v.IsMarked() || !v.IsKnown():
		return k, false
	case v.IsNull():
		k = append(k, '~').withType(ty)
	case ty == cty.String:
		if len(v.AsString()) > maxKey {
			return k, false
		}
		k = append(k, '"').withText(v.AsString())
	case ty == cty.Number:
		k = append(k, '#').withNumber(v.AsBigFloat())
	case ty == cty.Bool && v.True():
		k = append(k, 't')
	case ty == cty.Bool:
		k = append(k, 'f')
	case !v.CanIterateElements() || v.LengthInt() > maxKey:
		return k, false
	default:
		return k.withMembers(v)
	}
	return k, len(k) <= maxKey
}

func (k Key) withMembers(v cty.Value) (_ Key, ok bool) {
	ty := v.Type()
	switch {
	case ty.IsCollectionType():
		k = k.withType(ty)
	case ty.IsObjectType():
		k = append(k, '{')
	default:
		k = append(k, '[')
	}
	for members := v.ElementIterator(); members.Next(); {
		name, member := members.Element()
		if ty.IsObjectType() || ty.IsMapType() {
			k = append(k, '=').withText(name.AsString())
		}
		if k, ok = k.With(member); !ok {
			return k, false
		}
	}
	return append(k, '.'), len(k) < maxKey
}

func (k Key) withText(text string) Key {
	return append(binary.AppendUvarint(k, uint64(len(text))), text...)
}

// withNumber includes the precision, which decides how arithmetic rounds, and the sign of a zero.
func (k Key) withNumber(n *big.Float) Key {
	k = binary.AppendUvarint(k, uint64(n.Prec()))
	if i, accuracy := n.Int64(); accuracy == big.Exact && (i != 0 || !n.Signbit()) {
		return binary.AppendVarint(append(k, 'i'), i)
	}
	return append(k, 'p').withText(n.Text('p', 0))
}

func (k Key) withType(ty cty.Type) Key {
	switch {
	case ty.IsListType():
		return append(k, 'L').withType(ty.ElementType())
	case ty.IsSetType():
		return append(k, 'S').withType(ty.ElementType())
	case ty.IsMapType():
		return append(k, 'M').withType(ty.ElementType())
	default:
		return append(k, 'T').withText(ty.GoString())
	}
}
