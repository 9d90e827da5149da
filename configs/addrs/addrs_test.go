package addrs

import "testing"

func TestAddressesReadBackAsWritten(t *testing.T) {
	for _, text := range []string{
		"aws_vpc.this", "data.aws_vpc.this[0]", "ephemeral.random_password.x", "module.a", `module.a["x y"].module.b[2]`,
		`module.a.aws_vpc.this["q\"\n$${x}"]`,
	} {
		if path, ok := Parse(text); !ok || path.String() != text {
			t.Errorf("%s reads as %s, %t", text, path, ok)
		}
	}
	for _, text := range []string{"", "module", "aws_vpc", "aws_vpc.this.id", "aws_vpc.this[-1]", "aws_vpc.this[1.5]", "data.aws_vpc", "a + b"} {
		if path, ok := Parse(text); ok {
			t.Errorf("%q reads as %s", text, path)
		}
	}
}

// These names are in users' state, so none of them may ever change.
func TestGeneratedNames(t *testing.T) {
	for _, c := range [][2]string{
		{Join("task", "this"), "task"},
		{Join("task", "logs"), "task_logs"},
		{Join("", "this"), "this"},
		{Key{}.Suffix(), ""},
		{IntKey(0).Suffix(), ""},
		{IntKey(2).Suffix(), "_2"},
		{StringKey("0").Suffix(), "_0"},
		{StringKey("tmp-files").Suffix(), "_tmp-files"},
		{Clean("blåbær"), "blåbær"},
		{Clean("a.b"), "a_b_2e7336"},
		{Clean("a/b"), "a_b_c14cdd"},
		{Clean(""), "e3b0c4"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
