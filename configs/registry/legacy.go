package registry

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry/internal/inline"
)

// This file has all the rules for registries that "tfexpand import-registry" converted from the
// old script: the keys lenient, constructs, engine_filter and output_map.
//
// The script replaced the text var.NAME in main.tf, whatever the module declared, and read
// no other file's blocks. A lenient entry works wherever that did.

// legacyOptions are the ways in which a converted entry is compiled differently.
type legacyOptions struct {
	// resources are the rules that the entry's resources key starts from.
	resources map[string]ResourceRule
	// undeclared are the variables that were added to the module.
	undeclared []*configs.Variable
	// convert, unless nil, takes the place of convertInput.
	convert converter
	// anyShape lets a field be a word for one binding and a map for another.
	anyShape bool
}

// applyLegacyRules changes the decoded entries so that they compile like any others.
func applyLegacyRules(s *spec) hcl.Diagnostics {
	var d diag.List
	for _, e := range s.entries {
		e.legacy.resources = constructRules(&d, e)
		for _, pair := range e.node.Get("output_map").Members() {
			if !pair.Value.Absent() {
				e.outputs = append(e.outputs, pair.Key.Text)
			}
		}
		if c := e.collection; c != nil {
			c.Filters = append(engineFilter(e.node.Get("engine_filter")), c.Filters...)
			c.SharesNames, c.KeepsSpelling = isLenient(e), isLenient(e)
		}
		switch {
		case !isLenient(e):
		case e.module == nil:
			// Any of them may be one that the script never looked at.
			for i := range e.arguments {
				e.arguments[i].unused = true
			}
		default:
			e.legacy.convert, e.legacy.anyShape = convertAsScript, true
			e.arguments = lenientArguments(&d, e)
			warnOfIgnoredFiles(&d, e.module)
		}
	}
	return d.Diagnostics()
}

// The summaries of the warnings about lines that change nothing in any app's output.
const (
	idleBinding     = "Binding has no effect"
	idleOutput      = "Mapped output is not used"
	unboundVariable = "Required variable not bound"
)

// IsAdvice reports a warning that is of use only to those who keep the registry.
func IsAdvice(d *hcl.Diagnostic) bool {
	return !diag.IsError(d) && slices.Contains([]string{idleBinding, idleOutput, unboundVariable}, d.Summary)
}

func isLenient(e *entrySpec) bool { return e.node.Get("lenient").Flag(false) }

func engineFilterFormat() *schema.Field {
	return schema.Text("engine_filter", "Takes the items with this engine, as the old script did. Elsewhere, use filter.")
}

func engineFilter(n *yamldoc.Node) []schema.Filter {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	engine := strings.ToLower(n.Text)
	filter := schema.Filter{Path: []string{"engine"}, Equals: []string{engine}, Default: "dynamodb"}
	if engine == "postgres" || engine == "postgresql" {
		filter.Equals, filter.Synonyms = []string{"postgres"}, []string{"postgresql"}
	}
	return []schema.Filter{filter}
}

func constructsFormat() *schema.Field {
	const unused = "Not needed."
	return schema.Object("constructs", "The old script's hints, kept for the addresses that they gave.",
		schema.Object("count_resolve", "Resources that are unrolled even if the entry is not.",
			schema.ListOf("resources", "Their addresses in the module.", schema.Text("", "")), schema.Text("variable", unused), schema.Text("condition", unused)),
		schema.Object("for_each_expand", "A resource that is unrolled as policy_KEY.",
			schema.Required(schema.Text("resource", "Its address in the module.")), schema.Text("variable", unused)),
		schema.Object("dynamic_resolve", unused, schema.Text("variable", unused), schema.Text("block_name", unused)),
	)
}

// constructRules gives the resources that constructs names the addresses that the script gave them.
func constructRules(d *diag.List, e *entrySpec) map[string]ResourceRule {
	rules := map[string]ResourceRule{}
	add := func(n *yamldoc.Node, pattern string) {
		if e.module == nil || !n.Is(yamldoc.Scalar) {
			return
		}
		// The script named a data source without "data.", and passed over a name that matched nothing.
		for _, address := range []string{n.Text, "data." + n.Text} {
			if r, found := findResource(e.module, address); found {
				rules[r.String()] = ResourceRule{Unroll: true, Pattern: pattern}
				return
			}
		}
		problem := unknownResource(e.module, n)
		if isLenient(e) {
			problem.Severity = hcl.DiagWarning
		}
		d.Add(problem)
	}
	constructs := e.node.Get("constructs")
	for _, n := range constructs.Get("count_resolve").Get("resources").Scalars() {
		add(n, "")
	}
	add(constructs.Get("for_each_expand").Get("resource"), "policy_{snake_key}")
	return rules
}

