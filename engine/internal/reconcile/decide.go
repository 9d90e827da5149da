package reconcile

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/registry"
	"github.com/tfexpand/tfexpand/engine/internal/backends"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/guard"
	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/manifest"
	"github.com/tfexpand/tfexpand/engine/internal/output"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/nodes"
)

// Input is an expanded app, the snapshot of its output folder, and the user's consent.
type Input struct {
	Result *nodes.Result
	// Modules says that the Result is in the modules style. Inlined are then the objects of
	// the flat style, if they are needed to recognise blocks that the manifest does not record.
	Modules bool
	Inlined []*nodes.Object

	Registry *registry.Registry
	Platform manifest.Platform
	// AppFile is the name of the app's file, and AppSource its text.
	AppFile   string
	AppSource []byte
	// Environment is empty for the base app. Subfolder is empty for an environment that is the base, too.
	Environment, Subfolder string
	Preview                bool
	// Reserved names the folders inside this one that are the environments'.
	Reserved []string

	Folder *output.Folder
	Calls  map[manifest.Addr]output.Call
	State  backends.State
	// Last is the history to start from: the Folder's manifest, perhaps merged with that of a base.
	Last *manifest.Manifest

	Options plans.Options
	// Lines is the consent in app.yaml.
	Lines []history.Consent
}

// Decision is what becomes of each object, and what the guards say to that.
type Decision struct {
	guard.Verdict
	// Idle is the consent that has no effect in this folder.
	Idle []history.Idle

	in     Input
	change *guard.Change
}

// Decide follows each object from the last run to this one, and asks the guards.
func Decide(in Input) *Decision {
	entries := in.Registry.Entries
	if in.Preview {
		entries = in.Registry.Disposable()
	}
	past := history.Follow(history.Input{
		Last: in.Last.Instances, Result: in.Result, Entries: entries, KeepsCalls: in.Modules, Inlined: in.Inlined,
		Unrecorded: in.Folder.Unrecorded, ByHand: in.Folder.ByHand, Calls: in.Calls, TakenOver: lists.Set(lists.Keys(in.Folder.Own)),
		Consents: append(flagConsent(in.Options), guard.Unused(in.Lines, in.Last, in.Folder.Unrecorded, in.Calls)...),
	})
	next := &manifest.Manifest{
		Platform: in.Platform, App: manifest.AppName(in.AppFile), Environment: in.Subfolder, Preview: in.Preview,
		Modules: in.Modules, StyleSwitches: in.Last.StyleSwitches, NameFields: in.Result.NameFields, Instances: past.Instances,
	}
	if in.Last.Platform != "" && in.Last.Modules != next.Modules {
		next.StyleSwitches++
	}
	change := &guard.Change{
		Folder: in.Folder, Last: in.Last, Next: next, Result: in.Result, Entries: entries,
		Environment: in.Environment, History: past, State: in.State, Lines: in.Lines, Options: in.Options,
	}
	return &Decision{Verdict: guard.Check(change), Idle: past.Idle, in: in, change: change}
}

func flagConsent(o plans.Options) (all []history.Consent) {
	add := func(option history.Option, addresses []string) {
		for _, address := range addresses {
			all = append(all, history.Consent{Option: option, Address: address})
		}
	}
	add(history.AllowDestroy, o.AllowDestroy)
	add(history.Forget, o.Forget)
	add(history.AllowReuse, o.AllowReuse)
	return all
}

// ConsentIn returns the lines of consent in an app.yaml.
func ConsentIn(app *registry.Inputs) (all []history.Consent) {
	allowDestroy, forget := app.Consent()
	for _, line := range allowDestroy {
		all = append(all, history.Consent{Option: history.AllowDestroy, Address: line.Address, Line: line.Range})
	}
	for _, line := range forget {
		all = append(all, history.Consent{Option: history.Forget, Address: line.Address, Line: line.Range})
	}
	return all
}

// Changes is what a run does to a folder.
type Changes struct {
	// Plan is for people, and Writes is for the disk.
	Plan   *plans.Plan
	Writes []folder.Change
	// Content has what each file that tfexpand keeps up to date will hold, changed or not.
	Content map[string][]byte
	// Hidden are the copies that a .gitignore is to hide from now on. That fails if git tracks one already.
	Hidden []string
}

// Changes plans the files. Final is the Input's Result or, if the Verdict has anything in
// Protect, that of a walk with it. Refusals are in the Plan, and are not among the diagnostics.
func (d *Decision) Changes(final *nodes.Result, others output.Others) (Changes, hcl.Diagnostics) {
	files := planFiles(d, final, others)
	plan := &plans.Plan{Dir: d.in.Folder.Name, Files: files.planned, Lifted: liftedIn(d.Verdict, nil)}
	plan.Resources = listing{d.in.Folder, d.change, final, plan.Files}.sinceLastRun(d.Verdict)
	diags := files.diags.Diagnostics()
	for _, f := range d.Findings {
		if f.Kind == "" {
			diags = append(diags, f.Diagnostic)
		} else {
			plan.Refusals = append(plan.Refusals, plans.Refusal{Kind: string(f.Kind), Address: string(f.Address), Diagnostic: f.Diagnostic})
		}
	}
	files.Plan = plan
	return files.Changes, diags
}
