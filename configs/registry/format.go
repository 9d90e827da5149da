package registry

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/internal/schema"
)

const formatVersion = "1"

// format describes registry.yaml.
func format() *schema.Field {
	root := schema.Object("", "A tfexpand registry: which Terraform module serves which part of app.yaml.",
		schema.Required(schema.OneOf("version", "The version of this format.", formatVersion)),
		schema.Required(schema.ListOf("entries", "One entry for each use of a module, in the order of the output.", entryFormat())),
		schema.MapOf("constants", "Values for constant: bindings. --set overrides them.", &schema.Field{}),
		localsFormat(),
		schema.ListOf("ignore", "Paths in app.yaml that belong to other tools.", schema.Text("", "")),
		schema.MapOf("fields", "What the modules' variables do not say about app.yaml's fields, by path.", schema.Noun("A field", schema.Object("", "",
			schema.Text("type", "A Terraform type, such as bool or list(string)."),
			schema.Text("description", "Replaces the variable's description."),
			schema.Flag("required", "Whether the field must be given wherever its parent is."),
			&schema.Field{Name: "default", Description: "The value in an app that lacks the field."},
			schema.ListOf("choices", "The only values allowed.", schema.Text("", "")),
			schema.Text("pattern", "A regular expression that must match the value. Start it with ^ and end it with $ to match all of it."),
			schema.Number("min", "The least number allowed, or the fewest items in a list."),
			schema.Number("max", "The greatest number allowed, or the most items in a list."),
			schema.Text("refers_to", "The path of a list. The value must be the name of one of its items."),
			schema.Text("deprecated", "What to do instead. An app that has the field gets it as a warning."),
			schema.OneOrMany(schema.Text("renamed_from", "The path that the field had. It still works, with a warning.")),
		))),
		schema.MapOf("channels", "Channels that need more than a name.", schema.Noun("A channel", schema.Object("", "",
			schema.Text("from", "A yaml: or constant: binding of a map of strings that the channel starts from."),
			schema.OneOrMany(schema.Text("distinct_from", "Channels with which this one may share no key.")),
		))),
		schema.ListOf("files", "Terraform that belongs to no module, such as the backend.", schema.Noun("A file", schema.Object("", "",
			schema.Required(schema.Text("name", "The .tf file to write to.")),
			schema.Text("condition", "A binding. The template is left out when it is false, 0, null, empty or missing."),
			schema.Required(schema.Text("template", "HCL blocks, with ${BINDING} wherever a value may stand.")),
		))),
		schema.Text("gitignore", "The .gitignore for an output folder that has none."),
		assertFormat(),
		uniqueFormat(),
		nameFieldsFormat("app"),
	)
	return schema.Noun("The registry", root)
}

