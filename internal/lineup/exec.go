package lineup

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/jevbench/jevbench/internal/apiform"
	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/program"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/strategy"
)

// plainName is a name that can stand in a table, a key and a command line.
var plainName = regexp.MustCompile(`^[A-Za-z0-9][\w.+/@-]{0,39}$`)

// buildExec makes an arm, with a process of its own, for each asker and each budget.
func buildExec(b *builder, s spec.Spec) (arms []trial.Arm, _ error) {
	settings := program.Settings{Timeout: time.Minute, Hidden: b.Services.Keys()}
	set := spec.Setters{
		"timeout": spec.SetDuration(&settings.Timeout),
		"cmd": func(value string) (err error) {
			settings.Words, err = child.Parse(value)
			return err
		},
		"messages": func(value string) error {
			settings.Form = apiform.Forms[value]
			if settings.Form == nil && value != "plugin" {
				return errors.New("want openai, anthropic or plugin")
			}
			return nil
		},
		"name": func(value string) error { return b.claimName(value, s) },
	}
	limits, err := limitsOf(s, set)
	if err != nil {
		return nil, err
	}
	if settings.Words == nil {
		return nil, errors.New("it needs cmd=COMMAND")
	}
	for _, asker := range b.askers {
		settings.AskerName = asker.Name
		settings.Real = asker.IsRecorded()
		for _, limit := range limits {
			p := &program.Program{Settings: settings}
			b.programs = append(b.programs, p)
			arm := trial.Arm{Label: askingLabel(s, asker), Once: true, HasAsked: p.HasAsked}
			arm.For = func(_ context.Context, t *trial.Trial) strategy.Strategy { return p.Asking(t.Asker(asker.Asker)) }
			arms = append(arms, arm.Within(limit))
		}
	}
	return arms, nil
}

// claimName checks the name that a spec gives its program. Only specs that differ in size alone may share one.
func (b *builder) claimName(name string, s spec.Spec) error {
	_, s = s.Split("budget")
	_, s = s.Split("tokens")
	switch other, isClaimed := b.named[name]; {
	case !plainName.MatchString(name):
		return errors.New("want up to 40 letters, digits and the signs . _ + - / @")
	case catalogue()[name] != nil || name == spec.NoContext:
		return errors.New("that is the name of one of jevbench's own strategies")
	case isClaimed && other != s.String():
		return errors.New("another program of this run has that name")
	}
	b.named[name] = s.String()
	return nil
}

// limitsOf applies the options of a spec, and returns the limit of each of its arms. Without budget= or tokens= there is one, the zero value.
func limitsOf(s spec.Spec, set spec.Setters) ([]trial.Limit, error) {
	var budgets []float64
	var size spec.Size
	set["budget"] = spec.SetBudgets(&budgets)
	set["tokens"] = spec.SetSize(&size)
	if s.Has("tokens") {
		set["budget"] = refuseBudget
	}
	err := set.Apply(s)
	if budgets == nil {
		return []trial.Limit{{Size: size}}, err
	}
	return list.Map(budgets, func(budget float64) trial.Limit { return trial.Limit{Budget: &budget} }), err
}
