// Package binding parses the registry's small language of bindings, such as
// yaml:routing.host|default:x. It knows their syntax, not what they name.
package binding
