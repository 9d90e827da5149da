package block

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// AddressOf applies the naming rules to an origin. It depends on nothing
// else, so that no neighbour can change an address.
func AddressOf(entry *registry.Entry, origin addrs.Path, unrolled bool) addrs.Path {
	if len(origin.Steps) == 0 {
		return origin
	}
	prefix := ""
	for i, step := range origin.Steps {
		if origin.IsCall() && i == len(origin.Steps)-1 {
			// Even "this" is kept, or the name would be that of the call around it.
			if prefix != "" {
				step.Call = prefix + "_" + step.Call
			}
			return addrs.Path{Steps: []addrs.Step{step}}
		}
		prefix = addrs.Join(prefix, step.Call) + step.Key.Suffix()
	}
	address, key := addrs.Path{Resource: origin.Resource}, origin.Key
	if !unrolled {
		address.Key, key = key, addrs.Key{}
	}
	address.Resource.Name = addrs.Join(prefix, origin.Resource.Name) + key.Suffix()
	if entry == nil {
		return address
	}
	if pattern := entry.RuleFor(addrs.Path{Steps: origin.Steps[1:], Resource: origin.Resource}).Pattern; pattern != "" {
		// The names of nested calls are left out, and their keys keep the instances apart.
		prefix = addrs.Join("", origin.Steps[0].Call)
		for _, step := range origin.Steps {
			prefix += step.Key.Suffix()
		}
		address.Resource.Name = patterned(pattern, prefix, origin.Resource.Name, key)
	}
	return address
}

func patterned(pattern, prefix, label string, key addrs.Key) string {
	text := strings.TrimPrefix(key.Suffix(), "_")
	if index, numbered := key.Index(); numbered {
		text = strconv.Itoa(index)
	}
	name := strings.NewReplacer("{prefix}", prefix, "{label}", label, "{key}", text, "{snake_key}", strings.ReplaceAll(text, "-", "_")).Replace(pattern)
	if !strings.Contains(pattern, "key}") {
		name += key.Suffix()
	}
	if name == "" || name[0] == '-' || name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// RootFile returns the output file for something written in a root module.
func RootFile(at hcl.Range) string { return fileNamed(tffile.Stem(path.Base(at.Filename))) }

// fileNamed avoids the names that Terraform would merge into other files.
func fileNamed(stem string) string {
	if tffile.IsOverride(stem + ".tf") {
		stem += "_merged"
	}
	return stem + ".tf"
}

// windowsDevice matches the names that no file can have on Windows, whatever its extension.
var windowsDevice = regexp.MustCompile(`^(?i:aux|con|nul|prn|com\d|lpt\d)$`)

// CallFiles gives each call of a root module its file. Names that differ only in case are one
// file on macOS and Windows, so it has the first spelling of each, by the name in lower case.
type CallFiles map[string]string

// NewCallFiles starts from the files that the root module has. No call goes into one that is a link, which others share, or that git ignores.
func NewCallFiles(root *configs.Module, ignored func(name string) bool) CallFiles {
	files := CallFiles{"moved.tf": "moved.tf"}
	entries, _ := fs.ReadDir(root.FS, root.Dir) // The loader has read it.
	for _, entry := range entries {
		if file := RootFile(hcl.Range{Filename: entry.Name()}); tffile.IsConfig(entry.Name()) {
			files[strings.ToLower(file)] = file
			if entry.Type()&fs.ModeSymlink != 0 || ignored(path.Join(root.Dir, entry.Name())) {
				files[strings.ToLower(file)] = strings.TrimSuffix(file, ".tf") + "_module.tf"
			}
		}
	}
	return files
}

// For returns the file for the call of that name.
func (files CallFiles) For(call string) string {
	name := fileNamed(windowsDevice.ReplaceAllString(call, "${0}_module"))
	key := strings.ToLower(name)
	files[key] = cmp.Or(files[key], name)
	return files[key]
}
