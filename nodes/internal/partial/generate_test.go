package partial

import (
	"math/rand/v2"
	"strings"
)

// The grammar of random expressions. A capital letter after a dollar sign
// stands for an expression that is usually of that kind: String, Number, Bool,
// List, Map or Any. A line that has none ends the recursion.
var grammar = map[byte][]string{
	'S': {
		`"a"`, `""`, `"7"`, `"b"`, `"true"`, `"$"`, `"{x}"`, "s", "s", "digits", "secret", "nothing", "obj.a", "res.id", "res.name",
		`"${$A}-${$S}"`, `"${$S}${""}"`, `"${$A}"`, `"%{ if $B }y%{ else }${$S}%{ endif }"`, `"%{ for v in $L }${v},%{ endfor }"`,
		`upper($S)`, `trimsuffix($S, $S)`, `coalesce(nothing, $A)`, `coalesce("", $S, $A)`, `res.zones[$N]`, `tostring($A)`, `join(",", $L)`, `jsonencode($A)`, `coalesce($S, $S)`, `coalesce($A, $A)`, `format("%v", $A)`,
		`lookup($M, $S, $S)`, `element($L, $N)`, `($B ? $S : $S)`, `($B ? $S : $A)`, `try($S, $S)`, `$L[0]`, `$M.a`, `$M[$S]`,
	},
	'N': {
		"0", "1", "2", "-1", "1.5", "n", "obj.b",
		`($N + $N)`, `($N - $N * $N)`, `($N % $N)`, `-$N`, `length($L)`, `length($M)`, `max($L...)`, `tonumber($A)`, `($B ? $N : $N)`,
	},
	'B': {
		"true", "false", "true", "false", "b",
		`!$B`, `($B && $B)`, `($B || $B)`, `($A == $A)`, `($A != null)`, `($A == null)`, `($S == $S)`, `($N > $N)`, `can($A)`,
		`contains($L, $S)`, `alltrue([$B, $B])`, `issensitive($A)`,
	},
	'L': {
		"[]", "[]", `["a", "b"]`, "list", "set", "tuple", "none", "objs", "[res]", "res.zones",
		`[$A]`, `[$S, $S]`, `[$A, $A]`, `[$M, $M]`, `[$L, $L]`, `tolist($L)`, `toset($L)`, `concat($L, $L)`, `flatten($L)`, `flatten([$L, $L])`,
		`keys($M)`, `values($M)`, `slice($L, 0, $N)`, `coalescelist($L, $L)`, `compact($L)`, `distinct($L)`, `reverse($L)`,
		`coalesce($L, $L)`, `coalesce(null, $L)`, `concat($L, none)`, `split($S, $S)`,
		`[for v in $L : $A]`, `[for v in $L : v if $B]`, `[for k, v in $M : [k, v]]`, `[for k, v in $L : v if v != null]`,
		`[for s in $L : [for v in $L : "${s}${v}"]]`, `$A[*]`, `$L[*].a`, `($L.*.id)`, `$L[*][$N]`, `($B ? $L : $L)`, `($B ? $L : [])`, `try($L, [])`,
	},
	'M': {
		"{}", "{}", `{ a = "x" }`, "map", "obj", "deep",
		`{ a = $A }`, `{ a = $S, b = $N }`, `{ b = $A, a = $A }`, `{ a = $M, for = $L }`, `{ ($S) = $A, a = $S }`, `tomap($M)`,
		`coalesce($M, $M)`, `merge({}, $M)`, `merge($M, $M)`, `merge($M, $A)`, `merge($L...)`, `zipmap($L, $L)`, `zipmap(["a", "b"], [$A, $A])`,
		`{ for k, v in $M : k => $A }`, `{ for k, v in $M : k => v if $B }`, `{ for v in $L : v => v }`, `{ for v in $L : $S => v... }`,
		`($B ? $M : $M)`, `($B ? $M : {})`, `try($M, {})`,
	},
	'A': {
		"null", "[][0]", "v", "bound", "bound", "bound.a", "bound.a", "bound.b", "bound[0]", "res",
		"$S", "$S", "$N", "$B", "$L", "$L", "$M", "$M", `($B ? $A : $A)`, `($B ? $A : null)`, `try($A, $A)`, `try($A, $A, null)`, `sensitive($A)`,
		`nonsensitive($A)`, `one($L)`, `lookup($M, "a", $A)`, `lookup($M, "z", null)`, `$L[$N]`, `$A.a`,
	},
}

func randomExpr(r *rand.Rand, kind byte, depth int) string {
	if r.IntN(25) == 0 {
		kind = 'A'
	}
	rules := grammar[kind]
	rule := rules[r.IntN(len(rules))]
	for depth <= 0 && holes.MatchString(rule) && len(rule) > 2 {
		rule = rules[r.IntN(len(rules))]
	}
	return holes.ReplaceAllStringFunc(rule, func(hole string) string {
		text := randomExpr(r, hole[1], depth-1-r.IntN(2))
		if !strings.HasPrefix(text, "(") && !simple.MatchString(text) {
			return "(" + text + ")"
		}
		return text
	})
}

var types = []string{
	"any", "any", "any", "string", "number", "bool", "list(string)", "set(string)", "map(string)", "list(any)", "map(any)", "set(any)",
	"list(number)", "map(list(string))", "tuple([string, any])", "object({ a = string })", "object({ a = list(string), b = optional(string) })",
	"object({ a = string, b = number })", "object({ a = any, b = optional(number, 3) })",
	`object({ a = optional(string), c = optional(object({ d = optional(string, "d") }), {}) })`,
	`list(object({ a = optional(string, "x"), b = optional(any) }))`, `map(object({ a = optional(any, [1]) }))`,
}
