package providers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
)

// Requirements collects, during a walk, what the output requires.
type Requirements struct {
	// Own and Versions are what a registry's terraform blocks ask for.
	Own      []*configs.Requirement
	Versions []string
	// Named are the providers that module blocks and function calls name.
	Named []string
	// Called are the modules that the output has a module block for.
	Called []*configs.Module
	// Modules are all in the tree.
	Modules []Module
}

// Module is a module, and what became of it.
type Module struct {
	*static.Use
	// Kept says that it can never be inlined, and Absent that the app does not have it.
	Kept, Absent bool
}

// Merge returns the constraint on Terraform's version, and the required_providers block. Either may be empty.
func (p *Names) Merge(r Requirements, blocks []*block.Block) (version string, required *syntax.Item) {
	versions, constraints := r.Versions, map[string][]string{}
	for _, own := range r.Own {
		constraints[own.Name] = append(constraints[own.Name], own.Versions...)
	}
	use := func(name string) {
		if source := p.sources[name]; constraints[name] == nil && source != "" && source != impliedSource(name) {
			constraints[name] = []string{}
		}
	}
	for _, name := range r.Named {
		use(name)
	}
	for _, m := range r.Modules {
		if m.Kept || m.Absent {
			continue
		}
		versions = append(versions, m.Versions...)
		for _, requirement := range m.Requirements {
			name := p.names[requirement.Source]
			if m.Caller == nil {
				name = requirement.Name
			}
			constraints[name] = append(constraints[name], requirement.Versions...)
		}
		for _, resource := range m.Resources {
			use(p.names[m.ProviderSource(resource.Provider.Name)])
		}
	}
	needed := p.needed(r, blocks)
	required = &syntax.Item{Name: "required_providers", Gap: true}
	for _, name := range lists.Keys(constraints) {
		entry := &syntax.Object{Keys: []syntax.Expr{syntax.Text("source")}, Values: []syntax.Expr{syntax.Text(p.sources[name])}, Tall: true}
		if len(constraints[name]) > 0 {
			entry.Keys, entry.Values = append(entry.Keys, syntax.Text("version")), append(entry.Values, syntax.Text(allOf(constraints[name])))
		}
		if needed[p.sources[name]] {
			required.Body = append(required.Body, &syntax.Item{Name: name, Value: entry})
		}
	}
	return allOf(versions), required
}

// Installed returns the sources of the providers that Terraform installs for the output. Required is the block that Merge has made.
func (p *Names) Installed(r Requirements, required *syntax.Item, blocks []*block.Block) (sources []string) {
	names := append(lists.Map(required.Body, func(item *syntax.Item) string { return item.Name }), r.Named...)
	var noteBlock func(item *syntax.Item)
	noteBlock = func(item *syntax.Item) {
		switch {
		case item.Name == "check":
			for _, inner := range item.Body {
				noteBlock(inner)
			}
		case len(item.Labels) == 0:
		case item.Name == "provider":
			names = append(names, item.Labels[0])
		case item.Name == "resource" || item.Name == "data" || item.Name == "ephemeral":
			implied, _, _ := strings.Cut(item.Labels[0], "_")
			name, _, _ := strings.Cut(cmp.Or(block.ArgumentText(item, "provider"), implied), ".")
			names = append(names, name)
		}
	}
	for _, b := range blocks {
		if sources = append(sources, b.Providers...); b.Providers == nil {
			noteBlock(b.Item)
		}
	}
	for _, name := range names {
		sources = append(sources, cmp.Or(p.sources[name], impliedSource(name)))
	}
	for _, called := range r.Called {
		static.AnyModule(called, func(m *configs.Module) bool {
			for _, requirement := range m.Requirements {
				sources = append(sources, requirement.Source)
			}
			for _, configured := range m.Providers {
				sources = append(sources, m.ProviderSource(configured.Name))
			}
			return false
		})
	}
	return lists.SortedSet(sources)
}

// impliedSource is the provider that a name stands for without a requirement.
func impliedSource(name string) string { return (&configs.Module{}).ProviderSource(name) }

// needed returns the sources that the root declares or the output uses. The state may also hold what has
// no instances now. Terraform installs a provider for that by itself, but at any version, and without its name.
func (p *Names) needed(r Requirements, blocks []*block.Block) map[string]bool {
	needed := map[string]bool{}
	for _, name := range slices.AppendSeq(slices.Clone(r.Named), maps.Keys(p.declared)) {
		needed[p.sources[name]] = true
	}
	for _, b := range blocks {
		for _, source := range b.Providers {
			needed[source] = true
		}
		if b.Kind == block.Plain && len(b.Item.Labels) > 0 {
			name, _, _ := strings.Cut(b.Item.Labels[0], "_")
			needed[p.sources[name]] = true
		}
	}
	for _, m := range r.Modules {
		for _, resource := range m.Resources {
			source := m.ProviderSource(resource.Provider.Name)
			if !m.Kept && resource.Addr.Mode == addrs.Managed && (m.Owner() == nil || source != impliedSource(p.names[source])) {
				needed[source] = true
			}
		}
		for _, requirement := range m.Requirements {
			needed[requirement.Source] = needed[requirement.Source] || len(m.Removals) > 0 || m.Templates
		}
	}
	return needed
}

// allOf joins version constraints, each once, and of the lower bounds only the highest.
func allOf(constraints []string) string {
	var parts []string
	var lowest *version.Version
	at := -1
	for part := range strings.SplitSeq(strings.Join(lists.Distinct(constraints), ","), ",") {
		part = strings.TrimSpace(part)
		text, bounds := strings.CutPrefix(part, ">=")
		bound, err := version.NewVersion(strings.TrimSpace(text))
		switch bounds = bounds && err == nil && bound.Prerelease() == ""; {
		case bounds && at < 0:
			lowest, at, parts = bound, len(parts), append(parts, part)
		case bounds && bound.GreaterThan(lowest):
			lowest, parts[at] = bound, part
		case !bounds && part != "" && !slices.Contains(parts, part):
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}
