// Package bench runs strategies over the cases of a corpus. It is the library's front door.
//
// [NewRunner] opens the strategies that a [Config] names, and [NewArm] adds your own. [Runner.Run] makes a [Run]
// of plain records, which can be saved and loaded. [Summarise] derives every figure that package report shows.
package bench

import (
	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

type (
	// Config is what a run is asked to do.
	Config = record.Config
	// A Run is everything that was measured.
	Run = record.Run
	// A Summary is every figure of a run.
	Summary = analysis.Summary

	// Access says how live services are reached: their URL, the recording of their answers, and limits on cost and rate.
	Access = service.Access
	// An Arm is one strategy with its settings and its asker: one row of the results. It embeds its [record.Label].
	Arm = trial.Arm
)

// DefaultConfig returns the configuration of `jevbench run` with no flags.
func DefaultConfig() Config { return Config{Cases: corpus.DefaultCaseOptions(), Seed: 1} }

// DefaultAccess returns the settings that the command uses unless told otherwise.
func DefaultAccess() Access { return service.DefaultAccess() }

// NewArm returns the arm that tests s on every case. If s asks or has a budget, say so in the arm's label.
func NewArm(name string, s strategy.Strategy) Arm {
	return trial.NewArm(record.Label{Strategy: name, Spec: name, Role: record.Pruner}, s)
}

// Load reads a run that [record.Run.Save] wrote.
func Load(dir string) (*Run, error) { return record.Load(dir) }

// Summarise derives the figures of a run, with any further tables that are named.
func Summarise(run *Run, details ...analysis.Detail) *Summary {
	return analysis.Summarise(run, details...)
}
