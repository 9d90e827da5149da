package source

import (
	"maps"
	"strings"
	"testing"
)

const (
	someHash   = "h1:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="
	someCommit = "0123456789012345678901234567890123456789"
	someLock   = `# Written by "tfexpand get". Commit this file.
version: 1
sources:

  - source: "example.com/acme/net/aws"
    constraint: "~> 1.0"
    version: "1.10.0"
    folder: "*"
    hash: "` + someHash + `"

  - source: "git::https://example.com/a.git?ref=v1"
    commit: "` + someCommit + `"
    hash: "` + someHash + `"

  - source: "https://example.com/a.zip#query-0123456789ab"
    hash: "` + someHash + `"
`
)

func TestLockReadsAsItIsWritten(t *testing.T) {
	_, last, _ := strings.Cut(someLock, "sources:\n")
	for name, text := range map[string]string{
		"as written":             someLock,
		"saved on Windows":       "\ufeff" + strings.ReplaceAll(someLock, "\n", "\r\n"),
		"through a formatter":    strings.ReplaceAll(strings.ReplaceAll(someLock, `"`+someCommit+`"`, someCommit), `"`+someHash+`"`, someHash),
		"merged with both sides": someLock + last,
	} {
		if lock, diags := parseLock(LockFile, []byte(text)); diags != nil || string(lock.Encode()) != someLock {
			t.Errorf("%s: %v\n%s", name, diags, lock.Encode())
		}
	}
}

func TestLockMistakes(t *testing.T) {
	for _, test := range []struct {
		old, new string
		line     int
		want     string
	}{
		{"version: 1\n", "version: 2\nmore: x\n", 2, "Upgrade tfexpand"},
		{"version: 1\n", "", 2, `"version"`},
		{"constraint:", "constrain:", 6, `Did you mean "constraint"`},
		{"~> 1.0", "newest", 6, "a version constraint"},
		{"1.10.0", "2.0.0", 7, "that its constraint allows"},
		{"1.10.0", "1.11.0-rc.1", 7, "that its constraint allows"},
		{`"*"`, "../x", 8, "inside the package"},
		{"h1:47", "h1:4", 9, "44 characters"},
		{"example.com/acme/net", "acme/net", 5, "a full address"},
		{"https://example.com/a.git", "https://me:pw@example.com/a.git", 11, "no credential"},
		{someCommit, "--upload-pack=x", 12, "full id of a commit"},
		{`    commit: "` + someCommit + "\"\n", "", 11, "full id of a commit"},
		{"    commit:", "    version: 1.0.0\n    commit:", 12, "not in a registry"},
		{`"https://example.com/a.zip#query-0123456789ab"`, "git::https://example.com/a.git?ref=v1\n    commit: " + strings.Repeat("a", 40), 15, "Line 11 has another pin"},
		{"    version: \"1.10.0\"\n", "<<<<<<< HEAD\n    version: 1.10.0\n=======\n    version: 1.9.0\n>>>>>>> other\n", 7, "conflict"},
	} {
		lock, diags := parseLock(LockFile, []byte(strings.Replace(someLock, test.old, test.new, 1)))
		if lock != nil || !diags.HasErrors() || diags[0].Subject.Start.Line != test.line || !strings.Contains(diags[0].Error(), test.want) {
			t.Errorf("with %q, want %q on line %d, got %v", test.new, test.want, test.line, diags)
		}
	}
}

func FuzzParseLock(f *testing.F) {
	f.Add([]byte(someLock))
	f.Add(Lock{}.Encode())
	f.Fuzz(func(t *testing.T, text []byte) {
		lock, diags := parseLock(LockFile, text)
		if diags.HasErrors() {
			return
		}
		if again, diags := parseLock(LockFile, lock.Encode()); diags.HasErrors() || !maps.Equal(lock, again) {
			t.Fatalf("%v\n%s", diags, lock.Encode())
		}
		for _, pin := range lock {
			if strings.Count(strings.ReplaceAll(pin.Path(""), `\`, "/"), "/") != 1 {
				t.Fatalf("%v is at %s", pin, pin.Path(""))
			}
		}
	})
}
