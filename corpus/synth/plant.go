package synth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// resultKinds are the kinds of fact that lie in tool results.
var resultKinds = []transcript.PlantedKind{
	transcript.PlantedError, transcript.PlantedPath, transcript.PlantedNumber, transcript.PlantedSuperseded,
}

// factCount is 25 for 70 calls and 40 for 220. Shorter sessions have too few
// results for that rate.
func factCount(calls int) int { return min(18+calls/10, calls*2/5) }

// A draft is a fact that has no place yet.
type draft struct {
	transcript.Planted
	// line states the answer, and staleLine the value that it replaced.
	line, staleLine string
}

// draft words a new fact, by a rule of the form "question\nline" or
// "question\nline\nstale line". Ordinary logs and comments use the same lines,
// so their shape does not give the planted ones away.
func (w *writer) draft(kind transcript.PlantedKind) draft {
	d := draft{Planted: transcript.Planted{Kind: kind}}
	parts := strings.Split(w.text("fact."+string(kind)), "\n")
	d.Question, d.line = parts[0], parts[1]
	d.Answer = w.text("answer")
	if kind == transcript.PlantedSuperseded {
		d.staleLine = parts[2]
		d.Stale = w.text("stale")
	}
	return d
}

// plant puts up to n facts into the finished session, a sixth of each kind, and
// lists them in order of place. Coming last is what keeps each answer unique:
// the agent cannot repeat what was not there.
func (s *session) plant(n int) []transcript.Planted {
	each := (n + 3) / 6
	facts := slices.Concat(
		s.plantInProse(transcript.PlantedConstraint, transcript.User, each),
		s.plantInProse(transcript.PlantedDecision, transcript.Assistant, each),
		s.plantInResults(n-2*each),
	)
	slices.SortStableFunc(facts, func(a, b transcript.Planted) int { return cmp.Compare(a.Message, b.Message) })
	return facts
}

func (s *session) plantInProse(kind transcript.PlantedKind, role transcript.Role, n int) []transcript.Planted {
	var places []int
	for i, m := range s.messages {
		if m.Role == role && m.Text != "" {
			places = append(places, i)
		}
	}
	facts := make([]transcript.Planted, n)
	for i := range facts {
		d := s.draft(kind)
		d.Message = places[s.spread(i, n, len(places))]
		m := &s.messages[d.Message]
		paragraphs := strings.Split(m.Text, "\n\n")
		m.Text = strings.Join(slices.Insert(paragraphs, s.between(1, len(paragraphs)), d.line), "\n\n")
		facts[i] = d.Planted
	}
	return facts
}

// plantInResults takes one site from each of n equal runs of them. Kind and
// position come from a shuffled deck of every pair, so that they are even, and
// independent of each other and of age.
func (s *session) plantInResults(n int) []transcript.Planted {
	var facts []transcript.Planted
	var deck []int
	for i := 0; i < n && len(s.sites) > 0; i++ {
		if len(deck) == 0 {
			deck = s.Perm(len(resultKinds) * thirds)
		}
		d := s.draft(resultKinds[deck[0]/thirds])
		third := deck[0] % thirds
		deck = deck[1:]
		sites := s.sites
		at := s.spread(i, n, len(sites))
		if d.Stale != "" {
			stale, ok := s.placeLine(sites, s.IntN(at+1), d.staleLine, d.Stale, s.IntN(thirds))
			if !ok || stale == len(sites)-1 {
				continue
			}
			sites, at = sites[stale+1:], max(at-stale-1, 0)
		}
		if at, ok := s.placeLine(sites, at, d.line, d.Answer, third); ok {
			d.Message = sites[at].message
			facts = append(facts, d.Planted)
		}
	}
	return facts
}

