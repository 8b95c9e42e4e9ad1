package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/spf13/cobra"
)

// completeFlags tells the shell what values the flags of cmd and its subcommands take.
func completeFlags(cmd *cobra.Command) {
	for name, complete := range map[string]cobra.CompletionFunc{
		"format":   oneOf(table.Formats),
		"strategy": oneOf(lineup.Names()),
		"asker":    completeAsker,
		"cases":    listOf(corpus.CaseKinds),
		"by":       listOf(analysis.Details()),
		"only":     listOf(fetch.Sets),
		"fault":    listOf(stub.Failures()),
	} {
		if cmd.Flags().Lookup(name) != nil {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // It fails only for a flag that is missing or has one.
		}
	}
	for _, sub := range cmd.Commands() {
		completeFlags(sub)
	}
}

func oneOf[Name ~string](names []Name) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completions("", typed, names), cobra.ShellCompDirectiveNoFileComp
	}
}

// listOf completes the last of some names with commas between them.
func listOf[Name ~string](names []Name) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completions(typed[:strings.LastIndex(typed, ",")+1], typed, names), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeAsker offers the recordings beside what has been typed, in place of replay:FILE.
func completeAsker(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	const replay = spec.ReplayPrefix
	folder, _ := filepath.Split(strings.TrimPrefix(typed, replay))
	recordings, _ := filepath.Glob(folder + "*.jsonl") // A folder that is no valid pattern has none to offer.
	recordings = slices.DeleteFunc(recordings, func(name string) bool { return strings.HasSuffix(name, ".private.jsonl") })
	others := slices.DeleteFunc(service.AskerNames(), func(name string) bool {
		return strings.HasPrefix(name, replay) || name == spec.OracleAsker && cmd.Name() == "serve"
	})
	return append(completions("", typed, others), completions(replay, typed, recordings)...), cobra.ShellCompDirectiveNoFileComp
}

// completions returns the names, each after a prefix, that start with what has been typed.
func completions[Name ~string](prefix, typed string, names []Name) (matches []string) {
	for _, name := range names {
		if whole := prefix + string(name); strings.HasPrefix(whole, typed) {
			matches = append(matches, whole)
		}
	}
	return matches
}
