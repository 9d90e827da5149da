package tfscan

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/addrs"
)

// File is what a configuration file declares.
type File struct {
	Blocks []Block
	Moves  []Move
	// Removals are the removed blocks.
	Removals []Removal
	// Backend has the type under "" and the literal arguments, or is nil.
	Backend map[string]string
}

// Add appends the declarations of another file.
func (f *File) Add(other *File) {
	f.Blocks = append(f.Blocks, other.Blocks...)
	f.Moves = append(f.Moves, other.Moves...)
	f.Removals = append(f.Removals, other.Removals...)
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
	// Empty says that its count is plainly 0.
	Empty bool
	// Text is empty in JSON.
	Text  []byte
	Range hcl.Range

	body hcl.Body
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
	{Type: "locals"}, {Type: "terraform"}, {Type: "moved"}, {Type: "removed"},
}}

// Scan reads a file in the syntax that its name implies. After errors the File
// has what could be made out.
func Scan(name string, src []byte) (*File, hcl.Diagnostics) {
	var parsed *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		parsed, diags = json.Parse(src, name)
	} else {
		parsed, diags = hclsyntax.ParseConfig(src, name, hcl.InitialPos)
	}
	f := &File{}
	content, _, _ := parsed.Body.PartialContent(topLevel)
	for _, block := range content.Blocks {
		f.read(block, src)
	}
	return f, diags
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
		f.settings(block.Body)
	case "moved":
		from, fromOK := address(argument(block.Body, "from"))
		if to, ok := address(argument(block.Body, "to")); ok && fromOK {
			f.Moves = append(f.Moves, Move{from, to, block.DefRange})
		}
	case "removed":
		if from, ok := address(argument(block.Body, "from")); ok {
			f.Removals = append(f.Removals, Removal{from, lifecycleSays(block.Body, "destroy", "false")})
		}
	default:
		f.declare(block.Type, block.Labels[0], block.DefRange)
	}
}

func (f *File) declare(kind, name string, at hcl.Range) {
	f.Blocks = append(f.Blocks, Block{Name: kind + ` "` + name + `"`, Range: at})
}

func (f *File) settings(body hcl.Body) {
	for _, backend := range append(blocks(body, "backend", "type"), blocks(body, "cloud")...) {
		f.Backend = Block{body: backend.Body}.Literals()
		f.Backend[""] = append(backend.Labels, "cloud")[0]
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
		Guarded:  lifecycleSays(block.Body, "prevent_destroy", "true"),
		Range:    block.DefRange,
		body:     block.Body,
	}
	b.Data = !b.Managed
	if count := argument(block.Body, "count"); count != nil {
		n, diags := count.Value(nil)
		b.Empty = !diags.HasErrors() && n.RawEquals(cty.Zero)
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

// Literals returns the arguments that are plain strings or bools.
func (b Block) Literals() map[string]string {
	all := map[string]string{}
	for _, arg := range arguments(b.body) {
		if text, ok := literal(arg.Expr); ok {
			all[arg.Name] = text
		}
	}
	return all
}

func lifecycleSays(body hcl.Body, name, value string) bool {
	for _, lifecycle := range blocks(body, "lifecycle") {
		if text, _ := literal(argument(lifecycle.Body, name)); text == value {
			return true
		}
	}
	return false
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
