// Jevbench measures context compaction in coding agents.
package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/internal/version"
)

// The exit codes.
const (
	exitDone       = 0
	exitGateFailed = 1
	exitCouldNot   = 2
)

func main() {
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
	root.AddCommand(newRunCmd(), newReportCmd(), newExplainCmd(), newCompactCmd(), newEstimatorCmd(), newCorpusCmd())
	root.AddCommand(newCalibrateCmd(), newGateCmd(), newRoundsCmd(), newAdviseCmd(), newSendsCmd(), newServeCmd(), newDriftCmd())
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
