package explain

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/table"
)

// Show shows the facts that an arm lost on a transcript, and its faults.
func Show(w io.Writer, format table.Format, x *Explanation) error {
	return table.Write(w, format, x, explanationSections, explanationRecords)
}

// at writes a place, which may be nil.
func at(x *Explanation, p *Place) string {
	if p == nil {
		return ""
	}
	return p.In(filepath.Base(x.Path))
}

func explanationSections(x *Explanation) []table.Section {
	head := fmt.Sprintf("%s on %s. Recognised secrets are masked.", legend.Legend{}.Full(x.Label), x.Path)
	sections := []table.Section{{Notes: []string{head}}}
	for _, c := range x.Cases {
		s := table.Section{Title: fmt.Sprintf("%s case, cut after %s: %s", c.Kind, at(x, &c.Cut), c.Outcome)}
		if c.Outcome.HasOutput() {
			s.Notes = []string{fmt.Sprintf("%s tokens became %s. Lost: %s of %s.",
				prose.Count(c.TokensBefore), prose.Count(c.TokensAfter), prose.Count(len(c.Lost)), prose.Plural(c.Facts, "fact"))}
			if c.Recoverable > 0 {
				s.Notes[0] += " Only in the drawer: " + prose.Count(c.Recoverable) + " more."
			}
		} else {
			s.Notes = []string{strings.TrimSpace("There is no output. " + c.Error)}
		}
		for _, f := range c.Lost {
			s.Entries = append(s.Entries, lostEntry(x, &f))
		}
		s.Entries = append(s.Entries, faultEntries(x, c.Faults)...)
		sections = append(sections, s)
	}
	if len(x.Faults) > 0 {
		sections = append(sections, table.Section{Title: "Over all these cases", Entries: faultEntries(x, x.Faults)})
	}
	return sections
}

// Shorten cuts the text of a fact to a length.
func Shorten(text string, longest int) string {
	if short := strings.ToValidUTF8(jstext.First(text, longest), ""); short != text {
		return short + "…"
	}
	return text
}

// KindOf names the kind of a fact, with its source unless that is hindsight.
func KindOf(source recall.Source, kind string) string {
	switch source {
	case recall.Planted:
		return "planted " + kind
	case recall.User:
		return "answer " + kind
	}
	return kind
}

func lostEntry(x *Explanation, f *LostFact) []string {
	const longest = 200
	entry := []string{
		fmt.Sprintf("lost %s: %s", KindOf(f.Source, f.Kind), Shorten(f.Text, longest)),
		fmt.Sprintf("stood at %s: %s of the %s, %s before the cut", at(x, &f.Stood), f.Position, f.Stood.What, prose.Plural(f.Age, "call")),
	}
	switch {
	case f.Needed == nil:
		entry = append(entry, "asked for by: "+f.Question)
	case f.Refetched:
		entry = append(entry, fmt.Sprintf("needed at %s, in the %s, after being fetched again", at(x, f.Needed), f.Needed.What))
	default:
		entry = append(entry, fmt.Sprintf("needed at %s, in the %s", at(x, f.Needed), f.Needed.What))
	}
	return append(entry, "removed by: "+decisionText(f.Decision))
}

func decisionText(d *Decision) string {
	if d == nil {
		return "replacing the text that held it"
	}
	verb := "deleting"
	if d.Action != prune.DropCall {
		verb = "shortening"
	}
	text := fmt.Sprintf("%s call %s (%s)", verb, d.ID, d.Action)
	if d.KeepCall != nil {
		text += fmt.Sprintf(", with keepCall %s and keepResult %s", table.Score(d.KeepCall), table.Score(d.KeepResult))
	}
	return text
}

// faultEntries has an entry for each flag, which lists its places.
func faultEntries(x *Explanation, faults []Fault) (entries [][]string) {
	for _, same := range list.Runs(faults, func(f Fault) *risk.Flag { return f.Flag }) {
		total := 0
		var places []string
		for i, f := range same {
			total += f.Size
			place := at(x, f.Place)
			// Only the first place names the file.
			if i > 0 {
				place = strings.TrimPrefix(place, filepath.Base(x.Path))
			}
			if f.Detail != "" && place != "" {
				place += " (" + f.Detail + ")"
			}
			if text := cmp.Or(place, f.Detail); text != "" {
				places = append(places, text)
			}
		}
		flag := same[0].Flag
		heading := fmt.Sprintf("flag %s (%s), %s: %s", flag.Name, flag.Severity, prose.Count(total), flag.Meaning)
		entries = append(entries, []string{heading, strings.Join(places, ", ")})
	}
	return entries
}

func explanationRecords(x *Explanation) [][]string {
	out := [][]string{{"case", "finding", "kind", "text", "at", "needed_at", "decision"}}
	addFaults := func(id string, faults []Fault) {
		for _, f := range faults {
			out = append(out, []string{id, "flag", f.Name, table.CSVText(f.Detail), table.CSVText(at(x, f.Place)), "", ""})
		}
	}
	for _, c := range x.Cases {
		for _, f := range c.Lost {
			out = append(out, []string{
				c.ID, "lost " + string(f.Source), f.Kind, table.CSVText(f.Text),
				table.CSVText(at(x, &f.Stood)), table.CSVText(at(x, f.Needed)), decisionText(f.Decision),
			})
		}
		addFaults(c.ID, c.Faults)
	}
	addFaults("", x.Faults)
	return out
}
