package schema

import (
	"strings"

	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Paths returns the fields that hold a value, such as buckets[].versioning. Where a list has
// several kinds of item, a field that only some have is there once for each, as in "databases[].size (rds)".
func Paths(root *Field) []string {
	r := &reach{every: true}
	r.visit(Set{root}, nil, "", "")
	return lists.Distinct(r.paths)
}

// PathsSet returns those of the Paths that a document gives a value.
func PathsSet(root *Field, n *yamldoc.Node) []string {
	r := &reach{}
	r.visit(Set{root}, n, "", "")
	return lists.SortedSet(r.paths)
}

// reach goes through every field, or through those that a document sets.
type reach struct {
	every bool
	paths []string
}

func (r *reach) visit(fields Set, n *yamldoc.Node, path, kind string) {
	if len(fields) == 0 || n.Absent() && !r.every {
		return
	}
	items := n.Many()
	values := lists.Map(n.Members(), func(p yamldoc.Pair) *yamldoc.Node { return p.Value })
	if r.every {
		items, values = []*yamldoc.Node{nil}, []*yamldoc.Node{nil}
	}
	list := fields.collectedList()
	if list == nil && len(fields.names())+len(fields.Element().names())+len(fields.values().names()) == 0 {
		r.paths = append(r.paths, path+kind)
		return
	}
	r.visitKeys(fields, fields.names(), n, path, kind)
	for _, item := range items {
		if list != nil {
			r.visitItem(list, item, path+"[]", kind)
		} else {
			r.visitKeys(fields.Element(), fields.Element().names(), item, path+"[]", kind)
		}
	}
	for _, value := range values {
		r.visitKeys(fields.values(), fields.values().names(), value, path+".*", kind)
	}
}

func (r *reach) visitKeys(fields Set, names []string, n *yamldoc.Node, path, kind string) {
	for _, name := range names {
		r.visit(fields.Attr(name), n.Get(name), strings.TrimPrefix(path+"."+name, "."), kind)
	}
}

func (r *reach) visitItem(list *Field, item *yamldoc.Node, path, kind string) {
	hasKinds := len(lists.Distinct(lists.Map(list.Collections, (*Collection).condition))) > 1
	for _, c := range list.Collections {
		if !r.every && !c.takes(item) {
			continue
		}
		for _, name := range lists.Without(c.Fields().names(), RenamedFrom) {
			of := kind
			if hasKinds && list.Each.Lookup(name) == nil {
				of = " (" + c.Name + ")"
			}
			r.visitKeys(c.Fields(), []string{name}, item, path, of)
		}
	}
}
