package nodes

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/funcs"
	"github.com/tfexpand/tfexpand/nodes/internal/instances"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/render"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// scope is one instance of a module.
type scope struct {
	w      *walk
	module *module
	parent *scope
	steps  []addrs.Step
	prefix string
	// round is what count or each says in the call's arguments.
	round instances.Round
	// item and instance are set for an entry, and instance is handed down.
	item     *registry.Item
	instance *Instance
	// ignored is what the entry adds to ignore_changes in this instance, by origin without keys. It is handed down too.
	ignored []assets.Edit
	// existence is what made this instance, and dependsOn what the calls around it were told to wait for.
	existence, dependsOn *partial.Deps

	// top is what site has returned, and arguments the place where the variables evaluate theirs.
	top, arguments *site

	memo   partial.Memo
	values []partial.Value
	// behind has what each of the values names, once that has been gathered.
	behind    []*upstream.Set
	resources []*resourceState
	calls     []*callState
	rules     map[*variable]*block.Rules
	// blocks are those that stand for neither a resource nor a call.
	blocks []*generated
	// kept is the module block of an entry's instance that is not inlined.
	kept *generated
}

// generated is a block of the output, with what the walk made it from.
type generated struct {
	*block.Block
	scope *scope
	// One of resource and call is set for a block of that kind.
	resource *resourceState
	call     *callState
	// fact is what a reference to the block depends on.
	fact *partial.Deps
	// uses is all that it was made from, and dependsOn what its own depends_on names.
	uses, dependsOn *partial.Deps
	// reason is why a call is kept.
	reason string
	// guarded marks a template's resource that has prevent_destroy or a destroy provisioner.
	guarded bool
	// position orders the blocks of a file, and text is the block as it was printed.
	position int
	text     []byte
}

func unwrapped(all []*generated) []*block.Block {
	return lists.Map(all, func(b *generated) *block.Block { return b.Block })
}

// childScope returns an instance that no node will visit unless it is entered.
func (w *walk) childScope(m *module, parent *scope, step addrs.Step) *scope {
	s := &scope{w: w, module: m, parent: parent}
	if parent != nil {
		s.steps = append(slices.Clip(parent.steps), step)
		s.prefix = addrs.Join(parent.prefix, step.Call) + step.Key.Suffix()
		s.instance, s.ignored, s.existence, s.dependsOn = parent.instance, parent.ignored, parent.existence, parent.dependsOn
	}
	return s
}

func (w *walk) newScope(m *module, parent *scope, step addrs.Step) *scope {
	s := w.childScope(m, parent, step)
	s.values = make([]partial.Value, m.slots)
	s.resources = make([]*resourceState, len(m.resources))
	s.calls = make([]*callState, len(m.children))
	w.scopes[m.id] = append(w.scopes[m.id], s)
	return s
}

func (w *walk) rootScope() *scope { return w.scopes[0][0] }

func (s *scope) isRoot() bool { return s.parent == nil }

// call returns the call of that name, or nil.
func (s *scope) call(name string) *callState {
	if child := s.module.child[name]; child != nil {
		return s.calls[child.position]
	}
	return nil
}

// resource returns the resource with that address, or nil.
func (s *scope) resource(addr addrs.Resource) *resourceState {
	if r := s.module.resourceAt[addr]; r != nil {
		return s.resources[r.position]
	}
	return nil
}

// output returns the value of one of the instance's outputs.
func (s *scope) output(name string, at hcl.Range) partial.Value {
	switch {
	case s.kept == nil:
		return s.values[s.module.outputs[name].slot]
	case s.module.Output(name) == nil:
		return partial.Fail(diag.Error(at, "Output needs inlining", "The entry %q has %q only in its output_map, which cannot reach into a module block. Give the module an output of that name.", s.module.Call.Name, name))
	default:
		return keptOutput(s.kept, name)
	}
}

// site returns the place at the top of the module. A registry's expressions leave notes in theirs, so there each gets a new one.
func (s *scope) site() *site {
	if s.top == nil || s.isRoot() {
		s.top = s.newSite()
	}
	return s.top
}

// newSite returns a place in the module that the caller may change.
func (s *scope) newSite() *site {
	at := &site{scope: s}
	at.Scope, at.Budget, at.Memo = at, s.w.budget, &s.memo
	return at
}

