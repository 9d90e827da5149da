package funcs

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// A platform's validations use the same few patterns for every item of every
// app, and compiling one costs far more than matching it.
var (
	patterns     sync.Map
	patternCount atomic.Int32
)

const maxPatterns = 1000

// noMatch is the library's error for that, which it would compile the pattern twice more to give.
var noMatch = sync.OnceValue(func() error {
	_, err := stdlib.Regex(cty.StringVal("a"), cty.StringVal(""))
	return err
})

func compile(pattern string) (*regexp.Regexp, error) {
	if re, ok := patterns.Load(pattern); ok {
		return re.(*regexp.Regexp), nil
	}
	re, err := regexp.Compile(pattern)
	if err == nil && patternCount.Load() < maxPatterns {
		patternCount.Add(1)
		patterns.Store(pattern, re)
	}
	return re, err
}

// matching defines regex or regexall on compiled patterns. A pattern that is
// not valid, or has named groups, is left to the library's function.
func matching(library function.Function, all bool) function.Function {
	plain := func(pattern cty.Value) *regexp.Regexp {
		if pattern.IsKnown() {
			if re, err := compile(pattern.AsString()); err == nil && strings.Join(re.SubexpNames(), "") == "" {
				return re
			}
		}
		return nil
	}
	return function.New(&function.Spec{
		Params:       library.Params(),
		RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			re := plain(args[0])
			if re == nil {
				return library.ReturnTypeForValues(args)
			}
			match := cty.String
			if re.NumSubexp() > 0 {
				match = cty.Tuple(slices.Repeat([]cty.Type{cty.String}, re.NumSubexp()))
			}
			if all {
				return cty.List(match), nil
			}
			return match, nil
		},
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			if re := plain(args[0]); re != nil {
				s := args[1].AsString()
				if all {
					return allMatches(re, s, ty.ElementType())
				}
				if at := re.FindStringSubmatchIndex(s); at != nil {
					return captured(s, at), nil
				}
				return cty.NilVal, noMatch()
			}
			return library.Call(args)
		},
	})
}

func allMatches(re *regexp.Regexp, s string, match cty.Type) (cty.Value, error) {
	found := re.FindAllStringSubmatchIndex(s, MaxElements/(1+re.NumSubexp())+1)
	if len(found) == 0 {
		return cty.ListValEmpty(match), nil
	}
	if err := checkElements(float64(len(found) * (1 + re.NumSubexp()))); err != nil {
		return cty.NilVal, err
	}
	return cty.ListVal(lists.Map(found, func(at []int) cty.Value { return captured(s, at) })), nil
}

// captured returns a match's groups, or its text if it has none.
func captured(s string, at []int) cty.Value {
	if len(at) == 2 {
		return cty.StringVal(s[at[0]:at[1]])
	}
	var groups []cty.Value
	for i := 2; i < len(at); i += 2 {
		if at[i] < 0 {
			groups = append(groups, cty.NullVal(cty.String))
		} else {
			groups = append(groups, cty.StringVal(s[at[i]:at[i+1]]))
		}
	}
	return cty.TupleVal(groups)
}
