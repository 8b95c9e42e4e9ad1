package recall

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

const (
	// maxPerPiece keeps one long edit from outweighing the rest of a quiz.
	maxPerPiece = 20
	// Lines count as copied if at least minCopiedLines in a row, of minCopiedBytes together, come from the past.
	minCopiedLines = 2
	minCopiedBytes = 80
)

// A Quiz is the facts of one case. It shares its builder, so it is not safe for concurrent use.
type Quiz struct {
	Facts []Fact

	builder *Builder
	// factsOf lists, for each pattern, the indexes of the facts that it answers.
	factsOf [][]int
	// contexts holds the surroundings in which the past has each of those patterns.
	contexts map[hitContext]bool
	held     map[transcript.Piece][]int
}

// A hitContext is what surrounds a name: its line or, if it is alone on its line, its call.
type hitContext struct {
	line uint64
	call string
}

func contextOf(hit fact.Hit, piece transcript.Piece) hitContext {
	if hit.Alone {
		return hitContext{hit.Context, piece.ID}
	}
	return hitContext{line: hit.Context}
}

// An occurrence says where the past has one pattern. Its place is that of the newest hit.
type occurrence struct {
	found, own, repeatable bool
	piece                  transcript.Piece
	position               string
	age                    int
	tool                   transcript.ToolKind
}

// Quiz makes the quiz of a case. floor is that of its past.
func (b *Builder) Quiz(c *corpus.Case, floor []transcript.Message) *Quiz {
	q := &Quiz{builder: b, contexts: map[hitContext]bool{}, held: map[transcript.Piece][]int{}}
	if b.matcher.Len() == 0 || len(c.Future)+len(c.Planted)+len(b.questions) == 0 {
		return q
	}
	q.factsOf = make([][]int, b.matcher.Len())
	inPast := b.occurrences(c.Past)
	q.addHindsight(c, inPast)
	for _, planted := range c.Planted {
		q.addQuestion(Traits{Source: Planted, Kind: string(planted.Kind)}, planted.Question, []string{planted.Answer}, inPast)
	}
	for _, question := range b.questions {
		q.addQuestion(Traits{Source: User, Kind: strconv.Itoa(question.Number)}, question.Question, question.Answers, inPast)
	}

	for piece := range transcript.Pieces(c.Past) {
		for _, hit := range b.scan(piece).hits {
			if q.factsOf[hit.Pattern] != nil {
				q.contexts[contextOf(hit, piece)] = true
			}
		}
	}
	for i, grade := range q.Grade(floor) {
		q.Facts[i].AtRisk = grade == Lost
	}
	return q
}

// occurrences returns one for every pattern.
func (b *Builder) occurrences(past []transcript.Message) []occurrence {
	kinds := map[string]transcript.ToolKind{}
	age := 0
	for i := range past {
		for _, use := range past[i].Uses {
			kinds[use.ID] = use.Kind
			age++
		}
	}
	all := make([]occurrence, b.matcher.Len())
	for piece := range transcript.Pieces(past) {
		if piece.Part == transcript.Input {
			age--
		}
		scan := b.scan(piece)
		tool := kinds[piece.ID]
		repeatable := piece.Part == transcript.Output && (tool == transcript.Read || tool == transcript.Search)
		for _, hit := range scan.hits {
			older := &all[hit.Pattern]
			all[hit.Pattern] = occurrence{
				found: true, own: older.own || hit.Own, repeatable: older.repeatable || repeatable,
				piece: piece, position: positions[3*int(hit.Offset)/scan.length], age: age, tool: tool,
			}
		}
	}
	return all
}

var positions = [...]string{"head", "middle", "tail"}

// addHindsight adds what the agent wrote in the future and could have had only from the past.
func (q *Quiz) addHindsight(c *corpus.Case, inPast []occurrence) {
	supplied := make([]bool, len(inPast))
	written := make([]bool, len(inPast))
	for piece, m := range withinHorizon(c.Future) {
		if !byAgent(piece, m) {
			for _, hit := range q.builder.scan(piece).hits {
				supplied[hit.Pattern] = true
			}
			continue
		}
		limit := len(q.Facts) + maxPerPiece
		candidates := q.builder.written[keyOf(piece)]
		for i, cand := range candidates {
			if written[cand.pattern] || !isFromPast(candidates, i, inPast) {
				continue
			}
			written[cand.pattern] = true
			// At a blind cut nothing was lost, so the agent had no need of what it fetched again.
			refetched := supplied[cand.pattern]
			if len(q.Facts) < limit && (!refetched || c.Kind == corpus.Boundary) {
				traits := Traits{Source: Hindsight, Kind: string(cand.Kind), Refetched: refetched}
				q.add(Fact{Traits: traits, Text: cand.Text, Needed: piece}, cand.pattern, inPast)
			}
		}
	}
}

