package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
)

// Explanation shows the facts that an arm lost on a transcript, and its faults.
func Explanation(w io.Writer, format Format, x *bench.Explanation) error {
	return write(w, format, x, explanationSections, explanationRecords)
}

// at writes a place as file:line, or by its message if it has no line.
func at(x *bench.Explanation, p *bench.Place) string {
	switch {
	case p == nil:
		return ""
	case p.Line == 0:
		return "message " + strconv.Itoa(p.Message)
	}
	return filepath.Base(x.Path) + ":" + strconv.Itoa(p.Line)
}

func explanationSections(x *bench.Explanation) []section {
	sections := []section{{notes: []string{fmt.Sprintf("%s on %s. Recognised secrets are masked.", legend(nil).full(&x.Label), x.Path)}}}
	for _, c := range x.Cases {
		s := section{title: fmt.Sprintf("%s case, cut after %s: %s", c.Kind, at(x, &c.Cut), c.Outcome)}
		if c.Outcome.HasOutput() {
			s.notes = []string{fmt.Sprintf("%s tokens became %s. Lost: %s of %s.",
				count(c.TokensBefore), count(c.TokensAfter), count(len(c.Lost)), plural(c.Facts, "fact"))}
			if c.Recoverable > 0 {
				s.notes[0] += " Only in the drawer: " + count(c.Recoverable) + " more."
			}
		} else {
			s.notes = []string{strings.TrimSpace("There is no output. " + c.Error)}
		}
		for _, f := range c.Lost {
			s.entries = append(s.entries, lostEntry(x, &f))
		}
		s.entries = append(s.entries, faultEntries(x, c.Faults)...)
		sections = append(sections, s)
	}
	if len(x.Faults) > 0 {
		sections = append(sections, section{title: "Over all these cases", entries: faultEntries(x, x.Faults)})
	}
	return sections
}

func lostEntry(x *bench.Explanation, f *bench.LostFact) []string {
	const longest = 200
	kind, text := f.Kind, f.Text
	if short := strings.ToValidUTF8(jstext.First(text, longest), ""); short != text {
		text = short + "…"
	}
	switch f.Source {
	case recall.Planted:
		kind = "planted " + kind
	case recall.User:
		kind = "answer " + kind
	}
	entry := []string{
		fmt.Sprintf("lost %s: %s", kind, text),
		fmt.Sprintf("stood at %s: %s of the %s, %s before the cut", at(x, &f.Stood), f.Position, f.Stood.What, plural(f.Age, "call")),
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

func decisionText(d *bench.Decision) string {
	if d == nil {
		return "replacing the text that held it"
	}
	verb := "deleting"
	if d.Action != prune.DropCall {
		verb = "shortening"
	}
	text := fmt.Sprintf("%s call %s (%s)", verb, d.ID, d.Action)
	if d.KeepCall != nil {
		text += fmt.Sprintf(", with keepCall %s and keepResult %s", score(d.KeepCall), score(d.KeepResult))
	}
	return text
}

// faultEntries has an entry for each flag, which lists its places.
func faultEntries(x *bench.Explanation, faults []bench.Fault) (entries [][]string) {
	for start, end := 0, 0; start < len(faults); start = end {
		flag, total := faults[start].Flag, 0
		var places []string
		for ; end < len(faults) && faults[end].Flag == flag; end++ {
			f := &faults[end]
			place := at(x, f.Place)
			if total += f.Size; end > start {
				place = strings.TrimPrefix(place, filepath.Base(x.Path))
			}
			if f.Detail != "" && place != "" {
				place += " (" + f.Detail + ")"
			}
			if place = cmp.Or(place, f.Detail); place != "" {
				places = append(places, place)
			}
		}
		entries = append(entries, []string{fmt.Sprintf("flag %s (%s), %s: %s", flag.Name, flag.Severity, count(total), flag.Meaning), strings.Join(places, ", ")})
	}
	return entries
}

func explanationRecords(x *bench.Explanation) [][]string {
	out := [][]string{{"case", "finding", "kind", "text", "at", "needed_at", "decision"}}
	addFaults := func(id string, faults []bench.Fault) {
		for _, f := range faults {
			out = append(out, []string{id, "flag", f.Name, csvText(f.Detail), csvText(at(x, f.Place)), "", ""})
		}
	}
	for _, c := range x.Cases {
		for _, f := range c.Lost {
			out = append(out, []string{
				c.ID, "lost " + string(f.Source), f.Kind, csvText(f.Text), csvText(at(x, &f.Stood)), csvText(at(x, f.Needed)), decisionText(f.Decision),
			})
		}
		addFaults(c.ID, c.Faults)
	}
	addFaults("", x.Faults)
	return out
}
