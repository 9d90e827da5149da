package project

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
)

// Standalone returns the project of one app whose settings are in another file, as a test's are.
// The settings may have the keys set and environments of tfexpand.yaml.
func Standalone(file string, settings *yamldoc.Node) (*Project, hcl.Diagnostics) {
	var d diag.List
	refuseBlanks(&d, settings)
	return &Project{File: file, top: settings, declared: decodeEnvironments(&d, settings)}, d.Diagnostics()
}
