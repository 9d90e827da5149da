package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry/internal/binding"
)

var (
	// refPrefix reads an output of another entry, as in ref:service.name.
	refPrefix = prefix{binding.Rule{Prefix: "ref", Form: binding.PathWithFallback, Mistaken: []string{"module", "entry"}}, compileRef}
	// outputPrefix reads an output of the instance itself, as in output:arn.
	outputPrefix = prefix{binding.Rule{Prefix: "output", Form: binding.Path}, compileOwnOutput}
)

func compileRef(in scope, e *binding.Expr, to target) expression {
	b := in.newBinding(Ref, e, to)
	switch {
	case in.unused:
	case len(b.path) != 2:
		in.Fail(b.Range, "Invalid binding", "A ref: names an entry and one of its outputs, as in ref:service.name. For a part of an output, write hcl:${ref:ID.OUTPUT}.PART.")
	default:
		b.Entry, b.Output = b.path[0], b.path[1]
		if other := findEntry(in, b.Entry, b.Range); other != nil {
			checkOutput(in.List, other, b.Output, b.Range)
		}
	}
	return in.bind(b)
}

func compileOwnOutput(in scope, e *binding.Expr, to target) expression {
	b := in.newBinding(Own, e, to)
	if in.ownOutputs {
		b.Entry, b.Output = in.entry.id, e.Arg.S
		checkOutput(in.List, in.entry, b.Output, b.Range)
	} else {
		in.Fail(b.Range, "Binding out of place", "Only an entry's exports and rules can read its own outputs, directly or through a local. Use ref:ID.OUTPUT for another entry's.")
	}
	return in.bind(b)
}

// findEntry returns the entry with an id, or nil after an error.
func findEntry(in scope, id string, at hcl.Range) *entrySpec {
	e := in.spec.entry(id)
	if e == nil {
		ids := lists.Map(in.spec.entries, func(e *entrySpec) string { return e.id })
		in.Fail(at, "Unknown entry", "The registry has no entry with the id %q.%s", id, diag.SuggestOrList(id, ids, "Its entries are"))
	}
	return e
}

func checkOutput(d *diag.List, e *entrySpec, name string, at hcl.Range) {
	if e.module != nil && !slices.Contains(e.outputs, name) {
		d.Fail(at, "Unknown output", "The module %s, of the entry %q, has no output %q.%s", e.module.Title(), e.id, name, diag.SuggestOrList(name, e.outputs, "Its outputs are"))
	}
}
