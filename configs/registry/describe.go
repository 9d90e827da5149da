package registry

// JSONSchema describes app.yaml.
func (r *Registry) JSONSchema() []byte { return nil }

// Markdown is the reference page of app.yaml.
func (r *Registry) Markdown() []byte { return nil }

// FormatSchema describes registry.yaml.
func FormatSchema() []byte { return nil }

// Starter is a commented app.yaml.
func (r *Registry) Starter(name, team string) []byte { return nil }
