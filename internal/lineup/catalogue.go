package lineup

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// A buildFunc makes the arms of one strategy: one for each budget and asker that it takes.
type buildFunc func(*builder, spec.Spec) ([]trial.Arm, error)

// catalogue has every strategy that can be named. It is a function because some of its entries use it.
func catalogue() map[string]buildFunc {
	return map[string]buildFunc{
		spec.FastJev:            buildEngine,
		string(engine.Plus):     buildEngine,
		string(engine.Plus2Q):   buildEngine,
		string(engine.OpenCode): buildEngine,
		spec.Exec:               buildExec,
		spec.None:               extreme(strategy.None()),
		spec.DropAll:            extreme(strategy.DropAll()),
		"random":                buildRandom,
		spec.Recency:            freeRule(strategy.Recency),
		spec.InputsFirst:        freeRule(strategy.InputsFirst),
		"head-tail":             freeRule(strategy.HeadTail),
		"oracle":                oracleRule(oracle.Strategy),
		"block-oracle":          oracleRule(oracle.Blocks),
		spec.Foresight:          buildForesight,
		spec.Mask:               buildMask,
		"clear-tool-uses":       buildClearToolUses,
		"opencode-prune":        buildOpenCodePrune,
		spec.HostSummary:        buildHostSummary,
		spec.ModelSummary:       buildModelSummary,
		spec.SummaryRecent:      buildTopUp,
		spec.RecentOnly:         buildTopUp,
		spec.SummaryForesight:   buildExcerpts,
	}
}

const fastJevByRank = spec.FastJev + ":budget=all"

// FreeRules are the rules that spend a budget, and cost nothing.
var FreeRules = []string{spec.Recency, spec.InputsFirst, "head-tail", "random"}

// Defaults are the strategies of a run that names none.
var Defaults = []string{
	spec.FastJev, spec.Mask, "clear-tool-uses", "opencode-prune", spec.DropAll, spec.None,
	fastJevByRank, spec.Foresight + spec.AtPrimaryBudget, "random", spec.Recency, spec.InputsFirst, "head-tail", "oracle",
	spec.HostSummary, spec.SummaryRecent, spec.RecentOnly, spec.WithExcerpts, spec.ExcerptsControl, spec.SummaryRecent + spec.AtPrimaryBudget,
	spec.SummaryLikeMask,
}

// BriefDefaults are those of them that the first screen needs.
var BriefDefaults = []string{
	spec.FastJev, spec.Mask, spec.DropAll,
	spec.FastJev + spec.AtPrimaryBudget, spec.Foresight + spec.AtPrimaryBudget, spec.Recency + spec.AtPrimaryBudget,
	spec.HostSummary, spec.SummaryRecent, spec.WithExcerpts, spec.ExcerptsControl, spec.SummaryRecent + spec.AtPrimaryBudget,
	spec.SummaryLikeMask,
}

// Names lists the strategies that can be named.
func Names() []string { return slices.Sorted(maps.Keys(catalogue())) }

// firstSummary returns the strategy whose summary is topped up: the first of specs, or else the host's.
func firstSummary(specs []spec.Spec) spec.Spec {
	summaries := list.Filter(specs, func(s spec.Spec) bool { return s.Name == spec.HostSummary || s.Name == spec.ModelSummary })
	return append(summaries, spec.Parse(spec.HostSummary))[0]
}

// firstPruner returns the strategy to whose size a summary is topped up: the first of specs, or else fast-jev.
func firstPruner(specs []spec.Spec) spec.Spec {
	others := []string{spec.None, spec.HostSummary, spec.ModelSummary, spec.SummaryRecent, spec.RecentOnly, spec.SummaryForesight}
	pruners := list.Filter(specs, func(s spec.Spec) bool {
		return catalogue()[s.Name] != nil && !slices.Contains(others, s.Name) && s.Value("tokens") != "each"
	})
	return append(pruners, spec.Parse(spec.FastJev))[0]
}

// Referred returns the strategies among others that some of specs depend on.
func Referred(specs, others []spec.Spec) []spec.Spec {
	topUps := []string{spec.SummaryRecent, spec.RecentOnly, spec.SummaryForesight}
	if !slices.ContainsFunc(specs, func(s spec.Spec) bool { return slices.Contains(topUps, s.Name) }) {
		return nil
	}
	isLiked := func(other spec.Spec) bool {
		return slices.ContainsFunc(specs, func(s spec.Spec) bool { return s.Value("like") == other.Text })
	}
	return append([]spec.Spec{firstPruner(others), firstSummary(others)}, list.Filter(others, isLiked)...)
}

// single makes the one arm of a strategy that has no budget. The setters may change what rule points to.
func single(s spec.Spec, role record.Role, set spec.Setters, rule strategy.Strategy) ([]trial.Arm, error) {
	return []trial.Arm{trial.NewArm(LabelOf(s, role), rule)}, set.Apply(s)
}

func extreme(rule strategy.Strategy) buildFunc {
	return func(_ *builder, s spec.Spec) ([]trial.Arm, error) { return single(s, record.Extreme, nil, rule) }
}

func buildMask(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	rule := &strategy.Mask{Keep: 5}
	return single(s, record.Rule, spec.Setters{"keep": spec.SetCount(&rule.Keep)}, rule)
}

func buildClearToolUses(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	rule := &strategy.Mask{Trigger: 100_000, Keep: 3}
	return single(s, record.Rule, spec.Setters{"trigger": spec.SetCount(&rule.Trigger), "keep": spec.SetCount(&rule.Keep)}, rule)
}

func buildOpenCodePrune(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	rule := &strategy.OpenCodePrune{Protect: 40_000, Minimum: 20_000}
	return single(s, record.Rule, spec.Setters{"protect": spec.SetCount(&rule.Protect), "minimum": spec.SetCount(&rule.Minimum)}, rule)
}

// freeRule builds a rule whose only option is its size.
func freeRule(rule func(strategy.Budget) strategy.Strategy) buildFunc {
	return func(b *builder, s spec.Spec) ([]trial.Arm, error) { return b.free(s, spec.Setters{}, plainly(rule)) }
}

func buildRandom(b *builder, s spec.Spec) ([]trial.Arm, error) {
	seed := b.Seed
	set := spec.Setters{"seed": func(value string) (err error) {
		seed, err = strconv.ParseUint(value, 10, 64)
		if err != nil {
			return errors.New("want a whole number, 0 or more")
		}
		return nil
	}}
	return b.free(s, set, func(_ context.Context, _ *trial.Trial, budget strategy.Budget) strategy.Strategy {
		return strategy.Random(budget, seed)
	})
}

// oracleRule builds a rule that knows the quiz, and whose only option is its size.
func oracleRule(rule func(*recall.Quiz, strategy.Budget) strategy.Strategy) buildFunc {
	return func(_ *builder, s spec.Spec) ([]trial.Arm, error) {
		return sized(s, record.Oracle, spec.Setters{}, func(_ context.Context, t *trial.Trial, budget strategy.Budget) strategy.Strategy {
			return rule(t.Quiz(), budget)
		})
	}
}
