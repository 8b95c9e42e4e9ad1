package main

import (
	"fmt"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/corpus/fetch"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/report"
)

func newFetchCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch",
		Short: "Download the public reference corpus",
		Long: "Fetch downloads 59 public transcripts from pinned commits on GitHub, checks their hashes, and blanks\n" +
			"e-mail addresses and user names. Run it again to get whatever is missing.",
		Example: "  jevbench corpus fetch --out reference\n  jevbench corpus fetch --list",
		Args:    cobra.NoArgs,
	}
	fetcher, format := &fetch.Fetcher{}, addFormatFlag(cmd, report.Table)
	cmd.Flags().StringVar(&fetcher.Folder, "out", "", "the `folder` to fill (default: jevbench/corpus in your cache)")
	cmd.Flags().StringVar(&fetcher.BaseURL, "from", fetch.GitHub, "the `URL` below which repo/commit/path lies")
	list := cmd.Flags().Bool("list", false, "only show the sources and their licences")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sources, err := fetch.Catalogue()
		if err != nil {
			return err
		}
		if err := report.Sources(cmd.OutOrStdout(), format.Format, sources); err != nil || *list {
			return err
		}
		if fetcher.Folder == "" {
			cache, err := os.UserCacheDir()
			if err != nil {
				return fmt.Errorf("%w; name a folder with --out", err)
			}
			fetcher.Folder = filepath.Join(cache, "jevbench", "corpus")
		}
		files := 0
		for _, source := range sources {
			files += len(source.Files)
		}
		windDownOnInterrupt()
		fetcher.Done = progress(cmd, files)
		failures := fetcher.Fetch(cmd.Context(), sources)
		for _, failure := range failures {
			warn(cmd, failure)
		}
		if len(failures) > 0 {
			return fmt.Errorf("%s is incomplete after %s; run this again to go on", fetcher.Folder, prose.Plural(len(failures), "failure"))
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "\nTo measure it: jevbench run", report.Escape(shellescape.Quote(fetcher.Folder)))
		return nil
	}
	return cmd
}
