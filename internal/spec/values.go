package spec

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/suggest"
)

// A Setter checks the value of an option, and stores it.
type Setter func(value string) error

// Setters has a setter for each option that a strategy takes.
type Setters map[string]Setter

// Apply gives each option of s to its setter.
func (set Setters) Apply(s Spec) error {
	for _, o := range s.Options {
		setter, known := set[o.Key]
		if !known {
			return suggest.Unknown("option", o.Key, slices.Sorted(maps.Keys(set)))
		}
		if err := setter(o.Value); err != nil {
			return fmt.Errorf("%s is %q: %w", o.Key, o.Value, err)
		}
	}
	return s.Err
}

// SetBool takes true or false.
func SetBool(into *bool) Setter {
	return func(value string) (err error) {
		*into, err = strconv.ParseBool(value)
		if err != nil {
			return errors.New("want true or false")
		}
		return nil
	}
}

// SetCount takes a whole number, 0 or more.
func SetCount(into *int) Setter {
	return func(value string) (err error) {
		*into, err = ParseCount(value, 0)
		return err
	}
}

// SetText takes any text that is not empty.
func SetText(into *string) Setter {
	return func(value string) error {
		if value == "" {
			return errors.New("want some text")
		}
		*into = value
		return nil
	}
}

// SetDuration takes a time above 0.
func SetDuration(into *time.Duration) Setter {
	return func(value string) (err error) {
		*into, err = time.ParseDuration(value)
		if err != nil || *into <= 0 {
			return errors.New("want a time with its unit, such as 90s")
		}
		return nil
	}
}

// SetBudgets takes one share, or "all".
func SetBudgets(into *[]float64) Setter {
	return func(value string) error {
		if value == "all" {
			*into = AllBudgets
			return nil
		}
		budget, err := ParseShare(value)
		*into = []float64{budget}
		return err
	}
}

// A Size is a number of tokens, or that of the host's summary in each case.
type Size struct {
	Tokens    int
	OfSummary bool
}

// SetSize takes a whole number above 0, or "summary".
func SetSize(into *Size) Setter {
	return func(value string) error {
		tokens, err := ParseCount(value, 1)
		*into = Size{Tokens: tokens, OfSummary: value == "summary"}
		if err != nil && !into.OfSummary {
			return errors.New(`want a whole number, such as 4000, or "summary" for the size of the host's summary`)
		}
		return nil
	}
}

// ParseCount reads a whole number that is no less than least.
func ParseCount(value string, least int) (int, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("want a whole number, %d or more", least)
	}
	return int(n), nil
}

// ParseShare reads a number from 0 to 1, or a percentage.
func ParseShare(value string) (float64, error) {
	number, isPercentage := strings.CutSuffix(value, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercentage {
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

// Percent writes a share as [ParseShare] reads it.
func Percent(share float64) string { return strconv.FormatFloat(100*share, 'f', -1, 32) + "%" }
