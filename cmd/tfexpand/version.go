package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	goversion "github.com/hashicorp/go-version"
	"github.com/spf13/cobra"
	"golang.org/x/mod/module"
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

// untagged is the number of a build without a tag: that of the next release. pre-commit builds
// a release without its tag, so the release workflow refuses a tag with another number.
const untagged = "0.2.0-dev"

// tag is set by .goreleaser.yaml.
var tag string

// release is that tag or the one that go build recorded, or else untagged with the commit.
func release() *goversion.Version {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return releaseOf(cmp.Or(tag, info.Main.Version))
}

func releaseOf(recorded string) *goversion.Version {
	if commit, err := module.PseudoVersionRev(recorded); err == nil {
		recorded = untagged + "+" + commit
	}
	if v, err := goversion.NewSemver(recorded); err == nil {
		return v
	}
	return goversion.Must(goversion.NewSemver(untagged))
}

func version() string { return fmt.Sprintf("v%s %s/%s", release(), runtime.GOOS, runtime.GOARCH) }
