package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A parsedFlag is the value of a flag that has a syntax of its own. The help shows kind after the flag's name.
type parsedFlag[T any] struct {
	value *T
	kind  string
	parse func(string) (T, error)
	write func(T) string
}

func (f parsedFlag[T]) String() string { return f.write(*f.value) }
func (f parsedFlag[T]) Type() string   { return f.kind }

func (f parsedFlag[T]) Set(text string) (err error) {
	*f.value, err = f.parse(text)
	return err
}

// countFlag takes a whole number with a lower limit.
func countFlag(value *int, least int) pflag.Value {
	return parsedFlag[int]{value, "n", func(text string) (int, error) { return spec.ParseCount(text, least) }, strconv.Itoa}
}

// amountFlag takes a finite number with a lower limit.
func amountFlag(value *float64, least float64) pflag.Value {
	parse := func(text string) (float64, error) {
		x, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || x < least {
			return 0, fmt.Errorf("want a number, %g or more", least)
		}
		return x, nil
	}
	return parsedFlag[float64]{value, "number", parse, func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }}
}

func addFormatFlag(cmd *cobra.Command, format table.Format) *table.Format {
	value := parsedFlag[table.Format]{&format, "name", table.ParseFormat, func(f table.Format) string { return string(f) }}
	cmd.Flags().Var(value, "format", "table, markdown, csv, json or html")
	return &format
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
	cmd.Flags().Var(countFlag(jobs, 1), "jobs", "transcripts to work on at once (default: one for each processor)")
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
		if f.Value.Type() == "bool" {
			// As a word of its own, the value would be taken for a path.
			words = append(words, strings.TrimSuffix("--"+f.Name+"="+f.Value.String(), "=true"))
			return
		}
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
	return public.Command(words)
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
