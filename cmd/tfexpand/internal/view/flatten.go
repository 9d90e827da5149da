package view

import (
	"fmt"
	"path/filepath"

	"github.com/tfexpand/tfexpand/engine"
)

// Flattened writes the result of flatten.
func (s *Stream) Flattened(r *engine.FlattenReport, opts engine.FlattenOptions) {
	s.styled(bold, fmt.Sprintf("Wrote %s to %s: %s, %d of them out of modules.",
		count(r.Files+r.Carried, "file"), filepath.ToSlash(opts.Out), count(r.Resources, "resource"), r.Inlined))
	switch {
	case opts.Moved:
		s.Line("Added %s to carry the state across.", count(r.Moves, "moved block"))
	case r.Inlined > 0:
		s.Line("Addresses have changed: to use this with existing state, add --moved.")
	}
	if len(r.Kept) == 0 {
		s.Line("No module call is left.")
		return
	}
	s.Line("%s stayed:", count(len(r.Kept), "module call"))
	for _, call := range r.Kept {
		name := call.Origin
		if call.Address != name {
			name += ", now " + call.Address
		}
		s.Line("  %s: %s", name, call.Reason)
	}
}

// FlattenedJSON writes the result of flatten.
func (s *Stream) FlattenedJSON(r *engine.FlattenReport, problems []Problem) {
	type keptJSON struct {
		Origin  string `json:"origin"`
		Address string `json:"address"`
		Reason  string `json:"reason"`
	}
	kept := []keptJSON{}
	for _, call := range r.Kept {
		kept = append(kept, keptJSON(call))
	}
	encode(s, struct {
		header
		Files     int        `json:"files"`
		Resources int        `json:"resources"`
		Inlined   int        `json:"inlined"`
		Moves     int        `json:"moves"`
		Kept      []keptJSON `json:"kept"`
	}{headerOf(problems), r.Files + r.Carried, r.Resources, r.Inlined, r.Moves, kept})
}

// Imported writes the result of import-registry.
func (s *Stream) Imported(r *engine.ImportReport, file string) {
	entries := fmt.Sprintf("%d entries", r.Entries)
	if r.Entries == 1 {
		entries = "1 entry"
	}
	s.Line(`Wrote %s with %s. Check it with "tfexpand plan" in an app's folder.`, file, entries)
}
