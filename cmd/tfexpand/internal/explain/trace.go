package explain

import (
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes"
)

// Match is an object with those of its arguments that a query is about.
type Match struct {
	Object    *nodes.Object
	Arguments []nodes.Argument
}

// byAddress finds the objects that the query starts with, by address or by
// origin. What follows the address picks an argument or a nested block, and a
// Match has no Arguments if there is none of that name.
func byAddress(objects []*nodes.Object, query string) (matches []Match, argument string) {
	for _, object := range objects {
		rest, ok := cutAddress(query, object)
		if !ok {
			continue
		}
		argument = rest
		matches = append(matches, Match{object, lists.Filter(object.Arguments, func(arg nodes.Argument) bool {
			return rest == "" || object.Absent || arg.Name != "" && overlap(withoutIndexes(rest), withoutIndexes(arg.Name))
		})})
	}
	return matches, argument
}

func cutAddress(query string, object *nodes.Object) (rest string, ok bool) {
	block := addrs.Path{Steps: object.Address.Steps, Resource: object.Address.Resource}
	for _, path := range []addrs.Path{object.Address, object.Origin, block} {
		name := path.String()
		if query == name {
			return "", true
		}
		if rest, ok := strings.CutPrefix(query, name+"."); ok {
			return rest, true
		}
	}
	return "", false
}

// byField finds the arguments made from a field, from something inside it, or
// from a map or list that holds it. An empty pair of brackets is any item.
func byField(objects []*nodes.Object, field string) []Match {
	path := steps(field)
	return madeFrom(objects, func(c *nodes.Cause) bool { return isField(c) && isAbout(path, c.Name) })
}

// madeFrom finds the arguments that have a certain cause behind them.
func madeFrom(objects []*nodes.Object, wanted func(*nodes.Cause) bool) (matches []Match) {
	// seen keeps the search linear, since causes are shared.
	seen := map[*nodes.Cause]bool{}
	var reaches func(*nodes.Cause) bool
	reaches = func(c *nodes.Cause) bool {
		if _, done := seen[c]; !done {
			seen[c] = wanted(c) || slices.ContainsFunc(c.From, reaches)
		}
		return seen[c]
	}
	for _, object := range objects {
		if reached := lists.Filter(object.Arguments, func(arg nodes.Argument) bool { return slices.ContainsFunc(arg.From, reaches) }); reached != nil {
			matches = append(matches, Match{object, reached})
		}
	}
	return matches
}

// isAbout does not count an item or an environment as holding its fields: its
// name, and that it exists, say nothing of their values.
func isAbout(path []string, field string) bool {
	name := steps(field)
	holds := !strings.HasSuffix(field, "]") && name[0] != "environments"
	return overlap(path, name) && (len(name) >= len(path) || holds)
}

// allCauses returns each cause that anything was made from.
func allCauses(objects []*nodes.Object) []*nodes.Cause {
	var all lists.Ordered[*nodes.Cause]
	for _, object := range objects {
		for _, arg := range object.Arguments {
			all.Add(arg.From...)
		}
	}
	for i := 0; i < len(all.List); i++ {
		all.Add(all.List[i].From...)
	}
	return all.List
}

// names returns those of the causes that match, in order.
func names(objects []*nodes.Object, match func(*nodes.Cause) bool) []string {
	return lists.SortedSet(lists.Map(lists.Filter(allCauses(objects), match), func(c *nodes.Cause) string { return c.Name }))
}

func isField(c *nodes.Cause) bool {
	return c.Name != "" && (c.Kind == "input" || c.Kind == "default")
}

// steps splits a path, so that a[b].c, a["b"].c and a.b.c are the same.
func steps(path string) []string {
	return strings.Split(strings.NewReplacer("[", ".", "]", "", `"`, "").Replace(path), ".")
}

// withoutIndexes splits an argument's name. Nested blocks of one type share theirs.
func withoutIndexes(name string) []string {
	return slices.DeleteFunc(steps(name), func(step string) bool { return step != "" && strings.Trim(step, "0123456789") == "" })
}

// overlap reports whether one path is the start of the other.
func overlap(query, name []string) bool {
	for i := range min(len(query), len(name)) {
		if query[i] != name[i] && (query[i] != "" || i == 0) {
			return false
		}
	}
	return true
}
