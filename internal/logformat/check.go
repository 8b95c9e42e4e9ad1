package logformat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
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
	// minRemoval is the least rewind, compaction or loss of records, in tokens, that must show in the sizes.
	minRemoval = 5_000
	// Fewer replies than this that lack a result, with fewer such calls than this, may only have been interrupted.
	minUnansweredReplies, minUnansweredCalls = 3, 8
)

// check adds to each stretch of t the doubts that its log raises.
func check(t *transcript.Transcript) {
	var before *sizedStretch
	for i := range t.Stretches {
		s := newSizedStretch(&t.Stretches[i])
		s.firstTokens = t.FirstPromptTokens
		s.Doubts = append(s.Doubts, optional.Known([]*transcript.Doubt{
			s.unansweredCalls(t.Format == atif), s.falseCompaction(before), s.falseRewind(), s.unseenFall(), s.lostRecords(),
		})...)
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
	s.requests = list.Filter(stretch.Requests, hasSize)
	s.tokensPerByte = s.measureTokensPerByte()
	return s
}

func hasSize(r transcript.Request) bool { return r.Tokens > 0 }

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

// unexplainedGrowth is what a request gained beyond the messages that came, even if those are denser than the rest.
func (s *sizedStretch) unexplainedGrowth(from, to transcript.Request) int {
	return to.Tokens - from.Tokens - s.added(from, to)*3/2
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
		if from.Tokens > 0 && to.Tokens >= last*99/100 && min(last-from.Tokens, s.unexplainedGrowth(from, to)) >= minRemoval {
			reason := fmt.Sprintf("the log seems to rewind here, but the request went from %s to %s tokens",
				prose.Count(last), prose.Count(to.Tokens))
			return &transcript.Doubt{At: min(from.At+1, to.At), Line: to.Line, Reason: reason}
		}
		from = to
	}
	return nil
}

// lostRecords finds the first request that follows a break in the log, and has grown by far more than we see.
func (s *sizedStretch) lostRecords() *transcript.Doubt {
	for i := 1; i < len(s.requests); i++ {
		from, to := s.requests[i-1], s.requests[i]
		if to.AfterBreak && s.unexplainedGrowth(from, to) >= minRemoval {
			reason := fmt.Sprintf("records are missing before here: a parent is not in the file, and the request grew from %s to %s tokens",
				prose.Count(from.Tokens), prose.Count(to.Tokens))
			return &transcript.Doubt{At: min(from.At+1, to.At), Line: to.Line, Reason: reason}
		}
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
	reason := fmt.Sprintf("the log seems to compact before here, but the request went from %s to %s tokens",
		prose.Count(from.Tokens), prose.Count(to.Tokens))
	return &transcript.Doubt{Line: to.Line, Reason: reason}
}

// unansweredCalls finds a stretch in which most calls got no result. If sharesResults
// is set, one result may stand for all the calls of its reply.
func (s *sizedStretch) unansweredCalls(sharesResults bool) *transcript.Doubt {
	var unanswered []callingReply
	calls, missing := 0, 0
	for _, reply := range s.callingReplies() {
		calls += reply.calls
		if reply.results == 0 || reply.results < reply.calls && !sharesResults {
			unanswered = append(unanswered, reply)
			missing += reply.calls - reply.results
		}
	}
	if 2*missing <= calls || len(unanswered) < minUnansweredReplies && missing < minUnansweredCalls {
		return nil
	}
	reason := fmt.Sprintf("%s of %s calls have no result that we can find", prose.Count(missing), prose.Count(calls))
	return &transcript.Doubt{Line: unanswered[0].line, Reason: reason}
}

// A callingReply is a reply that made calls.
type callingReply struct {
	line, calls, results int
}

func (s *sizedStretch) callingReplies() (replies []callingReply) {
	results := make([]int, len(s.Messages))
	for _, call := range transcript.Calls(s.Messages, 0) {
		results[call.UseAt]++
	}
	// Where results are missing, only the requests show where one reply ends.
	requested := make([]bool, len(s.Messages)+1)
	for _, request := range s.Requests {
		requested[request.At] = true
	}
	isNew := true
	for i := range s.Messages {
		m := &s.Messages[i]
		isNew = isNew || requested[i] || transcript.StartsReply(s.Messages, i)
		if len(m.Uses) == 0 {
			continue
		}
		if isNew {
			replies = append(replies, callingReply{line: m.Line})
			isNew = false
		}
		last := &replies[len(replies)-1]
		last.calls += len(m.Uses)
		last.results += results[i]
	}
	return replies
}
