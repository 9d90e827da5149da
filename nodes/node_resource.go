package nodes

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/render"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// resource evaluates the body of a resource, data or ephemeral block.
type resource struct {
	vertex
	*configs.Resource
	position int
	expand   *expandResource
	facts    *partial.Resource
	enabled  *configs.Item
	// refs is what the body names, less count, each and self.
	refs []hcl.Traversal
	// waitsFor is all that its text names, less itself.
	waitsFor []hcl.Traversal
	// provider is the provider argument to write, or nil. keyedProvider is that of a root resource which picks an instance of its provider.
	provider      syntax.Expr
	keyedProvider static.Target
	// source has that of its provider. sharedAs is as in block.Block.
	source   []string
	sharedAs string
	view     syntax.View
}

func declareResource(b *builder, m *module, config *configs.Resource) {
	r := &resource{vertex: vertex{"resource", config.Addr.String(), m, config.Block.Range}, Resource: config, position: len(m.resources)}
	r.expand = &expandResource{vertex{"expand", r.name, m, r.at}, r}
	r.source = []string{m.ProviderSource(r.Provider.Name)}
	r.facts, r.view = r.knownFacts(b.attributes), providers.ViewOf(r.source[0], r.Addr.Type)
	if lifecycle := configs.Find(config.Block.Body, "lifecycle"); lifecycle != nil {
		r.enabled = configs.Find(lifecycle.Body, "enabled")
	}
	if i := slices.IndexFunc(m.Opaque, func(item *configs.Item) bool { return static.Address(item) == r.Addr }); i >= 0 {
		r.keyedProvider = static.ReadTarget(static.Expr(configs.Find(m.Opaque[i].Body, "provider")))
	}
	r.refs = slices.DeleteFunc(append(static.BlockReferences(config.Block), r.keyedProvider.References()...), func(t hcl.Traversal) bool {
		return t.RootName() == "count" || t.RootName() == "each" || t.RootName() == "self"
	})
	r.waitsFor = slices.DeleteFunc(slices.Concat(r.refs, r.DependsOn, static.References(static.Expr(r.Count), static.Expr(r.ForEach))), func(t hcl.Traversal) bool {
		addr, _, _ := addrs.CutResource(t)
		return addr == r.Addr
	})
	m.resources, m.resourceAt[config.Addr] = append(m.resources, r), r
	b.add(r.expand)
	b.add(r)
}

// knownFacts returns what is known of the resource's attributes. All resources of a type share the list of those that are sure to exist.
func (r *resource) knownFacts(checked map[string]map[string]bool) *partial.Resource {
	kind := strings.TrimSuffix(r.Addr.String(), "."+r.Addr.Name)
	if checked[kind] == nil {
		checked[kind] = map[string]bool{}
	}
	facts := &partial.Resource{Checked: checked[kind], Types: providers.KnownAttributes(r.source[0], kind)}
	if facts.Types != nil {
		facts.Checked["id"] = true
	}
	for _, item := range r.Block.Body {
		if item.Name == "_" {
			facts.Types = nil
		}
		if _, typed := facts.Types[item.Name]; typed {
			facts.Given = append(facts.Given, item.Name)
		}
	}
	return facts
}

func (r *resource) connect(b *builder) {
	m := r.module
	b.dag.Connect(r.expand, r, "")
	b.connect(r, m, r.refs)
	b.connectDependencies(r, m, r.DependsOn)
	r.connectProvider(b)
	if m.parent == nil {
		b.connectFile(r, block.RootFile(r.at))
	}
}

// connectProvider finds the root's configuration that the resource uses.
func (r *resource) connectProvider(b *builder) {
	ref, ok := b.providers.Resolve(r.module.Use, r.Provider)
	if !ok {
		b.Fail(r.at, "Provider not passed", "This block uses the provider configuration %s, which the call at %s does not pass. Add it to the call's providers.", r.Provider, diag.Position(r.module.Call.Range))
		return
	}
	if provider := b.configured[ref.String()]; provider != nil {
		b.imply(provider, r)
	}
	if r.keyedProvider != nil {
		return
	}
	if implied, _, _ := strings.Cut(r.Addr.Type, "_"); ref.Alias != "" || ref.Name != implied {
		r.provider = &syntax.Name{Text: ref.String()}
	}
	if r.Addr.Mode == addrs.Data && r.Check == "" && providers.DescribesProvider(r.source[0], r.Addr.Type) {
		r.sharedAs = r.Addr.Type + " " + ref.String()
	}
}

