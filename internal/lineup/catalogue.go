package lineup

import (
	"maps"
	"slices"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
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
		"drop-all":              extreme(strategy.DropAll()),
		"random":                buildRandom,
		spec.Recency:            freeRule(strategy.Recency),
		"inputs-first":          freeRule(strategy.InputsFirst),
		"head-tail":             freeRule(strategy.HeadTail),
		"oracle":                oracleRule(oracle.Strategy),
		"block-oracle":          oracleRule(oracle.Blocks),
		spec.Foresight:          buildForesight,
		"mask":                  buildMask,
		"clear-tool-uses":       buildClearToolUses,
		"opencode-prune":        buildOpenCodePrune,
		spec.HostSummary:        buildHostSummary,
		spec.ModelSummary:       buildModelSummary,
		spec.SummaryRecent:      buildTopUp,
		spec.RecentOnly:         buildTopUp,
	}
}

const fastJevByRank = spec.FastJev + ":budget=all"

// Defaults are the strategies of a run that names none.
var Defaults = []string{
	spec.FastJev, "mask", "clear-tool-uses", "opencode-prune", "drop-all", spec.None,
	fastJevByRank, spec.Foresight + ":budget=10%", "random", spec.Recency, "inputs-first", "head-tail", "oracle",
	spec.HostSummary, spec.SummaryRecent, spec.RecentOnly,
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
	others := []string{spec.None, spec.HostSummary, spec.ModelSummary, spec.SummaryRecent, spec.RecentOnly}
	pruners := list.Filter(specs, func(s spec.Spec) bool { return catalogue()[s.Name] != nil && !slices.Contains(others, s.Name) })
	return append(pruners, spec.Parse(spec.FastJev))[0]
}

// Referred returns the strategies among others that some of specs depend on.
func Referred(specs, others []spec.Spec) []spec.Spec {
	if !slices.ContainsFunc(specs, func(s spec.Spec) bool { return s.Name == spec.SummaryRecent || s.Name == spec.RecentOnly }) {
		return nil
	}
	return []spec.Spec{firstPruner(others), firstSummary(others)}
}
