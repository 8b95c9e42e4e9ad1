package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/internal/excerpt"
	"github.com/jevbench/jevbench/internal/hook"
)

// hookProgram is a variable because a test's own program is temporary, and would be refused.
var hookProgram = hook.Program

var hookHosts = "HOST is one of " + strings.Join(hook.Names(), ", ") + "."

func newHookCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Give your agent excerpts of its work after each compaction",
		Long: "After each compaction, the hook adds verbatim excerpts of earlier tool calls to the agent's own summary.\n" +
			"It reads the session's log, and sends nothing anywhere.",
		Example: "  jevbench hook install claude-code\n  jevbench hook remove claude-code",
		Args:    knownSubcommand,
		RunE:    showHelp,
	}
	cmd.AddCommand(newHookInstallCmd(), newHookRemoveCmd(), newHookRunCmd())
	return cmd
}

// A hookEdit is a planned change, and what to say once it is made or if there is none to make.
type hookEdit struct {
	*hook.Change
	done, needless string
}

func newHookInstallCmd() *cobra.Command {
	cmd := newHookEditCmd(func(host *hook.Host) (hookEdit, error) {
		program, err := hookProgram()
		if err != nil {
			return hookEdit{}, err
		}
		change, err := host.Install(program)
		return hookEdit{change, "Installed. " + host.NextStep, "The hook is already in"}, err
	})
	cmd.Use = "install HOST"
	cmd.Short = "Add the hook to an agent's settings"
	cmd.Long = "Adds the hook to your own settings for an agent, and shows the change. " + hookHosts
	cmd.Example = "  jevbench hook install claude-code\n  jevbench hook install codex --dry-run"
	return cmd
}

func newHookRemoveCmd() *cobra.Command {
	cmd := newHookEditCmd(func(host *hook.Host) (hookEdit, error) {
		change, err := host.Remove()
		return hookEdit{change, "Removed.", "The hook is not in"}, err
	})
	cmd.Use = "remove HOST"
	cmd.Short = "Take the hook out of an agent's settings"
	cmd.Long = "Undoes `hook install`, keeps any edit that you have made since, and shows the change. " + hookHosts
	cmd.Example = "  jevbench hook remove claude-code"
	return cmd
}

// newHookEditCmd returns a command that shows and makes the change that plan returns.
func newHookEditCmd(plan func(*hook.Host) (hookEdit, error)) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Args:      oneArgument,
		ValidArgs: hook.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			host, err := hook.Find(args[0])
			if err != nil {
				return err
			}
			edit, err := plan(host)
			if err != nil {
				return err
			}
			return applyHookEdit(cmd, edit, dryRun)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the change, and do not make it")
	return cmd
}

func applyHookEdit(cmd *cobra.Command, edit hookEdit, dryRun bool) error {
	out := cmd.OutOrStdout()
	diff := edit.Diff()
	fmt.Fprint(out, diff)
	switch {
	case diff == "":
		fmt.Fprintln(out, edit.needless, edit.Path)
	case dryRun:
		fmt.Fprintln(out, "Nothing was changed, because of --dry-run.")
	default:
		if err := uninterrupted(edit.Apply); err != nil {
			return err
		}
		fmt.Fprintln(out, edit.done)
	}
	if edit.Warning != nil {
		warn(cmd, edit.Warning)
	}
	return nil
}

// newHookRunCmd returns a command that never fails, since a host would show that to the user in the middle of their work.
func newHookRunCmd() *cobra.Command {
	giveUp := func(cmd *cobra.Command, err error) error {
		if err != nil {
			warn(cmd, fmt.Errorf("no excerpts were added: %w", err))
		}
		return nil
	}
	cmd := &cobra.Command{
		Use:   "run HOST",
		Short: "Answer an agent that has just compacted",
		Long: "The installed hook runs this. It reads the agent's JSON from standard input, and prints the excerpts as JSON.\n" +
			"On any error it adds nothing and exits with 0. " + hookHosts,
		Example:   "  jevbench hook run claude-code < input.json",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: hook.Names(),
		// It has no flag to configure, so a fault in a config file must not stop it.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE:             func(cmd *cobra.Command, args []string) error { return giveUp(cmd, runHook(cmd, args)) },
	}
	cmd.SetFlagErrorFunc(giveUp)
	return cmd
}

func runHook(cmd *cobra.Command, args []string) error {
	if err := oneArgument(cmd, args); err != nil {
		return err
	}
	host, err := hook.Find(args[0])
	if err != nil {
		return err
	}
	return host.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), excerpt.ForHook)
}
