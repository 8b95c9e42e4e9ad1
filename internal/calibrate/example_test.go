package calibrate_test

import (
	"fmt"
	"log"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/prune"
)

// Four calls are enough to compute an AUC, but too few to choose thresholds from.
func ExampleCalibrate() {
	call := func(score float64, needed bool) calibrate.Call {
		return calibrate.Call{
			Score:      prune.Score{KeepCall: score, KeepResult: score},
			CallNeeded: needed, ResultNeeded: needed, WholeChars: 1000, CutChars: 300,
		}
	}
	compaction := calibrate.Case{
		Calls: []calibrate.Call{call(0.9, true), call(0.6, false), call(0.4, true), call(0.1, false)},
		// The first call holds fact 0, the third holds fact 1, and the others hold none.
		Holdings: []calibrate.Holding{{Call: 0, Fact: 0}, {Call: 2, Fact: 1}},
		Facts:    2, Exposed: 2,
	}
	set := &calibrate.Set{
		Options:     engine.DefaultOptions(),
		Transcripts: []calibrate.Transcript{{Name: "demo", Cases: []calibrate.Case{compaction}}},
	}

	report, err := calibrate.Calibrate(set, calibrate.DefaultMaxMiss)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("AUC %.2f\n", *report.KeepResult.AUC)
	fmt.Println(report.Reason)
	// Output:
	// AUC 0.75
	// the data are too few: 2 at-risk facts in 1 session could be missed, and it takes 50 in 8
}
