package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/table"
)

// formatFlag is the value of --format.
type formatFlag struct{ value *table.Format }

func (f formatFlag) String() string { return string(*f.value) }
func (f formatFlag) Type() string   { return "name" }

func (f formatFlag) Set(name string) (err error) {
	*f.value, err = table.ParseFormat(name)
	return err
}

func addFormatFlag(cmd *cobra.Command, format table.Format) *table.Format {
	cmd.Flags().Var(formatFlag{&format}, "format", "table, markdown, csv, json or html")
	return &format
}

// countFlag is a whole number with a lower limit.
type countFlag struct {
	value *int
	least int
}

func (f countFlag) String() string { return strconv.Itoa(*f.value) }
func (f countFlag) Type() string   { return "n" }

func (f countFlag) Set(text string) (err error) {
	*f.value, err = spec.ParseCount(text, f.least)
	return err
}

// shareFlag is a number from 0 to 1, or a percentage.
type shareFlag struct{ value *float64 }

func (f shareFlag) String() string { return spec.Percent(*f.value) }
func (f shareFlag) Type() string   { return "share" }

func (f shareFlag) Set(text string) (err error) {
	*f.value, err = spec.ParseShare(text)
	return err
}

// pointsFlag is a difference between shares, which is always a percentage.
type pointsFlag struct{ shareFlag }

func (f pointsFlag) Type() string { return "points" }

func (f pointsFlag) Set(text string) (err error) {
	*f.value, err = spec.ParsePoints(text)
	return err
}

// parseNames checks that each of texts is among known, and drops repeats.
func parseNames[Name ~string](what string, texts []string, known []Name) (names []Name, err error) {
	for _, text := range texts {
		name := Name(strings.TrimSpace(text))
		if !slices.Contains(known, name) {
			return nil, suggest.Unknown(what, name, known)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func addJobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().Var(countFlag{jobs, 1}, "jobs", "transcripts to work on at once (default: one for each processor)")
}

func addSeedFlag(cmd *cobra.Command, seed *uint64) {
	cmd.Flags().Uint64Var(seed, "seed", 1, "the `number` that fixes every random choice")
}

// commandLine returns the command as it was given, less anything private, if the format has a place for it.
func commandLine(cmd *cobra.Command, format table.Format, args []string) string {
	if format != table.HTML {
		return ""
	}
	words := strings.Fields(cmd.CommandPath())
	for _, path := range args {
		words = append(words, public.Path(path))
	}
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, isList := f.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			// Every other flag takes only numbers or our own words.
			if kind := f.Value.Type(); kind == "file" || strings.HasPrefix(kind, "string") && f.Name != "cases" {
				value = publicValue(f.Name, value)
			}
			words = append(words, "--"+f.Name, value)
		}
	})
	return shellescape.QuoteCommand(words)
}

// publicValue returns the value of a flag as a page may show it.
func publicValue(flag, value string) string {
	switch flag {
	case "strategy":
		return public.Strategy(value)
	case "asker":
		return public.Asker(value)
	case "reader", "fallback":
		return public.Model(value)
	}
	return public.Text(value)
}

// amountFlag is a finite number with a lower limit.
type amountFlag struct {
	value *float64
	least float64
}

func (f amountFlag) String() string { return strconv.FormatFloat(*f.value, 'f', -1, 64) }

func (f amountFlag) Type() string { return "number" }

func (f amountFlag) Set(text string) error {
	x, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || x < f.least {
		return fmt.Errorf("want a number, %g or more", f.least)
	}
	*f.value = x
	return nil
}