// placeLine puts line into the site nearest to number at that will take it, and
// returns that site's number. It first tries neighbours that resemble that site:
// code and short results refuse most often, and must not lose their share for it.
func (s *session) placeLine(sites []*site, at int, line, value string, third int) (int, bool) {
	const neighbours = 20
	for likeness := alike; likeness >= unlike; likeness-- {
		for step := 0; step < 2*len(sites) && (likeness == unlike || step <= neighbours); step++ {
			i := at + (step+1)/2*(step%2*2-1) // at, at+1, at-1, at+2...
			if i < 0 || i >= len(sites) || sites[i].used || sites[i].likeness(sites[at]) < likeness {
				continue
			}
			if sites[i].insert(s.writer, &s.messages[sites[i].message].Results[0].Text, line, value, third) {
				return i, true
			}
		}
	}
	return 0, false
}

// thirds is the number of positions in a result: head, middle and tail.
const thirds = 3

// A style is a sort of result. Its value names the rule that dresses a planted
// sentence to look at home there.
type style string

const (
	plainStyle  style = "frame.plain"
	logStyle    style = "frame.log"
	jsonStyle   style = "frame.json"
	matchStyle  style = "frame.match"
	reportStyle style = "frame.report"
	sourceStyle style = "frame.source"
)

// A site is a result that can take one planted line.
type site struct {
	style   style
	message int
	size    int
	used    bool
	// source holds the lines of code that the rows show, for sourceStyle.
	source block
	// dir and pattern are what was searched, for matchStyle.
	dir, pattern string
}

// How well one site can stand in for another.
const (
	unlike = iota
	sameSize
	alike
)

// likeness takes sizes within a factor of two to be the same.
func (s *site) likeness(other *site) int {
	switch {
	case max(s.size, other.size) > 2*min(s.size, other.size):
		return unlike
	case s.style != other.style:
		return sameSize
	}
	return alike
}

// takesComment reports whether a comment at the end of l would look natural and
// contradict no other call. Adding no row, it leaves line numbers true as well.
func takesComment(l *line) bool {
	return l.shown == 1 && len(strings.TrimSpace(l.text)) > 8 && !strings.Contains(l.text, "//") && !strings.Contains(l.text, "#")
}

// lead returns what would precede a planted text at row i, if it may go there.
// In code that is the row itself. Elsewhere the text is a new row, which borrows
// its neighbour's indentation or time.
func (s *site) lead(rows []string, i int) (string, bool) {
	row := rows[min(i, len(rows)-1)]
	switch s.style {
	case sourceStyle:
		return row, i < len(rows) && takesComment(s.source[i])
	case jsonStyle:
		indent, _, isMember := strings.Cut(row, `"`)
		return indent, isMember
	case logStyle:
		stamp, _, _ := strings.Cut(row, " ")
		return stamp, true
	}
	return "", !strings.HasPrefix(row, exitCode)
}

// insert adds sentence to the result so that value starts in the given third,
// and reports whether there was such a place.
func (s *site) insert(w *writer, result *string, sentence, value string, third int) bool {
	w.set("sentence", sentence)
	w.set("dir", s.dir)
	w.set("pattern", s.pattern)
	text := w.text(string(s.style))
	beforeValue, _, _ := strings.Cut(text, value)
	toValue := jstext.Len(beforeValue)
	grown := jstext.Len(*result) + jstext.Len(text)

	rows := strings.Split(*result, "\n")
	var places []int
	for i, offset := 0, 0; i <= len(rows); i++ {
		if lead, ok := s.lead(rows, i); ok {
			total := grown
			if s.style != sourceStyle {
				total += jstext.Len(lead) + 1
			}
			if (offset+jstext.Len(lead)+toValue)*thirds/total == third {
				places = append(places, i)
			}
		}
		if i < len(rows) {
			offset += jstext.Len(rows[i]) + 1
		}
	}
	if len(places) == 0 {
		return false
	}
	i := pick(w.chooser, places)
	lead, _ := s.lead(rows, i)
	if s.style != sourceStyle {
		rows = slices.Insert(rows, i, "")
	}
	rows[i] = lead + text
	*result = strings.Join(rows, "\n")
	s.used = true
	return true
}
