package main

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/zip"
)

// TestGoInstallTakesATag checks what only "go install MODULE@VERSION" would refuse.
func TestGoInstallTakesATag(t *testing.T) {
	if _, err := zip.CheckDir(repository); err != nil {
		t.Errorf("the module cannot be packed: %v", err)
	}
	text, err := os.ReadFile(filepath.Join(repository, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	if file, err := modfile.Parse("go.mod", text, nil); err != nil || len(file.Replace)+len(file.Exclude) > 0 {
		t.Errorf("go.mod may neither replace nor exclude a module (%v)", err)
	}
}
