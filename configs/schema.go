package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// schema says what a block may hold. It checks native blocks, and tells blocks
// from arguments in JSON.
type schema struct {
	name   string
	labels []string
	args   args
	// required are the arguments that must be set.
	required []string
	blocks   []*schema
	others   others
	// form is that of the arguments that are not listed.
	form form
	// single allows one such block in its parent.
	single bool
	// reserved blocks are refused: Terraform keeps their names for future use.
	reserved bool
}

// args lists the names of a block's arguments by their form.
type args [typeForm + 1][]string

// others says what a block may hold beyond what its schema lists.
type others uint8

const (
	nothingElse others = iota
	anyArgument
	// anything is for a body whose schema is a provider's or a backend's.
	anything
)

// form says what a string means in an argument written in JSON.
type form uint8

const (
	templateForm form = iota
	literalForm
	// referenceForm is native syntax. Terraform still takes it in quotes in native files too.
	referenceForm
	typeForm
)

var (
	escapeSchema  = &schema{name: "_", others: anything, single: true}
	foreignSchema = &schema{others: anything}
	dynamicSchema = &schema{
		name: "dynamic", labels: []string{"block type"},
		args: args{templateForm: {"for_each", "labels"}, referenceForm: {"iterator"}}, required: []string{"for_each"},
		blocks: []*schema{{name: "content", others: anything, single: true}},
	}
	fileSchema = &schema{blocks: []*schema{
		settingsSchema, variableSchema, localsSchema, outputSchema, providerSchema, callSchema,
		managedSchema, dataSchema, ephemeralSchema, moveSchema, removalSchema, importSchema, checkSchema,
	}}
)

// arg returns the form of an argument, and whether the schema lists it.
func (s *schema) arg(name string) (form, bool) {
	if i := slices.IndexFunc(s.args[:], func(names []string) bool { return slices.Contains(names, name) }); i >= 0 {
		return form(i), true
	}
	return s.form, false
}

func (s *schema) block(name string) *schema {
	if s.others == anything && name == dynamicSchema.name {
		return dynamicSchema
	}
	return lists.Find(s.blocks, func(block *schema) bool { return block.name == name })
}

func (s *schema) names() []string {
	names := slices.Concat(s.args[:]...)
	for _, block := range s.blocks {
		if !block.reserved {
			names = append(names, block.name)
		}
	}
	return names
}

// schemaChecker checks the blocks of one file against their schemas.
type schemaChecker struct{ *diag.List }

// check reports whether the block is sound enough to decode, and removes the
// nested items that are not. A partial block need not have required arguments.
func (c schemaChecker) check(block *Item, s *schema, partial bool) bool {
	if s.reserved {
		c.Fail(block.Range, "Reserved block name", "Terraform reserves the name %q here for future use. Remove the block.", block.Name)
		return false
	}
	if s != foreignSchema && len(block.Labels) != len(s.labels) {
		header := block.Name
		for _, label := range s.labels {
			header += ` "` + strings.ToUpper(label) + `"`
		}
		c.Fail(block.Range, "Wrong number of labels", "Start this block with: %s {", header)
		return false
	}
	for _, name := range s.required {
		if !partial && block.argument(name) == nil {
			c.Fail(block.Range, "Missing required argument", "Every %s block needs the argument %q. Add it.", block.Name, name)
		}
	}
	if s == dynamicSchema && block.blocks("content") == nil {
		c.Fail(block.Range, "Missing content block", "A dynamic block needs a content block, which is the body of each block that it makes. Add one.")
	}
	block.Body = lists.Filter(block.Body, func(item *Item) bool {
		return item.IsBlock() && c.checkNested(item, block, s) || !item.IsBlock() && c.checkArgument(item, block, s)
	})
	return true
}

func (c schemaChecker) checkNested(item, parent *Item, s *schema) bool {
	nested := s.block(item.Name)
	_, isArgument := s.arg(item.Name)
	switch {
	case nested != nil:
		if nested.single {
			if first := parent.blocks(item.Name)[0]; first != item {
				failDuplicate(c.List, "block", fmt.Sprintf("the %q block of this %s block", item.Name, parent.Name), first.Range, item.Range)
				return false
			}
		}
		return c.check(item, nested, false)
	case s.others == anything:
		return c.check(item, foreignSchema, false)
	case isArgument || s.others == anyArgument:
		c.Fail(item.Range, "Unknown block", "There is no %q block in %s blocks. To set an argument, write: %[1]s = ...", item.Name, parent.Name)
	default:
		c.Fail(item.Range, "Unknown block", "There is no %q block in %s blocks.%s", item.Name, parent.Name, diag.Suggest(item.Name, s.names()))
	}
	return false
}

func (c schemaChecker) checkArgument(item, parent *Item, s *schema) bool {
	form, listed := s.arg(item.Name)
	switch nested := s.block(item.Name); {
	case nested != nil && !nested.reserved && (s.others == nothingElse || item.Name == "lifecycle"):
		c.Fail(item.Range, "Unknown argument", "Here %q is a block, not an argument. Remove the equals sign.", item.Name)
	case !listed && s.others == nothingElse:
		c.Fail(item.Range, "Unknown argument", "There is no argument %q in %s blocks.%s", item.Name, parent.Name, diag.Suggest(item.Name, s.names()))
	case form == referenceForm:
		return parseStrings(c.List, item, syntax.Expression)
	default:
		return true
	}
	return false
}

func parseStrings(d *diag.List, arg *Item, parse syntax.Parser) bool {
	expr, diags := syntax.ParseStrings(arg.Expr, parse)
	arg.Expr = expr
	return d.Add(diags...)
}

// decodeConstant evaluates an argument that Terraform needs before it can evaluate
// anything. It reports false if the argument is absent, null or wrong.
func decodeConstant(d *diag.List, arg *Item, want cty.Type) (cty.Value, bool) {
	if arg == nil {
		return cty.NilVal, false
	}
	value, diags := arg.Expr.Value(nil)
	if diags.HasErrors() {
		d.Fail(arg.Expr.Range(), "Constant required", "The value of %q is needed while the module is read, so it cannot use references or functions. Write the value itself.", arg.Name)
		return cty.NilVal, false
	}
	value, err := convert.Convert(value, want)
	if err != nil {
		d.Fail(arg.Expr.Range(), "Wrong type", "The value of %q must be a %s.", arg.Name, want.FriendlyName())
		return cty.NilVal, false
	}
	return value, !value.IsNull()
}

func decodeString(d *diag.List, arg *Item) string {
	if value, ok := decodeConstant(d, arg, cty.String); ok {
		return value.AsString()
	}
	return ""
}

func decodeBool(d *diag.List, arg *Item, otherwise bool) bool {
	if value, ok := decodeConstant(d, arg, cty.Bool); ok {
		return value.True()
	}
	return otherwise
}

func decodeVersions(d *diag.List, arg *Item) string {
	text := decodeString(d, arg)
	if text == "" {
		return ""
	}
	if _, err := version.NewConstraint(text); err != nil {
		d.Fail(arg.Expr.Range(), "Invalid version constraint", `%q is not a version constraint. Write one such as ">= 1.2" or "~> 5.0, != 5.3.1".`, text)
		return ""
	}
	return text
}

func checkName(d *diag.List, name string, at hcl.Range) {
	if !addrs.IsIdentifier(name) {
		d.Fail(at, "Invalid name", "%q cannot be a name. Start with a letter or an underscore, and go on with letters, digits, underscores and hyphens.", name)
	}
}
