package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func flagNames(flags *pflag.FlagSet, prefix string) (names []string) {
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, prefix+f.Name) })
	return names
}

// flagError suggests the nearest flag for an unknown one.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		return suggest.Unknown("flag", "--"+unknown.GetSpecifiedName(), flagNames(cmd.Flags(), "--"))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s %s: %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// knownSubcommand is the argument check of a command that only groups others.
func knownSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return suggest.Unknown("command", args[0], list.Map(cmd.Commands(), (*cobra.Command).Name))
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// oneArgument is the argument check of a command that takes exactly one.
func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		_, what, _ := strings.Cut(cmd.Use, " ")
		return fmt.Errorf("%s takes one %s, and was given %d; see `%s --help`", cmd.Name(), what, len(args), cmd.CommandPath())
	}
	return nil
}
