package tfscan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/longtext"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// File is what a configuration file declares.
type File struct {
	Blocks []Block
	Moves  []Move
	// Removals are the removed blocks.
	Removals []Removal
	// Backend is nil if there is none.
	Backend *configs.Backend
	// Versions are the required_version constraints.
	Versions []string

	blocks hcl.Blocks
}

// Add appends the declarations of another file.
func (f *File) Add(other *File) {
	f.Blocks = append(f.Blocks, other.Blocks...)
	f.Moves = append(f.Moves, other.Moves...)
	f.Removals = append(f.Removals, other.Removals...)
	f.Versions = append(f.Versions, other.Versions...)
	if other.Backend != nil {
		f.Backend = other.Backend
	}
}

// Block is a declaration that a folder may have only once.
type Block struct {
	// Name is the address of a resource or a call. Other things are named as
	// in `output "url"`.
	Name string
	// Managed marks managed resources and calls, and Data the other resources.
	Managed, Data bool
	// Repeated says that it has count or for_each, and Guarded that it has
	// prevent_destroy or a destroy-time provisioner.
	Repeated, Guarded bool
	// Keys are its instances, if its count or for_each is a constant. They are nil otherwise.
	Keys []addrs.Key
	// Source is that of a call.
	Source string
	// Text is empty in JSON.
	Text  []byte
	Range hcl.Range
}

// Move is a moved block.
type Move struct {
	From, To addrs.Path
	Range    hcl.Range
}

// Removal is a removed block.
type Removal struct {
	From addrs.Path
	// Forget says that nothing is destroyed.
	Forget bool
}

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "locals"}, {Type: "terraform"}, {Type: "moved"}, {Type: "removed"}, {Type: "import"},
}}

// Scan reads a file in the syntax that its name implies. After errors the File
// has what could be made out.
func Scan(name string, src []byte) (*File, hcl.Diagnostics) {
	parsed, diags := parse(name, src)
	f := &File{}
	content, _, _ := parsed.Body.PartialContent(topLevel)
	f.blocks = content.Blocks
	for _, block := range content.Blocks {
		f.read(block, src)
	}
	return f, diags
}

func parse(name string, src []byte) (*hcl.File, hcl.Diagnostics) {
	if tffile.IsJSON(name) {
		return json.Parse(src, name)
	}
	body, diags := longtext.ParseConfig(src, name, hcl.InitialPos)
	return &hcl.File{Body: body, Bytes: src}, diags
}

func (f *File) read(block *hcl.Block, src []byte) {
	switch block.Type {
	case "resource", "data", "ephemeral", "module":
		f.Blocks = append(f.Blocks, resourceOrCall(block, src))
	case "provider":
		name := block.Labels[0]
		if alias, ok := literal(argument(block.Body, "alias")); ok {
			name += "." + alias
		}
		f.declare("provider", name, block.DefRange)
	case "locals":
		for _, local := range arguments(block.Body) {
			f.declare("local", local.Name, local.NameRange)
		}
	case "terraform":
		f.settings(block.Body, src)
	case "moved":
		from, fromOK := address(argument(block.Body, "from"))
		if to, ok := address(argument(block.Body, "to")); ok && fromOK {
			f.Moves = append(f.Moves, Move{from, to, block.DefRange})
		}
	case "removed":
		if from, ok := address(argument(block.Body, "from")); ok {
			f.Removals = append(f.Removals, Removal{from, lifecycleSays(block.Body, "destroy", "false", false)})
		}
	case "import":
	case "check":
		for _, data := range blocks(block.Body, "data", "type", "name") {
			f.Blocks = append(f.Blocks, resourceOrCall(data, src))
		}
		fallthrough
	default:
		f.declare(block.Type, block.Labels[0], block.DefRange)
	}
}

func (f *File) declare(kind, name string, at hcl.Range) {
	f.Blocks = append(f.Blocks, Block{Name: addrs.Declaration(kind, name), Range: at})
}

func (f *File) settings(body hcl.Body, src []byte) {
	if version, ok := literal(argument(body, "required_version")); ok {
		f.Versions = append(f.Versions, version)
	}
	for _, backend := range append(blocks(body, "backend", "type"), blocks(body, "cloud")...) {
		f.Backend = configs.NewBackend(append(backend.Labels, "cloud")[0])
		readBackend(f.Backend, "", backend.Body, src)
		f.Blocks = append(f.Blocks, Block{Name: "backend", Range: backend.DefRange})
	}
	for _, block := range blocks(body, "required_providers") {
		f.Blocks = append(f.Blocks, Block{Name: "required_providers", Range: block.DefRange})
	}
}

