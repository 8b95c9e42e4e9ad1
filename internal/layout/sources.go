package layout

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// Sources shows where the reference corpus comes from. Tables have an entry for each repository
// of a set, and CSV and JSON one for each pinned commit.
func Sources(w io.Writer, format table.Format, sources []fetch.Source) error {
	return table.Write(w, format, sources, sourceSections, sourceRows)
}

func sourceSections(sources []fetch.Source) []table.Section {
	var sections []table.Section
	for _, set := range list.Groups(sources, func(s fetch.Source) string { return string(s.Set) }) {
		files := prose.Plural(fetch.Total(set).Files, "file")
		s := table.Section{Title: fmt.Sprintf("The reference corpus, set %s: %s from these repositories on GitHub", set[0].Set, files)}
		for _, commits := range list.Groups(set, func(s fetch.Source) string { return s.Repo }) {
			s.Entries = append(s.Entries, repoEntry(commits))
		}
		sections = append(sections, s)
	}
	if len(sections) > 0 {
		sections[0].Notes = []string{
			"Each repository has its licence's text. The copies differ only in that e-mail addresses and user names are blanked. " +
				"Names in prose remain, so the files are not anonymous.",
		}
	}
	return sections
}

// repoEntry credits one repository, given its source at each pinned commit.
func repoEntry(commits []fetch.Source) []string {
	first := commits[0]
	pinned := first.Commit[:12]
	if len(commits) > 1 {
		pinned = prose.Plural(len(commits), "commit")
	}
	return []string{
		first.Repo + " at " + pinned + ": " + prose.Plural(fetch.Total(commits).Files, "file"),
		first.Licence + ". " + cmp.Or(first.Copyright, "The licence names no copyright holder."),
	}
}

func sourceRows(sources []fetch.Source) [][]string {
	rows := [][]string{{"repo", "commit", "files", "licence", "copyright", "set"}}
	for _, s := range sources {
		rows = append(rows, []string{s.Repo, s.Commit, strconv.Itoa(len(s.Files)), s.Licence, s.Copyright, string(s.Set)})
	}
	return rows
}
