package project

import (
	"github.com/tfexpand/tfexpand/configs/internal/aws"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
)

const formatVersion = "1"

// JSONSchema describes tfexpand.yaml.
func JSONSchema() []byte { return schema.JSON(FileName, format(), nil) }

func format() *schema.Field {
	return schema.Noun(FileName, schema.Object("", "The settings that the apps in and below this folder share.",
		schema.Required(schema.OneOf("version", "The version of this format, which is 1.", formatVersion)),
		schema.Text("required_version", `The releases of tfexpand that may run here, such as "~> 0.2".`),
		platformFormat(),
		setFormat(),
		schema.OneOf("style", "Whether the modules are inlined or called.", "flat", "modules"),
		schema.Text("out", "The output folder, from each app's folder. The default is terraform."),
		schema.OneOrMany(schema.Text("exclude", "Patterns of folders and files that are not apps.")),
		schema.MapOf("environments", "Each app is generated for each of these. A name with * stands for previews.", environmentFormat()),
		schema.MapOf("apps", "Settings for the apps whose folder matches a pattern. The last match wins.",
			schema.Noun("A group of apps", schema.Object("", "", schema.Required(platformFormat())))),
	))
}

func environmentFormat() *schema.Field {
	f := schema.Noun("An environment", schema.Object("", "",
		setFormat(),
		platformFormat(),
		schema.Flag("base", "Gives this environment the folder, the state and the cloud names that apps have without environments."),
		schema.Text("like", "The environment whose settings and overlays these previews start from."),
	))
	for _, v := range aws.Variables {
		f.Attrs = append(f.Attrs, schema.Text(v.Field, "The environment's "+v.Noun+", for a platform that reads one from a variable."))
	}
	return f
}

func setFormat() *schema.Field {
	return schema.MapOf("set", "Values for the registry's constants.", &schema.Field{})
}

func platformFormat() *schema.Field {
	f := schema.Text("platform", `A folder, a source that "tfexpand get" fetches, or "embedded".`)
	f.Map, f.OneOrMany, f.Noun = true, true, "A platform"
	f.Attrs = []*schema.Field{
		schema.Required(schema.Text("source", "The platform's address, as in a module block.")),
		schema.Text("version", "A version constraint, for an address in a module registry."),
	}
	return f
}
