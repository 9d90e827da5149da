package funcs

import (
	"iter"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// verb is what the size of a result depends on in a sequence such as %-8.2[1]f.
type verb struct {
	padding float64 // width plus precision
	arg     int     // counted from 1
	numeric bool
}

// verbs reads a format string leniently, since the function itself reports malformed ones.
func verbs(format string) iter.Seq[verb] {
	return func(yield func(verb) bool) {
		for rest, arg := format, 1; ; arg++ {
			var found bool
			for {
				if _, rest, found = strings.Cut(rest, "%"); !found {
					return
				}
				if rest, found = strings.CutPrefix(rest, "%"); !found {
					break
				}
			}
			var width, precision, position float64
			width, rest = cutNumber(strings.TrimLeft(rest, "+-# 0"))
			precision, rest = cutNumber(strings.TrimPrefix(rest, "."))
			if rest, found = strings.CutPrefix(rest, "["); found {
				position, rest = cutNumber(rest)
				arg, rest = int(min(position, MaxElements)), strings.TrimPrefix(rest, "]")
			}
			if !yield(verb{width + precision, arg, strings.IndexAny(rest, "bdoxXeEfgG") == 0}) {
				return
			}
		}
	}
}

func cutNumber(s string) (n float64, rest string) {
	for ; s != "" && '0' <= s[0] && s[0] <= '9'; s = s[1:] {
		n = n*10 + float64(s[0]-'0')
	}
	return n, s
}

func checkFormat(args []cty.Value) error {
	total := size{bytes: float64(len(args[0].AsString()))}
	for v := range verbs(args[0].AsString()) {
		if v.arg < 1 || v.arg >= len(args) {
			continue
		}
		total.bytes += v.padding
		if err := v.measure(args[v.arg], &total); err != nil {
			return err
		}
	}
	return checkBytes(total.bytes)
}

func checkFormatList(args []cty.Value) error {
	iterated := func(v cty.Value) bool { return isSequence(v.Type()) && v.IsKnown() && !v.IsNull() }
	rows := 1.0
	for _, arg := range args[1:] {
		if iterated(arg) {
			rows = max(rows, float64(arg.LengthInt()))
		}
	}
	total := rows * float64(len(args[0].AsString()))
	for v := range verbs(args[0].AsString()) {
		if v.arg < 1 || v.arg >= len(args) {
			continue
		}
		values, repeats := args[v.arg:v.arg+1], rows
		if iterated(values[0]) {
			values, repeats = values[0].AsValueSlice(), 1
		}
		var column size
		for _, value := range values {
			if err := v.measure(value, &column); err != nil {
				return err
			}
		}
		total += rows*v.padding + repeats*column.bytes
	}
	return checkBytes(total)
}

// measure adds an argument to a size. A numeric verb reads a string as a number.
func (v verb) measure(arg cty.Value, total *size) error {
	if v.numeric && arg.Type() == cty.String && arg.IsKnown() && !arg.IsNull() {
		if number, err := cty.ParseNumberVal(arg.AsString()); err == nil {
			arg = number
		}
	}
	return total.add(arg, 0)
}