// caller returns the place of the call's arguments.
func (s *scope) caller() *site {
	at := s.parent.newSite()
	at.round, at.item, at.own = s.round, s.item, s
	return at
}

// fileAt returns the file for something written in the module.
func (s *scope) fileAt(at hcl.Range) string {
	if s.isRoot() {
		return block.RootFile(at)
	}
	return s.module.file
}

// newBlock returns an empty block for something written at a place in the module.
func (s *scope) newBlock(file string, at hcl.Range) *generated {
	b := &generated{Block: &block.Block{File: file, At: at, NamedAt: at, Prefix: s.prefix}, scope: s}
	if b.fact = (&partial.Deps{Fact: b.Block}); s.instance != nil {
		b.NamedAt = s.instance.Range
	}
	return b
}

// write adds a block that stands for neither a resource nor a call.
func (s *scope) write(b *generated) { s.blocks = append(s.blocks, b) }

// eachBlock visits the blocks of an instance and of the calls in it, in the order that they are written.
func (s *scope) eachBlock(visit func(*generated)) {
	if s.kept != nil {
		visit(s.kept)
	}
	for _, r := range s.resources {
		for _, b := range r.blocks {
			visit(b)
		}
	}
	for _, c := range s.calls {
		c.eachBlock(visit)
	}
	for _, b := range s.blocks {
		visit(b)
	}
}

// bind makes a value one that its readers share, or reports its failure.
func (s *scope) bind(v partial.Value, kind, name string, at hcl.Range) partial.Value {
	return s.bindIn(s.fileAt(at), v, kind, name, at)
}

// bindIn is bind, with the file for a local that the value may need.
func (s *scope) bindIn(file string, v partial.Value, kind, name string, at hcl.Range) partial.Value {
	if !s.w.Succeeds(v) {
		return report.Broken()
	}
	if s.w.Explain && kind != "" {
		v = v.Through(&report.Cause{Kind: kind, Name: name, At: at})
	}
	if v.IsKnown() {
		return partial.Table(v, func() *syntax.Local { return s.w.locals.New(s.prefixed(name), file) })
	}
	s.w.budget.Write(v.Size(), v.Deps(), at)
	return partial.Bind(v, s.prefixed(name), func(name string) *syntax.Local {
		l := s.w.locals.New(name, file)
		if kind != "" {
			s.w.locals.Declared = append(s.w.locals.Declared, l)
		}
		return l
	})
}

func (s *scope) prefixed(name string) string {
	if s.prefix == "" {
		return name
	}
	return s.prefix + "_" + name
}

// expand evaluates a block's count or for_each.
func (s *scope) expand(r configs.Repetition, label string, at hcl.Range) instances.Expansion {
	switch w := s.w; {
	case r.Count != nil:
		return instances.Count(r.Count, s.site().Eval(r.Count.Expr), w.budget, &w.List)
	case r.ForEach != nil:
		return instances.ForEach(r.ForEach, s.bind(s.site().Eval(r.ForEach.Expr), "", label, r.ForEach.Range), w.budget, &w.List, w.Explain)
	default:
		return instances.Single(at, w.budget)
	}
}

// site is a place in a module's instance where expressions are evaluated. It
// says what references mean there.
type site struct {
	partial.Evaluator
	*scope
	round instances.Round
	// self describes the resource whose body this is.
	self *partial.Resource
	// item and own are the item and the entry's instance that a registry's expression is for.
	item *registry.Item
	own  *scope
	// missing records that a required binding found nothing, and omitted that one came to the fallback "omit".
	missing, omitted bool
}

// Resolve implements partial.Scope.
func (s *site) Resolve(t hcl.Traversal) (partial.Value, hcl.Traversal) {
	switch {
	case t.RootName() == s.round.Name:
		s.Varies()
		return s.round.Value, t[1:]
	case s.isRoot():
		return s.w.root.resolve(s, t)
	default:
		return s.resolveInModule(t)
	}
}

