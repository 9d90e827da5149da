package main

import (
	"debug/buildinfo"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

func TestCrossCompiles(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("this compiles the standard library three times; set CI to run it")
	}
	t.Parallel()
	for system, processor := range map[string]string{"linux": "amd64", "darwin": "arm64", "windows": "amd64"} {
		t.Run(system, func(t *testing.T) {
			binary := filepath.Join(t.TempDir(), "tfexpand")
			build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", binary)
			if system != "linux" {
				// This is built sooner. The tests of the limits go on to use the packages built for Linux.
				build.Args = append(build.Args, "-gcflags=all=-N -l -dwarf=false")
			}
			build.Env = append(os.Environ(), "GOFLAGS=", "GOGC=400", "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
			if output, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			info, err := buildinfo.ReadFile(binary)
			if err != nil || !slices.Contains(info.Settings, debug.BuildSetting{Key: "GOOS", Value: system}) {
				t.Fatalf("%v: built as %v", err, info)
			}
			if system != "linux" {
				return // The others always load a system library.
			}
			file, err := elf.Open(binary)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
				t.Error("the binary is not static")
			}
		})
	}
}
