package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfexpand/tfexpand/engine"
)

// choice is the value of a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}

// addChoice adds a flag whose default is the first word.
func addChoice(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{value: words[0], words: words}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return c
}

// assignments is the value of --set. Commas in a value are not special.
type assignments map[string]string

func (a assignments) String() string { return strings.Join(slices.Sorted(maps.Keys(a)), ",") }

func (assignments) Type() string { return "stringArray" }

func (a assignments) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("write NAME=VALUE")
	}
	a[name] = value
	return nil
}

func addJSON(c *console, cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.json, "json", false, "write the result, and any errors, as JSON")
}

// folderFlags say where the output goes, and what may happen to it.
type folderFlags struct {
	out string
	engine.Options
}

func addFolderFlags(cmd *cobra.Command) *folderFlags {
	f := &folderFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the output folder `DIR` (default $TF_ROOT, or terraform)")
	_ = cmd.MarkFlagDirname("out")
	flags.StringArrayVar(&f.AllowDestroy, "allow-destroy", nil, "let `ADDRESS` be destroyed, although it holds data or is guarded")
	flags.StringArrayVar(&f.Forget, "forget", nil, "let `ADDRESS` leave the state without being destroyed")
	flags.StringArrayVar(&f.AllowReuse, "allow-reuse", nil, "let `ADDRESS` pass to another object")
	flags.BoolVar(&f.SwitchPlatform, "switch-platform", false, "accept another platform than the last run's")
	flags.BoolVar(&f.SwitchState, "switch-state", false, "accept another place for the state than the last run's")
	for _, name := range []string{"allow-destroy", "forget", "allow-reuse"} {
		// An address means something else in each app.
		cmd.MarkFlagsMutuallyExclusive("recursive", name)
	}
	return f
}

func (f *folderFlags) dir() string { return cmp.Or(f.out, os.Getenv("TF_ROOT"), "terraform") }
