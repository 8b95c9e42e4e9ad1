package recall

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

const (
	// maxPerAction keeps one long edit from outweighing the rest of a quiz.
	maxPerAction = 20
	// Copying shows in minCopiedLines or more lines in a row, of minCopiedBytes together, that come from the past.
	minCopiedLines, minCopiedBytes = 2, 80
)

// A Quiz is the facts of one case. It shares its examiner, so it is not safe for concurrent use.
type Quiz struct {
	Facts []Fact

	examiner *Examiner
	// asks lists, for each pattern, the indexes of the facts that it answers.
	asks [][]int
	// settings holds the surroundings in which the past has each of those patterns.
	settings map[setting]bool
	held     map[transcript.Piece][]int
}

// A setting is what surrounds a name. A name that is alone on its line has only its call.
type setting struct {
	line uint32
	call string
}

func settingOf(hit fact.Hit, piece transcript.Piece) setting {
	if hit.Alone {
		return setting{hit.Setting, piece.ID}
	}
	return setting{line: hit.Setting}
}

// A sighting is what the past has of one pattern.
type sighting struct {
	seen, own, repeatable bool
	newest                transcript.Piece
	position              string
	age                   int
	tool                  transcript.ToolKind
}

// Quiz sets the quiz of a case. floor is that of its past.
func (e *Examiner) Quiz(c *corpus.Case, floor []transcript.Message) *Quiz {
	q := &Quiz{examiner: e, settings: map[setting]bool{}, held: map[transcript.Piece][]int{}}
	if e.matcher.Len() == 0 || len(c.Future)+len(c.Planted)+len(e.questions) == 0 {
		return q
	}
	q.asks = make([][]int, e.matcher.Len())
	sightings := e.survey(c.Past)
	q.addHindsight(c, sightings)
	for _, planted := range c.Planted {
		q.addQuestion(Traits{Source: Planted, Kind: string(planted.Kind)}, planted.Question, []string{planted.Answer}, sightings)
	}
	for _, question := range e.questions {
		q.addQuestion(Traits{Source: User, Kind: strconv.Itoa(question.Number)}, question.Question, question.Answers, sightings)
	}

	for piece := range transcript.Pieces(c.Past) {
		for _, hit := range e.scan(piece).hits {
			if q.asks[hit.Pattern] != nil {
				q.settings[settingOf(hit, piece)] = true
			}
		}
	}
	for i, grade := range q.Grade(floor) {
		q.Facts[i].AtRisk = grade == Lost
	}
	return q
}

// survey returns the sighting of every pattern.
func (e *Examiner) survey(past []transcript.Message) []sighting {
	kinds, age := map[string]transcript.ToolKind{}, 0
	for i := range past {
		for _, use := range past[i].Uses {
			kinds[use.ID] = use.Kind
			age++
		}
	}
	sightings := make([]sighting, e.matcher.Len())
	for piece := range transcript.Pieces(past) {
		if piece.Part == transcript.Input {
			age--
		}
		scan, tool := e.scan(piece), kinds[piece.ID]
		repeatable := piece.Part == transcript.Output && (tool == transcript.Read || tool == transcript.Search)
		for _, hit := range scan.hits {
			s := &sightings[hit.Pattern]
			s.seen, s.own, s.repeatable = true, s.own || hit.Own, s.repeatable || repeatable
			s.newest, s.age, s.tool = piece, age, tool
			s.position = [...]string{"head", "middle", "tail"}[3*int(hit.Offset+hit.Column)/scan.length]
		}
	}
	return sightings
}

// addHindsight adds what the agent wrote in the future and could have had only from the past.
func (q *Quiz) addHindsight(c *corpus.Case, sightings []sighting) {
	e := q.examiner
	supplied, written := make([]bool, len(sightings)), make([]bool, len(sightings))
	for piece, m := range withinHorizon(c.Future) {
		if !isAction(piece, m) {
			for _, hit := range e.scan(piece).hits {
				supplied[hit.Pattern] = true
			}
			continue
		}
		candidates, added := e.written[keyOf(piece)], 0
		for i, cand := range candidates {
			s := &sightings[cand.pattern]
			if written[cand.pattern] || !s.seen || cand.Kind == fact.Identifier && !s.own ||
				cand.Passage > 0 && !isCopied(candidates, i, sightings) {
				continue
			}
			written[cand.pattern] = true
			// At a blind cut nothing was lost, so the agent had no need of what it fetched again.
			if refetched := supplied[cand.pattern]; added < maxPerAction && (!refetched || c.Kind == corpus.Boundary) {
				traits := Traits{Source: Hindsight, Kind: string(cand.Kind), Refetched: refetched}
				q.add(Fact{Traits: traits, Text: cand.Text, Needed: piece}, cand.pattern, s)
				added++
			}
		}
	}
}

