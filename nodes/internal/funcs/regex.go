package funcs

import (
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A platform's validations use the same few patterns for every item of every
// app, and compiling one costs far more than matching it.
var (
	patterns     sync.Map
	patternCount atomic.Int32
)

const maxPatterns = 1000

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

// matching answers for a pattern without groups, where each match is a string.
// Anything else, and any failure, is the library function's.
func matching(library function.Function, returns cty.Type, quick func(*regexp.Regexp, string) (cty.Value, bool)) function.Function {
	plain := func(pattern cty.Value) *regexp.Regexp {
		if pattern.IsKnown() {
			if re, err := compile(pattern.AsString()); err == nil && re.NumSubexp() == 0 {
				return re
			}
		}
		return nil
	}
	return function.New(&function.Spec{
		Params:       library.Params(),
		RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			if plain(args[0]) != nil {
				return returns, nil
			}
			return library.ReturnTypeForValues(args)
		},
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if re := plain(args[0]); re != nil {
				if result, ok := quick(re, args[1].AsString()); ok {
					return result, nil
				}
			}
			return library.Call(args)
		},
	})
}

func firstMatch(re *regexp.Regexp, s string) (cty.Value, bool) {
	at := re.FindStringIndex(s)
	if at == nil {
		return cty.NilVal, false
	}
	return cty.StringVal(s[at[0]:at[1]]), true
}

func allMatches(re *regexp.Regexp, s string) (cty.Value, bool) {
	var matches []cty.Value
	for _, match := range re.FindAllString(s, MaxElements+1) {
		matches = append(matches, cty.StringVal(match))
	}
	if len(matches) == 0 {
		return cty.ListValEmpty(cty.String), true
	}
	return cty.ListVal(matches), len(matches) <= MaxElements
}
