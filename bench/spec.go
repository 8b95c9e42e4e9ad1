package bench

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/suggest"
)

// A spec is a strategy as the user writes it: NAME[:key=value,...].
type spec struct {
	name    string
	options []option
}

type option struct{ key, value string }

// nextOption finds a comma that starts an option, so that a value may hold other commas.
var nextOption = regexp.MustCompile(`,\s*[A-Za-z][\w-]*\s*=`)

func parseSpec(text string) (spec, error) {
	name, rest, _ := strings.Cut(text, ":")
	s := spec{name: strings.TrimSpace(name)}
	for rest = strings.TrimSpace(rest); rest != ""; {
		pair := rest
		if at := nextOption.FindStringIndex(rest); at != nil {
			pair, rest = rest[:at[0]], rest[at[0]+1:]
		} else {
			rest = ""
		}
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return s, fmt.Errorf("option %q needs a value, as in key=value", pair)
		}
		s.options = append(s.options, option{strings.TrimSpace(key), strings.TrimSpace(value)})
	}
	return s, nil
}

func (s spec) String() string {
	text, separator := s.name, ":"
	for _, o := range s.options {
		text, separator = text+separator+o.key+"="+o.value, ","
	}
	return text
}

// setters says, for each option of a strategy, how to check and store its value.
type setters map[string]func(value string) error

func (set setters) apply(s spec) error {
	for _, o := range s.options {
		setter, known := set[o.key]
		if !known {
			return suggest.Unknown("option", o.key, slices.Sorted(maps.Keys(set)))
		}
		if err := setter(o.value); err != nil {
			return fmt.Errorf("%s is %q: %w", o.key, o.value, err)
		}
	}
	return nil
}

// ParseShare reads a number from 0 to 1, or a percentage.
func ParseShare(value string) (float64, error) {
	number, percent := strings.CutSuffix(value, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		share /= 100
	}
	if err != nil || math.IsNaN(share) || share < 0 || share > 1 {
		return 0, errors.New("want a number from 0 to 1, such as 0.1, or a percentage, such as 10%")
	}
	return share, nil
}

// ParsePoints reads a difference between shares. It needs its % sign, since 1 could mean one point or a hundred.
func ParsePoints(value string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	switch {
	case err == nil && number > 1:
		return 0, fmt.Errorf("points need their %% sign; write %g%%", number)
	case err == nil && number > 0:
		return 0, fmt.Errorf("it could be points or a share of 1; write %g%% for points, or %.6g%% for the share", number, 100*number)
	}
	points, err := ParseShare(value)
	if err != nil {
		return 0, errors.New("want points with a % sign, from 0% to 100%")
	}
	return points, nil
}

// parseCount returns a reader of whole numbers no less than least.
func parseCount(least int) func(string) (float64, error) {
	return func(value string) (float64, error) {
		n, err := strconv.ParseInt(value, 10, 32)
		if err != nil || int(n) < least {
			return 0, fmt.Errorf("want a whole number, %d or more", least)
		}
		return float64(n), nil
	}
}

func setBool(into *bool) func(string) error {
	return func(value string) (err error) {
		if *into, err = strconv.ParseBool(value); err != nil {
			return errors.New("want true or false")
		}
		return nil
	}
}

func setCount(into *int) func(string) error {
	return func(value string) error {
		n, err := parseCount(0)(value)
		*into = int(n)
		return err
	}
}

// PrimaryBudget is the budget at which strategies are compared when only one can be.
const PrimaryBudget = 0.1

// frontier lists the budgets that `budget=all` stands for.
var frontier = []float64{0.05, PrimaryBudget, 0.2, 0.4}

func setBudgets(into *[]float64) func(string) error {
	return func(value string) error {
		if value == "all" {
			*into = frontier
			return nil
		}
		budget, err := ParseShare(value)
		*into = []float64{budget}
		return err
	}
}

// label returns the label of an arm of this spec, without its budget.
func (s spec) label(role Role) Label {
	s = s.withoutPrivatePaths()
	s.options = slices.DeleteFunc(s.options, func(o option) bool { return o.key == "budget" })
	return Label{Strategy: s.name, Spec: s.String(), Role: role}
}

func setText(into *string) func(string) error {
	return func(value string) error {
		if *into = value; value == "" {
			return errors.New("want some text")
		}
		return nil
	}
}

func setDuration(into *time.Duration) func(string) error {
	return func(value string) (err error) {
		if *into, err = time.ParseDuration(value); err != nil || *into <= 0 {
			return errors.New("want a time with its unit, such as 90s")
		}
		return nil
	}
}
