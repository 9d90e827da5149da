package nodes

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/render"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// template evaluates one of the registry's file templates.
type template struct {
	vertex
	*registry.Template
}

func declareTemplate(b *builder, t *registry.Template) {
	n := &template{vertex{kind: "template", name: t.File, module: b.rootModule()}, t}
	if len(t.Blocks) > 0 {
		n.at = t.Blocks[0].Range
	}
	b.add(n)
}

func (n *template) connect(b *builder) {
	b.connect(n, n.module, static.References(n.Condition))
	for _, source := range n.Blocks {
		b.connect(n, n.module, static.BlockReferences(source))
	}
	b.connectFile(n, n.File)
}

func (n *template) evaluate(w *walk) {
	root := w.rootScope()
	if holds, _, _ := root.site().holds(n.Condition, "A file's condition"); !holds {
		return
	}
	for _, source := range n.Blocks {
		if source.Name == "terraform" {
			// No module's output may stand here, so its value has to.
			addSettings(w, cmp.Or(w.inlined, w).rootScope().site(), source, n.File, n.Requirements)
		} else {
			addLoose(root.site(), source, n.File)
		}
	}
}

// addLoose adds a block that is written as it stands, apart from its bindings.
func addLoose(at *site, source *configs.Item, file string) {
	b := wholeBlock(at, source, file)
	if addr := static.Address(source); addr.Type != "" {
		b.Identify(addrs.Path{Resource: addr}, addrs.Path{Resource: addr})
		b.guarded = addr.Mode == addrs.Managed && configs.IsGuarded(source)
		// Entries may each bring the same data source.
		if addr.Mode == addrs.Data && slices.ContainsFunc(at.w.loose, func(other *generated) bool {
			return other.Symbol != nil && other.Symbol.Text == b.Symbol.Text && bytes.Equal(syntax.AppendBlock(nil, other.Item), syntax.AppendBlock(nil, b.Item))
		}) {
			return
		}
	}
	at.w.loose = append(at.w.loose, b)
}

// settings are what the terraform blocks of templates, or of a root module, have asked for.
type settings struct {
	providers.Requirements
	// home is the block that gets the merged requirements.
	home *generated
}

// addSettings adds a terraform block, less its requirements.
func addSettings(w *walk, at *site, source *configs.Item, file string, requirements []*configs.Requirement) {
	home := false
	for _, item := range source.Body {
		if item.Name == "required_version" && !item.IsBlock() {
			if v := at.Eval(item.Expr); v.IsKnown() && v.Certain().Type() == cty.String && !v.Certain().IsNull() {
				w.settings.Versions = append(w.settings.Versions, v.Certain().AsString())
			} else {
				w.Fail(item.Range, "Invalid version constraint", "required_version must be a string that is known before Terraform runs.")
			}
		}
		home = home || item.Name == "required_providers"
	}
	b := wholeBlock(at, static.Without(source, "required_providers", "required_version"), file)
	if backend := render.Backend(&at.Evaluator, source); backend != nil {
		w.result.Backend, w.result.BackendFile = backend, file
	}
	if home {
		w.settings.Own = append(w.settings.Own, requirements...)
	}
	if root := w.rootModule(); len(root.Requirements) > 0 && root.Requirements[0].Range.Filename == source.Range.Filename {
		home = true
	}
	if w.settings.home == nil || home {
		w.settings.home = b
	}
	w.loose = append(w.loose, b)
}

// writeRequirements merges what the root and the inlined modules require into one terraform block.
func writeRequirements(w *walk) {
	for _, m := range w.modules {
		// What a root module's calls require counts whether or not they have instances.
		absent := m.Owner() != nil && len(cmp.Or(w.inlined, w).scopes[m.id]) == 0
		w.settings.Modules = append(w.settings.Modules, providers.Module{Use: m.Use, Kept: m.keep != "", Absent: absent})
	}
	var items []*syntax.Item
	version, required := w.providers.Merge(w.settings.Requirements, unwrapped(w.blocks))
	w.result.Providers = w.providers.Installed(w.settings.Requirements, required, unwrapped(w.blocks))
	if w.result.RequiredVersion = version; version != "" {
		items = append(items, &syntax.Item{Name: "required_version", Value: syntax.Text(version)})
	}
	if len(required.Body) > 0 {
		items = append(items, required)
	}
	home := w.settings.home
	if home == nil && len(items) > 0 {
		home = w.rootScope().newBlock(VersionsFile, diag.Nowhere)
		home.Item, w.blocks = &syntax.Item{Name: "terraform"}, append(w.blocks, home)
	}
	if home != nil {
		if len(home.Item.Body) > 0 {
			home.Item.Body[0].Gap = true
		}
		home.Item.Body = append(items, home.Item.Body...)
	}
	noteProviderMeta(w, home)
	w.blocks = slices.DeleteFunc(w.blocks, func(b *generated) bool { return b.Item.Name == "terraform" && len(b.Item.Body) == 0 })
}

// noteProviderMeta says once that provider_meta is dropped. An app is generated
// again and again and its owner can do nothing about it, so there it is a comment.
func noteProviderMeta(w *walk, home *generated) {
	const note = "The provider_meta of inlined modules is left out. It describes a module to its provider, and no plan depends on it."
	for _, m := range w.modules[1:] {
		for _, settings := range m.Settings {
			switch meta := configs.Find(settings.Body, "provider_meta"); {
			case meta == nil || len(w.scopes[m.id]) == 0:
				continue
			case m.Owner() != nil && home != nil:
				home.Item.Comments = append(slices.Clip(home.Item.Comments), "# "+note)
			default:
				w.Warn(meta.Range, "provider_meta dropped", note)
			}
			return
		}
	}
}
