package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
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
