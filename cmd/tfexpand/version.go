package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newVersion(c *console) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  tfexpand version",
		Args:    noArgs,
		Run:     func(*cobra.Command, []string) { c.out.Line("tfexpand %s", version()) },
	}
}

// version is the tag or commit that go build recorded.
func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return fmt.Sprintf("%s %s/%s", name, runtime.GOOS, runtime.GOARCH)
}
