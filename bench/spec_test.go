package bench_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/bench"
)

func TestBadStrategies(t *testing.T) {
	for spec, want := range map[string]string{
		"fastjev":                             `did you mean "fast-jev"`,
		"fast-jev:threshold=0.3":              `did you mean "keepThreshold"`,
		"fast-jev:keepThreshold=1.01":         "from 0 to 1",
		"fast-jev:keepThreshold=NaN":          "from 0 to 1",
		"fast-jev:keepThreshold=0,3":          "from 0 to 1",
		"fast-jev:truncateHeadChars=-4":       "whole number, 0 or more",
		"fast-jev:preserveRecentMessages=1.9": "whole number",
		"fast-jev:marker":                     "needs a value",
		"fast-jev:wording=missing.json":       "missing.json",
		"recency:budget=10":                   "such as 10%",
		"mask:budget=10%":                     "unknown option",
		"host-summary:marker=true":            "unknown option",
	} {
		_, err := bench.NewRunner(bench.Config{Strategies: []string{spec}}, bench.DefaultAccess())
		assert.ErrorContains(t, err, want, spec)
	}
}

func TestAValueMayHoldCommas(t *testing.T) {
	arms := runner(t, []string{"fast-jev: goal=fix a, b and c , marker=true"}).Arms
	assert.Equal(t, "fast-jev:goal=fix a, b and c,marker=true", arms[0].Spec)
}
