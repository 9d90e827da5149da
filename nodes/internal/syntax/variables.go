package syntax

import (
	"strconv"
	"strings"
)

func (p *printer) nameOf(v *Var) string {
	if name, ok := p.names[v]; ok {
		return name
	}
	return v.Name
}

// declare names a loop's variable so that it hides nothing that the loop refers to.
func (p *printer) declare(v *Var, loop *For, view View) string {
	taken := map[string]bool{}
	note := func(e Expr) {
		switch e := e.(type) {
		case *Name:
			taken[rootOf(e.Text)] = true
		case *Symbol:
			taken[rootOf(e.Text)] = true
		case *Local:
			taken["local"] = true
		case *Var:
			if e != v {
				taken[p.nameOf(e)] = true
			}
		}
	}
	for _, part := range []Expr{loop.Key, loop.Test} {
		if part != nil {
			Walk(part, Exact, note)
		}
	}
	Walk(loop.Value, view.inner(), note)
	if loop.KeyVar != nil {
		note(loop.KeyVar)
	}
	name := v.Name
	for n := 2; taken[name]; n++ {
		name = v.Name + strconv.Itoa(n)
	}
	if p.names == nil {
		p.names = map[*Var]string{}
	}
	p.names[v] = name
	return name
}

func rootOf(reference string) string {
	root, _, _ := strings.Cut(reference, ".")
	return root
}
