package bench

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/program"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
)

// An Arm is one strategy with its settings and its asker: one row of the results.
type Arm struct {
	Label
	// For returns the strategy to use in a trial, or nil if the arm has none for it.
	For func(context.Context, *Trial) strategy.Strategy

	// once is set if the arm must compact a past only once, even when others ask for its result.
	once bool
	// options are set if the arm is the engine.
	options *engine.Options
	// program is set if the arm is an outside program, or takes its size from one.
	program *program.Program
}

// A Role is the part that an arm plays in a comparison.
type Role string

const (
	// Pruner is a strategy under test.
	Pruner Role = "pruner"
	// Rule is a free rule that a pruner has to beat.
	Rule Role = "rule"
	// Extreme is keeping everything or nothing.
	Extreme Role = "extreme"
	// Oracle has seen the future.
	Oracle Role = "oracle"
	// Summarising arms have a summary, or are the control for one.
	Summarising Role = "summary"
)

// A Label says what an arm is.
type Label struct {
	// Strategy is the bare name, and Spec the name with its options other than the budget.
	Strategy string `json:"strategy"`
	Spec     string `json:"spec"`
	Role     Role   `json:"role"`
	// Asker is nil for an arm that depends on no answers of Jev's, and Evidence for one that depends on none of any model's.
	Asker    *string       `json:"asker"`
	Evidence *jev.Evidence `json:"evidence"`
	// UnusedAsker stands in for Asker if a program was offered one and asked it nothing. It keeps the arm's key the same.
	UnusedAsker string `json:"unused_asker,omitzero"`
	// Budget is the share of removable tokens that may stay, or nil for a strategy as shipped.
	Budget *float64 `json:"budget"`
	// SizeOf is the key of the arm whose size this one takes, case by case.
	SizeOf string `json:"size_of,omitzero"`
	// SummaryOf is the strategy whose summary this one tops up, or stands beside.
	SummaryOf string `json:"summary_of,omitzero"`
	// Copy counts earlier arms that were named in exactly the same way.
	Copy int `json:"copy,omitzero"`
	// Wording is a hash of the wording that the engine used.
	Wording string `json:"wording,omitzero"`
}

// FullSpec is Spec with the budget, as --strategy takes it.
func (l *Label) FullSpec() string {
	switch {
	case l.Budget == nil:
		return l.Spec
	case l.Spec == l.Strategy:
		return l.Spec + ":budget=" + Percent(*l.Budget)
	}
	return l.Spec + ",budget=" + Percent(*l.Budget)
}

// Percent writes a budget as a percentage.
func Percent(budget float64) string { return strconv.FormatFloat(100*budget, 'f', -1, 32) + "%" }

// Key identifies an arm within a run, and the same arm in another run.
func (l *Label) Key() string {
	key := l.FullSpec()
	switch {
	case l.SizeOf != "":
		key += " at the size of " + l.SizeOf
	case l.Asker != nil:
		key += " " + *l.Asker
	case l.UnusedAsker != "":
		key += " " + l.UnusedAsker
	}
	if l.Copy > 0 {
		key += fmt.Sprint(" #", l.Copy+1)
	}
	return key
}

// Name is the key without an asker that was never asked, for people to read.
func (l Label) Name() string {
	l.UnusedAsker = ""
	return l.Key()
}

// NewArm returns the arm that tests s on every case. If s asks or has a budget, say so in the arm's [Label].
func NewArm(name string, s strategy.Strategy) Arm {
	return Arm{Label: Label{Strategy: name, Spec: name, Role: Pruner}, For: func(context.Context, *Trial) strategy.Strategy { return s }}
}

func labelsOf(arms []Arm) []Label {
	labels := make([]Label, len(arms))
	for i := range arms {
		labels[i] = arms[i].Label
	}
	return labels
}

func keys(labels []Label) []string {
	keys := make([]string, len(labels))
	for i := range labels {
		keys[i] = labels[i].Key()
	}
	return keys
}
