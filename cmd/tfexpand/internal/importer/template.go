package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"gopkg.in/yaml.v3"
)

// scriptMarker is the line that the script put at the top of its files. tfexpand adds its own.
const scriptMarker = "# GENERATED FROM app.yaml — do not edit, changes will be overwritten"

// part is a piece of a str.format template: text, with its doubled braces
// undone, and the field that follows it, if any.
type part struct {
	Text  string  `json:"text"`
	Field *string `json:"field"`
	// Formatted reports a conversion or a format specification on the field.
	Formatted bool `json:"formatted"`
}

func (c *converter) templates(v *values) *yaml.Node {
	files := list()
	for _, name := range []string{"backend", "providers", "outputs"} {
		variable := strings.ToUpper(name) + "_TEMPLATE"
		body := c.template(variable, v.Templates[variable], v.Project)
		if first, rest, _ := strings.Cut(body, "\n"); strings.Contains(first, scriptMarker) {
			body = rest
		}
		if body = strings.TrimSpace(body); body != "" {
			file := mapping()
			set(file, "name", text(name+".tf"))
			set(file, "template", text(body+"\n"))
			files.Content = append(files.Content, file)
		}
	}
	return files
}

func (c *converter) template(variable string, parts []part, project string) string {
	var body string
	names := c.scan(parts)
	for i, p := range parts {
		body += p.Text
		if p.Field == nil {
			continue
		}
		switch binding, inName := c.field(*p.Field), strings.Contains(names, standIn(i)); {
		case binding == "" || p.Formatted:
			c.fail(fmt.Sprintf("%s has the field {%s}; only project, account_id, region, service, team, repo and host can be converted, without a format", variable, *p.Field))
		case inName && *p.Field == "project":
			body += project
		case inName:
			c.fail(fmt.Sprintf("%s has the field {%s} in a name, and a binding can only be a value; give that block or argument a fixed name", variable, *p.Field))
		case strings.HasSuffix(body, "$"):
			// Two dollars would be an escape.
			body = strings.TrimSuffix(body, "$") + "${const:$}${" + binding + "}"
		default:
			body += "${" + binding + "}"
		}
	}
	return body
}

func standIn(part int) string { return fmt.Sprintf("field__%d__", part) }

// scan notes a template's locals, and returns the names in it: the blocks'
// labels, and the identifiers other than a field by itself. Each field is there
// as its standIn. Syntax errors are left until the registry is used.
func (c *converter) scan(parts []part) string {
	var sample []byte
	var names, fields []string
	for i, p := range parts {
		sample = append(sample, p.Text...)
		if p.Field != nil {
			sample, fields = append(sample, standIn(i)...), append(fields, standIn(i))
		}
	}
	tokens, _ := hclsyntax.LexConfig(sample, "", hcl.InitialPos)
	for i, token := range tokens {
		name := string(token.Bytes)
		if token.Type == hclsyntax.TokenIdent && (!slices.Contains(fields, name) || i > 0 && tokens[i-1].Type == hclsyntax.TokenDot) {
			names = append(names, name)
		}
	}
	file, _ := hclsyntax.ParseConfig(sample, "", hcl.InitialPos)
	if body, ok := file.Body.(*hclsyntax.Body); ok {
		for _, block := range body.Blocks {
			names = append(names, block.Labels...)
			if block.Type == "locals" {
				c.rootLocals = slices.AppendSeq(c.rootLocals, maps.Keys(block.Body.Attributes))
			}
		}
	}
	return strings.Join(names, " ")
}

// field returns the binding for what the script passed to str.format, if anything.
func (c *converter) field(name string) string {
	switch name {
	case "project":
		return "constant:project"
	case "account_id":
		return "env:AWS_ACCOUNT_ID"
	case "region":
		return "env:AWS_REGION"
	case "service":
		return "env:APP_SERVICE"
	case "repo":
		return "env:GITHUB_REPOSITORY|expr:javaBin/${env:APP_SERVICE}"
	case "team":
		c.read = append(c.read, "team")
		return "yaml:team|default:unknown"
	case "host":
		c.read = append(c.read, "routing.host", "domain")
		return "yaml:routing.host|yaml:domain|default:"
	default:
		return ""
	}
}
