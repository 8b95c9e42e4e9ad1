package report

import (
	"strconv"

	"github.com/jevbench/jevbench/bench"
)

func costSection(costs *bench.Costs) section {
	s := section{
		title:  "What each real compaction cost, in the host's own tokens",
		header: []string{"transcript", "line", "before", "kept", "next request", "fixed prefix", "freed", "seconds"}, labels: 1,
		notes: []string{"kept is what the host says that it kept, where it says so. The prefix is estimated from the session's first request."},
	}
	if costs == nil {
		return section{title: s.title, notes: []string{"No case is a real compaction."}}
	}
	for _, c := range costs.Each {
		s.rows = append(s.rows, []string{
			c.Transcript, strconv.Itoa(c.Line), rounded(c.Before), rounded(c.After), rounded(c.NextPrompt), rounded(c.Prefix), percent(c.Freed), rounded(c.Seconds),
		})
	}
	return s
}
