package registry

import (
	"fmt"
	"strings"

	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/project"
)

// JSONSchema describes app.yaml. It holds the fields and their types, but not
// the rules that need evaluation, such as the modules' validations.
func (r *Registry) JSONSchema() []byte {
	return schema.JSON("app.yaml", r.app, &schema.Overlays{
		Key:         environmentsField,
		Description: "What differs in each environment. Maps merge, items merge by name, and null removes.",
		Names:       project.NamePattern,
		Field:       r.environmentSchema(),
		Own:         []string{nameField, teamField},
	})
}

// FormatSchema describes registry.yaml, as JSON Schema.
func FormatSchema() []byte { return schema.JSON("registry.yaml", format(), nil) }

// Markdown is the reference page of app.yaml.
func (r *Registry) Markdown() []byte {
	var page strings.Builder
	page.WriteString("# The fields of app.yaml\n\n`tfexpand schema --markdown` writes this page from the platform's registry and modules.\n\n")
	page.WriteString(schema.Tables(r.app))
	fmt.Fprintf(&page, "\n## Environments\n\nUnder `%s.NAME` an app can override any of these fields", environmentsField)
	if settings := r.Settings(); len(settings) > 0 {
		page.WriteString(", and set " + strings.Join(lists.Map(settings, schema.Code), " and "))
	}
	page.WriteString(".\nMaps merge, items merge by name, and `null` removes. tfexpand generates every environment, unless `--env NAME` chooses one.\n")
	if ignored := r.app.IgnoredPaths(); len(ignored) > 0 {
		page.WriteString("\n## Fields that are not read\n\nThese are allowed, for other tools:\n\n")
		for _, path := range ignored {
			page.WriteString("- " + schema.Code(path) + "\n")
		}
	}
	return []byte(page.String())
}

// Starter is an app.yaml with the required fields, and the others as comments.
// The team is left out if it is empty and not required. The project may be nil.
func (r *Registry) Starter(name, team string, p *project.Project) []byte {
	var given [][2]string
	for _, pair := range [...][2]string{{nameField, name}, {teamField, team}} {
		if f := r.app.Lookup(pair[0]); pair[1] != "" && (f.Scalar || !f.HasShape()) {
			given = append(given, pair)
		}
	}
	text := fmt.Appendf(nil, `# What this app needs from the platform. To use a field below, take away the "# "
# before it and before the keys that it stands under. The values are the defaults.
# "tfexpand plan" shows what would be made, and "tfexpand generate" writes it.

%s
# %s:  # Each gets an output folder of its own
`, schema.Starter(r.app, given), environmentsField)
	names, settings := lists.Map(p.Declared(), func(e *project.Environment) string { return e.Key }), []aws.Variable(nil)
	if len(names) == 0 {
		names, settings = []string{"staging"}, r.settings()
	}
	for _, name := range names {
		text = fmt.Appendf(text, "#   %s:  # Any of the fields above, for what differs there\n", schema.Scalar(name))
	}
	for _, v := range settings {
		text = fmt.Appendf(text, "#     %s:  # In place of %s\n", v.Field, v.Name)
	}
	return text
}
