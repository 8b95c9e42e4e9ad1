package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/record"
)

const howToPair = "choose a pair with --strategy X --strategy Y"

// chooseArms returns the pairs to compare. If the user has named no arm, it also returns the keys of those that found no partner.
func chooseArms(a, b []record.Label, oneRun bool, names []string) (pairs [][2]record.Label, unpaired [2][]string, _ error) {
	switch {
	case len(names) > 2:
		return nil, unpaired, fmt.Errorf("--strategy is given %d times; %s", len(names), howToPair)
	case len(names) == 2:
		first, firstErr := onlyNamed(a, names[0])
		second, secondErr := onlyNamed(b, names[1])
		if firstErr != nil {
			return nil, unpaired, firstErr
		}
		return [][2]record.Label{{first, second}}, unpaired, secondErr
	case oneRun && len(a) == 1:
		return nil, unpaired, errors.New("the run has only one strategy; name a second run to compare it with")
	case oneRun && len(a) == 2 && len(names) == 0:
		return [][2]record.Label{{a[0], a[1]}}, unpaired, nil
	case oneRun:
		return nil, unpaired, fmt.Errorf("name a second run, or %s; the run has %s", howToPair, quotedKeys(a))
	}

	pairs, gone, added := armpair.Match(a, b)
	if len(gone) == 1 && len(added) == 1 {
		pairs = append(pairs, [2]record.Label{gone[0], added[0]})
	} else if len(names) == 0 {
		unpaired = [2][]string{list.Map(gone, record.Label.Key), list.Map(added, record.Label.Key)}
	}
	if len(pairs) == 0 {
		return nil, unpaired, fmt.Errorf("the runs share no strategy; %s. A has %s, and B has %s", howToPair, quotedKeys(a), quotedKeys(b))
	}
	if len(names) == 0 {
		return pairs, unpaired, nil
	}
	pairs, err := pairsWith(pairs, slices.Concat(a, b), names[0])
	return pairs, unpaired, err
}

// pairsWith returns the pairs that have, on either side, one of the arms with a name.
func pairsWith(pairs [][2]record.Label, arms []record.Label, name string) ([][2]record.Label, error) {
	chosen, err := named(arms, name)
	if err != nil {
		return nil, err
	}
	keys := list.Map(chosen, record.Label.Key)
	pairs = list.Filter(pairs, func(p [2]record.Label) bool {
		return slices.Contains(keys, p[0].Key()) || slices.Contains(keys, p[1].Key())
	})
	if len(pairs) == 0 {
		return nil, fmt.Errorf("the other run has nothing like %s; %s", name, howToPair)
	}
	return pairs, nil
}

// named returns the arms that a user's name fits best: by their key, or else by their spec, or else by a part of its options.
func named(arms []record.Label, name string) ([]record.Label, error) {
	given := spec.Parse(name)
	saved := spec.Parse(lineup.SavedSpec(given))
	budget, _ := given.Split("budget")
	saved.Options = append(saved.Options, budget.Options...)
	tests := []func(record.Label) bool{
		func(arm record.Label) bool { return arm.Key() == name || arm.Name() == name },
		func(arm record.Label) bool {
			return arm.FullSpec() == name || given.Err == nil && arm.FullSpec() == saved.String()
		},
		func(arm record.Label) bool {
			own := spec.Parse(arm.FullSpec())
			lacks := func(o spec.Option) bool { return own.Value(o.Key) != o.Value }
			return given.Err == nil && (own.Name == saved.Name || arm.Strategy == saved.Name) && !slices.ContainsFunc(saved.Options, lacks)
		},
	}
	for _, test := range tests {
		if found := list.Filter(arms, test); len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("no strategy %q was saved; choose from %s", name, quotedKeys(arms))
}

func onlyNamed(arms []record.Label, name string) (record.Label, error) {
	found, err := named(arms, name)
	if err != nil {
		return record.Label{}, err
	}
	if len(found) > 1 {
		return record.Label{}, fmt.Errorf("--strategy %s could mean several; choose from %s", name, quotedKeys(found))
	}
	return found[0], nil
}

// quotedKeys lists arms, each once, in the form that --strategy takes.
func quotedKeys(arms []record.Label) string {
	quoted := list.Map(list.Groups(arms, record.Label.Key), func(same []record.Label) string { return "'" + same[0].Key() + "'" })
	return strings.Join(quoted, ", ")
}

// onTranscript returns the cases of the transcripts with a name, which the run may have hidden.
func onTranscript(v figure.View, name string) (figure.View, error) {
	transcripts := v.Run.ByID()
	chosen := v.Where(func(c *figure.Case) bool {
		t := transcripts[c.Transcript]
		file, hash, _ := strings.Cut(name, "@")
		isNamed := corpus.IsNamed(t.Name, file) || corpus.IsNamed(t.Name, privacy.Name(file))
		return isNamed && strings.HasPrefix(t.ID, hash) || t.Name == name || t.Name == privacy.Name(name)
	})
	if chosen.Len() == 0 {
		return chosen, suggest.Unknown("transcript", name, list.Map(v.Run.Transcripts, (*record.Transcript).ShownName))
	}
	return chosen, nil
}
