package record

import (
	"fmt"
	"strings"

	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/jev"
)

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
	// A program that was given a name has that name for its Spec, with any size.
	Strategy string `json:"strategy"`
	Spec     string `json:"spec"`
	Role     Role   `json:"role"`
	// Asker is nil if the arm does not depend on Jev's answers. Evidence is nil if it depends on no model at all.
	Asker    *string       `json:"asker"`
	Evidence *jev.Evidence `json:"evidence"`
	// UnusedAsker takes the place of Asker if a program was offered one and asked it nothing. The arm's key stays the same.
	UnusedAsker string `json:"unused_asker,omitzero"`
	// Budget is the share of removable tokens that may stay, or nil for a strategy as shipped.
	Budget *float64 `json:"budget"`
	// SizeOf is the key of the arm whose size this one takes, case by case.
	SizeOf string `json:"size_of,omitzero"`
	// SummaryOf is the strategy whose summary this one tops up, or is the control for.
	SummaryOf string `json:"summary_of,omitzero"`
	// Own is set for an arm that a Go program added. The verdict is then about it.
	Own bool `json:"own,omitzero"`
	// Copy counts earlier arms that were named in exactly the same way.
	Copy int `json:"copy,omitzero"`
	// Wording is a hash of the wording that the engine used.
	Wording string `json:"wording,omitzero"`
}

// IsMatched reports whether the arm is a free rule that takes the size of another arm.
func (l Label) IsMatched() bool { return l.Role == Rule && l.SizeOf != "" }

// FullSpec is Spec with the budget, as --strategy takes it.
func (l Label) FullSpec() string {
	switch {
	case l.Budget == nil:
		return l.Spec
	case !strings.Contains(l.Spec, ":"):
		return l.Spec + ":budget=" + spec.Percent(*l.Budget)
	}
	return l.Spec + ",budget=" + spec.Percent(*l.Budget)
}

// Key identifies an arm within a run, and the same arm in another run.
func (l Label) Key() string {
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

// WithoutAsker returns the label that the arm has if it asks nothing. Its key is the same.
func (l Label) WithoutAsker() Label {
	if l.Asker != nil {
		l.UnusedAsker = *l.Asker
		l.Asker = nil
		l.Evidence = nil
	}
	return l
}

// Name is the key without an asker that was never asked. It is for people to read.
func (l Label) Name() string {
	l.UnusedAsker = ""
	return l.Key()
}
