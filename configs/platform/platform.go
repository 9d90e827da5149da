package platform

import (
	"embed"
	"io/fs"
)

// The patterns name only source files, so that a .terraform folder or a state
// file left here by hand can never end up in the binary.
//
//go:embed registry.yaml deploy.sh modules/*/*.tf foundation/*.tf tests/*.yaml
var files embed.FS

// FS returns the platform root: registry.yaml, modules/, foundation/ and tests/.
func FS() fs.FS { return files }
