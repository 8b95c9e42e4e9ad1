package risk

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/pairing"
)

// A claim is a name that narration took from earlier calls, and that no prompt has.
type claim struct {
	message int
	name    string
	sources *sources
}

// sources are the calls whose input, and whose result, mention a name.
type sources struct {
	inputs, results []int
	first           int // the first message among them
	inPrompt        bool
}

func findClaims(past *pairing.Index, texts *fact.Index) []claim {
	var claims []claim
	byName := map[string]*sources{}
	for i := range past.Messages {
		if m := &past.Messages[i]; m.IsNarration() {
			for _, name := range texts.Citations(m.Text) {
				if byName[name] == nil {
					byName[name] = &sources{first: len(past.Messages)}
				}
				claims = append(claims, claim{i, name, byName[name]})
			}
		}
	}
	if len(claims) == 0 {
		return nil
	}
	eachCited := func(text string, visit func(*sources)) {
		for _, name := range texts.Citations(text) {
			if s := byName[name]; s != nil {
				visit(s)
			}
		}
	}
	for i := range past.Messages {
		if m := &past.Messages[i]; m.Text != "" && !m.IsNarration() {
			eachCited(m.Text, func(s *sources) { s.inPrompt = true })
		}
	}
	for i, call := range past.Calls {
		eachCited(call.Use.Input, func(s *sources) {
			s.inputs = appendNew(s.inputs, i)
			s.first = min(s.first, call.UseAt)
		})
		eachCited(call.Result.Text, func(s *sources) {
			s.results = appendNew(s.results, i)
			s.first = min(s.first, call.ResultAt)
		})
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return c.sources.inPrompt || c.sources.first >= c.message })
}

func appendNew(calls []int, call int) []int {
	if len(calls) > 0 && calls[len(calls)-1] == call {
		return calls
	}
	return append(calls, call)
}

// checkClaims flags each narration that cites something which nothing in the
// output supports. A model may take its own true statement for an invention.
func (a *audit) checkClaims() {
	flagged := -1
	for _, c := range a.claims {
		if _, kept := a.Text(c.message); kept && c.message != flagged && !a.supports(c) {
			a.flag(UnsupportedClaim, c.message, c.name)
			flagged = c.message
		}
	}
}

func (a *audit) supports(c claim) bool {
	inInput := func(i int) bool {
		return a.After[i].Use != nil && (a.KeptInput(i) || strings.Contains(a.After[i].Use.Input, c.name))
	}
	inResult := func(i int) bool { return a.resultHas(i, c.name) }
	return slices.ContainsFunc(c.sources.inputs, inInput) || slices.ContainsFunc(c.sources.results, inResult)
}

// resultHas reports whether call i still has a result with a text that it had.
func (a *audit) resultHas(i int, text string) bool {
	return a.After[i].Result != nil && (a.KeptResult(i) || strings.Contains(a.After[i].Result.Text, text))
}