// lenientArguments makes an entry's vars and its module's variables agree, with a warning for each change.
func lenientArguments(d *diag.List, e *entrySpec) (arguments []argument) {
	m := e.module
	for _, arg := range e.arguments {
		switch name, v := arg.Key.Text, m.Variable(arg.Key.Text); {
		case v == nil && reads(m, name):
			d.Warn(arg.Key.Range, "Variable not declared", "The module %s uses %q without declaring it, which works only when it is inlined. Add a variable block.", m.Title(), name)
			v = &configs.Variable{
				Name: name, Constraint: cty.DynamicPseudoType, Required: true, Nullable: true,
				Block: &configs.Item{Name: "variable", Labels: []string{name}, Range: arg.Key.Range},
			}
			m.Variables, e.legacy.undeclared = append(slices.Clip(m.Variables), v), append(e.legacy.undeclared, v)
		case v == nil:
			d.Warn(arg.Key.Range, idleBinding, "The module %s neither declares nor uses %q, so this binding has no effect. Remove it.", m.Title(), name)
			arg.unused = true
		case strings.Contains(arg.Value.Or(""), "ref:") && !reads(m, name) && !readsOutsideResources(m, name):
			// The script never looked up such a ref:, so its entry may be absent.
			d.Warn(arg.Key.Range, idleBinding, "The module %s does not use %q, so this binding has no effect. Remove it.", m.Title(), name)
			if arg.unused = true; v.Required {
				arguments = append(arguments, passNull(e, v))
			}
		}
		arguments = append(arguments, arg)
	}
	for _, v := range m.Variables {
		if v.Required && e.node.Get("vars").Get(v.Name) == nil && !reads(m, v.Name) {
			d.Warn(e.at, unboundVariable, "No resource of %s uses its variable %q, so it is left null. Bind it, or remove it from the module.", m.Title(), v.Name)
			arguments = append(arguments, passNull(e, v))
		}
	}
	return arguments
}

// passNull returns a null argument, and makes the variable accept it.
func passNull(e *entrySpec, v *configs.Variable) argument {
	m, nullable := e.module, *v
	nullable.Nullable, nullable.Validations = true, nil
	m.Variables = slices.Clone(m.Variables)
	m.Variables[slices.Index(m.Variables, v)] = &nullable
	return argument{Pair: yamldoc.Pair{Key: &yamldoc.Node{Text: v.Name}, Value: &yamldoc.Node{Kind: yamldoc.Null, Text: "null", Range: e.at}}}
}

// reads reports whether a module's locals, resources or calls name a variable.
func reads(m *configs.Module, variable string) bool {
	items := slices.Clone(m.Locals)
	for _, r := range m.Resources {
		items = append(items, r.Block, r.Count, r.ForEach)
	}
	for _, call := range m.Calls {
		items = append(append(items, call.Count, call.ForEach), call.Arguments...)
	}
	return mentions(items, variable)
}

// readsOutsideResources reports whether a module's checks, outputs or providers name a variable.
func readsOutsideResources(m *configs.Module, variable string) bool {
	outputs := lists.Map(m.Outputs, func(o *configs.Output) *configs.Item { return o.Block })
	providers := lists.Map(m.Providers, func(p *configs.Provider) *configs.Item { return p.Block })
	return mentions(slices.Concat(m.Checks, outputs, providers), variable)
}

func mentions(items []*configs.Item, variable string) bool {
	isVariable := func(t hcl.Traversal) bool { return t.RootName() == "var" && addrs.NameAt(t, 1) == variable }
	return slices.ContainsFunc(items, func(item *configs.Item) bool {
		if item == nil || item.IsBlock() {
			return item != nil && mentions(item.Body, variable)
		}
		return slices.ContainsFunc(hclsyntax.Variables(item.Expr), isVariable)
	})
}

