package syntax

import "github.com/tfexpand/tfexpand/configs/lists"

// Symbols returns the blocks that the local's value names, directly or through other locals.
func (l *Local) Symbols() []*Symbol {
	if !l.scanned {
		l.scanned = true
		var found symbols
		found.scan(l.Value, Exact)
		l.symbols = found.List
	}
	return l.symbols
}

// symbols collects the blocks that expressions name.
type symbols struct{ lists.Ordered[*Symbol] }

func (s *symbols) scan(e Expr, _ View) {
	switch e = unconvert(e, Exact); e := e.(type) {
	case *Literal:
		return
	case *Symbol:
		s.Add(e)
	case *Attr:
		if e.Output != nil {
			s.Add(e.Output)
		}
	case *Local:
		s.Add(e.Symbols()...)
	}
	eachChild(e, Exact, s.scan)
}

// Refers reports whether an expression is sure to be written with a reference in it.
func Refers(e Expr) bool {
	switch e := unconvert(e, Exact).(type) {
	case *Symbol:
		return true
	case *Name:
		return e.Text != "null"
	case *Local:
		return e.Pinned || e.refers()
	default:
		found := false
		eachChild(e, Exact, func(child Expr, _ View) { found = found || Refers(child) })
		return found
	}
}

func (l *Local) refers() bool {
	if l.referring == nil {
		found := Refers(l.Value)
		l.referring = &found
	}
	return *l.referring
}

// SymbolsOf returns the blocks that an item names, directly or through locals.
func SymbolsOf(item *Item) []*Symbol {
	var found symbols
	item.EachExpr(found.scan)
	return found.List
}

// IsClosed reports whether an expression outside any dynamic block could stand in a local.
func IsClosed(e Expr) bool {
	e = unconvert(e, Exact)
	if name, ok := e.(*Name); ok {
		root := rootOf(name.Text)
		return root != "count" && root != "each" && root != "self"
	}
	closed := true
	eachChild(e, Exact, func(child Expr, _ View) { closed = closed && IsClosed(child) })
	return closed
}

// Whole is a set of expressions that are used as they are, and not just for one of their members.
type Whole map[Expr]bool

// UsedWhole finds them in an item, and in the locals that it uses whole.
func UsedWhole(item *Item) Whole {
	used := Whole{}
	var scan func(Expr, View)
	scan = func(e Expr, _ View) {
		if used[e] {
			return
		}
		switch used[e] = true; e := e.(type) {
		case *Local:
			scan(e.Value, Exact)
		case *Conversion:
			scan(e.Exact, Exact)
		case *Index:
			scan(e.Key, Exact)
		case *Attr:
		default:
			eachChild(e, Exact, scan)
		}
	}
	item.EachExpr(scan)
	return used
}

// Has reports whether an expression is in the set, or is another name for one that is.
func (w Whole) Has(e Expr) bool {
	l, local := e.(*Local)
	return w[e] || local && w.Has(l.Value)
}

// HasFreeVariable reports an expression that has meaning only inside a loop or a dynamic block.
func HasFreeVariable(e Expr) (found bool) {
	bound := map[*Var]bool{}
	var scan func(Expr, View)
	scan = func(e Expr, _ View) {
		e = unconvert(e, Exact)
		switch e := e.(type) {
		case *For:
			bound[e.KeyVar], bound[e.ValueVar] = true, true
		case *Splat:
			bound[e.Item] = true
		case *Var:
			found = found || !bound[e]
		}
		eachChild(e, Exact, scan)
	}
	scan(e, Exact)
	return found
}