func resourceOrCall(block *hcl.Block, src []byte) Block {
	b := Block{
		Name:     strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource."),
		Managed:  block.Type == "resource" || block.Type == "module",
		Repeated: argument(block.Body, "count") != nil || argument(block.Body, "for_each") != nil,
		Guarded:  lifecycleSays(block.Body, "prevent_destroy", "true", true) || lifecycleSays(block.Body, "destroy", "false", true),
		Range:    block.DefRange,
	}
	b.Data, b.Keys = !b.Managed, constantKeys(block.Body)
	if block.Type == "module" {
		b.Source, _ = literal(argument(block.Body, "source"))
	}
	for _, provisioner := range blocks(block.Body, "provisioner", "type") {
		if when := argument(provisioner.Body, "when"); when != nil && hcl.ExprAsKeyword(when) == "destroy" {
			b.Guarded = true
		}
	}
	if native, ok := block.Body.(*hclsyntax.Body); ok {
		b.Text = hcl.RangeBetween(block.DefRange, native.SrcRange).SliceBytes(src)
	}
	return b
}

func readBackend(backend *configs.Backend, path string, body hcl.Body, src []byte) {
	for _, arg := range arguments(body) {
		if v, diags := arg.Expr.Value(&hcl.EvalContext{}); !diags.HasErrors() && v.IsWhollyKnown() {
			backend.Set(path+arg.Name, v)
		} else {
			backend.SetUnknown(path+arg.Name, string(arg.Expr.Range().SliceBytes(src)))
		}
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			readBackend(backend, path+block.Type+".", block.Body, src)
		}
	}
}

// lifecycleSays reports whether a lifecycle argument has a value. It returns ifUnclear for one that is not a constant.
func lifecycleSays(body hcl.Body, name, value string, ifUnclear bool) bool {
	return slices.ContainsFunc(blocks(body, "lifecycle"), func(lifecycle *hcl.Block) bool {
		arg := argument(lifecycle.Body, name)
		text, constant := literal(arg)
		return text == value || arg != nil && !constant && ifUnclear
	})
}

func literal(expr hcl.Expression) (string, bool) {
	if expr == nil {
		return "", false
	}
	switch v, diags := expr.Value(nil); {
	case diags.HasErrors() || !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		return v.AsString(), true
	case v.Type() == cty.Bool:
		return strconv.FormatBool(v.True()), true
	}
	return "", false
}

func address(expr hcl.Expression) (addrs.Path, bool) {
	if expr == nil {
		return addrs.Path{}, false
	}
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	return addrs.FromTraversal(traversal)
}

// These pick one thing out of a body in either syntax. Whatever else is wrong
// with the body is for Terraform to report.

func argument(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if arg := content.Attributes[name]; arg != nil {
		return arg.Expr
	}
	return nil
}

// arguments returns them as written.
func arguments(body hcl.Body) []*hcl.Attribute {
	all, _ := body.JustAttributes()
	return slices.SortedFunc(maps.Values(all), func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
}

func blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}

// maxKeys is far above the count of any real block.
const maxKeys = 100_000

// constants has the functions that a count or for_each wraps a constant in.
var constants = &hcl.EvalContext{Functions: map[string]function.Function{
	"toset": stdlib.MakeToFunc(cty.Set(cty.String)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "length": stdlib.LengthFunc,
}}

// IsEmpty reports a block that plainly has no instances.
func (b Block) IsEmpty() bool { return b.Keys != nil && len(b.Keys) == 0 }

func constantKeys(body hcl.Body) []addrs.Key {
	keys := []addrs.Key{}
	if count := argument(body, "count"); count != nil {
		var n int
		if v, diags := count.Value(constants); diags.HasErrors() || gocty.FromCtyValue(v, &n) != nil || n > maxKeys {
			return nil
		}
		for i := range n {
			keys = append(keys, addrs.IntKey(i))
		}
		return keys
	}
	forEach := argument(body, "for_each")
	if forEach == nil {
		return nil
	}
	v, diags := forEach.Value(constants)
	if diags.HasErrors() || !v.IsWhollyKnown() || v.IsNull() || !v.CanIterateElements() {
		return nil
	}
	for members := v.ElementIterator(); members.Next(); {
		name, _ := members.Element()
		if name.IsNull() || name.Type() != cty.String {
			return nil
		}
		keys = append(keys, addrs.StringKey(name.AsString()))
	}
	return keys
}
