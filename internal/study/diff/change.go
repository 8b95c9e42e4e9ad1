package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/record"
)

// A Kind says how B differs from A.
type Kind string

const (
	// Outcome is for a case that ended in another way, as when B failed or its hook would fall back.
	Outcome Kind = "outcome"
	// Lost is for a fact that only A kept, and Gained for one that only B kept.
	Lost   Kind = "lost"
	Gained Kind = "gained"
	// NewFlag is for a fault that only B has, and GoneFlag for one that only A has.
	NewFlag  Kind = "new flag"
	GoneFlag Kind = "flag gone"
)

// Kinds and severities are shown in this order, the worse first.
var (
	kinds      = []Kind{Outcome, Lost, NewFlag, Gained, GoneFlag}
	severities = []risk.Severity{risk.High, risk.Medium, risk.Low}
)

// A Change is one thing that two arms did differently with a case.
type Change struct {
	Kind Kind `json:"change"`
	// Name is the kind of a fact, the name of a flag, or the two outcomes.
	Name string `json:"name"`
	// Count is 1, unless a flag's figure moved by more and its faults cannot be told apart.
	Count int `json:"count"`
	// Source is set for a fact, and Severity for a flag.
	Source   recall.Source `json:"source,omitzero"`
	Severity risk.Severity `json:"severity,omitzero"`

	Transcript string `json:"transcript"`
	Case       string `json:"case"`
	// Cut is the last message of the past.
	Cut explain.Place `json:"cut"`
	// Text is that of a fact, with secrets masked. At is where the fact stood or the fault lies,
	// and Needed where the agent wrote the fact later. All three come from the corpus.
	Text   string         `json:"text,omitzero"`
	At     *explain.Place `json:"at"`
	Needed *explain.Place `json:"needed"`

	in    *Transcript
	saved *record.Case
	// fact is the index of a fact in the quiz. message is a flag's place, as [risk.Places] has it.
	fact, message int
}

func (c *Change) isFact() bool { return c.Source != "" }

// byImportance orders changes by their kind, and flags by their severity.
func byImportance(a, b *Change) int {
	return cmp.Or(
		cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)),
		cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity)),
	)
}

// Changes are those of one pair.
type Changes struct {
	Totals
	// List is in the order of their kinds, flags by severity, and then in that of the transcripts that moved most.
	List []*Change `json:"list"`

	// trimmed is set if the list is meant for one screen, and so may lack some that Totals count.
	trimmed bool
}

// Totals count changes by their kind. A fact or a fault counts once in each case that has it.
type Totals struct {
	Outcomes  int `json:"outcomes_changed"`
	Lost      int `json:"facts_lost"`
	Gained    int `json:"facts_gained"`
	NewFlags  int `json:"flags_new"`
	GoneFlags int `json:"flags_gone"`
}

func totalsOf(changes []*Change) Totals {
	counts := map[Kind]int{}
	for _, c := range changes {
		counts[c.Kind] += c.Count
	}
	return Totals{counts[Outcome], counts[Lost], counts[Gained], counts[NewFlag], counts[GoneFlag]}
}

// A Transcript is what changed in one.
type Transcript struct {
	Name string `json:"name"`
	// Path is set once the transcript has been found in the corpus.
	Path string `json:"path,omitzero"`
	// Tokens and Recall cover the cases for which both arms have an output. They are nil if there is no such figure.
	Tokens *[2]float64 `json:"tokens_kept"`
	Recall *[2]float64 `json:"recall"`
	Totals

	saved   *record.Transcript
	changes []*Change
}

