package tffile

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// split returns no extension for a file that is not configuration.
func split(name string) (stem, extension string) {
	for _, extension := range [...]string{".tf", ".tf.json", ".tofu", ".tofu.json"} {
		// Both programs skip a name that starts with a dot, such as an editor's lock file.
		if stem, ok := strings.CutSuffix(name, extension); ok && !strings.HasPrefix(name, ".") {
			return stem, extension
		}
	}
	return name, ""
}

// IsConfig reports whether Terraform or OpenTofu reads a file of this name as configuration.
func IsConfig(name string) bool {
	_, extension := split(name)
	return extension != ""
}

// Stem returns "main" for main.tf or main.tofu.json. It returns the whole name of a file that is not configuration.
func Stem(name string) string {
	stem, _ := split(name)
	return stem
}

// IsJSON reports whether a configuration or variable file is written in JSON.
func IsJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// IsOverride reports whether a file is merged into the blocks that the other files declare.
func IsOverride(name string) bool {
	stem, extension := split(name)
	return extension != "" && (stem == "override" || strings.HasSuffix(stem, "_override"))
}

// TofuTwin returns main.tofu for main.tf: the file that OpenTofu reads in its
// place, if both exist. It returns "" unless the name ends in .tf or .tf.json.
func TofuTwin(name string) string { return swap(name, ".tf", ".tofu") }

// TerraformTwin returns main.tf for main.tofu, which Terraform does not read.
// It returns "" unless the name ends in .tofu or .tofu.json.
func TerraformTwin(name string) string { return swap(name, ".tofu", ".tf") }

func swap(name, from, to string) string {
	stem, extension := split(name)
	if rest, ok := strings.CutPrefix(extension, from); ok {
		return stem + to + rest
	}
	return ""
}

// List returns the sorted names of the files in dir that Terraform or OpenTofu reads.
func List(fsys fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	files := lists.Filter(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() && IsConfig(entry.Name()) })
	return lists.Map(files, fs.DirEntry.Name), err
}

// Order picks from a folder's files those that OpenTofu reads. It reads the
// ordinary files first, and then merges in the override files, each in name order.
func Order(names []string) (ordinary, overrides []string) {
	names = slices.Sorted(slices.Values(names))
	for _, name := range names {
		_, replaced := slices.BinarySearch(names, TofuTwin(name))
		switch {
		case replaced || !IsConfig(name):
		case IsOverride(name):
			overrides = append(overrides, name)
		default:
			ordinary = append(ordinary, name)
		}
	}
	return ordinary, overrides
}

// TrimBOM drops a byte-order mark. Use it on text that will be parsed for its
// values, because line ends are part of a heredoc's value and must stay.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// Normalize undoes what a checkout or an editor does to a file unasked: it drops
// a byte-order mark, and turns CRLF into LF. The result may share memory with data.
func Normalize(data []byte) []byte {
	data = TrimBOM(data)
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// SameText reports whether two files differ only in what [Normalize] undoes.
func SameText(a, b []byte) bool { return bytes.Equal(Normalize(a), Normalize(b)) }

// IsState reports a state file, or a backup or a lock of one.
func IsState(name string) bool { return strings.Contains(name+".", ".tfstate.") }
