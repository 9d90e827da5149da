package assertion

import (
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
)

// Output is the generated files of one app. It is not safe for concurrent use.
type Output struct {
	loader  *configs.Loader
	sources map[string][]byte
	top     *namespace
	// addresses are those of all the declarations.
	addresses []string
	// steps is the work that the assertion at hand has taken.
	steps int
}

// namespace is an address or the start of one, such as data or data.aws_vpc.
type namespace struct {
	address string
	below   map[string]*namespace
	// value is nil unless the address is whole.
	value func() cty.Value
}

// Read takes the files by their names, with the copies of modules among them.
func Read(files map[string][]byte) (*Output, hcl.Diagnostics) {
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	o := &Output{loader: configs.NewLoader(fsys, nil), top: &namespace{}}
	items, diags := o.loader.Blocks(".")
	if diags.HasErrors() {
		return nil, diags
	}
	o.sources = o.loader.Sources()
	var imports []cty.Value
	settings := &configs.Item{}
	for _, item := range items {
		switch item.Name {
		case "resource":
			o.declareBlock(item, item.Labels...)
		case "data", "ephemeral", "module":
			o.declareBlock(item, append([]string{item.Name}, item.Labels...)...)
		case "provider":
			o.declareBlock(item, "provider", strings.TrimSuffix(item.Labels[0]+"."+literal(item, "alias"), "."))
		case "terraform":
			settings.Body = append(settings.Body, item.Body...)
		case "import":
			imports = append(imports, (&block{output: o, address: "import", item: item}).instances())
		case "variable":
			o.declare(func() cty.Value { return late("var.%s is given to Terraform", item.Labels[0]) }, "var", item.Labels[0])
		case "locals":
			for _, local := range item.Body {
				o.declare(func() cty.Value { return o.argument("local."+local.Name, local, nil) }, "local", local.Name)
			}
		case "output":
			o.declare(func() cty.Value { return o.outputValue(item) }, "output", item.Labels[0])
		}
	}
	if backend := configs.Find(settings.Body, "backend"); backend != nil {
		o.declareBlock(backend, "backend", backend.Labels[0])
	}
	o.declareBlock(settings, "terraform")
	o.declare(func() cty.Value { return cty.TupleVal(imports) }, "import")
	return o, nil
}

func (o *Output) declareBlock(item *configs.Item, address ...string) {
	b := &block{output: o, address: strings.Join(address, "."), item: item}
	o.declare(b.instances, address...)
}

func (o *Output) declare(compute func() cty.Value, address ...string) {
	at := o.top
	for i, step := range address {
		if at.below == nil {
			at.below = map[string]*namespace{}
		}
		if at.below[step] == nil {
			at.below[step] = &namespace{address: strings.Join(address[:i+1], ".")}
		}
		at = at.below[step]
	}
	at.value, o.addresses = once(at.address, compute), append(o.addresses, at.address)
}

// once computes a value when it is first asked for. One that needs itself is late.
func once(address string, compute func() cty.Value) func() cty.Value {
	var value *cty.Value
	return func() cty.Value {
		if value == nil {
			value = new(late("%s depends on itself", address))
			*value = compute()
		}
		return *value
	}
}

func (o *Output) outputValue(item *configs.Item) cty.Value {
	address := "output." + item.Labels[0]
	value := o.argument(address, configs.Find(item.Body, "value"), nil)
	if flag := configs.Find(item.Body, "sensitive"); flag != nil && !bare(o.argument(address, flag, nil)).RawEquals(cty.False) {
		return value.Mark(funcs.Sensitive)
	}
	return value
}

// argument evaluates an expression of the output. An error in it is Terraform's to report, and no assertion's to catch.
func (o *Output) argument(address string, item *configs.Item, names *scope) cty.Value {
	value, failed := (&evaluator{output: o, inOutput: true}).eval(item.Expr, names)
	if failed != nil {
		return late("%s cannot be worked out here", address)
	}
	if item.JSON && value.IsKnown() && mayBeBlock(bare(value)) {
		return secretLike(late("%s is written in JSON, where only the provider can tell a block from a map", address), value)
	}
	return value
}

func mayBeBlock(v cty.Value) bool {
	return !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsTupleType() && slices.ContainsFunc(v.Type().TupleElementTypes(), cty.Type.IsObjectType))
}

// resolve returns what the start of a reference names, and the steps that are left.
func (o *Output) resolve(t hcl.Traversal) (cty.Value, hcl.Traversal, *failure) {
	at := o.top
	for ; at.value == nil && len(t) > 0; t = t[1:] {
		if at.below[stepName(t[0])] == nil {
			address := strings.TrimPrefix(at.address+"."+strings.Join(lists.Map(t[:min(len(t), stepsLeft(at, t))], stepName), "."), ".")
			hint := diag.Suggest(address, o.addresses)
			if hint == "" && at != o.top {
				hint = diag.SuggestOrList(stepName(t[0]), lists.Keys(at.below), "Under "+at.address+" it has")
			}
			return cty.NilVal, nil, fail("The output has no %s.%s", address, hint)
		}
		at = at.below[stepName(t[0])]
	}
	return at.whole(), t, nil
}

// stepsLeft counts the steps that would make an address whole.
func stepsLeft(at *namespace, t hcl.Traversal) int {
	total := 2
	if root := strings.Split(at.address+"."+stepName(t[0]), "."); slices.Contains(root[:2], "data") || slices.Contains(root[:2], "ephemeral") {
		total = 3
	}
	if at.address == "" {
		return total
	}
	return max(total-1-strings.Count(at.address, "."), 1)
}

func (n *namespace) whole() cty.Value {
	if n.value != nil {
		return n.value()
	}
	members := map[string]cty.Value{}
	for _, name := range lists.Keys(n.below) {
		members[name] = n.below[name].whole()
	}
	return cty.ObjectVal(members)
}

func stepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

// text returns a part of a generated file, on one line.
func (o *Output) text(at hcl.Range) string {
	return oneLine(string(at.SliceBytes(o.sources[at.Filename])))
}

func oneLine(text string) string {
	return strings.Join(lists.Map(strings.Split(text, "\n"), strings.TrimSpace), " ")
}

// mayOutput reports whether a module call could have an output of this name.
func (o *Output) mayOutput(call *configs.Item, name string) bool {
	source := literal(call, "source")
	if !strings.HasPrefix(source, "./") {
		return true
	}
	items, diags := o.loader.Blocks(path.Clean(source))
	return diags.HasErrors() || slices.ContainsFunc(items, func(item *configs.Item) bool { return item.Name == "output" && item.Labels[0] == name })
}

// literal returns the text of a block's argument, if that is a constant string.
func literal(item *configs.Item, name string) string {
	if arg := configs.Find(item.Body, name); arg != nil && !arg.IsBlock() {
		if v, diags := arg.Expr.Value(nil); !diags.HasErrors() && v.Type() == cty.String && !v.IsNull() {
			return v.AsString()
		}
	}
	return ""
}
