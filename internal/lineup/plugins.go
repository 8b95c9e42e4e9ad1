package lineup

import (
	"context"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/strategy"
)

// buildEngine makes the arms of the variant that the spec names.
func buildEngine(b *builder, s spec.Spec) (arms []trial.Arm, _ error) {
	opts := engine.Variant(s.Name).Options()
	var budgets []float64
	set := engineSetters(&opts)
	set["budget"] = spec.SetBudgets(&budgets)
	set["wording"] = func(path string) (err error) {
		opts.Wording, err = ReadWording(opts.Wording, b.Files.Locate(path))
		return err
	}
	if err := set.Apply(s); err != nil {
		return nil, err
	}
	for _, asker := range b.askers {
		if budgets == nil {
			arms = append(arms, engineArm(s, &opts, asker, nil))
		}
		for _, budget := range budgets {
			arms = append(arms, engineArm(s, &opts, asker, &budget))
		}
	}
	return arms, nil
}

func engineArm(s spec.Spec, opts *engine.Options, asker *service.Asker, budget *float64) trial.Arm {
	arm := trial.Arm{Label: askingLabel(s, asker), Options: opts}
	arm.Wording = opts.Wording.Hash()
	arm.Budget = budget
	arm.For = func(_ context.Context, t *trial.Trial) strategy.Strategy {
		return strategy.FastJev{Options: *opts, Asker: t.Asker(asker.Asker), AskerName: asker.Name, Budget: (*strategy.Budget)(budget)}
	}
	return arm
}

// engineSetters check the engine's options, which the plugin itself would accept unchecked.
func engineSetters(opts *engine.Options) spec.Setters {
	set := spec.Setters{"marker": spec.SetBool(&opts.Marker), "goal": setAnyText(&opts.Goal)}
	leastCounts := map[string]int{"preserveRecentMessages": 0, "truncateHeadChars": 0, "maxStateTokens": 1, "maxRequestTokens": 1}
	if opts.Variant.HasPreviews() {
		leastCounts["previewChars"] = 0
		leastCounts["minDropChars"] = 0
		set["drawerDir"] = setAnyText(&opts.DrawerDir)
	}
	for name, least := range leastCounts {
		set[name] = func(value string) error {
			n, err := spec.ParseCount(value, least)
			opts.Set(name, float64(n))
			return err
		}
	}
	for _, name := range []string{"keepThreshold", "keepCallThreshold", "minReductionRatio"} {
		set[name] = func(value string) error {
			share, err := spec.ParseShare(value)
			opts.Set(name, share)
			return err
		}
	}
	return set
}

func setAnyText(into *string) spec.Setter {
	return func(value string) error {
		*into = value
		return nil
	}
}

// ReadWording returns base with the strings of a file in place of its own.
func ReadWording(base *engine.Wording, path string) (*engine.Wording, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return base.With(data)
}
