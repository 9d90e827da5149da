package nodes

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/registry"
)

// Graph is built once from configuration alone. Any number of walks may run on it at once.
type Graph struct{}

// Options are the inputs of one walk.
type Options struct {
	// Inputs is the app, for the graph of a registry.
	Inputs *registry.Inputs
	// Variables fixes root variables, for the graph of a root module.
	Variables map[string]cty.Value
	// KeepCalls writes the entries as module blocks.
	KeepCalls bool
	// Explain records Object.Arguments.
	Explain bool
}

// ForRegistry builds a platform's graph. After a cycle the graph can be drawn, but not walked.
func ForRegistry(*registry.Registry) (*Graph, hcl.Diagnostics) { return nil, nil }

// ForRoot builds the graph of an ordinary root module.
func ForRoot(*configs.Module) (*Graph, hcl.Diagnostics) { return nil, nil }

// Walk evaluates every node. The result is nil after an error.
func (g *Graph) Walk(context.Context, Options) (*Result, hcl.Diagnostics) { return nil, nil }
