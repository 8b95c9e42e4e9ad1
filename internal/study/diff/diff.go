// Package diff shows what a change did: it compares arms of saved runs, from their figures down to single facts and flags.
//
// [Compare] needs only the records. [Diff.Locate] then reads the corpus for the text and the line of each change. No strategy is run.
package diff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// Options say what to compare.
type Options struct {
	// Strategies choose the arms. With none, all that can be paired are. One keeps to the pairs that have it, and two make a pair.
	Strategies []string
	// Transcript, if set, is the name of the only one to compare on.
	Transcript string
}

// A Diff compares run A with run B. Wherever it has two values, they are A's and then B's.
type Diff struct {
	// Transcripts and Cases count those that the runs share.
	Transcripts int     `json:"transcripts"`
	Cases       int     `json:"cases"`
	Pairs       []*Pair `json:"pairs"`
	// Unpaired has the keys of the arms that were compared with none.
	Unpaired [2][]string `json:"unpaired"`
	// Notes say what was left out, and what the figures rest on.
	Notes []string `json:"notes"`

	// brief is set once the diff has been made to fit a screen.
	brief bool
}

// A Pair compares two arms, on the cases that both were tried on.
type Pair struct {
	// Arms are the keys of Labels.
	Arms   [2]string       `json:"arms"`
	Labels [2]record.Label `json:"-"`
	Cases  int             `json:"cases"`
	// Differing counts the cases whose records differ in more than their time.
	Differing int      `json:"differing_cases"`
	Figures   []Figure `json:"figures"`
	// Transcripts are those with a differing case, the one that moved most first.
	Transcripts []*Transcript `json:"transcripts"`
	Changes     Changes       `json:"changes"`

	// moved counts the transcripts that differ, including any that Trim has left out.
	moved int
}

// Compare compares two runs, which may be the same one.
func Compare(a, b *record.Run, opts Options) (*Diff, error) {
	oneRun := a == b
	a = a.WithPublicLabels()
	b = b.WithPublicLabels()
	shared, notes, err := sharedCases(a, b)
	if err != nil {
		return nil, fmt.Errorf("the runs cannot be compared: %w", err)
	}
	if opts.Transcript != "" {
		shared, err = onTranscript(shared, opts.Transcript)
		if err != nil {
			return nil, err
		}
	}
	arms, unpaired, err := chooseArms(a.Manifest.Arms, b.Manifest.Arms, oneRun, opts.Strategies)
	if err != nil {
		return nil, err
	}

	d := &Diff{Cases: shared.Len(), Unpaired: unpaired}
	d.Transcripts = len(list.Groups(shared.Cases(), func(c *figure.Case) string { return c.Transcript }))
	casesOfB := b.CasesByID()
	d.Pairs = make([]*Pair, len(arms))
	parallel.Each(len(arms), func(i int) {
		key := arms[i][1].Key()
		tried := shared.Where(func(c *figure.Case) bool { return casesOfB[c.ID].Records[key] != nil })
		d.Pairs[i] = NewPair(armpair.New(tried, arms[i][0], b, arms[i][1]))
	})
	if !slices.ContainsFunc(d.Pairs, func(p *Pair) bool { return p.Cases > 0 }) {
		return nil, fmt.Errorf("%s and %s were tried on no case in common", arms[0][0].Key(), arms[0][1].Key())
	}
	d.Notes = slices.Concat(notes, evidenceNotes(b, arms), provenanceNotes(a, b))
	return d, nil
}

// NewPair compares two arms.
func NewPair(all armpair.Pair) *Pair {
	p := &Pair{
		Arms:      [2]string{all.Base.Label.Key(), all.Now.Label.Key()},
		Labels:    [2]record.Label{all.Base.Label, all.Now.Label},
		Cases:     all.Base.Len(),
		Differing: all.Differing().Base.Len(),
		Figures:   figuresOf(all),
	}
	p.Transcripts = movedTranscripts(all)
	p.moved = len(p.Transcripts)
	for _, t := range p.Transcripts {
		p.Changes.List = append(p.Changes.List, t.changes...)
	}
	slices.SortStableFunc(p.Changes.List, byImportance)
	p.Changes.Totals = totalsOf(p.Changes.List)
	return p
}

// sharedCases returns the cases of a that b has too, with the same facts, and a note on any others.
func sharedCases(a, b *record.Run) (shared figure.View, notes []string, _ error) {
	switch {
	case a.Manifest.Method != b.Manifest.Method:
		return shared, nil, fmt.Errorf("jevbench read logs and found facts by version %d of its method for A, and by version %d for B; "+
			"make both with one jevbench", a.Manifest.Method, b.Manifest.Method)
	case a.Manifest.QuizHash != b.Manifest.QuizHash:
		return shared, nil, errors.New("they were not given the same quiz; make both with the same --quiz, or with none")
	}
	casesOfB := b.CasesByID()
	shared = figure.All(a).Where(func(c *figure.Case) bool { return c.IsSame(casesOfB[c.ID]) })
	if shared.Len() == 0 {
		return shared, nil, errors.New("they share no case; make both from the same transcripts, with the same flags to cut cases")
	}
	if onlyA, onlyB := len(a.Cases())-shared.Len(), len(casesOfB)-shared.Len(); onlyA+onlyB > 0 {
		notes = append(notes, fmt.Sprintf("Left out, because the other run lacks them: %s of A and %s of B.", prose.Plural(onlyA, "case"), prose.Count(onlyB)))
	}
	return shared, notes, nil
}

// provenanceNotes name the models behind the recorded answers of either run.
func provenanceNotes(a, b *record.Run) []string {
	notes := slices.Concat(origin.ProvenanceNotes(a.Manifest.BriefProvenance(), nil), origin.ProvenanceNotes(b.Manifest.BriefProvenance(), nil))
	slices.Sort(notes)
	return slices.Compact(notes)
}

// evidenceNotes say what the figures of some arms are no evidence of.
func evidenceNotes(run *record.Run, pairs [][2]record.Label) (notes []string) {
	if origin.Of(run).Synthetic > 0 {
		notes = append(notes, origin.SyntheticNote)
	}
	isMadeUp := func(arm record.Label) bool {
		return arm.Asker != nil && slices.Contains([]jev.Evidence{jev.Stubbed, jev.Simulated, jev.Foreseen}, *arm.Evidence)
	}
	if slices.ContainsFunc(pairs, func(arms [2]record.Label) bool { return isMadeUp(arms[0]) || isMadeUp(arms[1]) }) {
		notes = append(notes, "Answers of a stub, a simulation or an oracle are not Jev's, and are no evidence about it.")
	}
	return notes
}
