package bench

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/jevbench/jevbench/internal/parallel"
)

// GateRules say how far a run may differ from its baseline. Settings have the form METRIC=VALUE.
type GateRules struct {
	// Tolerances replace the defaults. Min and Max are limits on the strategies under test, whatever the baseline has.
	Tolerances, Min, Max []string
	// Ruin is how far a share may move in any one transcript, unless its tolerance is wider.
	Ruin float64
	// Exact demands identical records, in place of the tolerances.
	Exact bool
	// Explain starts the command that explains a breach. The rest say how the user named things, which a run may keep private.
	Explain, Strategies, Askers []string
	Record                      string
}

// DefaultRuin is the default of [GateRules.Ruin].
const DefaultRuin = 0.1

// A Gate compares runs with their baselines.
type Gate struct {
	rules                GateRules
	metrics              []metric
	tolerances, min, max map[string]amount
}

// NewGate checks the rules.
func NewGate(rules GateRules) (*Gate, error) {
	g := &Gate{rules: rules, metrics: metrics()}
	var errs [3]error
	g.tolerances, errs[0] = parseAmounts(rules.Tolerances, true)
	g.min, errs[1] = parseAmounts(rules.Min, false)
	g.max, errs[2] = parseAmounts(rules.Max, false)
	return g, cmp.Or(errs[:]...)
}

// A GateResult is what a gate found.
type GateResult struct {
	Passed bool `json:"passed"`
	Exact  bool `json:"exact"`
	// Updated is set if the run is to become the baseline.
	Updated bool `json:"updated"`
	// Incomparable is set if it does so without a comparison. The figures are then the new run's on both sides.
	Incomparable bool     `json:"incomparable,omitzero"`
	Breaches     []Breach `json:"breaches"`
	// Corpus lists the transcripts that an accepted run and the old baseline do not share.
	Corpus []CorpusChange `json:"corpus_changes,omitempty"`
	// Arms has each arm's figures, on the cases that both runs have an output for.
	Arms        []GatedArm `json:"arms"`
	Transcripts int        `json:"transcripts"`
	Cases       int        `json:"cases"`
	// Provenance says who gave the new run's recorded answers.
	Provenance []Provenance `json:"provenance"`
	// Models says which replies of models it used.
	Models []ModelUse `json:"models,omitempty"`
	// Notes tell of changes that are no breach.
	Notes []string `json:"notes"`
}

// A GatedArm is an arm of the new run with, by metric, the baseline's figure and its own.
type GatedArm struct {
	Label
	Figures map[string][2]float64 `json:"figures"`
	Passed  bool                  `json:"passed"`
}

// A Breach is a figure that broke a rule.
type Breach struct {
	Arm    string `json:"arm"`
	Metric string `json:"metric"`
	// Rule is "tolerance", "transcript", "min", "max" or "exact". Under "transcript" the
	// figures are those of Transcript; otherwise they are the corpus's, and Transcript is the worst.
	Rule       string  `json:"rule"`
	Transcript string  `json:"transcript"`
	Base       float64 `json:"base"`
	Now        float64 `json:"now"`
	Allowed    float64 `json:"allowed"`
	IsShare    bool    `json:"is_share"`
	Explain    string  `json:"explain"`
}

