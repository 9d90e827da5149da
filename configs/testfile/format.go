package testfile

import "github.com/tfexpand/tfexpand/configs/internal/schema"

// JSONSchema describes a test file.
func JSONSchema() []byte { return schema.JSON("A test of a tfexpand platform", format(), nil) }

func format() *schema.Field {
	app := schema.Text("app", "The fields of an app, or the path of its file from this one's folder.")
	// The platform checks the fields, and the test may expect it to refuse them.
	app.Map, app.OneOrMany, app.Open = true, true, true
	return schema.Noun("A test", schema.Object("", "One app, and what must be true of the files that the platform generates for it.",
		schema.Text("description", "What the test shows."),
		schema.Required(app),
		schema.MapOf("env", "Environment variables. A test never reads the shell's.", schema.Text("", "")),
		schema.MapOf("set", "Values for the registry's constants.", &schema.Field{}),
		schema.Text("environment", "The environment to generate. The default is the base app."),
		schema.Text("preview", "The name of a preview to generate, such as pr-12. It is like the environment, if the test names one."),
		schema.OneOrMany(schema.Text("assert", "Terraform expressions over the generated resources, each of which must be true.")),
		schema.OneOrMany(schema.Text("error", "A part of each error with which the app must be refused.")),
		schema.OneOrMany(schema.Text("warning", "A part of each warning that the app must get.")),
	))
}
