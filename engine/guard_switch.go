package engine

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

// guardPlatform refuses what a missing checkout or a wrong path would bring about.
func (c *comparison) guardPlatform() {
	if why := c.platformSwitch(); why != "" && !c.opts.SwitchPlatform {
		c.refuse(RefusePlatform, "", hcl.Range{}, "Another platform", fmt.Sprintf(
			"%s Its resources could be destroyed or replaced. Check --platform-root or PLATFORM_ROOT, and that the platform is checked out. "+
				"If the switch is meant, give --switch-platform.", why))
	}
}

func (c *comparison) platformSwitch() string {
	entries := c.platform.registry.Entries
	switch {
	case c.adopting:
		// The embedded platform writes some files for every app.
		always := func(e *registry.Entry) bool {
			return !e.Collection && e.Condition == nil && c.generates(e.File) && c.ours[e.File] == nil && c.theirs[e.File] == nil
		}
		if c.platform.embedded && len(c.ours) > 0 && slices.ContainsFunc(entries, always) {
			return fmt.Sprintf("The generated files in %s are not the embedded platform's, which this run would use.", c.at)
		}
		return ""
	case c.last.Platform == manifest.Embedded && !c.platform.embedded:
		return fmt.Sprintf("%s was generated with the embedded platform, and this run has a registry.", c.at)
	case c.last.Platform != manifest.Embedded && c.platform.embedded:
		return fmt.Sprintf("%s was generated from a registry, and this run would use the embedded platform.", c.at)
	}
	// A registry has no name, and its path differs between machines. Its entries tell it from another.
	known := map[string]bool{}
	for _, instance := range c.last.Instances {
		if instance.Entry != "" && instance.IsPresent() && !known[instance.Entry] {
			known[instance.Entry] = slices.ContainsFunc(entries, func(e *registry.Entry) bool {
				return e.Call.Name == instance.Entry || e.Rename == instance.Prefix || e.Collection && strings.HasPrefix(instance.Prefix, e.Rename+"_")
			})
		}
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(id string) bool { return known[id] })
	if 2*len(unknown) > len(known) {
		return fmt.Sprintf("%s was generated from entries that this registry lacks: %s.", c.at, enumerate(unknown))
	}
	return ""
}

// guardState refuses to leave the state behind. Found is the backend of a
// generated file that the manifest does not vouch for, and theirs the user's.
func (c *comparison) guardState(found, theirs map[string]string) {
	if theirs != nil {
		c.next.State = stateLocation(theirs)
		return
	}
	c.next.State = stateLocation(c.result.Backend)
	last := c.last.State
	if !maps.Equal(last, c.next.State) {
		c.checkSiblings()
	}
	if c.adopting && found != nil {
		last = stateLocation(found)
	}
	if last == nil || maps.Equal(last, c.next.State) || c.opts.SwitchState {
		return
	}
	var changes []string
	for _, name := range append([]string{"backend"}, locatingArguments[:]...) {
		if last[name] != c.next.State[name] {
			changes = append(changes, fmt.Sprintf("%s from %q to %q", name, last[name], c.next.State[name]))
		}
	}
	c.refuse(RefuseState, "", hcl.Range{}, "Another place for the state", fmt.Sprintf(
		"The backend of %s would change its %s. Terraform would find no state there, and would try to create everything again. "+
			"Check APP_SERVICE, AWS_ACCOUNT_ID, AWS_REGION and whatever else the backend is made from. "+
			"If the change is meant, give --switch-state, and then run \"terraform init -migrate-state\".", c.at, strings.Join(changes, ", and its ")))
}

// checkSiblings refuses the state of another of the app's output folders. That
// can come about unseen where only the account sets the environments apart.
func (c *comparison) checkSiblings() {
	state := stateName(c.next.State)
	if state == "" || len(c.environments) == 0 {
		return
	}
	// A folder that cannot be read is reported by its own run.
	fsys := os.DirFS(c.at.dir)
	names, _ := fs.Glob(fsys, "*/"+manifest.Name)
	for _, name := range append(names, manifest.Name) {
		data, _ := fs.ReadFile(fsys, name)
		sibling := place{c.at.dir, path.Dir(name)}
		if other, err := manifest.Parse(plainText(data)); err == nil && sibling.String() != c.at.String() && stateName(other.State) == state {
			c.fail("State is in use", "%s would keep its state at %s, as %s does, so applying one would destroy the other's resources. "+
				"Check AWS_ACCOUNT_ID and the environments' account_id, or have the registry put APP_ENVIRONMENT in the backend's key. "+
				"If an environment has been renamed, rename its folder too.", c.at, state, sibling)
		}
	}
}

// warnOfLeftEnvironments reports the output of environments that the app no
// longer has. Nothing else would tell that their resources are still there.
func (c *comparison) warnOfLeftEnvironments() {
	for _, name := range c.disk.Folders {
		if c.environment != "" || slices.Contains(c.environments, name) {
			continue
		}
		if left, _ := c.disk.Read(path.Join(name, manifest.Name)); left != nil {
			c.warn("Environment is no longer declared", "%s has generated files, but the app has no environment %q, so they are not kept up to date. "+
				"Any resources in its state are still there. Declare the environment again, or retire them and delete the folder.", c.at.file(name), name)
		}
	}
}

// stateName names a state in a bucket. It is empty for any other, and if part
// of the place is left to terraform init.
func stateName(location map[string]string) string {
	bucket, key := cmp.Or(location["bucket"], location["container_name"]), cmp.Or(location["key"], location["prefix"])
	if bucket == "" || key == "" {
		return ""
	}
	return path.Join(location["storage_account_name"], bucket, key)
}

// locatingArguments are those that say where the state is, in any of
// Terraform's backends. Others may change freely, and may be credentials.
var locatingArguments = [...]string{
	"hostname", "address", "organization", "storage_account_name", "container_name", "bucket", "namespace",
	"schema_name", "table_name", "workspace_key_prefix", "workspace_dir", "prefix", "path", "key", "secret_suffix",
}

func stateLocation(backend map[string]string) map[string]string {
	location := map[string]string{"backend": cmp.Or(backend[""], "local")}
	for _, name := range locatingArguments {
		value := backend[name]
		if u, err := url.Parse(value); err == nil && u.User != nil {
			u.User = nil
			value = u.String()
		}
		if value != "" {
			location[name] = value
		}
	}
	return location
}