// isFromPast reports whether the agent must have taken candidate i from the past. An identifier has to be
// the project's own. A line of a passage has to lie in a long enough run of lines that the past has.
func isFromPast(candidates []candidate, i int, inPast []occurrence) bool {
	c := &candidates[i]
	if o := &inPast[c.pattern]; !o.found || c.Kind == fact.Identifier && !o.own {
		return false
	}
	if c.Passage == 0 {
		return true
	}
	lines, bytes := 1, len(c.Text)
	enough := func() bool { return lines >= minCopiedLines && bytes >= minCopiedBytes }
	for _, step := range [...]int{-1, 1} {
		for j := i + step; !enough() && 0 <= j && j < len(candidates); j += step {
			if candidates[j].Passage != c.Passage || !inPast[candidates[j].pattern].found {
				break
			}
			lines++
			bytes += len(candidates[j].Text)
		}
	}
	return enough()
}

// addQuestion adds a fact if the past holds any of its answers.
func (q *Quiz) addQuestion(traits Traits, question string, answers []string, inPast []occurrence) {
	patterns := list.Map(answers, q.builder.pattern)
	found := slices.IndexFunc(patterns, func(pattern int32) bool { return pattern >= 0 && inPast[pattern].found })
	if found < 0 {
		return
	}
	for i, pattern := range patterns {
		if pattern >= 0 && i != found {
			q.factsOf[pattern] = append(q.factsOf[pattern], len(q.Facts))
		}
	}
	q.add(Fact{Traits: traits, Text: fact.Normalise(answers[found]), Question: question, Answers: answers}, patterns[found], inPast)
}

func (q *Quiz) add(f Fact, pattern int32, inPast []occurrence) {
	o := &inPast[pattern]
	f.Stood = o.piece
	f.Position = o.position
	f.Age = o.age
	f.Tool = o.tool
	f.Repeatable = o.repeatable
	q.factsOf[pattern] = append(q.factsOf[pattern], len(q.Facts))
	q.Facts = append(q.Facts, f)
}

// Grade marks each fact as kept or lost in a compacted conversation, or as recoverable from a drawer.
func (q *Quiz) Grade(output []transcript.Message, drawer ...transcript.Call) Grades {
	if len(q.Facts) == 0 {
		return ""
	}
	grades := slices.Repeat([]byte{Lost}, len(q.Facts))
	for _, call := range drawer {
		for _, i := range slices.Concat(q.InCall(call)) {
			grades[i] = Recoverable
		}
	}
	for piece := range transcript.Pieces(output) {
		var held []int
		if piece.Part == transcript.Prose && output[piece.Message].Origin != transcript.Author {
			held = q.find(piece, true) // A summary may have a name anywhere.
		} else {
			held = q.Held(piece)
		}
		for _, i := range held {
			grades[i] = Kept
		}
	}
	return Grades(grades)
}

// InCall returns the facts that a call's input and its result hold.
func (q *Quiz) InCall(call transcript.Call) (inInput, inResult []int) {
	inInput = q.Held(transcript.Piece{Text: call.Use.Input, Part: transcript.Input, ID: call.Use.ID})
	inResult = q.Held(transcript.Piece{Text: call.Result.Text, Part: transcript.Output, ID: call.Use.ID})
	return inInput, inResult
}

// Held returns, in order, the indexes of the facts in one piece of a pruner's output. They must not be changed.
// A name counts only where it stands as it did in a line of the past, so that a list of likely names earns nothing.
func (q *Quiz) Held(piece transcript.Piece) []int {
	piece.Message = 0 // It differs between outputs, and does not matter.
	held, done := q.held[piece]
	if !done && len(q.Facts) > 0 {
		held = q.find(piece, false)
		q.held[piece] = held
	}
	return held
}

func (q *Quiz) find(piece transcript.Piece, anywhere bool) (held []int) {
	for _, hit := range q.builder.scanOutput(piece).hits {
		for _, i := range q.factsOf[hit.Pattern] {
			if anywhere || q.Facts[i].Kind == string(fact.Line) || q.contexts[contextOf(hit, piece)] {
				held = append(held, i)
			}
		}
	}
	slices.Sort(held)
	return slices.Compact(held)
}
