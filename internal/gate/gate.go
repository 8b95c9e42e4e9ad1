// Package gate compares a run with its baseline, and says which figures have moved too far.
package gate

import (
	"cmp"
	"errors"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/diff"
	"github.com/jevbench/jevbench/record"
)

// Rules say how far a run may differ from its baseline.
type Rules struct {
	// Tolerances replace the defaults. Min and Max are limits on the strategies under test, whatever the baseline has.
	// Each setting has the form METRIC=VALUE.
	Tolerances, Min, Max []string
	// TranscriptTolerance is how far a share may move in any one transcript, unless its own tolerance is wider.
	TranscriptTolerance float64
	// Exact demands identical records, in place of the tolerances.
	Exact bool
	// Explain starts the command that explains a breach.
	Explain []string
	// Strategies, Askers and Record are as the user named them. A run may have hidden those names.
	Strategies, Askers []string
	Record             string
}

// DefaultTranscriptTolerance is the default of [Rules.TranscriptTolerance].
const DefaultTranscriptTolerance = 0.1

// metrics are those that a gate watches.
var metrics = list.Filter(analysis.Metrics, func(m analysis.Metric) bool { return m.Gate != nil })

// A Gate compares runs with their baselines.
type Gate struct {
	rules                Rules
	strategies           []spec.Spec
	tolerances, min, max map[string]amount
}

// New checks the rules.
func New(rules Rules) (*Gate, error) {
	g := &Gate{rules: rules, strategies: spec.ParseAll(rules.Strategies)}
	var errs [3]error
	g.tolerances, errs[0] = parseAmounts(rules.Tolerances, true)
	g.min, errs[1] = parseAmounts(rules.Min, false)
	g.max, errs[2] = parseAmounts(rules.Max, false)
	return g, cmp.Or(errs[:]...)
}

// A Result is what a gate found.
type Result struct {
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
	Arms        []Arm `json:"arms"`
	Transcripts int   `json:"transcripts"`
	Cases       int   `json:"cases"`
	// Provenance says who gave the new run's recorded answers, and Models which replies of models it used.
	Provenance []record.Provenance `json:"provenance"`
	Models     []record.ModelUse   `json:"models,omitempty"`
	// Notes tell of changes that are no breach.
	Notes []string `json:"notes"`
}

// An Arm is one of the new run. Figures has, by metric, the baseline's figure and the arm's own.
type Arm struct {
	record.Label
	Figures map[string][2]float64 `json:"figures"`
	Passed  bool                  `json:"passed"`
	// Changes has the top few of an arm that failed, and quotes no text. Diff is the command that shows more.
	Changes *diff.Changes `json:"changes,omitzero"`
	Diff    string        `json:"diff,omitzero"`

	breaches []Breach
	pair     armpair.Pair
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

// Check compares a run with its baseline. If they cannot be compared, that is an error and never a pass.
func (g *Gate) Check(base, run *record.Run) (*Result, error) {
	base = base.WithPublicLabels()
	run = run.WithPublicLabels()
	if err := checkSameCases(base, run); err != nil {
		return nil, err
	}
	pairs, added, err := pairArms(figure.All(base), run)
	if err != nil {
		return nil, err
	}
	if err := checkBaseline(pairs); err != nil {
		return nil, err
	}
	result := &Result{
		Exact:       g.rules.Exact,
		Transcripts: run.Manifest.Intake.Transcripts,
		Cases:       run.Manifest.Intake.Cases,
		Provenance:  run.Manifest.BriefProvenance(),
		Models:      run.Manifest.Models,
		Notes:       notesOn(base, run, pairs, added),
	}
	// An arm that the baseline lacks is paired with itself, so that the limits still hold for it.
	for _, arm := range added {
		if p := armpair.New(figure.All(run), arm, run, arm); !p.IsEmpty() {
			pairs = append(pairs, p)
		}
	}

	hasPruner := slices.ContainsFunc(pairs, func(p armpair.Pair) bool { return p.Now.Label.Role == record.Pruner })
	answeredAlike := sameAnswers(base, run)
	saved := spec.ParseAll(run.Manifest.Config.Strategies)
	result.Arms, err = parallel.Map(pairs, func(p armpair.Pair) (Arm, error) {
		underTest := p.Now.Label.Role == record.Pruner || !hasPruner
		return g.checkPair(p, underTest, answeredAlike, saved)
	})
	if err != nil {
		return nil, err
	}
	for _, arm := range result.Arms {
		result.Breaches = append(result.Breaches, arm.breaches...)
	}
	result.Passed = len(result.Breaches) == 0
	return result, nil
}

// Accept checks a run that is to take the place of base. If the run is within the limits, the result has Updated set,
// and tells how the run differs. Otherwise it tells which limit is broken. The error is for a run that makes no baseline.
func (g *Gate) Accept(base, run *record.Run) (*Result, error) {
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

// checkPair applies the rules to one arm, and the limits too if it is under test. saved are the strategies that the new run names.
func (g *Gate) checkPair(p armpair.Pair, underTest, answeredAlike bool, saved []spec.Spec) (Arm, error) {
	figures, breaches := g.checkTolerances(p)
	if g.rules.Exact {
		breaches = checkExact(p, answeredAlike)
	}
	slower, timeErr := g.checkTime(p)
	var beyond []Breach
	var limitErr error
	if underTest {
		beyond, limitErr = g.checkLimits(p)
	}
	breaches = slices.Concat(breaches, slower, beyond)
	for i := range breaches {
		breaches[i].Arm = p.Now.Label.Key()
		breaches[i].Explain = g.explainCommand(p.Now.Label, breaches[i].Transcript, saved)
	}
	return Arm{Label: p.Now.Label, Figures: figures, Passed: len(breaches) == 0, breaches: breaches, pair: p}, cmp.Or(limitErr, timeErr)
}

// specOf returns what --strategy takes for an arm. Its label may lack a private part, or the command of a program that has a name.
func (g *Gate) specOf(arm record.Label, saved []spec.Spec) string {
	for _, s := range slices.Concat(g.strategies, saved) {
		isPartial := public.HidesValue(public.Spec(s)) || s.Name == spec.Exec && s.Has("name")
		if isPartial && lineup.SavedSpec(s) == arm.Spec && !public.HoldsSecret(s.Text) {
			_, rest := s.Split("budget")
			arm.Spec = rest.String()
			break
		}
	}
	return arm.FullSpec()
}

// explainCommand returns the command that shows what an arm lost in a transcript. There is none for a rule that takes another arm's size.
func (g *Gate) explainCommand(arm record.Label, transcript string, saved []spec.Spec) string {
	if arm.IsMatched() {
		return ""
	}
	words := slices.Concat(g.rules.Explain, []string{"--transcript", transcript, "--strategy", g.specOf(arm, saved)})
	if asker := cmp.Or(optional.Value(arm.Asker), arm.UnusedAsker); asker != "" {
		if at := slices.Index(list.Map(g.rules.Askers, public.Asker), asker); at >= 0 {
			asker = g.rules.Askers[at]
		}
		if asker == spec.LiveAsker {
			asker = spec.ReplayPrefix + g.rules.Record
		}
		words = append(words, "--asker", asker)
	}
	return shellescape.QuoteCommand(words)
}
