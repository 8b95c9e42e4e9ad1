package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// The columns of a score file.
var (
	requiredColumns = []string{"transcript", "keep_call", "keep_result", "needed"}
	optionalColumns = []string{"tool", "result_chars", "call", "is_error"}
)

// ReadScores reads a table of labelled scores, in CSV or JSON Lines, for an engine with these options.
func ReadScores(path string, options engine.Options) (*Set, error) {
	set := &Set{Options: options, Origin: Origin{Answers: filepath.Base(path), FromFile: true}}
	calls := map[string][]Call{}
	numbered := map[string]bool{}
	spellings := map[string]string{}
	sized, ordered := column{name: "result_chars"}, column{name: "call"}
	err := textfile.EachRow(path, requiredColumns, optionalColumns, func(row textfile.Row) error {
		spelt := row.Get("transcript")
		name := normalise(spelt)
		spellings[name] = cmp.Or(spellings[name], spelt)
		if spellings[name] != spelt {
			return fmt.Errorf("transcript %+.60q is spelt %+.60q above; spell one alike, and two further apart", spelt, spellings[name])
		}
		call, err := parseCall(row)
		if err = cmp.Or(err, sized.check(row), ordered.check(row)); err != nil {
			return err
		}
		if !ordered.given {
			call.Recency = len(calls[name]) + 1
		}
		key := fmt.Sprint(call.Recency, " ", name)
		if numbered[key] {
			return fmt.Errorf("call %d of this transcript has a row already", call.Recency)
		}
		numbered[key] = true
		call.WholeChars = 1
		if sized.given {
			status := transcript.Unstated
			if call.Failed {
				status = transcript.Failed
			}
			call.WholeChars = call.ResultChars
			call.CutChars = prune.ShortLength(&options, call.ResultChars, status)
		}
		calls[name] = append(calls[name], call)
		return nil
	})
	if err != nil {
		return nil, err
	}
	set.Origin.Unsized = !sized.given
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		set.Transcripts = append(set.Transcripts, Transcript{Name: spellings[name], Cases: []Case{labelled(calls[name])}})
	}
	return set, nil
}

// normalise gives the same text for the spellings of one name.
func normalise(name string) string {
	return strings.ToLower(norm.NFKC.String(strings.TrimSuffix(name, ".")))
}

// labelled returns the case in which each needed result is one fact.
func labelled(calls []Call) Case {
	c := Case{Calls: calls}
	slices.SortStableFunc(calls, func(a, b Call) int { return cmp.Compare(a.Recency, b.Recency) })
	for i := range calls {
		if calls[i].ResultNeeded {
			c.Holdings = append(c.Holdings, Holding{Call: int32(i), Fact: int32(c.Facts)})
			c.Facts++
		}
	}
	c.Exposed = c.Facts
	return c
}

// A column is one that every row must have a value in, or none.
type column struct {
	name        string
	seen, given bool
}

func (c *column) check(row textfile.Row) error {
	given := row.Get(c.name) != ""
	if c.seen && given != c.given {
		return fmt.Errorf("%s is empty in some rows; give it in all or in none", c.name)
	}
	c.seen = true
	c.given = given
	return nil
}

func parseCall(row textfile.Row) (call Call, err error) {
	for _, name := range requiredColumns {
		if row.Get(name) == "" {
			return call, fmt.Errorf("%s is empty; leave out any call that was not scored or labelled", name)
		}
	}
	call.Tool = normalise(row.Get("tool"))
	err = cmp.Or(
		parse(row, "keep_call", parseScore, &call.KeepCall), parse(row, "keep_result", parseScore, &call.KeepResult),
		parse(row, "needed", parseBool, &call.ResultNeeded), parse(row, "is_error", parseBool, &call.Failed),
		parse(row, "result_chars", parseCount, &call.ResultChars), parse(row, "call", parseCount, &call.Recency),
	)
	call.CallNeeded = call.ResultNeeded
	return call, err
}

func parse[T any](row textfile.Row, name string, read func(string) (T, error), into *T) (err error) {
	if text := row.Get(name); text != "" {
		if *into, err = read(text); err != nil {
			return fmt.Errorf("%s is %.40q: %w", name, text, err)
		}
	}
	return nil
}

// parseScore takes a comma for a decimal mark, since no score has thousands.
func parseScore(text string) (float64, error) {
	if number, isPercentage := strings.CutSuffix(text, "%"); isPercentage {
		text = strings.TrimSpace(number) + "e-2"
	}
	score, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || math.IsNaN(score) || score < 0 || score > 1 {
		return 0, errors.New("want a score from 0 to 1")
	}
	return score, nil
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(zeroFraction.ReplaceAllString(text, "")) {
	case "1", "true", "yes":
		return true, nil
	case "0", "false", "no":
		return false, nil
	}
	return false, errors.New("want 1 or 0, true or false, or yes or no")
}

// zeroFraction matches the end of 12.0 or 12,00, but not of 12,000.
var zeroFraction = regexp.MustCompile(`[.,]00?$`)

func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(zeroFraction.ReplaceAllString(text, ""), 10, 31)
	if err != nil {
		return 0, errors.New("want a whole number with no separators")
	}
	return int(n), nil
}
