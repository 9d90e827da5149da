// Package registry reads registry.yaml and app.yaml. It compiles a registry to
// a root module whose calls are the entries, and derives app.yaml's schema from
// the bindings.
package registry
