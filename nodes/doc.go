// Package nodes turns a module tree into a graph of expand, value, close and
// emit nodes, and walks it to make Terraform files with the calls inlined.
//
// The node kinds are in these files:
//
//	expand_call.go, expand_resource.go    the instances of a call or a resource
//	variable.go, local.go, output.go      one value for each instance, and validations
//	resource.go                           a resource's body
//	declaration.go, template.go, rules.go other blocks, and a registry's templates and rules
//	close_call.go, close_channel.go       a call, or a channel, once complete
//	emit.go                               one output file
//
// module.go and edges.go build the graph. walk.go evaluates it, and link.go then
// settles the names, the order and the locals, which need all the blocks at once.
package nodes
