package report

import (
	"cmp"
	"io"
	"strconv"

	"github.com/jevbench/jevbench/internal/fetch"
)

// Sources shows where the reference corpus comes from. Tables have an entry for each repository
// of a set, and CSV and JSON one for each pinned commit.
func Sources(w io.Writer, format Format, sources []fetch.Source) error {
	return write(w, format, sources, sourceSections, sourceRows)
}

func sourceSections(sources []fetch.Source) []section {
	var sections []section
	for _, set := range groupSources(sources, func(s fetch.Source) string { return string(s.Set) }) {
		s := section{title: "The reference corpus, set " + string(set[0].Set) + ": " + plural(fetch.Total(set).Files, "file") + " from these repositories on GitHub"}
		for _, commits := range groupSources(set, func(s fetch.Source) string { return s.Repo }) {
			s.entries = append(s.entries, repoEntry(commits))
		}
		sections = append(sections, s)
	}
	if len(sections) > 0 {
		sections[0].notes = []string{
			"Each repository has its licence's text. The copies differ only in that e-mail addresses and user names are blanked. " +
				"Names in prose remain, so the files are not anonymous.",
		}
	}
	return sections
}

// groupSources puts sources with the same key together, in the order in which the keys first occur.
func groupSources(sources []fetch.Source, key func(fetch.Source) string) [][]fetch.Source {
	var groups [][]fetch.Source
	places := map[string]int{}
	for _, source := range sources {
		place, seen := places[key(source)]
		if !seen {
			place = len(groups)
			places[key(source)] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], source)
	}
	return groups
}

// repoEntry credits one repository, given its source at each pinned commit.
func repoEntry(commits []fetch.Source) []string {
	first := commits[0]
	pinned := first.Commit[:12]
	if len(commits) > 1 {
		pinned = plural(len(commits), "commit")
	}
	return []string{
		first.Repo + " at " + pinned + ": " + plural(fetch.Total(commits).Files, "file"),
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
