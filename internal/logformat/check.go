package logformat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/transcript"
)

// Most logs record the size of each request, which no reader uses to rebuild the context.
// So the sizes are a test of the readers, whatever the format. They are in the host's own
// tokens and include what a transcript leaves out, so only a large disagreement counts.
const (
	// bytesPerToken is on the high side for every model. A stretch with large results shows its own, down to half of that.
	bytesPerToken = 4
	// A fall must be minFall tokens, and both that and one part in fallParts of the request must be unexplained.
	minFall, fallParts = 10_000, 10
	// minRemoval is the least rewind or compaction, in tokens, that must show in the sizes.
	minRemoval = 5_000
	// minCallingReplies is the least number of replies with calls from which missing results are judged.
	minCallingReplies = 4
)

// check adds to each stretch of t the doubts that its log raises.
func check(t *transcript.Transcript) {
	var before *sizedStretch
	for i := range t.Stretches {
		s := newSizedStretch(&t.Stretches[i])
		s.firstTokens = t.FirstPromptTokens
		for _, doubt := range []*transcript.Doubt{s.unansweredCalls(), s.falseCompaction(before), s.falseRewind(), s.unseenFall()} {
			if doubt != nil {
				s.Doubts = append(s.Doubts, *doubt)
			}
		}
		slices.SortStableFunc(s.Doubts, func(a, b transcript.Doubt) int { return cmp.Compare(a.At, b.At) })
		before = s
	}
}

// A sizedStretch sets a stretch's logged sizes beside our own.
type sizedStretch struct {
	*transcript.Stretch
	// requests are those that have a size.
	requests []transcript.Request
	// firstTokens is the size of the session's first request. It stands for the system prompt and tools, with which every request starts.
	firstTokens int
	// bytes[n] is the size of the first n messages, before any clearing.
	bytes []int
	// tokensPerByte converts those to the host's tokens.
	tokensPerByte float64
}

func newSizedStretch(stretch *transcript.Stretch) *sizedStretch {
	s := &sizedStretch{Stretch: stretch, bytes: make([]int, len(stretch.Messages)+1)}
	for i := range stretch.Messages {
		s.bytes[i+1] = s.bytes[i] + bytesOf(stretch.Messages[i:i+1])
	}
	for _, request := range stretch.Requests {
		if request.Tokens > 0 {
			s.requests = append(s.requests, request)
		}
	}
	s.tokensPerByte = s.measureTokensPerByte()
	return s
}

// measureTokensPerByte takes the median over the steps that added so much text that little else matters.
func (s *sizedStretch) measureTokensPerByte() float64 {
	const leastBytes, least, most = 4000, 1.0 / bytesPerToken, 2.0 / bytesPerToken
	var ratios []float64
	for i := 1; i < len(s.requests); i++ {
		from, to := s.requests[i-1], s.requests[i]
		if bytes := s.bytes[to.At] - s.bytes[from.At]; bytes >= leastBytes {
			ratios = append(ratios, float64(to.Tokens-from.Tokens)/float64(bytes))
		}
	}
	if len(ratios) == 0 {
		return least
	}
	return min(max(stats.Percentiles(ratios, 0.5)[0], least), most)
}

func (s *sizedStretch) tokens(bytes int) int { return int(float64(bytes) * s.tokensPerByte) }

func bytesOf(messages []transcript.Message) (n int) {
	for piece := range transcript.Pieces(messages) {
		n += len(piece.Text)
	}
	return n
}

// added estimates the tokens of the messages that came between two requests.
func (s *sizedStretch) added(from, to transcript.Request) int {
	return s.tokens(s.bytes[to.At] - s.bytes[from.At])
}

// cleared estimates the tokens that logged clearings removed between two requests.
func (s *sizedStretch) cleared(from, to transcript.Request) int {
	if !slices.ContainsFunc(s.Clearings, func(c transcript.Clearing) bool { return from.At <= c.At && c.At <= to.At }) {
		return 0
	}
	removed := func(n int) int { return s.bytes[n] - bytesOf(s.Context(n)) }
	return s.tokens(removed(to.At) - removed(max(from.At-1, 0)))
}