func (s *site) resolveInModule(t hcl.Traversal) (partial.Value, hcl.Traversal) {
	m := s.module
	if n := m.value(t); n != nil {
		return s.values[n.slot], t[2:]
	}
	switch root, name := t.RootName(), addrs.NameAt(t, 1); {
	case root == "count" || root == "each" || root == "self" && s.self == nil:
		return partial.Fail(diag.Error(t.SourceRange(), "Reference out of place", "%q has no meaning here. It needs a block with count or for_each, or for self, a resource.", root)), nil
	case root == "self":
		return partial.Instance(&syntax.Name{Text: root}, s.self), t[1:]
	case root == "path" && name == "module":
		return partial.Known(cty.StringVal(s.w.needs.PathModule(m.Use))), t[2:]
	case root == "path" && name != "", (root == "terraform" || root == "tofu") && name == "workspace":
		return instances.LateName(root+"."+name, cty.String).SeenByValidate(), t[2:]
	case root == "module" && m.child[name] != nil:
		return s.call(name).resolve(t)
	}
	if addr, rest, ok := addrs.CutResource(t); ok && m.resourceAt[addr] != nil {
		return s.resource(addr).value, rest
	}
	return s.asWritten(t)
}

// asWritten leaves a reference to Terraform.
func (s *site) asWritten(t hcl.Traversal) (partial.Value, hcl.Traversal) {
	text, steps := t.RootName(), 1
	length := 2
	if text == "data" || text == "ephemeral" || text == "action" || text == "method" || text == "key_provider" {
		length = 3
	}
	for ; steps < length && addrs.NameAt(t, steps) != ""; steps++ {
		text += "." + addrs.NameAt(t, steps)
	}
	if s.own != nil {
		s.Varies()
		text = strings.ReplaceAll(text, registry.InstancePlaceholder, s.own.prefix)
	}
	s.w.noteOutside(text, t.SourceRange())
	return partial.Opaque(&syntax.Name{Text: text}), t[steps:]
}

// Files implements partial.Scope.
func (s *site) Files(call hcl.Range) funcs.Files {
	if s.isRoot() && s.w.Inputs != nil {
		return registryFiles{s.w.needs.Files(s.module.Use), s.w, call}
	}
	return s.w.needs.Files(s.module.Use)
}

// registryFiles notes the files of the app that a registry's expression asks Terraform to read.
type registryFiles struct {
	funcs.Files
	w    *walk
	call hcl.Range
}

func (f registryFiles) Resolve(name string) (fs.FS, string, bool) {
	if _, err := f.w.Inputs.ReadFile(name); err == nil {
		f.w.result.AppFiles = append(f.w.result.AppFiles, AppFile{name, f.call})
	}
	return f.Files.Resolve(name)
}

func (s *site) Provider(name string) string {
	if s.isRoot() {
		return name
	}
	ref := s.w.providers.ForFunction(s.module.Use, name)
	s.w.settings.Named = append(s.w.settings.Named, ref.Name)
	return strings.ReplaceAll(ref.String(), ".", "::")
}

// body returns what evaluates the content of a block here.
func (s *site) body(b *generated) *render.Body {
	return &render.Body{Evaluator: &s.Evaluator, Module: s, Diags: &s.w.List, Locals: &s.w.locals, Target: b.Block, Explain: s.w.Explain}
}

// Undeclared implements render.Module.
func (s *site) Undeclared(expr hclsyntax.Expression) *hcl.Diagnostic {
	return s.module.undeclared[expr]
}

func (s *site) IsResourceType(name string) bool { return s.w.attributes[name] != nil }

func (s *site) PassesVariable(refs []hcl.Traversal) bool {
	return s.passesVariable(refs, map[string]bool{})
}

func (s *site) passesVariable(refs []hcl.Traversal, seen map[string]bool) bool {
	return slices.ContainsFunc(refs, func(t hcl.Traversal) bool {
		switch name := addrs.NameAt(t, 1); t.RootName() {
		case "var":
			_, fixed := s.w.Variables[name]
			return fixed || !s.isRoot()
		case "module":
			child := s.module.child[name]
			return child != nil && s.w.whyKept(child) == "" && !s.call(name).Late
		case "local":
			if seen[name] || s.module.locals[name] == nil {
				return false
			}
			seen[name] = true
			n, isLocal := s.module.locals[name].node.(*local)
			return isLocal && s.passesVariable(n.refs, seen)
		default:
			return false
		}
	})
}

func (s *site) KeepKeys(resources []hcl.Traversal) bool {
	for _, t := range resources {
		addr, _, _ := addrs.CutResource(t)
		if r := s.module.resourceAt[addr]; r != nil && !s.w.keyed[r] {
			s.w.keepKeys(r)
		}
	}
	return s.w.again
}
