package view

import (
	"path"
	"slices"

	"github.com/tfexpand/tfexpand/engine"
)

// formatVersion's minor part rises with additions, and its major part with any other change.
const formatVersion = "1.0"

// header starts every JSON document.
type header struct {
	FormatVersion string    `json:"format_version"`
	OK            bool      `json:"ok"`
	Diagnostics   []Problem `json:"diagnostics"`
}

func headerOf(problems []Problem) header {
	return header{formatVersion, !slices.ContainsFunc(problems, Problem.IsError), append([]Problem{}, problems...)}
}

// target is an app in one environment, and a member of a CI matrix.
type target struct {
	App         string `json:"app"`
	Dir         string `json:"dir"`
	Environment string `json:"environment"`
	Out         string `json:"out"`
}

type appJSON struct {
	target
	Status    status         `json:"status"`
	Summary   tally          `json:"summary"`
	Resources []resourceJSON `json:"resources"`
	Files     []fileJSON     `json:"files"`
	Refusals  []refusalJSON  `json:"refusals"`
}

type resourceJSON struct {
	Address   string        `json:"address"`
	Action    engine.Action `json:"action"`
	From      string        `json:"from,omitempty"`
	File      string        `json:"file"`
	Entry     string        `json:"entry,omitempty"`
	Key       string        `json:"key,omitempty"`
	Managed   bool          `json:"managed"`
	HoldsData bool          `json:"holds_data,omitempty"`
	Guarded   bool          `json:"guarded,omitempty"`
	Replaced  bool          `json:"replaced,omitempty"`
}

type fileJSON struct {
	Name   string        `json:"name"`
	Action engine.Action `json:"action"`
	Edited bool          `json:"edited,omitempty"`
	Diff   string        `json:"diff,omitempty"`
}

type refusalJSON struct {
	Kind    engine.RefusalKind `json:"kind"`
	Address string             `json:"address,omitempty"`
	Detail  string             `json:"detail"`
}

type matrixJSON struct {
	Include []target `json:"include"`
}

// ProblemsJSON writes the document of a run that has nothing else to show.
func (s *Stream) ProblemsJSON(problems []Problem) { encode(s, headerOf(problems)) }

// RunJSON writes the result of generate, plan or validate.
func (s *Stream) RunJSON(r Run) {
	if !r.Recursive {
		app := appJSON{Status: "skipped", Resources: []resourceJSON{}, Files: []fileJSON{}, Refusals: []refusalJSON{}}
		if len(r.Outcomes) > 0 {
			app = r.app(r.Outcomes[0])
		}
		encode(s, struct {
			header
			Changed bool `json:"changed"`
			appJSON
		}{headerOf(r.Problems), r.Changed(), app})
		return
	}
	apps, matrix := []appJSON{}, matrixJSON{[]target{}}
	for _, o := range r.Outcomes {
		app := r.app(o)
		apps = append(apps, app)
		if app.Status == changed {
			matrix.Include = append(matrix.Include, app.target)
		}
	}
	encode(s, struct {
		header
		Changed bool       `json:"changed"`
		Summary tally      `json:"summary"`
		Matrix  matrixJSON `json:"matrix"`
		Apps    []appJSON  `json:"apps"`
	}{headerOf(r.Problems), r.Changed(), tallyOf(r.Outcomes...), matrix, apps})
}

// app leaves what is unchanged out of a run of many apps.
func (r Run) app(o engine.Outcome) appJSON {
	app := appJSON{
		target: target{o.App.Filename, path.Dir(o.App.Filename), o.App.Environment, folderOf(o)},
		Status: statusOf(o), Summary: tallyOf(o),
		Resources: []resourceJSON{}, Files: []fileJSON{}, Refusals: []refusalJSON{},
	}
	if o.Plan == nil {
		return app
	}
	for _, c := range o.Plan.Resources {
		if !r.Recursive || c.Action != engine.Unchanged || c.Replaced {
			app.Resources = append(app.Resources, resourceJSON{
				c.Address, c.Action, c.From, c.File, c.Entry, c.Key, c.Managed, c.HoldsData, c.Guarded, c.Replaced,
			})
		}
	}
	for _, f := range o.Plan.Files {
		file := fileJSON{Name: f.Name, Action: f.Action, Edited: f.Edited}
		if r.Diff && !f.Bookkeeping {
			file.Diff = f.Diff()
		}
		if !r.Recursive || f.Action != engine.Unchanged {
			app.Files = append(app.Files, file)
		}
	}
	for _, refusal := range o.Plan.Refusals {
		app.Refusals = append(app.Refusals, refusalJSON{refusal.Kind, refusal.Address, refusal.Diagnostic.Detail})
	}
	return app
}
