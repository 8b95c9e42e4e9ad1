package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/strategy"
)

// A metric is a figure that a gate watches.
type metric struct {
	name string
	// group is a name that sets several metrics at once.
	group string
	// of returns an arm's figure, or nil if it has none.
	of func(column, *Label) *float64

	mayRise, mayFall bool
	isCount          bool
	// ofOutcomes is set if cases with no output count too.
	ofOutcomes bool
	// optional is set if a corpus or an arm may well have no such figure.
	optional  bool
	tolerance float64
}

// timeMetric is checked apart from the others, and only if it is given a tolerance.
const timeMetric = "time"

// ChangedFloor is the gate's name for [Row.ChangedFloor]. An arm that starts to change the
// floor has no at-risk recall left to check, so this metric fails in its place.
const ChangedFloor = "changed_floor"

const atRiskMetric = "recall_at_risk"

func metrics() []metric {
	mean := func(m measure) func(column, *Label) *float64 {
		return func(col column, _ *Label) *float64 { return col.mean(m) }
	}
	outcomes := func(counts func(*Record) bool) func(column, *Label) *float64 {
		return func(col column, _ *Label) *float64 { return new(float64(col.count(counts))) }
	}
	declined := func(r *Record) bool { return r.Outcome != strategy.Compacted && !r.Outcome.IsError() }
	atRisk := func(col column, _ *Label) *float64 { return stats.Mean(col.atRiskRecalls(needed)) }
	floorChanges := func(col column, _ *Label) *float64 { return new(float64(col.floorChanges())) }
	all := []metric{
		{name: "failures", of: outcomes((*Record).failed), mayFall: true, isCount: true, ofOutcomes: true},
		{name: "declines", of: outcomes(declined), mayFall: true, isCount: true, ofOutcomes: true},
		{name: "reduction_tokens", group: "reduction", of: mean(tokensRemoved), tolerance: 0.002},
		{name: "reduction_chars", group: "reduction", of: mean(charsRemoved), tolerance: 0.002},
		{name: "recall", group: "recalls", of: mean(recallOf(needed)), mayRise: true},
		{name: atRiskMetric, group: "recalls", of: atRisk, mayRise: true, optional: true},
		{name: ChangedFloor, of: floorChanges, mayFall: true, isCount: true},
		{name: "recall_planted", group: "recalls", of: mean(recallOf(from(recall.Planted))), mayRise: true, optional: true},
		{name: "recall_user", group: "recalls", of: mean(recallOf(from(recall.User))), mayRise: true, optional: true},
		{name: "reader_right", group: "reader", of: mean(readAs(recall.Right)), mayRise: true},
		{name: "reader_wrong", group: "reader", of: mean(readAs(recall.Wrong)), mayFall: true},
	}
	for _, flag := range risk.Flags {
		all = append(all, metric{name: flag.Name, group: "flags", mayFall: true, isCount: true, of: func(col column, label *Label) *float64 {
			return col.countFaults(label, flag)
		}})
	}
	return all
}

// whyMissing says why a column has no figure for the metric.
func (m *metric) whyMissing(col column) string {
	if m.name == atRiskMetric && !col.keepsFloor() {
		return "has no such figure, because it changed prose or a pinned call in " + prose.Plural(col.floorChanges(), "case")
	}
	return "has no such figure on this corpus"
}

func readAs(letter byte) measure {
	return func(e entry) (n, asked int) {
		readings := string(e.record.Readings)
		return strings.Count(readings, string(letter)), len(readings) - strings.Count(readings, string(recall.NotAsked))
	}
}

// worsening returns how far a figure has moved in a way that it may not.
func (m *metric) worsening(base, now float64) float64 {
	switch {
	case m.mayRise:
		return base - now
	case m.mayFall:
		return now - base
	}
	return math.Abs(now - base)
}

// An amount is a tolerance or a limit.
type amount struct {
	value float64
	// relative is set for a percentage of a count, and ofGroup if the metric was not named itself.
	relative, ofGroup bool
}

func (a amount) of(base float64) float64 {
	if a.relative {
		return a.value * base
	}
	return a.value
}

// parseAmounts reads settings of the form METRIC=VALUE. A later one wins. areTolerances allows relative amounts, and time.
func parseAmounts(settings []string, areTolerances bool) (map[string]amount, error) {
	all, amounts := metrics(), map[string]amount{}
	if areTolerances {
		all = append(all, metric{name: timeMetric, isCount: true})
	}
	var names []string
	for _, m := range all {
		names = append(names, m.name, cmp.Or(m.group, m.name))
	}
	for _, setting := range settings {
		name, text, found := strings.Cut(setting, "=")
		if name, text = strings.TrimSpace(name), strings.TrimSpace(text); !slices.Contains(names, name) {
			return nil, suggest.Unknown("metric", name, slices.Compact(slices.Sorted(slices.Values(names))))
		} else if !found {
			return nil, fmt.Errorf("%s needs a value, as in %[1]s=1%%", name)
		}
		for _, m := range all {
			if m.name != name && m.group != name {
				continue
			}
			a, err := m.parse(text, areTolerances)
			if err == nil && a.relative && !areTolerances {
				err = errors.New("want a whole number")
			}
			a.ofGroup = m.name != name
			if amounts[m.name] = a; err != nil {
				return nil, fmt.Errorf("%s is %q: %w", name, text, err)
			}
		}
	}
	return amounts, nil
}

func (m *metric) parse(text string, isTolerance bool) (a amount, err error) {
	number, isPercentage := strings.CutSuffix(text, "%")
	switch {
	case !m.isCount && isTolerance:
		a.value, err = ParsePoints(text)
	case !m.isCount:
		a.value, err = ParseShare(text)
		if err == nil && a.value == 1 && !isPercentage {
			err = errors.New("write 1% or 100%")
		}
	case isPercentage || m.name == timeMetric:
		a.value, err = strconv.ParseFloat(number, 64)
		if a.value, a.relative = a.value/100, true; err != nil || !isPercentage || !(a.value >= 0) {
			err = errors.New("want a percentage, such as 20%")
		}
	default:
		a.value, err = parseCount(0)(text)
	}
	return a, err
}
