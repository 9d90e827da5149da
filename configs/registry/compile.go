package registry

import (
	"io/fs"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// compile is the second stage. The Registry has no schemas yet: derive makes them from the uses.
func compile(s *spec, platform fs.FS) (*Registry, []use, hcl.Diagnostics) {
	in := newScope(s)
	r := &Registry{Root: &configs.Module{FS: platform, Dir: ".", Package: "."}, Gitignore: s.doc.Get("gitignore").Or(""), declared: s.constants}
	for _, pair := range s.doc.Get("channels").Members() {
		in.channels.add(decodeName(in.List, pair.Key), pair.Key.Range).node = pair.Value
	}
	for _, e := range s.entries {
		entry := compileEntry(in, e)
		r.Entries, r.Root.Calls = append(r.Entries, entry), append(r.Root.Calls, entry.Call)
	}
	r.Templates = lists.Map(s.doc.Get("files").Maps(), func(n *yamldoc.Node) *Template { return compileTemplate(in, n) })
	r.Asserts, r.Uniques = compileRules(in, s.doc)
	r.NameFields = compileNameFields(in, s.doc)
	r.Locals = compileLocals(in)
	r.Channels = compileChannels(in)
	r.Bindings = in.evaluated()
	return r, in.uses, in.Diagnostics()
}

func compileEntry(in scope, e *entrySpec) *Entry {
	n := e.node
	entry := &Entry{
		Call:       &configs.Call{Name: e.id, Local: true, Module: e.module, Range: e.at},
		Rename:     n.Get("rename").Or(e.id),
		File:       n.Get("output_file").Or(""),
		Collection: e.collection != nil,
		Unroll:     n.Get("unroll").Flag(true),
		Undeclared: e.legacy.undeclared,
		collection: e.collection,
	}
	in.entry, in.item = e, entry.Collection
	in.deciding = true
	entry.Condition = compileCondition(in, n.Get("condition"))
	in.deciding, in.conditional = false, entry.Condition != nil
	entry.Call.Arguments = compileArguments(in)
	entry.Call.Providers = compileProviders(in.List, n.Get("providers"))
	entry.Call.DependsOn = compileDependsOn(in)
	entry.Exports = compileExports(in, entry.Rename)
	if e.module != nil {
		entry.Call.Source = "./" + e.module.Dir
		if e.module.Pinned != nil {
			entry.Call.Source, entry.Call.Local = e.module.Pinned.Source, false
		}
		checkCall(in.List, e, entry.Call)
		entry.Resources = compileResourceRules(in.List, e, entry.Unroll)
		entry.Ignored = compileIgnored(in)
		entry.Import = compileImport(in)
		entry.Data = compileData(in.List, e, entry.Import.Resource)
		entry.Past = compilePast(in)
	}
	entry.Extra = compileExtraData(in)

	in.ownOutputs = true
	entry.Asserts, entry.Uniques = compileRules(in, n)
	entry.NameFields = compileNameFields(in, n)
	entry.BeforeDestroy = compileBeforeDestroy(in)
	return entry
}

func compileArguments(in scope) (arguments []*configs.Item) {
	for _, arg := range in.entry.arguments {
		if v := in.entry.variable(arg.Key.Text); v != nil && !arg.unused {
			arguments = append(arguments, &configs.Item{Name: v.Name, Expr: in.value(arg.Value, targetOf(v)), Range: arg.Value.Range})
			continue
		}
		// It feeds nothing, but may still have errors, and name fields that apps have.
		spare := in.maybe()
		spare.unused = arg.unused
		spare.value(arg.Value, target{ty: cty.DynamicPseudoType, omittable: true})
	}
	return arguments
}

// checkCall checks an entry's vars and providers against the interface of its module.
func checkCall(d *diag.List, e *entrySpec, call *configs.Call) {
	m, vars := e.module, e.node.Get("vars")
	var unknown []string
	for _, arg := range e.arguments {
		if name := arg.Key.Text; m.Variable(name) == nil && !arg.unused {
			unknown = append(unknown, name)
			names := lists.Map(m.Variables, func(v *configs.Variable) string { return v.Name })
			d.Fail(arg.Key.Range, "Unknown variable", "The module %s has no variable %q.%s", m.Title(), name, diag.SuggestOrList(name, names, "Its variables are"))
		}
	}
	for _, v := range m.Variables {
		// A misspelt name, or vars that is not a map, has had its error.
		if v.Required && configs.Find(call.Arguments, v.Name) == nil && diag.Suggest(v.Name, unknown) == "" && (vars.Absent() || vars.Is(yamldoc.Map)) {
			d.Fail(e.at, "Required variable not bound", "The variable %q, declared in %s on line %d, has no default. Give it a binding under vars.",
				v.Name, v.Block.Range.Filename, v.Block.Range.Start.Line)
		}
	}
	for _, r := range m.Requirements {
		for _, alias := range r.Aliases {
			if ref := (configs.ProviderRef{Name: r.Name, Alias: alias}); e.node.Get("providers").Get(ref.String()) == nil {
				d.Fail(e.at, "Missing provider configuration", "The module asks for the configuration %s, in %s on line %d. Pass one under providers, as in \"%[1]s: %[4]s\".",
					ref, r.Range.Filename, r.Range.Start.Line, r.Name)
			}
		}
	}
}

func compileDependsOn(in scope) (references []hcl.Traversal) {
	for _, n := range in.entry.node.Get("depends_on").Scalars() {
		id := strings.TrimPrefix(n.Text, "module.")
		if findEntry(in, id, n.Range) == in.entry {
			in.Fail(n.Range, "Entry depends on itself", "The entry %q cannot wait for itself. Remove it from depends_on.", id)
		}
		references = append(references, traversal("module", id, n.Range))
	}
	return references
}

func compileProviders(d *diag.List, n *yamldoc.Node) (passed []configs.PassedProvider) {
	ref := func(n *yamldoc.Node) configs.ProviderRef {
		name, alias, aliased := strings.Cut(n.Or(""), ".")
		if n.Is(yamldoc.Scalar) && (!schema.ValidName(name) || aliased && !schema.ValidName(alias)) {
			d.Fail(n.Range, "Invalid provider reference", "Write a provider's name, and after a dot its alias if it has one, as in NAME.ALIAS.")
		}
		return configs.ProviderRef{Name: name, Alias: alias}
	}
	for _, pair := range n.Members() {
		if pair.Value.Absent() {
			d.Fail(pair.Key.Range, "Invalid provider reference", "Say which configuration the module gets as %s, or remove the line.", pair.Key.Text)
		}
		passed = append(passed, configs.PassedProvider{InChild: ref(pair.Key), InParent: ref(pair.Value), Range: pair.Key.Range})
	}
	return passed
}

func compileTemplate(in scope, n *yamldoc.Node) *Template {
	t := &Template{File: n.Get("name").Or(""), Condition: compileCondition(in, n.Get("condition"))}
	in.conditional = t.Condition != nil
	t.Blocks = compileBody(in, n.Get("template"))
	for _, block := range t.Blocks {
		if !block.IsBlock() {
			in.Fail(block.Range, "Argument outside a block", "A template holds only blocks. Move %q into one.", block.Name)
		}
		for _, setting := range block.Body {
			if block.Name == "terraform" && setting.Name == "required_providers" {
				requirements, diags := configs.Requirements(setting)
				in.Add(diags...)
				t.Requirements = append(t.Requirements, requirements...)
			}
		}
	}
	return t
}

func compileExtraData(in scope) (blocks []*configs.Item) {
	// A collection writes these once, if it has any instance.
	in.item, in.conditional = false, in.conditional || in.item
	for _, n := range in.entry.node.Get("extra_data_sources").Maps() {
		labels := []string{decodeName(in.List, n.Get("type")), decodeName(in.List, n.Get("name"))}
		blocks = append(blocks, &configs.Item{Name: "data", Labels: labels, Body: compileBody(in, n.Get("body")), Range: n.Range})
	}
	return blocks
}

// compileBody compiles HCL arguments and blocks with bindings in them.
func compileBody(in scope, n *yamldoc.Node) []*configs.Item {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	text := n.Located()
	holes, diags := in.grammar.Holes(text)
	if !in.Add(diags...) {
		return nil
	}
	items, diags := withHoles(in, text, holes, false).Body(inputResolver(in, false))
	in.Add(diags...)
	return items
}
