package secrets

import (
	"slices"
	"strings"
	"unicode"
)

// splitName splits a name, whether it is written a_b, A-B or aB.
func splitName(name string) []string {
	if strings.ContainsFunc(name, unicode.IsUpper) {
		var spaced strings.Builder
		previous := ' '
		for _, r := range name {
			if unicode.IsLower(previous) && unicode.IsUpper(r) {
				spaced.WriteByte(' ')
			}
			spaced.WriteRune(r)
			previous = r
		}
		name = spaced.String()
	}
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// lastWords returns a name's last word, and the one before it.
func lastWords(name string) (before, last string) { return lastTwo(splitName(name)) }

func lastTwo(words []string) (before, last string) {
	for _, word := range words {
		before, last = last, word
	}
	return before, last
}

// variants are words that tell one credential from another, or say how it is written.
var variants = []string{
	"prod", "production", "live", "staging", "dev", "development", "test", "old", "new", "next", "previous",
	"primary", "secondary", "admin", "root", "ro", "rw", "v", "b", "base", "hex", "value",
}

// isCredential reports a name that says its value is a credential. The last
// word decides, after any that only says which: db_password_prod is one, and password_length is not.
func isCredential(name string) bool {
	all := splitName(name)
	for len(all) > 1 && slices.Contains(variants, all[len(all)-1]) {
		all = all[:len(all)-1]
	}
	before, last := lastTwo(all)
	if strings.HasSuffix(last, "password") { // as in PGPASSWORD
		return true
	}
	switch last {
	case "passwd", "passphrase", "pw", "secret", "apikey", "credentials", "authorization":
		return true
	case "token":
		return before != "creation" && before != "idempotency"
	case "key":
		return slices.Contains([]string{"access", "api", "license", "private", "secret", "signing"}, before)
	case "pass", "pwd", "pat":
		return before != ""
	case "wo":
		return before != "" // a write-only argument
	case "string":
		return before == "secret" || before == "connection"
	default:
		return false
	}
}

// isLocator reports a name that says its value tells where or which something is.
func isLocator(name string) bool {
	_, last := lastWords(name)
	return slices.Contains([]string{
		"account", "arn", "bucket", "cluster", "dir", "domain", "env", "environment", "file", "host", "hostname", "id", "location",
		"name", "namespace", "path", "port", "prefix", "project", "region", "stage", "team", "user", "username", "version", "zone",
	}, last)
}

// signsIn reports an argument with which a provider or a backend proves who is
// calling. Little else stands in those blocks, so any such word is enough.
func signsIn(name string) bool {
	if _, last := lastWords(name); isLocator(name) || slices.Contains([]string{"endpoint", "method", "mode", "type", "url"}, last) {
		return false
	}
	all := splitName(name)
	return isCredential(name) || name == "conn_str" || !slices.Contains(all, "kms") && slices.ContainsFunc(all, func(word string) bool {
		return word == "key" || word == "auth" || word == "jwt" || isCredential(word)
	})
}

// isGenerated reports an attribute that is likely to be a secret which Terraform makes or looks up.
func isGenerated(name string) bool {
	return name == "result" || name == "value" || name == "plaintext" || name == "secret_data" || isCredential(name) || strings.HasPrefix(name, "private_key")
}
