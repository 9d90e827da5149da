package flatten

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
)

// Variables returns the values that variable files, and after them NAME=VALUE
// pairs, give to the root's variables.
func (s *Source) Variables(files, pairs []string) (map[string]cty.Value, hcl.Diagnostics) {
	settings, diags := s.readVariableFiles(files)
	texts := map[string]string{}
	for _, pair := range pairs {
		switch name, text, ok := strings.Cut(pair, "="); {
		case !ok:
			diags = append(diags, failure("Invalid --var", "Write NAME=VALUE, with an equals sign and no space before it.")...)
		case s.root.Variable(name) == nil:
			diags = append(diags, failure("Unknown variable", s.undeclared(name))...)
		default:
			texts[name] = text
		}
	}

	fixed := map[string]cty.Value{}
	for _, v := range s.root.Variables {
		var more hcl.Diagnostics
		if text, ok := texts[v.Name]; ok {
			fixed[v.Name], more = v.Parse(text)
		} else if setting := settings[v.Name]; setting != nil {
			fixed[v.Name], more = v.Evaluate(setting.Expr)
		} else {
			continue
		}
		diags = append(diags, more...)
		if v.Sensitive || v.Ephemeral {
			diags = append(diags, warning("Secret written to the output", fmt.Sprintf("The variable %q is sensitive or ephemeral, and fixing it writes its value into the files as plain text. Leave it out of --var and --var-file to keep it a variable.", v.Name)))
		}
	}
	return fixed, diags
}

func (s *Source) readVariableFiles(files []string) (map[string]*configs.Item, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	settings := map[string]*configs.Item{}
	for _, file := range files {
		src, err := os.ReadFile(file)
		if err != nil {
			diags = append(diags, failure("Cannot read variable file", err.Error()+".")...)
			continue
		}
		items, more := s.loader.Values(filepath.ToSlash(file), src)
		diags = append(diags, more...)
		for _, item := range items {
			settings[item.Name] = item
			if s.root.Variable(item.Name) == nil {
				// Only a warning, as in Terraform: one file may serve several modules.
				unknown := warning("Unknown variable", s.undeclared(item.Name))
				unknown.Subject, unknown.Extra = &item.Range, configs.Secret{}
				diags = append(diags, unknown)
			}
		}
	}
	return settings, diags
}

func (s *Source) undeclared(name string) string {
	var names []string
	for _, v := range s.root.Variables {
		names = append(names, v.Name)
	}
	return fmt.Sprintf("The root module has no variable %q.%s", name, configs.Suggest(name, names))
}

func isVariableFile(name string) bool {
	return !strings.Contains(name, "/") && strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// withoutFixed takes out of a variable file what the output no longer declares.
func (s *Source) withoutFixed(name string, src []byte, fixed map[string]cty.Value) ([]byte, hcl.Diagnostics) {
	mentioned := false
	for variable := range fixed {
		mentioned = mentioned || bytes.Contains(src, []byte(variable))
	}
	if !mentioned {
		return src, nil
	}
	items, diags := s.loader.Values(name, src)
	kept := slices.DeleteFunc(slices.Clone(items), func(item *configs.Item) bool { _, ok := fixed[item.Name]; return ok })
	if diags.HasErrors() || len(kept) == len(items) {
		return src, diags
	}
	src = s.loader.Sources()[name]
	if strings.HasSuffix(name, ".json") {
		var members []string
		for _, item := range kept {
			members = append(members, "\n  "+string(item.Range.SliceBytes(src)))
		}
		return []byte("{" + strings.Join(members, ",") + "\n}\n"), diags
	}
	file, _ := hclwrite.ParseConfig(src, name, hcl.InitialPos) // it has just been parsed
	for variable := range fixed {
		file.Body().RemoveAttribute(variable)
	}
	return file.Bytes(), diags
}
