package backends

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// backend lists the arguments that say where a type of backend keeps the state. Its
// others may change freely, and may be credentials. Without the needed ones, "terraform init" decides.
type backend struct{ needed, optional []string }

var types = map[string]backend{
	"local":      {nil, []string{"path", "workspace_dir"}},
	"cloud":      {[]string{"workspaces.name"}, []string{"hostname", "organization", "workspaces.project", "workspaces.tags"}},
	"remote":     {[]string{"workspaces.name"}, []string{"hostname", "organization", "workspaces.prefix"}},
	"azurerm":    {[]string{"storage_account_name", "container_name", "key"}, []string{"environment"}},
	"consul":     {[]string{"path"}, []string{"address", "datacenter"}},
	"cos":        {[]string{"bucket"}, []string{"prefix", "key"}},
	"gcs":        {[]string{"bucket"}, []string{"prefix"}},
	"http":       {[]string{"address"}, nil},
	"kubernetes": {[]string{"secret_suffix"}, []string{"namespace", "host", "config_context", "config_context_cluster"}},
	"oci":        {[]string{"namespace", "bucket"}, []string{"key", "workspace_key_prefix"}},
	"oss":        {[]string{"bucket"}, []string{"prefix", "key"}},
	"pg":         {[]string{"conn_str"}, []string{"schema_name", "table_name"}},
	"s3":         {[]string{"bucket", "key"}, []string{"workspace_key_prefix", "endpoint", "endpoints.s3"}},
}

// typeKey is the member of a manifest's state that has the backend's type.
const typeKey = "backend"

// State is where a folder keeps its state.
type State struct {
	// Place is what the manifest records.
	Place map[string]string
	// Generated says that the backend is the registry's.
	Generated bool
}

// StateOf returns the place that a backend names. Nil is the local one.
func StateOf(b *configs.Backend) State {
	if b == nil {
		b = configs.NewBackend("local")
	}
	place := map[string]string{typeKey: b.Type}
	kind, known := types[b.Type]
	for name, value := range b.Arguments {
		places := func(argument string) bool { return name == argument || strings.HasPrefix(name, argument+".") }
		switch {
		case !known:
			// Any of them may place the state, and any may be a credential.
			place[name] = "digest " + folder.Digest([]byte(value))[:12]
		case value == "" || !slices.ContainsFunc(kind.needed, places) && !slices.ContainsFunc(kind.optional, places):
		case b.Unknown[name]:
			place[name] = "${" + value + "}"
		default:
			place[name] = withoutCredentials(value)
		}
	}
	return State{Place: place}
}

var password = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[?& ]?\b\w*(password|token|secret|sig|signature) *= *('(\\.|[^'])*'|[^& ]*)`)
})

// withoutCredentials takes them out of a URL or a connection string.
func withoutCredentials(value string) string {
	if u, err := url.Parse(value); err == nil && u.User != nil {
		u.User = nil
		value = u.String()
	}
	if !strings.Contains(value, "=") {
		return value
	}
	return password().ReplaceAllString(value, "")
}

// IsComplete reports whether the files alone say where the state is.
func (s State) IsComplete() bool {
	kind, known := types[s.Place[typeKey]]
	return !s.HasUnknown() && (known || len(s.Place) > 1) && !slices.ContainsFunc(kind.needed, func(name string) bool { return s.Place[name] == "" })
}

// HasUnknown reports whether an argument is an expression for Terraform to evaluate.
func (s State) HasUnknown() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Place)), func(value string) bool { return strings.HasPrefix(value, "${") })
}

// Name is the same for two folders if their backends are. A local state's path starts at the folder.
func (s State) Name(dir string) string {
	kind, known := types[s.Place[typeKey]]
	if s.Place[typeKey] == "local" {
		if file := cmp.Or(s.Place["path"], "terraform.tfstate"); !filepath.IsAbs(file) {
			return path.Join(dir, file)
		}
		return s.Place["path"]
	}
	var parts []string
	for _, name := range lists.Keys(s.Place) {
		// The default workspace is at the key, whatever the prefix of the others.
		if name != typeKey && name != "workspace_key_prefix" && (!known || !slices.Contains(kind.needed, name)) {
			parts = append(parts, name+"="+s.Place[name])
		}
	}
	needed := lists.Map(kind.needed, func(name string) string { return s.Place[name] })
	return strings.TrimSpace(s.Place[typeKey] + ":" + strings.Join(needed, "/") + " " + strings.Join(parts, " "))
}

// version1Arguments are all that version 1 of the manifest recorded, whatever the backend.
var version1Arguments = []string{
	"hostname", "address", "organization", "storage_account_name", "container_name", "bucket", "namespace",
	"schema_name", "table_name", "workspace_key_prefix", "workspace_dir", "prefix", "path", "key", "secret_suffix",
}

// Changes describes how a place differs from the one that a manifest records.
func Changes(last *manifest.Manifest, now map[string]string) (changes []string) {
	before := last.State
	switch kind, known := types[before[typeKey]]; {
	case before == nil, last.Migrated && before[typeKey] == "local" && now[typeKey] == "cloud": // Version 1 did not see that.
		return nil
	case before[typeKey] != now[typeKey]:
		return []string{fmt.Sprintf("type from %q to %q", before[typeKey], now[typeKey])}
	case last.Migrated:
		before, now = maps.Clone(before), maps.Clone(now)
		uncounted := func(name, _ string) bool {
			return !known || !slices.Contains(version1Arguments, name) || !slices.Contains(slices.Concat(kind.needed, kind.optional), name)
		}
		maps.DeleteFunc(before, uncounted)
		maps.DeleteFunc(now, func(name, value string) bool { return uncounted(name, value) || strings.HasPrefix(value, "${") })
	}
	for _, name := range lists.SortedSet(lists.Keys(before), lists.Keys(now)) {
		if was := withoutCredentials(before[name]); was != now[name] {
			changes = append(changes, fmt.Sprintf("%s from %q to %q", name, was, now[name]))
		}
	}
	return changes
}
