package engine

import (
	"bytes"
	"slices"
	"strings"
)

// Marker is in the first line of every generated configuration file. Whoever
// deletes it takes the file over.
const Marker = "# GENERATED FROM app.yaml — do not edit, changes will be overwritten"

func withMarker(name string, data []byte) []byte {
	if strings.HasSuffix(name, ".json") {
		return slices.Concat([]byte(`{"//": "`+Marker+`",`), bytes.TrimPrefix(data, []byte("{")))
	}
	// The blank line keeps the marker from reading as a comment on the first block.
	return slices.Concat([]byte(Marker+"\n\n"), data)
}

func hasMarker(data []byte) bool {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	return bytes.Contains(first, []byte(Marker))
}

// plainText undoes what a checkout or an editor does to a file by itself.
func plainText(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}
