package addrs

import (
	"reflect"
	"testing"
)

func FuzzParseAgreesWithHCL(f *testing.F) {
	for _, text := range []string{
		"a.b", "a-1._b[0]", `module.a["x-1"].module.b[12].data.c.d`, "module.a", "resource.a.b", "true.null", "for.in",
		"", ".", "a.", "a..b", "a.0", "a.b.0", "1a.b", "-a.b", "a.-b", "a.b[", "a.b[]", "a.b[0", "a.b[0][1]", "a.b[0]c", "a.b[007]", "a.b[+1]", "a.b[1_0]",
		"a.b[1e2]", "a.b[99999999999999999999]", "a.b[c]", `a.b[""]`, `a.b["]`, `a.b[""c""]`, `a.b["c]`, `a.b["c"`, `a.b["c.d"]`, `a.b["${c}"]`, `a.b["0"]`,
		"a.b[*]", "a.*.b", " a.b", "a.b\n", "é.b",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, plain := splitPlain(text); !plain {
			return
		}
		got, ok := Parse(text)
		if want, valid := parseHCL(text); ok != valid || !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %s, %t, and to HCL as %s, %t", text, got, ok, want, valid)
		}
	})
}
