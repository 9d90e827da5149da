package registry

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// The channels that need no declaration, and the export that feeds the last two.
const (
	policyChannel = "access_policy_json"
	envChannel    = "env_vars"
	secretChannel = "secret_vars"
	envVarExport  = "env_var"
)

// channel is a Channel, with what the registry has said about it so far.
type channel struct {
	*Channel
	// node is its declaration, if it has one.
	node     *yamldoc.Node
	exported bool
	// collected has the collect: bindings that read it, and feeds is what they feed.
	collected []hcl.Range
	feeds     target
}

// channelList has the channels in the order of their first mention.
type channelList []*channel

// add returns the channel of a name, adding it if it is new.
func (l *channelList) add(name string, at hcl.Range) *channel {
	if l.find(name) == nil {
		*l = append(*l, &channel{Channel: &Channel{Name: name, Range: at}})
	}
	return l.find(name)
}

func (l *channelList) find(name string) *channel {
	return lists.Find(*l, func(ch *channel) bool { return ch.Name == name })
}

func (l *channelList) names(match func(*channel) bool) []string {
	return lists.Map(lists.Filter(*l, match), func(ch *channel) string { return ch.Name })
}

func compileExports(in scope, rename string) (exports []*Export) {
	in.ownOutputs = true
	add := func(channel string, output, value *yamldoc.Node, key expression, at hcl.Range) {
		export := &Export{Channel: channel, Output: output.Or(""), Key: key, Range: at}
		switch {
		case value != nil && output != nil:
			in.Fail(value.Range, "Export has two values", `An export has an "output" or a "value", and not both. A value can read the output, as output:%s.`, output.Or("NAME"))
		case value != nil:
			export.Value = in.value(value, target{ty: cty.DynamicPseudoType, omittable: true})
		case output.Is(yamldoc.Scalar):
			checkOutput(in.List, in.entry, output.Text, output.Range)
		}
		if key == nil && !in.item {
			export.Key = literal(cty.StringVal(rename), at)
		}
		in.channels.add(channel, at).exported = true
		exports = append(exports, export)
	}
	for _, pair := range in.entry.node.Get("exports").Members() {
		name := decodeName(in.List, pair.Key)
		if name != envVarExport && pair.Value.Flag(false) {
			add(name, pair.Key, nil, nil, pair.Key.Range)
		}
		for _, n := range pair.Value.Maps() {
			output, value := n.Get("output"), n.Get("value")
			if checked := &in.spec.checker; output.Absent() && value == nil && checked.MissingKeyError(n, "output") == nil && checked.MissingKeyError(n, "value") == nil {
				in.Fail(n.Range, "Missing required key", `An export needs the key "output", for one of the module's outputs, or "value", for a binding.`)
			}
			switch {
			case name == envVarExport && n.Get("target").Or("") == "secrets":
				add(secretChannel, output, value, envVarKey(in, n), n.Range)
			case name == envVarExport:
				add(envChannel, output, value, envVarKey(in, n), n.Range)
			case n.Get("key").Is(yamldoc.Scalar):
				add(name, output, value, in.value(n.Get("key"), target{ty: cty.String, omittable: true}), n.Range)
			default:
				add(name, output, value, nil, n.Range)
			}
		}
	}
	return exports
}

// envVarKey reads the variable's name from the item or, for a singleton, from the app.
func envVarKey(in scope, export *yamldoc.Node) expression {
	b := &Binding{from: AppItem, path: []string{"env"}, Range: export.Range}
	if field := export.Get("yaml_field"); field.Is(yamldoc.Scalar) {
		b.path, b.Range = decodeFieldPath(in.List, field), field.Range
	} else if !in.item {
		in.Fail(export.Range, "Missing required key", `A singleton has no item, so its env_var needs "yaml_field": the path in app.yaml of the variable's name.`)
	}
	if !in.item {
		b.from = AppFile
	}
	b.Else = literal(cty.NullVal(cty.String), b.Range)
	finishInput(in, b, target{ty: cty.String, description: "The environment variable that receives the " + export.Get("output").Or("value") + "."})
	return in.bind(b)
}

// compileChannels finishes the channels, once all their exports and collect: bindings are known.
func compileChannels(in scope) (channels []*Channel) {
	builtIn := []string{policyChannel, envChannel, secretChannel}
	known := lists.Distinct(slices.Concat(builtIn, in.channels.names(func(ch *channel) bool { return ch.node != nil || ch.exported })))
	collected := in.channels.names(func(ch *channel) bool { return ch.collected != nil })
	checkName := func(name string, at hcl.Range) {
		if !slices.Contains(known, name) {
			in.Fail(at, "Unknown channel", "Nothing exports to a channel %q, and it is not under channels.%s", name, diag.SuggestOrList(name, known, "The channels are"))
		}
	}
	for _, ch := range in.channels {
		for _, at := range ch.collected {
			checkName(ch.Name, at)
		}
		if ch.collected == nil && ch.node == nil && !slices.Contains(builtIn, ch.Name) {
			in.Warn(ch.Range, "Channel is not collected", "No collect: binding reads %q, so this export has no effect.%s", ch.Name, diag.Suggest(ch.Name, append(collected, envVarExport)))
		}
		for _, other := range ch.node.Get("distinct_from").Scalars() {
			checkName(other.Text, other.Range)
			ch.keepDistinct(in.channels.find(other.Text))
		}
		if ch.Name == envChannel && ch.node.Get("distinct_from") == nil {
			ch.keepDistinct(in.channels.find(secretChannel))
		}
		if ch.Seed = channelSeed(in, ch); ch.Seed != nil {
			ch.feeds.ty = cty.Map(cty.String)
			finishInput(in.maybe(), ch.Seed, ch.feeds)
		}
		channels = append(channels, ch.Channel)
	}
	return channels
}

// keepDistinct records the rule on only one of the two channels, so that a clash is reported once.
func (ch *channel) keepDistinct(other *channel) {
	if other != nil && other != ch && !slices.Contains(other.DistinctFrom, ch.Name) {
		ch.DistinctFrom = append(ch.DistinctFrom, other.Name)
	}
}

// channelSeed returns the binding of the map that a channel starts from, or nil.
func channelSeed(in scope, ch *channel) *Binding {
	from := ch.node.Get("from")
	if from == nil && ch.Name == envChannel {
		return &Binding{from: AppFile, path: []string{"environment"}, Range: ch.Range}
	}
	if !from.Is(yamldoc.Scalar) {
		return nil
	}
	e, diags := in.grammar.Parse(from.Located())
	if !in.Add(diags...) {
		return nil
	}
	for _, doc := range [...]Document{AppFile, Constants} {
		if e.Prefix == documentPrefixes[doc] && e.Else == nil {
			return &Binding{from: doc, path: e.Path(), Range: from.Range}
		}
	}
	in.Fail(from.Range, "Invalid channel source", "A channel starts from one yaml: or constant: binding without a fallback, such as yaml:tags. The map may be missing.")
	return nil
}
