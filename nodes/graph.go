package nodes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/graph"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
	"github.com/tfexpand/tfexpand/nodes/internal/link"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/providers"
	"github.com/tfexpand/tfexpand/nodes/internal/secrets"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// Graph is built once from configuration alone. Any number of walks may run on it at once.
type Graph struct {
	root root
	// modules has the root module, and then every call.
	modules []*module
	dag     *graph.Graph[node, string]
	// order has every node but the emit nodes, which come last.
	order     []node
	emits     map[string]*emit
	providers *providers.Names
	places    *assets.Places
	secrets   func() *secrets.Findings
	// attributes has, for each resource type, those that Terraform checks to exist.
	attributes map[string]map[string]bool
	// terraformEdges has what each node depends on in Terraform's own graph. It is nil if no resource has create_before_destroy.
	terraformEdges map[node][]node
	// ignoredFiles are the generated files that come from files which git ignores.
	ignoredFiles []string
	// faults keep the graph from being walked.
	faults hcl.Diagnostics
	// passed is all that the walks share and change.
	passed partial.Passed
}

// root is what stands at the top of a graph: a [RegistryGraph] or a [ModuleGraph].
type root interface {
	// declareCall completes one of the root's calls, and declare adds the root's other nodes.
	declareCall(*module)
	declare(*builder)
	// These three say what a reference in the root's own expressions means.
	connect(*builder, node, hcl.Traversal)
	resolve(*site, hcl.Traversal) (partial.Value, hcl.Traversal)
	upstream(*upstream.Gatherer, *scope, hcl.Traversal) upstream.Set
	// omits reports an argument of one of the root's calls that is to be left out.
	omits(*site, hclsyntax.Expression) bool
	// close runs once every node is evaluated.
	close(*walk)
}

// node is something written in the configuration.
type node interface {
	describe() *vertex
	// connect adds its edges, once all nodes exist.
	connect(*builder)
	// evaluate does its work for all its instances.
	evaluate(*walk)
}

// vertex is what every node has.
type vertex struct {
	kind, name string
	module     *module
	at         hcl.Range
}

func (v *vertex) describe() *vertex { return v }

func (v *vertex) String() string {
	if v.module == nil || v.module.address == "" {
		return v.name
	}
	return strings.TrimSuffix(v.module.address+"."+v.name, ".")
}

// module is the root, or one call and the nodes of the module that it calls.
type module struct {
	*static.Use
	// id is its place among the graph's modules, and position that among its parent's children.
	id, position int
	parent       *module
	// address is how errors and drawings name it, and file is where its blocks are written.
	address, file string
	// keep is why the call can never be inlined. It then has no nodes inside.
	keep string
	// undeclared has the errors of arguments that name something undeclared, and may never be reached.
	undeclared map[hclsyntax.Expression]*hcl.Diagnostic

	expand *expandCall
	close  *closeCall
	// The values of variables, locals and outputs share one list in a scope, which has this many slots.
	variables, locals, outputs map[string]*named
	slots                      int
	resources                  []*resource
	resourceAt                 map[addrs.Resource]*resource
	children                   []*module
	child                      map[string]*module
}

// named is a node that computes one value for each instance of its module.
type named struct {
	node valueNode
	slot int
}

// name gives a node its slot, and enters it in one of the module's tables.
func (m *module) name(table map[string]*named, name string, n valueNode) (slot int) {
	table[name] = &named{n, m.slots}
	m.slots++
	return m.slots - 1
}

// value returns the variable or the local that a reference names, or nil.
func (m *module) value(t hcl.Traversal) *named {
	switch t.RootName() {
	case "var":
		return m.variables[addrs.NameAt(t, 1)]
	case "local":
		return m.locals[addrs.NameAt(t, 1)]
	default:
		return nil
	}
}

// outputNode returns the node of an output or, for a call that is never inlined, the call's.
func (m *module) outputNode(name string) node {
	if output := m.outputs[name]; output != nil {
		return output.node
	}
	return m.expand
}

// top returns the entry's module that this one is, or is inside, or else the root.
func (m *module) top() *module {
	for m.Entry == nil && m.parent != nil {
		m = m.parent
	}
	return m
}

func (g *Graph) rootModule() *module { return g.modules[0] }

// emitOf returns the node that prints a file.
func (g *Graph) emitOf(file string) *emit { return cmp.Or(g.emits[file], newEmit(file)) }

func cycleError(cycle []graph.Edge[node, string]) *hcl.Diagnostic {
	var members []string
	at := cycle[0].From.describe().at
	for _, edge := range slices.Backward(cycle) {
		v := edge.To.describe()
		member := fmt.Sprintf("%s %s (%s)", v.kind, v, diag.Position(v.at))
		if edge.Label != "" {
			member, at = member+", through "+edge.Label, v.at
		}
		members = append(members, member)
	}
	return link.CycleError(at, members)
}

// asTerraformSees returns an edge as it is in Terraform's own graph. The walk needs only
// a resource's instances in order to name it, where Terraform waits for the resource.
func asTerraformSees(e graph.Edge[node, string]) graph.Edge[node, string] {
	if expand, ok := e.From.(*expandResource); ok && e.To != node(expand.resource) {
		e.From = expand.resource
	}
	return e
}
