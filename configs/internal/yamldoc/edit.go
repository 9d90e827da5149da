package yamldoc

import (
	"slices"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Without returns a copy of a map that lacks a key.
func (n *Node) Without(key string) *Node {
	less := *n
	less.Pairs = lists.Filter(n.Pairs, func(pair Pair) bool { return pair.Key.Text != key })
	return &less
}

// WithEach returns a copy in which the maps of the list at a path have been changed. It is n itself if there is no such list.
func (n *Node) WithEach(path []string, change func(*Node) *Node) *Node {
	if list, _ := n.Find(path); !list.Is(List) {
		return n
	}
	copied := *n
	copied.Pairs, copied.Items = slices.Clone(n.Pairs), slices.Clone(n.Items)
	for i, pair := range n.Pairs {
		if pair.Key.Text == path[0] {
			copied.Pairs[i].Value = pair.Value.WithEach(path[1:], change)
		}
	}
	for i, item := range n.Items {
		if item.Is(Map) {
			copied.Items[i] = change(item)
		}
	}
	return &copied
}

// Cut returns a copy of a map without the member at a path, and that member, which is empty
// if there is none. A map that only held the member goes too.
func (n *Node) Cut(path []string) (*Node, Pair) {
	i := slices.IndexFunc(n.Members(), func(pair Pair) bool { return pair.Key.Text == path[0] })
	if i < 0 {
		return n, Pair{}
	}
	if len(path) == 1 {
		return n.Without(path[0]), n.Pairs[i]
	}
	inner, member := n.Pairs[i].Value.Cut(path[1:])
	if member.Key != nil && len(inner.Pairs) == 0 {
		return n.Without(path[0]), member
	}
	return n.replacing(i, inner), member
}

// Put returns a copy of a map with a member at a path, whose new keys stand where the member's did. Or else it returns what is in the way.
func (n *Node) Put(path []string, member Pair) (with, inTheWay *Node) {
	i := slices.IndexFunc(n.Pairs, func(pair Pair) bool { return pair.Key.Text == path[0] && !pair.Value.Absent() })
	switch {
	case i >= 0 && (len(path) == 1 || n.Pairs[i].Value.Kind != Map):
		return nil, n.Pairs[i].Key
	case i >= 0:
		inner, inTheWay := n.Pairs[i].Value.Put(path[1:], member)
		return n.replacing(i, inner), inTheWay
	case len(path) > 1:
		member.Value, _ = (&Node{Kind: Map, Range: member.Key.Range}).Put(path[1:], member)
	}
	with = n.Without(path[0])
	with.Pairs = append(with.Pairs, Pair{&Node{Kind: Scalar, Text: path[0], Range: member.Key.Range}, member.Value})
	return with, nil
}

func (n *Node) replacing(i int, value *Node) *Node {
	copied := *n
	copied.Pairs = slices.Clone(n.Pairs)
	copied.Pairs[i].Value = value
	return &copied
}
