package foresight

import (
	"slices"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/internal/pick"
	"github.com/jevbench/jevbench/strategy"
)

const (
	gap = "[…]\n"
	// gapTokens and removedTokens are about what the markers cost.
	gapTokens     = 3
	removedTokens = 4
)

// A pruning cuts the candidates of a selection in place. Each candidate is one group of the layout.
type pruning struct {
	*Forecast
	selection *strategy.Selection
	layout    *pick.Layout
	// texts has the strings of each candidate's input, and then its result.
	texts [][]*passage.Text
	// lastNarration is the index of the last message in which the agent spoke.
	lastNarration int
}

// Strategy returns the strategy that spends a budget by the forecast. It can compact only the forecast's own past.
func (f *Forecast) Strategy(budget strategy.Budget) strategy.Strategy {
	return strategy.Choosing(budget, func(selection *strategy.Selection) {
		p := &pruning{Forecast: f, selection: selection, layout: pick.NewLayout(f.History)}
		for i := range f.Past.Messages {
			if f.Past.Messages[i].IsNarration() {
				p.lastNarration = i
			}
		}
		for i := range selection.Candidates {
			p.addCandidate(&selection.Candidates[i])
		}
		choice := p.layout.Choose(pick.Terms{
			Worth: p.worthOutsideFloor(), Tokens: selection.Spare(), Size: p.size, FillsUp: true,
			Required: p.edits(), RequiredTokens: selection.Spare() / 2,
			Usable: func(part passage.Passage) bool { return !f.History.Replaced(part) },
		})
		for i, kept := range choice.Groups() {
			input, result := p.write(i, kept)
			selection.KeepAs(i, input, result)
		}
	})
}

// addCandidate adds a group. Its header is the essential lines of the input, with the markers.
func (p *pruning) addCandidate(c *strategy.Candidate) {
	if c.IsText {
		text := passage.ProseOf(c.Result.Text, p.Past.Texts)
		p.texts = append(p.texts, []*passage.Text{text})
		p.layout.AddGroup(gapTokens+removedTokens, nil)
		for part := range text.Passages() {
			p.layout.Add(part, latestPrior*flag(c.UseAt == p.lastNarration))
		}
		return
	}
	call := p.History.ByID(c.Use.ID)
	p.texts = append(p.texts, append(slices.Clip(call.Values), call.Stored))
	if call.Superseded {
		p.layout.AddGroup(float32(c.InputTokens), nil)
		return
	}
	perByte := float32(c.InputTokens) / float32(max(len(c.Use.Input), 1))
	tokens := float32(c.InputTokens + removedTokens)
	var mentions []fact.Mention
	for _, text := range call.Values {
		optional := len(text.Whole)
		for _, line := range text.Essential() {
			mentions = append(mentions, text.Mentions(line, line+1)...)
			optional -= len(text.Lines(line, line+1))
		}
		if optional > 0 {
			// Escapes make a text longer in JSON, by about a character for each line.
			tokens += gapTokens - float32(perByte*float32(optional+text.Len()))
		}
	}
	p.layout.AddGroup(max(tokens, removedTokens), mentions)
	for _, text := range call.Values {
		p.addPassages(text)
	}
	p.addPassages(call.Stored)
}

func (p *pruning) addPassages(text *passage.Text) {
	for part := range text.Passages() {
		p.layout.Add(part, p.Prior(part))
	}
}

// worthOutsideFloor returns the worth of each item, with 0 for any that stays in any case.
func (p *pruning) worthOutsideFloor() []float32 {
	worth := slices.Clone(p.Worth)
	for piece := range p.selection.Floor() {
		for _, text := range p.textsOf(piece) {
			for _, m := range text.Mentions(0, text.Len()) {
				worth[m.Item] = 0
			}
		}
	}
	return worth
}

// edits lists the candidates that changed a file, newest first. The last edit of each file comes before any earlier one.
func (p *pruning) edits() []int {
	var last, earlier []int
	seen := map[string]bool{}
	for i, c := range slices.Backward(p.selection.Candidates) {
		call := p.History.ByID(c.Use.ID)
		if c.IsText || !call.Edited {
			continue
		}
		if slices.ContainsFunc(call.Paths(), func(path string) bool { return !seen[path] }) {
			last = append(last, i)
		} else {
			earlier = append(earlier, i)
		}
		for _, path := range call.Paths() {
			seen[path] = true
		}
	}
	return append(last, earlier...)
}

func (p *pruning) size(choice *pick.Choice) (tokens int) {
	for i, kept := range choice.Groups() {
		input, result := p.write(i, kept)
		tokens += p.selection.MostCost(i, input, result)
	}
	return tokens
}

// write returns the input and the result of candidate i with only some of its passages.
func (p *pruning) write(i int, kept []passage.Passage) (input, result string) {
	c := &p.selection.Candidates[i]
	texts := p.texts[i]
	input = jstext.Replace(c.Use.Input, p.Past.Texts.Values(c.Use.Input), func(string) string {
		text := texts[0]
		texts = texts[1:]
		return text.Cut(kept, gap)
	})
	result = texts[0].Cut(kept, gap)
	if result+"\n" == gap && !c.IsText {
		result = strategy.ResultRemoved
	}
	return input, result
}
