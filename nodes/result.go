package nodes

import (
	"io/fs"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/nodes/internal/assets"
)

// Names that the output may have without any module or registry asking for them.
const (
	// VersionsFile holds the requirements where the root has no place for them.
	VersionsFile = "versions.tf"
	// CopiesFolder holds the copies of modules.
	CopiesFolder = assets.CopiesFolder
	// OverrideFile is what tfexpand adds to a copy.
	OverrideFile = assets.OverrideFile
)

// Result is the outcome of one walk. Its order depends on the input alone.
type Result struct {
	// Files are the configuration files, formatted, without the marker line.
	// One in JSON starts with an opening brace on a line of its own.
	Files []File
	// Copies are the files of modules that the output still needs.
	Copies []File
	// Called are the local modules that the output of a root module still calls, at any depth.
	Called []CalledModule
	// Downloads names the root's calls whose downloaded files the output needs.
	// If it has any, the result is of no use: walk again with them as [Layout.Keep].
	Downloads []string

	Instances []*Instance
	Objects   []*Object
	Kept      []KeptCall
	// Absent has, in a walk with Options.Explain, the entries, calls and resources that have no instance. Each has one Argument, for the reasons.
	Absent []*Object
	// Moves is filled for a root module. Files lacks these blocks.
	Moves []Move
	// Forgotten are the origins, without instance keys, that modules' own
	// removed blocks let go of without destroying. Files has those blocks for
	// the origin and for the first generated name.
	Forgotten []addrs.Path
	Claims    []Claim
	// NameFields is as on an Instance, for the fields of the app itself.
	NameFields map[string]string
	// Backend is nil if the files have none.
	Backend     *configs.Backend
	BackendFile string
	// RequiredVersion is the files' merged constraint on Terraform's version.
	RequiredVersion string
	// Providers are the sources of those that Terraform installs for the files.
	Providers []string
	// Constructs has the types of the top-level blocks, and "precondition" if the walk has added one.
	Constructs map[string]bool
	// Outside has what the registry names in the output folder, with the first place that does.
	Outside map[string]hcl.Range
	// AppFiles are the paths that the registry gives to file functions, and that lead to a file from the app's folder.
	AppFiles []AppFile
}

// AppFile is a path, and the call of the function that gets it. Terraform will start it from the output folder.
type AppFile struct {
	Path  string
	Range hcl.Range
}

// CalledModule is a module with its path.module in the output.
type CalledModule assets.CalledModule

// File is a file of the output folder. Name is relative and uses slashes.
type File struct {
	Name       string
	Data       []byte
	Executable bool
	// Ignored says that git ignores the file's source.
	Ignored bool
	// Perm, unless zero, is the exact permissions. With fs.ModeDir it stands for an empty folder.
	Perm fs.FileMode
	// Contents is empty for a copy.
	Contents
}

// Contents is what a configuration file declares and names.
type Contents struct {
	// Declares has what a folder may have only once: the address of each resource and call, "backend",
	// "required_providers", and other things named as in `output "url"`, `local "x"` and `provider "aws.west"`.
	Declares []string
	// References has each address once.
	References []Reference
	// Moves are its moved blocks, and Removals what its removed blocks name.
	Moves    []Move
	Removals []addrs.Path
}

// Reference is an address that the folder must declare, such as var.x, and the name that it has in Declares.
type Reference struct{ Address, Declaration string }

// Instance is a singleton entry that is present, or one item of a collection.
type Instance struct {
	Entry string
	// Key is the item's name, and RenamedFrom its earlier names.
	Key         string
	RenamedFrom []string
	// Prefix starts its generated names, and is the first call of its origins.
	Prefix    string
	HoldsData bool
	// Unique has the values that it claims, by label. A null one leaves its list empty.
	Unique map[string][]string
	// NameFields has the values with which fields of the item would keep its cloud names.
	NameFields map[string]string
	// BeforeDestroy is the message of the entry's before_destroy, if its condition is not met.
	BeforeDestroy string
	Range         hcl.Range
}

// Names returns the item's name, and then its earlier ones.
func (i *Instance) Names() []string { return append([]string{i.Key}, i.RenamedFrom...) }

// Object is one thing that Terraform will keep in state, or a block of them.
type Object struct {
	// Instance is nil for what belongs to no entry.
	Instance *Instance
	// Origin is the address it would have if every call had stayed a call, and
	// Address the one it has. A resource that keeps a known count or for_each
	// gives one Object for each key. A call that stays gives one whose
	// addresses are calls, except for an entry in the modules style, which
	// gives the same Objects as when inlined, each with its Origin as Address.
	Origin, Address addrs.Path
	// Repeated says that count or for_each is late. Neither address then has
	// a last key, and both stand for all the instances.
	Repeated bool
	// Absent marks one that is not generated.
	Absent bool
	// Former are its earlier places by modules' own moved blocks, oldest first.
	Former []Place
	// Guarded says that its source has prevent_destroy or a destroy-time provisioner.
	Guarded bool
	File    string
	// Text is the block as written: a part of the file's Data.
	Text []byte
	// Definition is the Text that it has when the entries are inlined.
	Definition []byte
	// Arguments is filled only by a walk with Options.Explain.
	Arguments []Argument
	Range     hcl.Range
}

// Place is an origin with the address that the naming rules give it.
type Place struct {
	Origin, Address addrs.Path
}

// Move is a moved block.
type Move struct {
	From, To addrs.Path
	// Implied marks one that needs no block in the source: between index 0 and no index, after count comes or goes.
	Implied bool
}

// KeptCall is a module call that could not be inlined.
type KeptCall struct {
	Origin, Address addrs.Path
	Reason          string
	// Late says that only Terraform can know the instances.
	Late bool
}

// Claim is a value that the registry wants unique.
type Claim struct {
	Label, Value string
	Range        hcl.Range
}

// Argument is a generated argument and what its value was made from.
type Argument struct {
	// Name has the names of the nested blocks before it, joined by dots. The
	// empty name stands for the reasons that the block exists.
	Name string
	// Text is the value as written, or a placeholder if it is sensitive.
	Text  string
	From  []*Cause
	Range hcl.Range
}

// Cause is one link in the chain behind a value.
type Cause struct {
	// Kind is "input", "default", "binding", "variable", "local", "output", or "key" for that of a channel.
	Kind string
	// Name is, for an input of app.yaml, its path with items by name, as in
	// resources.buckets[uploads].versioning.
	Name  string
	From  []*Cause
	Range hcl.Range
}
