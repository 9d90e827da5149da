package providers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
)

// Demand is a module's or a template's constraint on the version of a provider, or of Terraform.
type Demand struct {
	// Source is empty for Terraform.
	Source, Versions string
	Range            hcl.Range
	// Entry is nil for a template's demand, which is then Requirement.
	Entry       *registry.Entry
	Requirement *configs.Requirement
	// Always says that every app makes it.
	Always bool
}

// Conflict is two demands that no version meets together. The versions that one allows
// are a range, so any demands that cannot all be met have such a pair among them.
type Conflict [2]Demand

// Conflicts returns those of a registry.
func Conflicts(r *registry.Registry) (found []Conflict) {
	var all []Demand
	add := func(d Demand, source string, versions []string, at hcl.Range) {
		if d.Source, d.Versions, d.Range = source, strings.Join(versions, ", "), at; d.Versions != "" {
			all = append(all, d)
		}
	}
	for _, t := range r.Templates {
		for _, own := range t.Requirements {
			add(Demand{Requirement: own, Always: t.Condition == nil}, own.Source, own.Versions, own.Range)
		}
	}
	for _, e := range r.Entries {
		d := Demand{Entry: e, Always: !e.Collection && e.Condition == nil}
		static.AnyModule(e.Call.Module, func(m *configs.Module) bool {
			add(d, "", m.Versions, e.Call.Range)
			for _, required := range m.Requirements {
				add(d, required.Source, required.Versions, required.Range)
			}
			return false
		})
	}
	met := map[[2]string]bool{}
	for i, later := range all {
		for _, earlier := range all[:i] {
			if configs.WithoutDefaultHost(earlier.Source) != configs.WithoutDefaultHost(later.Source) {
				continue
			}
			pair := [2]string{earlier.Versions, later.Versions}
			if _, tried := met[pair]; !tried {
				met[pair] = canMeet(earlier.Versions + "," + later.Versions)
			}
			if !met[pair] {
				found = append(found, Conflict{earlier, later})
			}
		}
	}
	return found
}

// canMeet tries the versions at which a range can start. It leaves a constraint that it cannot read to Terraform.
func canMeet(text string) bool {
	constraints, err := version.NewConstraint(text)
	if err != nil {
		return true
	}
	candidates := []string{"0"}
	for _, c := range constraints {
		if v, err := version.NewVersion(strings.Trim(c.String(), " \t=!<>~")); err == nil {
			parts := v.Segments()
			candidates = append(candidates, v.String(), fmt.Sprintf("%d.%d.%d", parts[0], parts[1], parts[2]+1))
		}
	}
	return slices.ContainsFunc(candidates, func(candidate string) bool {
		v, err := version.NewVersion(candidate)
		return err != nil || v.Prerelease() != "" || constraints.Check(v)
	})
}

// Diagnostic describes the conflict at its first demand.
func (c Conflict) Diagnostic() *hcl.Diagnostic {
	who := func(d Demand) string {
		if d.Entry == nil {
			return "the registry"
		}
		return fmt.Sprintf("the entry %q", d.Entry.Call.Name)
	}
	return diag.Error(c[0].Range, "Version constraints cannot meet", "No version of %s is both %q, as %s asks, and %q, as %s asks at %s. Change one of the two, or use another version of the module.",
		cmp.Or(c[0].Source, "Terraform"), c[0].Versions, who(c[0]), c[1].Versions, who(c[1]), diag.Position(c[1].Range))
}
