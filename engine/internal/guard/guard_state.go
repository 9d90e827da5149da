package guard

import (
	"strings"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
)

func rememberState(c *Change) {
	c.Next.State, c.Next.StateSwitches = c.State.Place, c.Last.StateSwitches
	if c.Options.SwitchState && stateChanges(c) != nil {
		c.Next.StateSwitches++
	}
}

// stateSwitch refuses to leave the state behind.
func stateSwitch(c *Change) []Finding {
	changes := stateChanges(c)
	if changes == nil || c.Options.SwitchState {
		return nil
	}
	flag := "--switch-state"
	if c.Environment != "" {
		flag = "--env " + c.Environment + " " + flag
	}
	return []Finding{failure(diag.Nowhere, "State location changes",
		"The backend of %s would change its %s. Terraform would find no state there, and would try to create everything again. "+
			"Check the fields and variables that the backend is made from, such as APP_SERVICE. "+
			"If the change is meant, give %s, and then run \"terraform init -migrate-state\".", c.Folder.Name, strings.Join(changes, ", and its "), flag).liftedBy(StatePlace, "")}
}

func stateChanges(c *Change) []string {
	if c.Last.State != nil && !c.Last.Migrated {
		return backends.Changes(c.Last, c.State.Place)
	}
	// A generated file says more than such a manifest does.
	for _, name := range c.Folder.Configs {
		if c.Folder.Generated[name] != nil {
			if found := c.Folder.Scan(name).Backend; found != nil {
				return backends.Changes(&manifest.Manifest{State: backends.StateOf(found).Place}, c.State.Place)
			}
		}
	}
	return backends.Changes(c.Last, c.State.Place)
}
