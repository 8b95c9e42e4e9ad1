package report

import (
	"fmt"

	"github.com/jevbench/jevbench/internal/table"
)

// commands returns the sections of a page that say how to see what was lost, and how to make the page again.
func (p page) commands(format Format) []table.Section {
	reproduce := p.Command
	if reproduce != "" {
		for _, by := range p.Details {
			if by != "transcript" { // A page always has this one.
				reproduce += " --by " + string(by)
			}
		}
		reproduce += " --format html > jevbench-report.html"
	}
	return []table.Section{
		table.CommandOnPage(format, "To see what was lost", p.ExplainCommand,
			"This page holds no transcript text. The command lists each fact that one strategy lost on one transcript. "+
				"For another, give --transcript a name from the table above."),
		table.Reproduction(format, reproduce,
			fmt.Sprintf("Made by jevbench %s, on the corpus with the hash %s. Paths start from the folder in which it ran.", p.Version, p.Corpus.Hash)),
	}
}
