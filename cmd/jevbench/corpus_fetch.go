package main

import (
	"fmt"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/layout"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/spf13/cobra"
)

func newFetchCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch",
		Short: "Download the public reference corpus",
		Long: "Fetch downloads 248 public transcripts (531 MB) from pinned commits on GitHub, checks their\n" +
			"hashes, and blanks e-mail addresses and user names. Run it again to get whatever is missing.\n\n" +
			"There are two sets: formats has 59 files of many agents (103 MB), and sessions has 189 long\n" +
			"sessions (428 MB).",
		Example: "  jevbench corpus fetch --out reference\n  jevbench corpus fetch --only formats\n  jevbench corpus fetch --list",
		Args:    cobra.NoArgs,
	}
	format := addFormatFlag(cmd, table.Text)
	out := cmd.Flags().String("out", "", "the `folder` to fill (default: jevbench/corpus in your cache)")
	from := cmd.Flags().String("from", fetch.GitHub, "the `URL` below which repo/commit/path lies")
	only := cmd.Flags().StringSlice("only", nil, "take just this `set`: formats or sessions (default: both)")
	list := cmd.Flags().Bool("list", false, "only show the sources and their licences")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sets, err := parseNames("set", *only, fetch.Sets)
		if err != nil {
			return err
		}
		base, err := remote.ParseURL(*from)
		if err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		sources, err := fetch.Catalogue(sets...)
		if err != nil {
			return err
		}
		if err := layout.Sources(cmd.OutOrStdout(), *format, sources); err != nil || *list {
			return err
		}
		folder, err := corpusFolder(*out)
		if err != nil {
			return err
		}
		return fetchMissing(cmd, &fetch.Fetcher{Base: base, Folder: folder}, sources)
	}
	return cmd
}

// corpusFolder makes the folder that --out names, or else the one in the user's cache.
func corpusFolder(folder string) (string, error) {
	if folder == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder with --out", err)
		}
		folder = filepath.Join(cache, "jevbench", "corpus")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", textfile.PathError(folder, err)
	}
	return folder, nil
}

// fetchMissing says how much of sources the fetcher's folder lacks, and then downloads that.
func fetchMissing(cmd *cobra.Command, fetcher *fetch.Fetcher, sources []fetch.Source) error {
	stderr := cmd.ErrOrStderr()
	missing := fetch.Missing(fetcher.Folder, sources)
	needed := fetch.Total(missing)
	fmt.Fprintf(stderr, "\n%s\n", table.Escape(describeDownload(fetcher.Folder, fetch.Total(sources), needed)))

	// A download is free, so Ctrl-C waits for no reply, but only for a file that is being written.
	fetcher.Writing = writing.RLocker()
	progress := newDownloadProgress(cmd, needed)
	fetcher.Saved = progress.add
	failures := fetcher.Fetch(cmd.Context(), missing)
	progress.clear()
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if len(failures) == 0 {
		fmt.Fprintln(stderr, "To measure it: jevbench run", table.Escape(shellescape.Quote(fetcher.Folder)))
		return nil
	}

	const mostShown = 10
	warn(cmd, failures[:min(len(failures), mostShown)]...)
	if len(failures) > mostShown {
		warn(cmd, fmt.Errorf("and %s", prose.Plural(len(failures)-mostShown, "more failure")))
	}
	lacking := prose.Plural(needed.Files-progress.saved.Files, "file")
	return fmt.Errorf("%s is incomplete: it lacks %s; run this again to go on", fetcher.Folder, lacking)
}

func describeDownload(folder string, all, needed fetch.Amount) string {
	if needed.Files == 0 {
		return fmt.Sprintf("Nothing to download: %s has all %s.", folder, prose.Plural(all.Files, "file"))
	}
	text := fmt.Sprintf("Downloading %s (%s MB) to %s", prose.Plural(needed.Files, "file"), megabytes(needed.Bytes), folder)
	if kept := all.Files - needed.Files; kept > 0 {
		text += fmt.Sprintf(", which already has %s", prose.Count(kept))
	}
	return text + "."
}