// warnOfIgnoredFiles warns once for each file that adds something which the script left out.
func warnOfIgnoredFiles(d *diag.List, m *configs.Module) {
	seen := map[string]bool{"main.tf": true}
	note := func(what string, at hcl.Range) {
		if file := path.Base(at.Filename); !seen[file] {
			seen[file] = true
			d.Warn(at, "File was ignored before",
				"The old script read only main.tf, so %s and the rest of %s are new to the output. Read the plan before you apply it; then move them to main.tf or remove lenient from the entry.", what, file)
		}
	}
	for _, r := range m.Resources {
		note(r.Addr.String(), r.Block.Range)
	}
	for _, call := range m.Calls {
		note("module."+call.Name, call.Range)
	}
	for _, p := range m.Providers {
		note("the provider "+p.String(), p.Block.Range)
	}
}

// allowAnyShape lets each field along a path be a word in one app and a map in another. The script found nothing below a word.
func allowAnyShape(root *schema.Field, path []string) {
	for i := range path {
		root = root.Attr(path[i])
		root.OneOrMany, root.TakesWords, root.ReadWhole = true, true, root.ReadWhole || i == len(path)-1
	}
}

// convertAsScript is the converter of a lenient entry.
func convertAsScript(b *Binding, n *yamldoc.Node, fields schema.Set) (cty.Value, bool) {
	if b.truth {
		return cty.BoolVal(scriptTruth(n)), true
	}
	value, ok := fields.Value(n, b.ty)
	if ok && b.ty == cty.DynamicPseudoType && value.Type() == cty.String {
		// The script kept a number a number, even if another binding read the field as a string.
		value = n.Untyped()
	}
	return value, ok
}

// scriptTruth is true of everything but false and a few texts, so even an empty map or list is true.
func scriptTruth(n *yamldoc.Node) bool {
	if !n.Is(yamldoc.Scalar) {
		return true
	}
	if value, ok := yamldoc.ParseBool(n.Text); ok && n.Plain && len(n.Text) > len("n") {
		return value
	}
	return !slices.Contains([]string{"false", "0", "", "null"}, n.Text)
}

// applyLegacyOutputs runs after compile, because the script looked only at the outputs that something reads.
func applyLegacyOutputs(s *spec, r *Registry) hcl.Diagnostics {
	var d diag.List
	for i, e := range s.entries {
		used := map[string]bool{}
		for _, b := range r.Bindings {
			if b.Entry == e.id {
				used[b.Output] = true
			}
		}
		for _, export := range r.Entries[i].Exports {
			used[export.Output] = true
		}
		r.Entries[i].Mapped = compileOutputMap(&d, e, used)
		if isLenient(e) && e.module != nil {
			dropUnusedOutputs(&d, e.module, used)
		}
	}
	return d.Diagnostics()
}

var instanceInOutput = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{instance\}`) })

// compileOutputMap compiles the mapped outputs that are used, and warns of the others.
func compileOutputMap(d *diag.List, e *entrySpec, used map[string]bool) (mapped []*configs.Item) {
	var unused []*yamldoc.Node
	for _, pair := range e.node.Get("output_map").Members() {
		if !used[pair.Key.Text] {
			unused = append(unused, pair.Key)
			continue
		}
		if !pair.Value.Is(yamldoc.Scalar) {
			continue
		}
		source, at := inline.New(pair.Value.Located()), 0
		for _, found := range instanceInOutput().FindAllStringIndex(pair.Value.Text, -1) {
			source.Copy(at, found[0]).Replace(found[0], found[1], InstancePlaceholder)
			at = found[1]
		}
		expr, diags := source.Copy(at, len(pair.Value.Text)).Expression(nil)
		d.Add(diags...)
		mapped = append(mapped, &configs.Item{Name: pair.Key.Text, Expr: expr, Range: pair.Value.Range})
	}
	if unused != nil {
		d.Warn(unused[0].Range, idleOutput, "No binding or export uses %s of the entry %q. Remove from output_map what is not needed.",
			strings.Join(textsOf(unused), ", "), e.id)
	}
	return mapped
}

// dropUnusedOutputs removes the outputs that nothing reads. The script never checked
// those outside main.tf, so they may name resources that no longer exist.
func dropUnusedOutputs(d *diag.List, m *configs.Module, used map[string]bool) {
	m.Outputs = slices.DeleteFunc(slices.Clone(m.Outputs), func(o *configs.Output) bool {
		if path.Base(o.Block.Range.Filename) == "main.tf" && !used[o.Name] {
			d.Warn(o.Block.Range, "Output is no longer a root output",
				"The old script copied the output %q to the root module. If something reads it there, declare it in a template; if not, move it to outputs.tf.", o.Name)
		}
		return !used[o.Name]
	})
}
