package memo

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestValuesThatDifferHaveDifferentKeys(t *testing.T) {
	type list = []cty.Value
	type members = map[string]cty.Value
	a, b, none := cty.StringVal("a"), cty.StringVal("b"), cty.NullVal(cty.String)
	object := func(ty cty.Type) cty.Type { return cty.Object(map[string]cty.Type{"a": ty}) }
	seen := map[string]list{}
	for _, values := range []list{
		{}, {a}, {a, b}, {b, a}, {cty.StringVal("ab")}, {cty.StringVal(""), cty.StringVal("ab")}, {cty.StringVal("1")}, {cty.StringVal("true")}, {cty.True}, {cty.False},
		{cty.NumberIntVal(1)}, {cty.MustParseNumberVal("1")}, {cty.NumberFloatVal(1)}, {cty.NumberIntVal(-1)}, {cty.NumberFloatVal(0)}, {cty.NumberFloatVal(math.Copysign(0, -1))},
		{cty.NumberFloatVal(0.1)}, {cty.MustParseNumberVal("0.1")}, {cty.NumberVal(big.NewFloat(0.1).SetPrec(512))}, {cty.MustParseNumberVal("1e30")}, {cty.MustParseNumberVal("2e30")},
		{cty.PositiveInfinity}, {cty.NegativeInfinity},
		{none}, {cty.NullVal(cty.Number)}, {cty.NullVal(cty.DynamicPseudoType)}, {cty.NullVal(cty.List(cty.String))}, {cty.NullVal(object(cty.String))}, {cty.NullVal(object(cty.Bool))},
		{cty.EmptyTupleVal}, {cty.EmptyObjectVal}, {cty.ListValEmpty(cty.String)}, {cty.ListValEmpty(cty.Number)}, {cty.SetValEmpty(cty.String)}, {cty.MapValEmpty(cty.String)},
		{cty.TupleVal(list{a})}, {cty.ListVal(list{a})}, {cty.SetVal(list{a})}, {cty.TupleVal(list{a, b})}, {cty.TupleVal(list{a}), b}, {cty.TupleVal(list{none})},
		{cty.TupleVal(list{cty.TupleVal(list{a}), b})}, {cty.TupleVal(list{cty.TupleVal(list{a, b})})},
		{cty.ObjectVal(members{"a": b})}, {cty.ObjectVal(members{"b": b})}, {cty.MapVal(members{"a": b})}, {cty.MapVal(members{"b": b})},
	} {
		var key Key
		for _, v := range values {
			var ok bool
			if key, ok = key.With(v); !ok {
				t.Errorf("%#v has no key", v)
			}
		}
		if other, taken := seen[string(key)]; taken {
			t.Errorf("%#v has the key of %#v", values, other)
		}
		seen[string(key)] = values
	}
}

func TestUnknownMarkedAndLargeValuesHaveNoKey(t *testing.T) {
	half := cty.StringVal(strings.Repeat("a", maxKey/2))
	for _, v := range []cty.Value{
		cty.UnknownVal(cty.String), cty.DynamicVal, cty.True.Mark("sensitive"), cty.NullVal(cty.String).Mark("sensitive"),
		cty.StringVal(strings.Repeat("a", maxKey+1)), cty.TupleVal([]cty.Value{half, half}),
	} {
		list := []cty.Value{v}
		for _, whole := range []cty.Value{v, cty.TupleVal(list), cty.SetVal(list), cty.ObjectVal(map[string]cty.Value{"a": cty.ListVal(list)})} {
			if _, ok := (Key{}).With(whole); ok {
				t.Errorf("%#v has a key", whole)
			}
		}
	}
}

func TestTableIsBoundedAndSafeToShare(t *testing.T) {
	var table Table[int, int]
	var users sync.WaitGroup
	for user := range 4 {
		users.Go(func() {
			for i := range maxEntries {
				key := Key(strconv.Itoa(i))
				table.Put(user, key, user+i)
				if got, found := table.Get(user, key); found && got != user+i {
					t.Errorf("%d of %s is %d", user, key, got)
				}
			}
		})
	}
	users.Wait()
	table.Put(0, Key("last"), 1)
	if _, found := table.Get(0, Key("last")); !found || len(table.results) > maxEntries {
		t.Errorf("found the last: %t, among %d", found, len(table.results))
	}
}