// unseenFall finds the first request that is far smaller than the one before, with nothing in the log to explain it.
func (s *sizedStretch) unseenFall() *transcript.Doubt {
	// omitted is what the requests have gained from thinking, images and attachments. A host may drop those at a new prompt.
	omitted := 0
	for i := 1; i < len(s.requests); i++ {
		from, to := s.requests[i-1], s.requests[i]
		missing := from.Tokens + s.added(from, to) - to.Tokens
		if to.Tokens >= from.Tokens || from.Model != to.Model {
			if to.AfterGap {
				omitted += max(-missing, 0)
			}
			continue
		}
		if slices.ContainsFunc(s.Messages[from.At:to.At], func(m transcript.Message) bool { return m.IsPrompt() }) {
			dropped := min(missing, omitted)
			missing -= dropped
			omitted -= dropped
			// The session may have been resumed with fewer tools.
			missing -= s.firstTokens / 2
		}
		limit := max(minFall, from.Tokens/fallParts)
		// What was cleared may have been denser than the rest.
		if from.Tokens-to.Tokens >= minFall && missing > limit && missing-s.cleared(from, to)*3/2 > limit {
			reason := fmt.Sprintf("the request fell from %s to %s tokens, but the log shows no rewind, clearing or compaction that large",
				prose.Count(from.Tokens), prose.Count(to.Tokens))
			return &transcript.Doubt{At: to.At, Line: to.Line, Reason: reason, Surplus: true}
		}
	}
	return nil
}

// falseRewind finds the first request that still has the size of the messages that we took for rewound.
func (s *sizedStretch) falseRewind() *transcript.Doubt {
	from := transcript.Request{Tokens: s.firstTokens}
	for i, to := range s.requests {
		if len(to.Rewound) == 0 {
			from = to
			continue
		}
		if i == 0 {
			// The session's real first request may be among the rewound.
			from.Tokens = min(from.Tokens, to.Rewound[0])
		}
		last := to.Rewound[len(to.Rewound)-1]
		// What was added may be denser than the rest.
		unexplained := to.Tokens - from.Tokens - s.added(from, to)*3/2
		if from.Tokens > 0 && to.Tokens >= last*99/100 && min(last-from.Tokens, unexplained) >= minRemoval {
			reason := fmt.Sprintf("the log seems to rewind here, but the request went from %s to %s tokens", prose.Count(last), prose.Count(to.Tokens))
			return &transcript.Doubt{At: min(from.At+1, to.At), Line: to.Line, Reason: reason}
		}
		from = to
	}
	return nil
}

// falseCompaction finds an opening compaction that removed much of the stretch before, although the request did not shrink.
func (s *sizedStretch) falseCompaction(before *sizedStretch) *transcript.Doubt {
	if s.Opening == nil || before == nil || len(before.requests) == 0 || len(s.requests) == 0 {
		return nil
	}
	from, to := before.requests[len(before.requests)-1], s.requests[0]
	if to.Tokens < from.Tokens || from.Model != to.Model {
		return nil
	}
	// Files that the host attaches again may not be logged, so the removal must also be most of the request.
	removed := before.tokens(bytesOf(before.Context(from.At)) - s.bytes[to.At])
	if removed < max(minRemoval, from.Tokens/2) {
		return nil
	}
	reason := fmt.Sprintf("the log seems to compact before here, but the request went from %s to %s tokens", prose.Count(from.Tokens), prose.Count(to.Tokens))
	return &transcript.Doubt{Line: to.Line, Reason: reason}
}

// unansweredCalls finds a stretch in which most replies with calls got no result. It counts
// replies, since some hosts give one result for all the calls of a reply.
func (s *sizedStretch) unansweredCalls() *transcript.Doubt {
	answered := map[int]bool{}
	for _, call := range transcript.Calls(s.Messages, 0) {
		answered[call.UseAt] = true
	}
	type reply struct {
		line     int
		answered bool
	}
	var replies []reply
	isNew := true
	for i := range s.Messages {
		m := &s.Messages[i]
		isNew = isNew || transcript.StartsReply(s.Messages, i)
		if len(m.Uses) == 0 {
			continue
		}
		if isNew {
			replies = append(replies, reply{line: m.Line})
			isNew = false
		}
		if answered[i] {
			replies[len(replies)-1].answered = true
		}
	}
	total := len(replies)
	replies = slices.DeleteFunc(replies, func(r reply) bool { return r.answered })
	if total < minCallingReplies || 2*len(replies) <= total {
		return nil
	}
	reason := fmt.Sprintf("%s of %s replies with calls have no result that we can find", prose.Count(len(replies)), prose.Count(total))
	return &transcript.Doubt{Line: replies[0].line, Reason: reason}
}
