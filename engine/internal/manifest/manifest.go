package manifest

import (
	"path"
	"slices"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// Name is the manifest's name in the output folder.
const Name = ".tfexpand-manifest.json"

const version = 2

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
	// App is the name of the app's file, unless that is app.yaml.
	App         string `json:"app,omitempty"`
	Environment string `json:"environment,omitempty"`
	// Preview says that the folder's data is disposable, and that it is generated only on request.
	Preview bool `json:"preview,omitempty"`
	// Modules says that the entries are written as module blocks.
	Modules bool `json:"modules_style,omitempty"`
	// StyleSwitches counts the changes of that, so that of two branches the later one can be told.
	StyleSwitches int `json:"style_switches,omitempty"`
	// State holds the backend's type and the arguments that place the state.
	State map[string]string `json:"state"`
	// StateSwitches counts the times that the state was allowed another place.
	StateSwitches int `json:"state_switches,omitempty"`
	// NameFields has the values with which fields of the app would keep its cloud names.
	NameFields map[string]string `json:"name_fields,omitempty"`
	// UsedLines are the lines of consent that are still in app.yaml and have done their work.
	UsedLines []string `json:"used_consent,omitempty"`
	// GivenUp is the consent to destroy everything in the folder, if there is one.
	GivenUp *Lift `json:"given_up,omitempty"`
	// Files holds the digest of each file with a marker as it was written, and
	// Copies that of each file copied from a module.
	Files  map[string]string `json:"files"`
	Copies map[string]string `json:"copies,omitempty"`
	// Locked has the version of each provider that was taken from the platform's provider lock.
	Locked    map[string]string `json:"locked_providers,omitempty"`
	Instances []*Instance       `json:"instances,omitempty"`

	// Migrated says that it was read from version 1, which lacks most of the above.
	Migrated bool `json:"-"`
}

// Lift is consent that keeps prevent_destroy off a resource.
type Lift struct {
	// Revision is a digest of the resource's blocks when the consent was given.
	Revision string `json:"revision,omitempty"`
	// Line is the line of app.yaml that gave it, and empty for a flag.
	Line string `json:"line,omitempty"`
}

// Instance is a singleton entry or an item. Entry is empty for what belongs to none.
type Instance struct {
	Entry  string `json:"entry"`
	Key    string `json:"key,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	File   string `json:"file,omitempty"`
	// EarlierKeys lets a rename be taken back without renamed_from.
	EarlierKeys []string `json:"earlier_keys,omitempty"`
	HoldsData   bool     `json:"holds_data,omitempty"`
	// Guards are the resources that hold data, by their addresses in the entry's
	// module, without keys. Lifted has those that lack prevent_destroy for now.
	Guards []Addr        `json:"guards,omitempty"`
	Lifted map[Addr]Lift `json:"lifted,omitempty"`
	// Consents counts the losses that were allowed. It tells a new consent from one that a revert brought back.
	Consents int `json:"consents,omitempty"`
	// BeforeDestroy says what the cloud still needs before the data can be destroyed.
	BeforeDestroy string `json:"before_destroy,omitempty"`
	// CloudNames holds the names that it takes, by the registry's labels, and
	// NameFields the values with which fields of the item would keep them.
	CloudNames map[string][]string `json:"cloud_names,omitempty"`
	NameFields map[string]string   `json:"name_fields,omitempty"`
	Objects    []*Object           `json:"objects,omitempty"`
}

// Keys returns all that it has had.
func (i *Instance) Keys() []string { return append(slices.Clone(i.EarlierKeys), i.Key) }

// AddEarlierKeys passes over its present one.
func (i *Instance) AddEarlierKeys(keys ...string) {
	i.EarlierKeys = lists.Without(lists.SortedSet(i.EarlierKeys, keys), i.Key)
}

// IsGuarded reports whether the resource with this origin holds data, or the call has one that does.
func (i *Instance) IsGuarded(origin Addr) bool {
	return i != nil && origin != "" && slices.ContainsFunc(i.Guards, origin.InEntry().Holds)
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
	Main bool `json:"main,omitempty"`
	// Guarded marks one whose source has prevent_destroy or a destroy-time provisioner.
	Guarded bool   `json:"guarded,omitempty"`
	Status  Status `json:"status,omitempty"`
}

// Address returns the latest address.
func (o *Object) Address() Addr { return o.Addresses[len(o.Addresses)-1] }

// IsCall reports whether it stands for a module call and all that is in it.
func (o *Object) IsCall() bool { return o.Address().Type() == "module" }

// AppName returns what a Manifest's App is for a file. It is empty for both usual names, so either may replace the other.
func AppName(file string) string {
	if name := path.Base(file); file != "" && name != "app.yaml" && name != "app.yml" {
		return name
	}
	return ""
}
