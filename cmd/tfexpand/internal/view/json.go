package view

import (
	"path"
	"slices"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/plans"
)

// formatVersion's minor part rises with additions, and its major part with any other change.
const formatVersion = "1.1"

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
	MovedFrom string                 `json:"moved_from,omitempty"`
	Switched  bool                   `json:"state_switched,omitempty"`
	Status    status                 `json:"status"`
	Stale     bool                   `json:"stale"`
	Summary   tally                  `json:"summary"`
	Resources []plans.ResourceChange `json:"resources"`
	Files     []fileJSON             `json:"files"`
	Refusals  []refusalJSON          `json:"refusals"`
	Lifted    []string               `json:"lifted"`
}

type fileJSON struct {
	Name   string       `json:"name"`
	Action plans.Action `json:"action"`
	Edited bool         `json:"edited,omitempty"`
	Diff   string       `json:"diff,omitempty"`
}

type refusalJSON struct {
	Kind    string `json:"kind"`
	Address string `json:"address,omitempty"`
	Detail  string `json:"detail"`
}

// ProblemsJSON writes the document of a run that has nothing else to show.
func ProblemsJSON(s *Stream, problems []Problem) { encode(s, headerOf(problems)) }

// runJSON is what every run of generate, plan or validate has.
type runJSON struct {
	header
	Changed bool               `json:"changed"`
	Base    string             `json:"base,omitempty"`
	Matrix  matrixJSON[target] `json:"matrix"`
	Batches matrixJSON[batch]  `json:"batches"`
}

// RunJSON writes the result of generate, plan or validate.
func RunJSON(s *Stream, r Run) {
	folders := matrix(r)
	run := runJSON{headerOf(r.Problems), r.Stale(), r.Base, matrixJSON[target]{folders}, matrixJSON[batch]{inBatches(folders)}}
	apps := lists.Map(r.Outcomes, func(o engine.Outcome) appJSON { return appOf(r, o) })
	if r.Recursive {
		encode(s, struct {
			runJSON
			Summary tally     `json:"summary"`
			Apps    []appJSON `json:"apps"`
		}{run, tallyOf(r.Outcomes...), apps})
		return
	}
	first := append(apps, emptyApp(target{}, "skipped"))[0]
	if len(apps) == 1 {
		apps = nil
	}
	encode(s, struct {
		runJSON
		appJSON
		Apps []appJSON `json:"apps,omitempty"`
	}{run, first, apps})
}

func emptyApp(t target, s status) appJSON {
	return appJSON{target: t, Status: s, Resources: []plans.ResourceChange{}, Files: []fileJSON{}, Refusals: []refusalJSON{}, Lifted: []string{}}
}

func targetOf(o engine.Outcome) target {
	return target{o.App.Filename, path.Dir(o.App.Filename), o.App.Environment, folderOf(o)}
}

// appOf leaves what is unchanged out of a run of many apps.
func appOf(r Run, o engine.Outcome) appJSON {
	app := emptyApp(targetOf(o), statusOf(o))
	app.Stale, app.Summary = isStale(o), tallyOf(o)
	if o.Plan == nil {
		return app
	}
	app.MovedFrom, app.Switched = shown(o).MovedFrom, shown(o).StateSwitched
	app.Lifted = lists.Map(o.Plan.Lifted, func(guard plans.LiftedGuard) string { return guard.Address })
	for _, c := range shown(o).Resources {
		if !r.Recursive || c.Action != plans.Unchanged || c.Replaced {
			app.Resources = append(app.Resources, c)
		}
	}
	for _, f := range shown(o).Files {
		file := fileJSON{Name: f.Name, Action: f.Action, Edited: f.Edited}
		if r.Diff && !f.Bookkeeping {
			file.Diff = f.Diff()
		}
		if !r.Recursive || f.Action != plans.Unchanged {
			app.Files = append(app.Files, file)
		}
	}
	app.Refusals = lists.Map(o.Plan.Refusals, func(r plans.Refusal) refusalJSON { return refusalJSON{r.Kind, r.Address, r.Diagnostic.Detail} })
	return app
}
