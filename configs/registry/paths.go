package registry

import (
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/tfexpand/tfexpand/configs/registry/internal/yamldoc"
)

// modulePath returns a folder in the platform root. Links are the file system's to refuse.
func (c *compiler) modulePath(n *yamldoc.Node) (string, bool) {
	if !n.Is(yamldoc.Scalar) {
		return "", false
	}
	dir := path.Clean(strings.ReplaceAll(n.Text, `\`, "/"))
	if n.Text == "" || !fs.ValidPath(dir) || strings.ContainsAny(dir, ":\x00") {
		c.fail(n.Range, "Module outside the platform",
			"A module_path is a folder inside the platform root, such as modules/bucket, and %q is not. Copy the module there.", n.Text)
		return "", false
	}
	return dir, true
}

// outputFile returns a name that Terraform reads as ordinary configuration, on
// every system. Resources in any other file would look deleted to it.
func (c *compiler) outputFile(n *yamldoc.Node) string {
	if !n.Is(yamldoc.Scalar) {
		return ""
	}
	const summary = "Invalid output file"
	stem, isConfig := strings.CutSuffix(n.Text, ".tf")
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.+ ", r)
	}
	first := c.files[strings.ToLower(n.Text)]
	switch {
	case strings.ContainsAny(n.Text, `/\`):
		c.fail(n.Range, summary, "Terraform reads only the output folder itself, so %q must be a file name without a folder.", n.Text)
	case !isConfig || stem == "" || stem[0] == '.' || len(stem) > 200 || strings.ContainsFunc(stem, foreign):
		c.fail(n.Range, summary, `The name %q must end in ".tf", start with no dot, and have up to 200 letters, digits, hyphens, underscores and dots.`, n.Text)
	case stem == "override" || strings.HasSuffix(stem, "_override"):
		c.fail(n.Range, summary, "Terraform takes %q for an override file, which cannot add anything. Choose another name.", n.Text)
	case first == nil:
		c.files[strings.ToLower(n.Text)] = n
	case first.Text != n.Text:
		c.fail(n.Range, summary, "On macOS and Windows %q is the same file as %q, on line %d. Spell both alike.", n.Text, first.Text, first.Range.Start.Line)
	}
	return n.Text
}