// Check compares a run with its baseline. It is an error, and never a pass, if that cannot be done.
func (g *Gate) Check(base, run *Run) (*GateResult, error) {
	base = base.withPublicLabels()
	run = run.withPublicLabels()
	now := run.view()
	pairs, added, err := pairArms(base, run, now)
	if err != nil {
		return nil, err
	}
	if err := checkBaseline(pairs); err != nil {
		return nil, err
	}
	notes := changes(base, run, pairs, added)
	pairs = append(pairs, pairedWithThemselves(added, now, run.byID())...)
	intake := run.Manifest.Intake
	result := &GateResult{Exact: g.rules.Exact, Transcripts: intake.Transcripts, Cases: intake.Cases, Notes: notes, Provenance: run.Manifest.briefProvenance()}
	result.Models = run.Manifest.Models
	hasPruner := slices.ContainsFunc(pairs, func(p *pair) bool { return p.now.Role == Pruner })
	result.Arms = make([]GatedArm, len(pairs))
	breaches, errs := make([][]Breach, len(pairs)), make([]error, len(pairs))
	answeredAlike := sameAnswers(base, run)
	parallel.Each(len(pairs), func(i int) {
		p := pairs[i]
		result.Arms[i], breaches[i], errs[i] = g.checkPair(p, p.now.Role == Pruner || !hasPruner, answeredAlike)
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	result.Breaches = slices.Concat(breaches...)
	result.Passed = len(result.Breaches) == 0
	return result, nil
}

// Accept checks a run that is to take the place of base. The error is only for a run that makes no baseline.
// If the result has Updated set, the run is within the limits, and the result tells how it differs. Otherwise it tells which limit is broken.
func (g *Gate) Accept(base, run *Run) (*GateResult, error) {
	alone, err := g.Check(run, run)
	if err != nil || !alone.Passed {
		return alone, err
	}
	result, err := g.Check(base, run)
	if errors.Is(err, ErrIncomparable) {
		result = alone
		result.Incomparable = true
		result.Corpus = CorpusChanges(base, run)
		result.Notes = append([]string{"Accepted, though " + err.Error() + "."}, intakeChanges(base, run)...)
	} else if err != nil {
		return nil, err
	}
	result.Updated = true
	return result, nil
}

// checkPair applies the rules to one arm, and the limits too if it is under test.
func (g *Gate) checkPair(p *pair, underTest, answeredAlike bool) (arm GatedArm, breaches []Breach, err error) {
	s := p.sides()
	scored := s.where(func(base, now *Record) bool { return base.Outcome.HasOutput() && now.Outcome.HasOutput() })
	arm.Label, arm.Figures = *p.now, g.figures(p, s, scored)
	if !g.rules.Exact {
		breaches = g.checkTolerances(p, s, scored, arm.Figures)
	} else if breaches = p.differences(s); breaches == nil && p.now.Asker != nil && !answeredAlike {
		breaches = []Breach{{Metric: "answers", Rule: "exact", Transcript: p.firstName(s)}}
	}
	slower, timeErr := g.checkTime(p, s)
	var beyond []Breach
	if underTest {
		beyond, err = g.checkLimits(p, s)
	}
	breaches = slices.Concat(breaches, slower, beyond)
	for i := range breaches {
		breaches[i].Arm, breaches[i].Explain = p.now.Key(), g.explain(p.now, breaches[i].Transcript)
	}
	arm.Passed = len(breaches) == 0
	return arm, breaches, cmp.Or(err, timeErr)
}

// checkBaseline refuses one against which anything would pass.
func checkBaseline(pairs []*pair) error {
	for _, p := range pairs {
		if key := p.base.Key(); !slices.ContainsFunc(p.baseCases.cases(), func(c *talliedCase) bool { return !c.Record(key).failed() }) {
			return fmt.Errorf("%w: %s failed on every case, which makes no baseline", ErrIncomparable, p.base.Key())
		}
	}
	if !slices.ContainsFunc(pairs, func(p *pair) bool { return len(p.baseCases.scoredBy(p.base.Key())) > 0 }) {
		return fmt.Errorf("%w: no case has an output, which makes no baseline", ErrIncomparable)
	}
	return nil
}

func (g *Gate) explain(label *Label, transcript string) string {
	spec := label.FullSpec()
	for _, text := range g.rules.Strategies {
		// The label may lack a part that only the user's own words have.
		if s, _ := parseSpec(text); s.public().hidesValue() && s.label(Pruner).public().Spec == label.Spec && !holdsSecret(text) {
			spec = text
		}
	}
	words := slices.Concat(g.rules.Explain, []string{"--transcript", transcript, "--strategy", spec})
	if asker := cmp.Or(orZero(label.Asker), label.UnusedAsker); asker != "" {
		if at := slices.IndexFunc(g.rules.Askers, func(name string) bool { return publicAsker(name) == asker }); at >= 0 {
			asker = g.rules.Askers[at]
		}
		if asker == liveAsker {
			asker = replayPrefix + g.rules.Record
		}
		words = append(words, "--asker", asker)
	}
	return shellescape.QuoteCommand(words)
}

// changes describes what differs between two runs other than their results.
func changes(base, run *Run, pairs []*pair, added []Label) (notes []string) {
	said := map[string]bool{}
	for _, p := range pairs {
		if p.base.Key() != p.now.Key() {
			said[fmt.Sprintf("%s is compared with the baseline's %s.", p.now.Key(), p.base.Key())] = true
		} else if p.base.Wording != p.now.Wording {
			said["The wording of "+p.now.Spec+" has changed."] = true
		}
	}
	notes = slices.Sorted(maps.Keys(said))
	for _, label := range added {
		notes = append(notes, label.Key()+" is not in the baseline, so only limits apply to it.")
	}
	if !sameAnswers(base, run) {
		notes = append(notes, "The two runs did not use the same recorded answers.")
	}
	return append(notes, intakeChanges(base, run)...)
}

func sameAnswers(a, b *Run) bool {
	return slices.EqualFunc(a.Manifest.Provenance, b.Manifest.Provenance, func(a, b Provenance) bool { return a.Hash == b.Hash && a.Version == b.Version })
}
