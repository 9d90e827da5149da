package schema

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"gopkg.in/yaml.v3"
)

// valueJSON is nil for null, and for what JSON cannot hold, such as infinity.
func valueJSON(value cty.Value) json.RawMessage {
	if value.IsNull() {
		return nil
	}
	text, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return text
}

// valueYAML writes a value on one line. A field that is known to be a string
// needs no quotes to keep 16 from being a number.
func valueYAML(value cty.Value, typed bool) string {
	if value.IsNull() || value.Type() != cty.String {
		return string(valueJSON(value))
	}
	if text := value.AsString(); typed && text != "" && strings.Trim(text, "0123456789.") == "" {
		return text
	}
	return Scalar(value.AsString())
}

// Scalar writes text on one line of YAML, in quotes where it needs them.
func Scalar(text string) string {
	out, err := yaml.Marshal(text)
	if plain := strings.TrimSuffix(string(out), "\n"); err == nil && plain == text && text == oneLine(text) {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\ufffd"))
}

// oneLine joins the words of a text with single spaces.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
