package registry

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
)

// Settings is what a run takes from outside app.yaml.
type Settings struct {
	// Env looks up an environment variable. Nil means that none is set.
	Env func(name string) string
	// Constants override the registry's own.
	Constants map[string]string
	// Environment names one of the app's environments, or is empty for the base app.
	Environment string
	// ServiceFromName makes APP_SERVICE default to the app's name.
	ServiceFromName bool
}

// App is a parsed app.yaml.
type App struct{}

func pending() hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Not implemented"}}
}

// Load compiles a registry.yaml.
func Load(l *configs.Loader, name string, src []byte) (*Registry, hcl.Diagnostics) {
	return nil, pending()
}

// ParseApp reads an app.yaml.
func ParseApp(name string, src []byte) (*App, hcl.Diagnostics) { return nil, pending() }

// Environments returns the names of the app's environments.
func (a *App) Environments() []string { return nil }

// Inputs checks an app against the schema.
func (r *Registry) Inputs(a *App, s Settings) (*Inputs, hcl.Diagnostics) { return nil, pending() }

// JSONSchema describes app.yaml.
func (r *Registry) JSONSchema() []byte { return nil }

// Markdown is the reference page of app.yaml.
func (r *Registry) Markdown() []byte { return nil }

// FormatSchema describes registry.yaml.
func FormatSchema() []byte { return nil }

// Starter is a commented app.yaml.
func (r *Registry) Starter(name, team string) []byte { return nil }
