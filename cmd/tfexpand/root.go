package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRoot(c *console) *cobra.Command {
	// Without a command, tfexpand is generate.
	root := newGenerate(c)
	root.Use = "tfexpand"
	root.Short = "Expand an app.yaml into plain Terraform"
	root.Long = `tfexpand expands an app.yaml, through a registry of Terraform modules, into
plain .tf files. Without a command it runs "generate".`
	root.Example = `  tfexpand init --name shop --team core
  AWS_ACCOUNT_ID=123456789012 tfexpand plan
  AWS_ACCOUNT_ID=123456789012 tfexpand generate`
	root.Args = nil // so that cobra suggests a command for a typo
	root.Version = version()
	root.SetVersionTemplate("tfexpand {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true

	dir := root.PersistentFlags().StringP("chdir", "C", "", "run as if started in `DIR`")
	_ = root.MarkPersistentFlagDirname("chdir")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmp.Or(refuseEmpty(cmd.Flags()), refuseCarriageReturn(cmd.Flags())); err != nil || *dir == "" {
			return err
		}
		if err := os.Chdir(*dir); err != nil {
			return fmt.Errorf("cannot use -C: %w", err)
		}
		return nil
	}
	root.AddCommand(
		newGenerate(c), newPlan(c), newValidate(c), newTest(c), newGraph(c), newExplain(c), newSchema(c),
		newInit(c), newGet(c), newRegistry(c), newFlatten(c), newImportRegistry(c), newCompletion(c), newVersion(c),
	)
	return root
}

// refuseEmpty keeps an unset shell variable from selecting a flag's default.
// The empty environment is the base app, as a CI matrix gives it.
func refuseEmpty(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if f.Value.String() == "" && f.Name != "env" {
			err = fmt.Errorf("the value of --%s is empty", f.Name)
		}
	})
	return err
}

// refuseCarriageReturn keeps a script that was saved on Windows from naming another folder, and so another state.
func refuseCarriageReturn(flags *pflag.FlagSet) (err error) {
	check := func(what, value string) {
		if strings.HasSuffix(value, "\r") {
			err = fmt.Errorf("%s ends with a carriage return; save the file that sets it with Unix line ends", what)
		}
	}
	for _, setting := range [][2]string{{"out", "TF_ROOT"}, {"platform-root", "PLATFORM_ROOT"}} {
		if flag, variable := setting[0], setting[1]; flags.Lookup(flag) != nil && !flags.Changed(flag) {
			check(variable, os.Getenv(variable))
		}
	}
	for i, arg := range os.Args {
		check(fmt.Sprintf("argument %d", i), arg)
	}
	return err
}

// noArgs is the Args of a command that has only flags.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("the command %q takes no argument such as %q; to run in another folder, use -C", cmd.Name(), args[0])
	}
	return nil
}

// oneArg is the Args of a command that needs the thing described.
func oneArg(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("the command %q takes one argument: %s", cmd.Name(), what)
		}
		return nil
	}
}