// movedTranscripts returns those that differ. The first has the most changed outcomes, then facts, then flags, then tokens.
func movedTranscripts(all armpair.Pair) (moved []*Transcript) {
	for _, one := range all.ByTranscript() {
		if one.Differing().IsEmpty() {
			continue
		}
		scored := one.Scored()
		t := &Transcript{
			Name:   one.First().ShownName(),
			Tokens: means(sized(scored), figure.TokensKept),
			Recall: means(scored, figure.Recall(figure.Needed)),
			saved:  one.First(),
		}
		now := one.Now.Entries()
		for i, base := range one.Base.Entries() {
			t.addChanges(base.Case.Case, base.Record, now[i].Record)
		}
		t.Totals = totalsOf(t.changes)
		moved = append(moved, t)
	}
	tokensMoved := func(t *Transcript) float64 {
		tokens := optional.Value(t.Tokens)
		return math.Abs(tokens[1] - tokens[0])
	}
	slices.SortStableFunc(moved, func(a, b *Transcript) int {
		return cmp.Or(mostFirst(a.Totals, b.Totals), cmp.Compare(tokensMoved(b), tokensMoved(a)))
	})
	return moved
}

func mostFirst(a, b Totals) int {
	return cmp.Or(
		cmp.Compare(b.Outcomes, a.Outcomes),
		cmp.Compare(b.Lost+b.Gained, a.Lost+a.Gained),
		cmp.Compare(b.NewFlags+b.GoneFlags, a.NewFlags+a.GoneFlags),
	)
}

func means(p armpair.Pair, m figure.Measure) *[2]float64 {
	base := p.Base.Mean(m)
	now := p.Now.Mean(m)
	if base == nil || now == nil {
		return nil
	}
	return &[2]float64{*base, *now}
}

// addChanges compares the two records of a case.
func (t *Transcript) addChanges(saved *record.Case, a, b *record.Record) {
	var changes []*Change
	if a.Outcome != b.Outcome {
		changes = append(changes, &Change{Kind: Outcome, Name: fmt.Sprintf("%s in A, %s in B", a.Outcome, b.Outcome), Count: 1})
	}
	if a.Outcome.HasOutput() && b.Outcome.HasOutput() {
		changes = slices.Concat(changes, factChanges(saved.Facts, a.Grades, b.Grades), flagsOnlyIn(b, a, NewFlag), flagsOnlyIn(a, b, GoneFlag))
	}
	for _, c := range changes {
		c.Transcript = t.Name
		c.Case = saved.ID
		c.Cut = explain.Place{Line: saved.Line, Message: saved.Past.Messages}
		c.in = t
		c.saved = saved
	}
	t.changes = append(t.changes, changes...)
}

func factChanges(facts []recall.Traits, a, b recall.Grades) (changes []*Change) {
	for i, fact := range facts {
		keptByA := a[i] == recall.Kept
		keptByB := b[i] == recall.Kept
		if keptByA == keptByB {
			continue
		}
		kind := Gained
		if keptByA {
			kind = Lost
		}
		changes = append(changes, &Change{Kind: kind, Name: fact.Kind, Count: 1, Source: fact.Source, fact: i})
	}
	return changes
}

// flagsOnlyIn returns the faults that r has, and other has not. If either does not place its faults, only their numbers are compared.
func flagsOnlyIn(r, other *record.Record, kind Kind) (changes []*Change) {
	for _, flag := range risk.Flags {
		add := func(count, message int) {
			changes = append(changes, &Change{Kind: kind, Name: flag.Name, Count: count, Severity: flag.Severity, message: message})
		}
		places := r.RisksAt[flag.Name]
		switch excess := r.Risks[flag.Name] - other.Risks[flag.Name]; {
		case r.PlacesRisks() && other.PlacesRisks() && !flag.Longest:
			for _, message := range without(places, other.RisksAt[flag.Name]) {
				add(1, message)
			}
		case excess > 0 && len(places) == 1:
			add(excess, places[0])
		case excess > 0:
			add(excess, 0)
		}
	}
	return changes
}

// without returns numbers, less one occurrence for each of others.
func without(numbers, others []int) []int {
	counts := map[int]int{}
	for _, n := range others {
		counts[n]++
	}
	return list.Filter(numbers, func(n int) bool {
		counts[n]--
		return counts[n] < 0
	})
}
