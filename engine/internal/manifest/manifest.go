package manifest

import "slices"

// Name is the manifest's name in the output folder.
const Name = ".tfexpand-manifest.json"

const version = 1

// Platform says which kind of platform wrote a folder. A path would differ
// from one machine to the next.
type Platform string

// The kinds of platform.
const (
	Embedded Platform = "embedded"
	Registry Platform = "registry"
)

// Manifest is what the last run knew.
type Manifest struct {
	Platform Platform `json:"platform"`
	// State holds the backend's type and the arguments that place the state.
	State map[string]string `json:"state"`
	// Files holds the digest of each file with a marker as it was written, and
	// Copies that of each file copied from a module.
	Files     map[string]string `json:"files"`
	Copies    map[string]string `json:"copies,omitempty"`
	Instances []*Instance       `json:"instances,omitempty"`
}

// Instance is a singleton entry or an item. Entry is empty for what belongs to none.
type Instance struct {
	Entry  string `json:"entry"`
	Key    string `json:"key,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	File   string `json:"file,omitempty"`
	// EarlierKeys lets a rename be taken back without a word.
	EarlierKeys []string `json:"earlier_keys,omitempty"`
	HoldsData   bool     `json:"holds_data,omitempty"`
	// CloudNames holds the names that it takes, by the registry's labels.
	CloudNames map[string][]string `json:"cloud_names,omitempty"`
	Objects    []*Object           `json:"objects,omitempty"`
}

// IsPresent reports whether any of its objects is in the configuration.
func (i *Instance) IsPresent() bool {
	return slices.ContainsFunc(i.Objects, func(o *Object) bool { return o.Status == Present })
}

// Status says whether an object is in the configuration.
type Status string

// The statuses. Nothing leaves the manifest, since no run knows what has been applied.
const (
	Present Status = ""
	Absent  Status = "absent"
	// Forgotten is absent, with removed blocks that keep it from being destroyed.
	Forgotten Status = "forgotten"
)

// Object is a managed resource instance or a module call that stays.
type Object struct {
	// Origin is empty for one that was only ever seen in a file.
	Origin Addr `json:"origin,omitempty"`
	// Addresses are the places where the state may have it, the latest last.
	Addresses []Addr `json:"addresses"`
	// Repeated marks a block whose instances only Terraform knows.
	Repeated bool `json:"repeated,omitempty"`
	// Main marks the resource that stands for its instance.
	Main    bool   `json:"main,omitempty"`
	Guarded bool   `json:"guarded,omitempty"`
	Status  Status `json:"status,omitempty"`
}

// Address returns the latest address.
func (o *Object) Address() Addr { return o.Addresses[len(o.Addresses)-1] }
