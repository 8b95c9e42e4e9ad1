// Jevbench measures context compaction in coding agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/version"
)

// The exit codes.
const (
	exitDone       = 0
	exitGateFailed = 1
	exitCouldNot   = 2
)

func main() {
	// Most of the heap is text that is soon dropped. Collecting half as often saves a tenth of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	os.Exit(execute(interruptible(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func newRootCmd() *cobra.Command {
	root := &cobra.Command{
		Use:   "jevbench",
		Short: "Measure context compaction in coding agents",
		Long: "jevbench compacts the past of an agent's transcripts, and checks whether what the agent\n" +
			"went on to use is still there. It sends nothing anywhere unless you name a live asker or a model.",
		Example:           "  jevbench run\n  jevbench run ~/.claude/projects",
		Version:           version.String(),
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return applyConfig(cmd) },
		SilenceErrors:     true,
		SilenceUsage:      true,
		Args:              knownSubcommand,
		RunE:              showHelp,
	}
	root.PersistentFlags().String(configFlag, "", "read flags from a TOML `file`; flags on the command line win")
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(newRunCmd(), newReportCmd(), newExplainCmd(), newCompactCmd(), newEstimatorCmd(), newCorpusCmd(), newHookCmd())
	root.AddCommand(newCalibrateCmd(), newGateCmd(), newDiffCmd(), newRoundsCmd(), newAdviseCmd(), newSendsCmd(), newServeCmd(), newDriftCmd())
	completeFlags(root)
	return root
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCmd()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	windDownOnInterrupt()
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil {
		err = errInterrupted
	}
	warn(root, err)
	if errors.Is(err, errGateFailed) {
		return exitGateFailed
	}
	return exitCouldNot
}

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
