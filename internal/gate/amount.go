package gate

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/suggest"
)

// An amount is a tolerance or a limit.
type amount struct {
	value float64
	// relative is set for a percentage of a count, and ofGroup if the metric was named by its group.
	relative, ofGroup bool
}

func (a amount) of(base float64) float64 {
	if a.relative {
		return a.value * base
	}
	return a.value
}

// parseAmounts reads settings of the form METRIC=VALUE. A later one wins. Only tolerances may be relative, or be for time.
func parseAmounts(settings []string, areTolerances bool) (map[string]amount, error) {
	known := metrics
	if areTolerances {
		known = append(slices.Clip(known), armpair.Time)
	}
	byName := map[string][]analysis.Metric{}
	for _, m := range known {
		byName[m.Name] = append(byName[m.Name], m)
		if group := m.Gate.Group; group != "" {
			byName[group] = append(byName[group], m)
		}
	}

	amounts := map[string]amount{}
	for _, setting := range settings {
		name, text, hasValue := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		text = strings.TrimSpace(text)
		if byName[name] == nil {
			return nil, suggest.Unknown("metric", name, slices.Sorted(maps.Keys(byName)))
		}
		if !hasValue {
			return nil, fmt.Errorf("%s needs a value, as in %[1]s=1%%", name)
		}
		for _, m := range byName[name] {
			a, err := parseAmount(m, text, areTolerances)
			if err != nil {
				return nil, fmt.Errorf("%s is %q: %w", name, text, err)
			}
			a.ofGroup = m.Name != name
			amounts[m.Name] = a
		}
	}
	return amounts, nil
}

func parseAmount(m analysis.Metric, text string, isTolerance bool) (amount, error) {
	number, isPercentage := strings.CutSuffix(text, "%")
	switch {
	case m.Unit == figure.Share && isTolerance:
		points, err := spec.ParsePoints(text)
		return amount{value: points}, err
	case m.Unit == figure.Share:
		share, err := spec.ParseShare(text)
		if err == nil && share == 1 && !isPercentage {
			err = errors.New("write 1% or 100%")
		}
		return amount{value: share}, err
	case isPercentage || m.Name == armpair.Time.Name:
		percent, err := strconv.ParseFloat(number, 64)
		if err != nil || !isPercentage || math.IsNaN(percent) || percent < 0 {
			return amount{}, errors.New("want a percentage, such as 20%")
		}
		if !isTolerance {
			return amount{}, errors.New("want a whole number")
		}
		return amount{value: percent / 100, relative: true}, nil
	}
	n, err := spec.ParseCount(text, 0)
	return amount{value: float64(n)}, err
}
