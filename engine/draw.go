package engine

import (
	"github.com/hashicorp/hcl/v2"
)

// Draw returns the platform's graph in DOT: each entry with its expand, close
// and emit nodes, or with all set every node. It also draws a platform that
// has a cycle, with the cycle marked.
func (p *Platform) Draw(all bool) (dot []byte, diags hcl.Diagnostics) {
	defer catch(&diags)
	if p.graph == nil {
		return nil, invalidPlatform()
	}
	return drawn(draw(p.graph, all))
}

// Draw returns the generated resources, and what each waits for, in DOT.
func (x *Expansion) Draw() (dot []byte, diags hcl.Diagnostics) {
	defer catch(&diags)
	return drawn(drawResult(x.result))
}

func drawn(dot []byte, err error) ([]byte, hcl.Diagnostics) {
	if err != nil {
		return nil, failure("Cannot draw the graph", err.Error()+".")
	}
	return dot, nil
}

func draw(g any, all bool) ([]byte, error) {
	return g.(interface{ DOT(bool) ([]byte, error) }).DOT(all)
}

func drawResult(r any) ([]byte, error) { return r.(interface{ DOT() ([]byte, error) }).DOT() }
