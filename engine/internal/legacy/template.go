package legacy

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// part is a piece of a str.format template: text, with its doubled braces
// undone, and the field that follows it, if any.
type part struct {
	Text  string  `json:"text"`
	Field *string `json:"field"`
	// Formatted reports a conversion or a format specification on the field.
	Formatted bool `json:"formatted"`
}

func (c *converter) templates(templates map[string][]part, marker string) *yaml.Node {
	files := list()
	for _, name := range []string{"backend", "providers", "outputs"} {
		variable := strings.ToUpper(name) + "_TEMPLATE"
		body := c.template(variable, templates[variable])
		if first, rest, _ := strings.Cut(body, "\n"); strings.Contains(first, marker) {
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

func (c *converter) template(variable string, parts []part) string {
	var body string
	for _, p := range parts {
		body += p.Text
		if p.Field == nil {
			continue
		}
		binding := c.field(*p.Field)
		if binding == "" || p.Formatted {
			c.fail(fmt.Sprintf("%s has the field {%s}; only project, account_id, region, service, team, repo and host can be converted, without a format", variable, *p.Field))
		}
		if before, ok := strings.CutSuffix(body, "$"); ok {
			// Two dollars would be an escape.
			body = before + "${const:$}"
		}
		body += "${" + binding + "}"
	}
	return body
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