// isCopied reports whether line i lies in a long enough run of lines that the past has.
func isCopied(candidates []candidate, i int, sightings []sighting) bool {
	lines, bytes := 1, len(candidates[i].Text)
	enough := func() bool { return lines >= minCopiedLines && bytes >= minCopiedBytes }
	for _, step := range [...]int{-1, 1} {
		for j := i + step; !enough() && 0 <= j && j < len(candidates); j += step {
			if candidates[j].Passage != candidates[i].Passage || !sightings[candidates[j].pattern].seen {
				break
			}
			lines, bytes = lines+1, bytes+len(candidates[j].Text)
		}
	}
	return enough()
}

// addQuestion adds a fact if the past holds any of its answers.
func (q *Quiz) addQuestion(traits Traits, question string, answers []string, sightings []sighting) {
	var patterns []int32
	for _, answer := range answers {
		patterns = append(patterns, q.examiner.pattern(answer))
	}
	seen := slices.IndexFunc(patterns, func(pattern int32) bool { return pattern >= 0 && sightings[pattern].seen })
	if seen < 0 {
		return
	}
	for i, pattern := range patterns {
		if pattern >= 0 && i != seen {
			q.asks[pattern] = append(q.asks[pattern], len(q.Facts))
		}
	}
	q.add(Fact{Traits: traits, Text: fact.Normalise(answers[seen]), Question: question, Answers: answers}, patterns[seen], &sightings[patterns[seen]])
}

func (q *Quiz) add(f Fact, pattern int32, s *sighting) {
	f.Stood, f.Position, f.Age, f.Tool, f.Repeatable = s.newest, s.position, s.age, s.tool, s.repeatable
	q.asks[pattern] = append(q.asks[pattern], len(q.Facts))
	q.Facts = append(q.Facts, f)
}

// Grade marks each fact as kept or lost in a compacted conversation, or as recoverable from a drawer.
func (q *Quiz) Grade(output []transcript.Message, drawer ...transcript.Call) Grades {
	if len(q.Facts) == 0 {
		return ""
	}
	grades := slices.Repeat([]byte{Lost}, len(q.Facts))
	for _, call := range drawer {
		input := q.Held(transcript.Piece{Text: call.Use.Input, Part: transcript.Input, ID: call.Use.ID})
		for _, i := range slices.Concat(input, q.Held(transcript.Piece{Text: call.Result.Text, Part: transcript.Output, ID: call.Use.ID})) {
			grades[i] = Recoverable
		}
	}
	for piece := range transcript.Pieces(output) {
		var held []int
		if piece.Part == transcript.Prose && output[piece.Message].Origin != transcript.Author {
			held = q.find(piece, true)
		} else {
			held = q.Held(piece)
		}
		for _, i := range held {
			grades[i] = Kept
		}
	}
	return Grades(grades)
}

// Held returns the indexes of the facts in one piece of a pruner's output.
// A name counts only where it stands as it did in a line of the past, so that a
// list of likely names earns nothing. A summary may put it anywhere.
func (q *Quiz) Held(piece transcript.Piece) []int {
	piece.Message = 0 // It differs between outputs, and does not matter.
	held, done := q.held[piece]
	if !done && len(q.Facts) > 0 {
		held = q.find(piece, false)
		q.held[piece] = held
	}
	return held
}

func (q *Quiz) find(piece transcript.Piece, anywhere bool) []int {
	var held []int
	for _, hit := range q.examiner.scan(piece).hits {
		for _, i := range q.asks[hit.Pattern] {
			if anywhere || q.Facts[i].Kind == string(fact.Line) || q.settings[settingOf(hit, piece)] {
				held = append(held, i)
			}
		}
	}
	slices.Sort(held)
	return slices.Compact(held)
}
