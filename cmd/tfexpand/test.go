package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/clouds"
	"github.com/tfexpand/tfexpand/cmd/tfexpand/internal/view"
	"github.com/tfexpand/tfexpand/engine"
	"github.com/tfexpand/tfexpand/engine/suite"
)

func newTest(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Run a platform's tests, and check a release against an earlier one",
		Long: `Run each tests/*.yaml of the platform, offline. A test is an app, with what must
be true of its output, or the error that it must get. With --base, also fail if
apps on the platform of that revision would lose data, or be refused.`,
		Example: `  tfexpand test
  tfexpand test --run bucket --update
  tfexpand test --base origin/main --junit report.xml`,
		Args: noArgs,
	}
	platform, flags := addPlatformFlags(cmd), cmd.Flags()
	opts := suite.Options{Env: clouds.SampleEnv}
	flags.BoolVar(&opts.Update, "update", false, "store each test's generated files beside it")
	only := flags.String("run", "", "take only the tests whose name matches `REGEXP`")
	base := flags.String("base", "", "check that this platform can follow the one at the git revision `REF`")
	junit := flags.String("junit", "", "also write the results to `FILE`, as JUnit XML")
	addJSON(c, cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if *only != "" {
			if opts.Only, err = regexp.Compile(*only); err != nil {
				return fmt.Errorf("cannot use --run: %w", err)
			}
		}
		tests := runTests(cmd.Context(), c, platform, opts, *base)
		if cmd.Context().Err() != nil {
			return nil
		}
		tests.Problems = c.problems
		if *junit != "" {
			if err := writeReport(*junit, view.JUnit(tests)); err != nil {
				c.fail("Cannot write file", "The JUnit report was not written: %s.", err)
			}
		}
		tests.Problems, c.documented = c.problems, true
		if c.json {
			view.TestsJSON(c.out, tests)
		} else {
			view.TestSummary(c.out, tests)
		}
		return nil
	}
	return cmd
}

// runTests shows each result, with its problems below it.
func runTests(ctx context.Context, c *console, f *platformFlags, opts suite.Options, ref string) (tests view.Tests) {
	at, src, ok := f.openOwn(c)
	if !ok {
		return tests
	}
	p, diags := engine.LoadPlatform(src)
	c.remember(p.Sources())
	if !c.ok(diags) || !c.ok(p.Check()) {
		return tests
	}
	opts.Platform, opts.Root = p, src.Dir
	if ref != "" {
		if opts.Base, diags = suite.OpenBase(ctx, ref, src, at.LockDir); !c.ok(diags) {
			return tests
		}
		defer opts.Base.Close()
	}
	report := suite.Run(ctx, opts)
	if ctx.Err() != nil {
		return tests
	}
	c.remember(report.Sources)
	tests = view.TestsOf(report, c.source)
	for _, t := range tests.Cases {
		if !c.json {
			view.TestLine(c.out, t)
		}
		c.show(t.Problems)
		if !c.json {
			view.TestDetails(c.out, t)
		}
	}
	c.ok(report.Diags)
	return tests
}

func writeReport(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