func (r *resource) upstream(g *upstream.Gatherer, s *scope) upstream.Set {
	return upstream.Join(s.upstreamOf(g, r.waitsFor), s.upstreamOfCalls(g))
}

func (r *resource) evaluate(w *walk) {
	for _, s := range w.scopes[r.module.id] {
		state := s.resources[r.position]
		dependsOn := s.site().dependencies(r.DependsOn)
		if len(state.blocks) == 0 {
			state.absence = partial.Join(s.site().Touch(r.refs), state.Deps, dependsOn, s.existence, s.dependsOn)
		}
		for i, b := range state.blocks {
			b.dependsOn = dependsOn
			r.render(state, b, i)
		}
	}
}

// render writes the block of the resource's i-th instance, or the one block of all its instances.
func (r *resource) render(state *resourceState, b *generated, i int) {
	s, at := state.scope, state.scope.newSite()
	at.self = r.facts
	body := at.body(b)
	body.View, body.Checked = r.view, providers.Validates(r.Addr.Type)
	body.Uses = make([]*partial.Deps, 0, 2*len(r.Block.Body))
	var head []*syntax.Item
	if state.unrolled || state.Argument == nil {
		at.round, body.Unsure = state.Rounds[i], r.enabled != nil
	} else {
		at.round, head, body.Uses = state.AnyRound(), append(head, state.Item()), append(body.Uses, state.Value.Deps())
		if state.MayBeEmpty() {
			body.Unsure, body.Hidden = true, state.UnknownKey()
		}
	}
	if r.provider != nil {
		head = append(head, &syntax.Item{Name: "provider", Value: r.provider, Static: true})
	} else if r.keyedProvider != nil {
		head = append(head, &syntax.Item{Name: "provider", Value: render.Address(&at.Evaluator, &s.w.List, nil, r.keyedProvider), Static: true})
	}
	if s.w.Explain {
		b.Arguments = append(b.Arguments, block.Argument{Deps: partial.Join(s.existence, state.Deps), At: r.at})
	}
	b.Item = body.Block(r.Block, "")
	if len(head) > 0 && len(b.Item.Body) > 0 {
		b.Item.Body[0].Gap = true
	}
	b.Item.Body = slices.Insert(b.Item.Body, 0, head...)
	for _, edit := range s.editsOf(b.Origin) {
		edit.Apply(b.Item, r.Resource)
	}
	b.Suppress(slices.Concat(r.module.CallComments(), static.Comments(r.Block), r.Directives))
	b.uses = partial.Join(append(body.Uses, s.existence, state.Deps)...)
	b.Nested, b.Exists, b.CreatesFirst = r.Check != "", !state.MayBeEmpty() && r.enabled == nil, r.CreatesFirst
	b.Providers, b.SharedAs = r.source, r.sharedAs
}

// editsOf returns what the registry adds to the lifecycle of the resource with this origin.
func (s *scope) editsOf(origin addrs.Path) []assets.Edit {
	edits := lists.Filter(s.ignored, func(e assets.Edit) bool { return e.Resource.Holds(origin) })
	if isProtected(s, origin) {
		edits = append(edits, assets.Edit{Resource: origin})
	}
	return edits
}

// isProtected reports whether the resource with this origin gets prevent_destroy.
func isProtected(s *scope, origin addrs.Path) bool {
	w, entry := s.w, s.module.Owner()
	if entry == nil || origin.Resource.Mode != addrs.Managed || w.Inputs.IsPreview() {
		return false
	}
	if len(w.Protect) > 0 {
		if protected, said := w.Protect[origin.WithoutKeys().String()]; said {
			return protected
		}
	}
	origin.Steps = origin.Steps[1:]
	return entry.Data.Has(origin)
}
