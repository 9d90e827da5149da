package guard

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

func failure(at hcl.Range, summary, format string, args ...any) Finding {
	return Finding{Diagnostic: diag.Error(at, summary, format, args...)}
}

func warning(at hcl.Range, summary, format string, args ...any) Finding {
	return Finding{Diagnostic: diag.Warning(at, summary, format, args...)}
}

// liftedBy turns an error into a refusal, which consent can lift.
func (f Finding) liftedBy(kind Kind, address manifest.Addr) Finding {
	f.Kind, f.Address = kind, address
	return f
}

func itemName(i *manifest.Instance) string {
	if i.Key == "" {
		return fmt.Sprintf("entry %q", i.Entry)
	}
	return fmt.Sprintf("%s %q", i.Entry, i.Key)
}

// yamlWord quotes a value so that it can be pasted into app.yaml, also between brackets.
func yamlWord(text string) string {
	unusual := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	}
	if text == "" || strings.ContainsFunc(text, unusual) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return text
}