func entryFormat() *schema.Field {
	filter := schema.OneOrMany(schema.Text("", ""))
	filter.Map, filter.Noun = true, "A filter"
	filter.Attrs = []*schema.Field{
		schema.Required(schema.OneOrMany(schema.Text("equals", "The values that pass, in any letter case."))),
		schema.Text("default", "Stands for a field that is missing or empty."),
	}
	return schema.Noun("An entry", schema.Object("", "",
		schema.Required(schema.Text("id", "The entry's name, for ref: and depends_on.")),
		schema.Text("description", "What the entry makes, for the reference page."),
		schema.Text("module_path", "The module's folder in the platform root. An entry has this or a source."),
		schema.Text("source", "A remote module, as in a module block. \"tfexpand get\" fetches it."),
		schema.Text("version", "The versions that a source in a module registry may have, as in a module block."),
		schema.Required(schema.Text("output_file", "The .tf file to write to. Entries may share one.")),
		schema.OneOf("cardinality", "One instance, which is the default, or one for each item of yaml_list.", "singleton", "collection"),
		schema.Text("condition", "A binding. The entry is absent when it is false, 0, null, empty or missing."),
		schema.Text("rename", "The prefix of generated names. The default is the id."),
		schema.Text("yaml_list", "The path in app.yaml of a collection's list. In topics[].subscriptions, each topic has one."),
		schema.Text("instance_key", "The item field that names an instance. The default is name."),
		engineFilterFormat(),
		schema.MapOf("filter", "Takes the items whose fields have these values.", filter),
		schema.MapOf("vars", "A binding, or a map or list of them, for each variable of the module.", &schema.Field{}),
		localsFormat(),
		exportsFormat(),
		schema.MapOf("providers", "The provider configuration to pass for each of the module's.", schema.Text("", "")),
		schema.OneOrMany(schema.Text("depends_on", "Entries whose resources must be complete first.")),
		holdsDataFormat(),
		schema.Noun("before_destroy", schema.Object("before_destroy", "What the cloud needs before the data can be destroyed.",
			schema.Required(schema.Text("condition", "A binding that must have been true in the run before.")),
			schema.Required(schema.Text("message", "Text or a binding that says how to make it true.")),
		)),
		nameFieldsFormat("item"),
		schema.Text("import", "The resource that an item's import field adopts, by its address in the module."),
		schema.OneOrMany(schema.Text("renamed_from", "The id that the entry had, or a list of them. Its resources are moved, not replaced.")),
		schema.ListOf("moved", "Moves inside the module, as after an upgrade of it.", schema.Noun("A move", schema.Object("", "",
			schema.Required(schema.Text("from", "The old address in the module. With entry.OLD_ID. before it, that is the module of another entry.")),
			schema.Required(schema.Text("to", "The new address in the module.")),
		))),
		schema.Text("previous_call", "The module block that each instance was before tfexpand, with {key}, {snake_key} and {prefix}."),
		schema.Flag("unroll", "Whether a known count or for_each becomes separate blocks. The default is true."),
		schema.MapOf("resources", "Overrides for resources of the module, by address.", schema.Noun("A resource", schema.Object("", "",
			schema.Text("name", "The generated name, with {prefix}, {label}, {key} and {snake_key}."),
			schema.Flag("unroll", "Overrides the entry's unroll."),
			schema.MapOf("ignore_changes", "Arguments whose changes Terraform ignores, each with the condition on which it does.", schema.Text("", "")),
		))),
		schema.ListOf("extra_data_sources", "Data blocks for the entry's file, which keep their names.", schema.Noun("A data source", schema.Object("", "",
			schema.Required(schema.Text("type", "The block's first label.")),
			schema.Required(schema.Text("name", "The block's second label.")),
			schema.Text("body", "The block's content, with ${BINDING} wherever a value may stand."),
		))),
		schema.MapOf("output_map", "Final expressions that replace the module's outputs. {instance} is the instance's prefix.", schema.Text("", "")),
		constructsFormat(),
		schema.Flag("lenient", "Accepts, with a warning, what the old script let pass."),
		assertFormat(),
		uniqueFormat(),
	))
}

func holdsDataFormat() *schema.Field {
	f := schema.Flag("holds_data", "The addresses of the resources that hold data, at any depth. True means those of the import's type, or without an import all.")
	f.Each, f.OneOrMany = schema.Text("", ""), true
	return f
}

func nameFieldsFormat(owner string) *schema.Field {
	return schema.MapOf("name_fields", "The "+owner+"'s fields that decide cloud names, each with a binding for the value that keeps today's names.", schema.Text("", ""))
}

func exportsFormat() *schema.Field {
	export := schema.OneOrMany(schema.Noun("An export", schema.Object("", "",
		schema.Text("output", "The module's output. An export has this or a value."),
		exportValueFormat(),
		schema.Text("key", "A binding for the key. The default is the rename, a hyphen and the item's name."),
	)))
	export.Expect(cty.Bool, nil)
	exports := schema.MapOf("exports", "Outputs to add to channels, by channel. True exports the output of the channel's name.", export)
	exports.ValuesExceptAttrs = true
	exports.Attrs = []*schema.Field{schema.OneOrMany(schema.Noun("An env_var export", schema.Object(envVarExport, "Exports to env_vars or secret_vars, under the name in a field of the item.",
		schema.Text("output", "The module's output. An export has this or a value."),
		exportValueFormat(),
		schema.Text("yaml_field", "The field that holds the variable's name. The default is env."),
		schema.Required(schema.OneOf("target", "Whether the value is plain or injected as a secret.", "environment", "secrets")),
	)))}
	return exports
}

func exportValueFormat() *schema.Field {
	return &schema.Field{Name: "value", Description: "A binding, or a map or list of them, which may read the module's outputs as output:NAME."}
}

func localsFormat() *schema.Field {
	return schema.MapOf("locals", "Names for bindings, or for maps and lists of them, which local: reads.", &schema.Field{})
}

func assertFormat() *schema.Field {
	return schema.ListOf("assert", "Rules that apps must follow.", schema.Noun("An assert", schema.Object("", "",
		schema.Required(schema.Text("condition", "A binding that must be true.")),
		schema.Required(schema.Text("message", "Text or a binding that says what is wrong and how to fix it.")),
		schema.OneOf("severity", "The default is error.", "error", "warning"),
	)))
}

func uniqueFormat() *schema.Field {
	return schema.MapOf("unique", "Bindings whose values no two instances or apps may share, by label.", schema.OneOrMany(schema.Text("", "")))
}
